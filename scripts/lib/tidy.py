"""tidy.py POSIX_BUILD WIN32_BUILD FOLDER...: runs clang-tidy on all C and C++ in the folders.

Most of clang-tidy's time goes into the libraries' headers, so folders that share their flags are read as one unit.
Of the Windows build, only the sources that the POSIX build lacks are read.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Unit:
    sources: list[Path]
    flags: list[str]


def units_of(build: Path, extra_flags: list[str]) -> list[Unit]:
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        included = re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [file]
        flags = [flag for flag in shlex.split(entry["command"]) if flag.startswith(("-D", "-I", "-std=", "-fno-exc"))]
        for folder in re.findall(r"-isystem (\S+)", entry["command"]):
            flags += ["-isystem", folder]
        units.append(Unit([Path(source) for source in included], flags + extra_flags))
    return units


def mingw_flags() -> list[str]:
    """Clang does not find Debian's MinGW C++ library by itself."""
    command = ["x86_64-w64-mingw32-g++-posix", "-xc++", "-E", "-v", os.devnull]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    folders = re.findall(r"^ (/\S*/include/c\+\+\S*)$", listing, re.MULTILINE)
    return ["--target=x86_64-w64-mingw32", *(f"-isystem{folder}" for folder in folders)]


def groups_of(units: list[Unit], folders: list[Path], skipped: Path) -> list[list[Unit]]:
    """Each source of the folders once, in groups of units with the same flags; the largest group first."""
    seen: set[Path] = set()
    groups: dict[object, list[Unit]] = {}
    for unit in units:
        unit.sources = [
            source
            for source in unit.sources
            if source not in seen and any(map(source.is_relative_to, folders)) and not source.is_relative_to(skipped)
        ]
        seen.update(unit.sources)
        if unit.sources:
            groups.setdefault((unit.sources[0].suffix, *unit.flags), []).append(unit)
    return sorted(groups.values(), key=len, reverse=True)


def passes(group: list[Unit], joined: Path) -> bool:
    joined = joined.with_suffix(group[0].sources[0].suffix)
    joined.write_text("".join(f'#include "{source}"\n' for unit in group for source in unit.sources))
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(joined), "--", *group[0].flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if len(group) > 1 and "clang-diagnostic-error" in done.stdout:  # two folders may use one file-local name
        half = len(group) // 2
        return all([passes(group[:half], joined), passes(group[half:], joined)])
    if done.returncode:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    posix, win32, *folders = (Path(argument).resolve() for argument in sys.argv[1:])
    groups = groups_of(units_of(posix, []) + units_of(win32, mingw_flags()), folders, skipped=posix.parent)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, groups, (posix / f"unit-{number}" for number in range(len(groups)))))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

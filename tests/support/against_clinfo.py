#!/usr/bin/env python3
"""Compares `cldoctor info` with clinfo on this machine's drivers: against_clinfo.py [CLDOCTOR [CLINFO]]."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from typing import Any

FLAGS = [
    "-l",
    "-l --raw",
    "--raw",
    "--json",
    "--raw -A",
    "--raw -d 0:0",
    "--prop device-type",
    "--raw --null-platform --offline --prop name",
]

# These change from one moment to the next; without a valid LUID, drivers leave clinfo's buffer as it was.
UNSTEADY = re.compile(r"GLOBAL_FREE_MEMORY_AMD|CORE_TEMPERATURE|P2P_DEVICES_AMD|CL_DEVICE_LUID_KHR")
# clinfo 3.0.25 prints these wrongly, and earlier releases lack the first.
MISPRINTED = re.compile(r"FP_ATOMIC_CAPABILITIES|QUEUE_FAMILY_PROPERTIES")
NEW_IN_3_0_25 = re.compile(r"FP_ATOMIC_CAPABILITIES|ASSUME_LINEAR_IMAGES")

Entries = list[tuple[str, Any]]


def _steady(name: str, value: Any) -> Any:
    if UNSTEADY.search(name) or MISPRINTED.search(name):
        return "not compared"
    if not isinstance(value, str):
        return value
    # clinfo takes a platform's empty list for an error, by asking for it with no room.
    if re.fullmatch(r"<gatherPlatformInfo:\d+: get \w+ : error -30>", value) and name.endswith("TYPES_KHR"):
        return ""
    # An error names a line of clinfo's source; its number is what counts.
    return re.sub(r"^<.* : (error -?\d+)>$", r"<\1>", value)


def _of_text(text: str) -> Entries:
    """The start of each line, with its spacing, and the value. Empty lines are left out: clinfo strews some by chance."""
    lines = (re.fullmatch(r"(.*?  (CL_\w+)(?:  +|$))(.*)", line) or line for line in text.splitlines() if line)
    return [(line, "") if isinstance(line, str) else (line[1], _steady(line[2], line[3])) for line in lines]


def _of_json(value: Any, path: str = "") -> Entries:
    if isinstance(value, dict) and value and ".CL_" not in path:
        return [entry for key, member in value.items() for entry in _of_json(member, f"{path}.{key}")]
    if isinstance(value, list) and value and ".CL_" not in path:
        return [entry for i, item in enumerate(value) for entry in _of_json(item, f"{path}[{i}]")]
    return [(path, _steady(path, "" if value == [] else value))]


def compare(flags: str, ours: Callable[[str], str], theirs: Callable[[str], str]) -> tuple[int, list[str]]:
    """How many entries clinfo printed, and how ours differ. Each callable gives the output for some flags."""
    read = (lambda text: _of_json(json.loads(text))) if "--json" in flags else _of_text
    mine, peers = read(ours(flags)), read(theirs(flags))
    if not any(NEW_IN_3_0_25.search(name) for name, _ in peers):
        mine = [entry for entry in mine if not NEW_IN_3_0_25.search(entry[0])]
    problems = [f"only clinfo:   {name}{value!r}" for name, value in peers if (name, value) not in mine]
    problems += [f"only cldoctor: {name}{value!r}" for name, value in mine if (name, value) not in peers]
    return len(peers), problems or ([] if mine == peers else ["the order differs"])


def main(cldoctor: str = "build/bin/cldoctor", clinfo: str = "clinfo") -> int:
    def output_of(*program: str) -> Callable[[str], str]:
        return lambda flags: subprocess.run([*program, *flags.split()], capture_output=True, text=True).stdout

    print(output_of(clinfo)("--version") + output_of(clinfo)("-l"))
    failed = False
    for flags in FLAGS:
        if subprocess.run([clinfo, *flags.split()], capture_output=True).returncode:
            print(f"{flags}: not compared, since clinfo fails")
            continue
        count, problems = compare(flags, output_of(cldoctor, "info"), output_of(clinfo))
        print("\n  ".join([f"{flags}: {count} entries, {len(problems)} differences", *(p[:300] for p in problems)]))
        failed = failed or bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

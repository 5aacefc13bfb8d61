"""Runs the cldoctor program, which does all the work and keeps broken drivers out of this process."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path


class Error(RuntimeError):
    """cldoctor could not do what was asked."""


class NoDeviceError(Error):
    """No working device meets the need. The message is the diagnosis."""


def find_program() -> str:
    """The program that was installed with this package, or else the one on PATH."""
    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("cldoctor") or []:
            if file.name in ("cldoctor", "cldoctor.exe") and os.access(file.locate(), os.X_OK):
                return os.path.normpath(file.locate())
    folders = os.get_exec_path()
    above = Path(__file__).resolve().parents[1]
    if above.match("lib/cldoctor/python"):  # where `cmake --install` puts this package
        folders.insert(0, str(above.parents[2] / "bin"))
    name = "cldoctor.exe" if os.name == "nt" else "cldoctor"
    for folder in filter(os.path.isabs, folders):
        if found := shutil.which(os.path.join(folder, name)):
            return found
    raise Error("The program cldoctor is neither beside this package nor on PATH. Install cldoctor again.")


def run(
    arguments: Sequence[str], given: str = "", environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """The finished program, whose status is 0, or 1 for a fault that it found."""
    command = [find_program(), *arguments]
    done = subprocess.run(
        command, input=given, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode in (0, 1):
        return done
    message = done.stderr.strip() or f"cldoctor ended with status {done.returncode}"
    raise ValueError(message) if done.returncode == 2 else Error(message)


def flags(need: str, target: str, timeout: float | None) -> list[str]:
    return ["--need", need, "--for", target, *([] if timeout is None else ["--timeout", str(timeout)])]

"""Makes this process's own loader find the drivers that work."""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import json
import os
import shutil
import sys
import tempfile
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _program
from ._result import Device, device_from

if TYPE_CHECKING:
    import pyopencl

_TOO_LATE = "PyOpenCL listed its platforms before cldoctor was called, and a loader looks for drivers only once"

# What the variables that we changed held before; later plans are made from those.
_before: dict[str, str | None] = {}


def _plan(need: str, timeout: float | None) -> dict[str, Any]:
    environment = {name: value for name, value in {**os.environ, **_before}.items() if value is not None}
    done = _program.run(["env", "--json", *_program.flags(need, sys.executable, timeout)], environment=environment)
    if done.returncode:
        raise _program.NoDeviceError(done.stderr.strip())
    plan: dict[str, Any] = json.loads(done.stdout)
    return plan


def _set_variable(name: str, value: str | None) -> None:
    _before.setdefault(name, os.environ.get(name))
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


def _load_libraries(paths: list[str]) -> None:
    """A library that is loaded serves whoever asks for its name. They may need each other, in any order."""
    for _ in paths:
        for path in paths:
            with contextlib.suppress(OSError):
                ctypes.CDLL(path)


def _vendors_folder(drivers: list[str]) -> str:
    folder, owner = tempfile.mkdtemp(prefix="cldoctor-vendors-"), os.getpid()
    atexit.register(lambda: shutil.rmtree(folder, ignore_errors=True) if os.getpid() == owner else None)
    for place, driver in enumerate(drivers):
        Path(folder, f"{place:02}.icd").write_bytes(os.fsencode(driver) + b"\n")
    return folder + os.sep  # NVIDIA's loader needs the final slash


def _follow(plan: dict[str, Any]) -> None:
    for action in plan["actions"]:
        if action["kind"] in ("set_variable", "move_cache", "unset_variable"):
            _set_variable(action["name"], None if action["kind"] == "unset_variable" else action["value"])
    _load_libraries(
        [action["value"] for action in plan["actions"] if action["kind"] in ("supply_library", "load_first")]
    )
    if os.name == "nt":
        for variable in plan["variables"]:
            _set_variable(variable["name"], None if variable["how"] == "unset" else variable["value"])
    else:
        _set_variable("OCL_ICD_FILENAMES", None)
        _set_variable("OCL_ICD_VENDORS", _vendors_folder(plan["drivers"]))


def _listed_as(wanted: dict[str, Any]) -> pyopencl.Device | None:
    import pyopencl

    namesakes: list[pyopencl.Device] = []
    with contextlib.suppress(pyopencl.Error):
        for platform in pyopencl.get_platforms():
            with contextlib.suppress(pyopencl.Error):
                devices = platform.get_devices() if platform.name.strip() == wanted["platform"] else []
                at_its_place = devices[wanted["index"] : wanted["index"] + 1]
                namesakes += [device for device in at_its_place + devices if device.name.strip() == wanted["name"]]
    return namesakes[0] if namesakes else None


def activate(need: str = "", *, timeout: float | None = None) -> list[Device]:
    """Make every working driver visible in this process, and hide those that crash or hang.

    Call it before PyOpenCL first lists platforms. Returns the devices that meet the need, best first.
    Raises NoDeviceError if there is none.
    """
    plan = _plan(need, timeout)
    _follow(plan)
    if "pyopencl" in sys.modules:
        hidden = [device["name"] for device in plan["devices"] if _listed_as(device) is None]
        if hidden:
            warnings.warn(f"{', '.join(hidden)} stays hidden: {_TOO_LATE}.", RuntimeWarning, stacklevel=2)
    return [device_from(device) for device in plan["devices"]]


def create_context(need: str = "", *, timeout: float | None = None) -> pyopencl.Context:
    """A context on the best working device that meets the need, such as "gpu,fp64", even if it was hidden.

    Raises NoDeviceError, with the diagnosis, if there is none.
    """
    plan = _plan(need, timeout)
    _follow(plan)
    import pyopencl  # after the libraries that must be loaded first

    best = plan["devices"][0]
    for wanted in plan["devices"]:
        device = _listed_as(wanted)
        if device is None:
            continue
        notice = plan["passed_over"] if wanted is best else f"Passing over {best['name']}: {_TOO_LATE}."
        if notice:
            warnings.warn(notice, RuntimeWarning, stacklevel=2)
        return pyopencl.Context([device])
    raise _program.NoDeviceError(
        f"{best['name']} works, but this process cannot see it. Most likely {_TOO_LATE}. "
        "Restart Python and call cldoctor.activate() first, or start it with `cldoctor run`."
    )

#!/usr/bin/python3
"""Makes the saved results here, by real runs on the tests' stand-ins. Needs root, and what scripts/test has built."""

import ctypes
import os
import socket
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent / "tests"), str(HERE.parent / "tests/windows")]

import wine  # noqa: E402
from support import Machine, gpus, xeons  # noqa: E402
from support.drivers import LIB  # noqa: E402
from support.image import Image  # noqa: E402

NEW_HOST_NAME = 0x4000000
Arrange = Callable[[Machine], object]


def conda_hides_the_gpu(machine: Machine) -> None:
    gpus.nvidia(machine)
    machine.environment("science")


def a_driver_throws(machine: Machine) -> None:
    gpus.render_node(machine, gpus.pci_device(machine, "0000:00:02.0", "8086:1616", "i915"), 128)
    amd = {"platform": "AMD Accelerated Parallel Processing", "vendor": "Advanced Micro Devices, Inc."}
    machine.fake_driver("amdocl64", f"{LIB}/libamdocl64.so", name="Intel(R) Core(TM) i7-5600U CPU", type="cpu", **amd)
    machine.fake_driver("intel64", "/opt/intel/opencl/lib64/libintelocl.so", type="cpu", throws="platforms")


def no_nvidia_icd(machine: Machine) -> None:
    gpus.intel(machine)
    gpus.nvidia(machine, register=False, folder="/usr/lib/nvidia-current")


def upgraded_without_a_reboot(machine: Machine) -> None:
    gpus.nvidia(machine)
    gpus.nvidia_card(machine, "565.57.01")


def not_registered(machine: Machine) -> None:
    gpus.nvidia(machine, register=False)


MACHINES: dict[str, Arrange] = {
    "story-1": conda_hides_the_gpu,
    "story-2": a_driver_throws,
    "story-3": no_nvidia_icd,
    "story-4-failing": partial(xeons.server, processor=xeons.E5450),
    "story-4-sibling": partial(xeons.server, processor=xeons.E5_2670),
    **{f"fleet/gpu{number:02}": gpus.nvidia for number in (1, 2, 3, 5, 6)},
    "fleet/gpu04": not_registered,
    "fleet/gpu07": upgraded_without_a_reboot,
    "fleet/gpu08": upgraded_without_a_reboot,
}


def save(image: Image, name: str, arrange: Arrange) -> None:
    machine = Machine(image)
    try:
        arrange(machine)
        (HERE / f"{name}.json").write_text(machine.run("cldoctor --json").out)
    finally:
        machine.close()


def save_windows_story() -> None:
    wine.start_server()
    try:
        windows = wine.Windows()
        windows.loader("old")
        windows.variables["OCL_ICD_ENABLE_TRACE"] = "1"
        windows.gpu()
        windows.cpu(needy=True)
        (HERE / "story-5.json").write_text(windows.cldoctor("--json", "--need", "fp64").out)
    finally:
        wine.stop_server()


def main() -> None:
    if ctypes.CDLL(None).unshare(NEW_HOST_NAME):
        sys.exit("This needs root.")
    socket.sethostname("stand-in")
    os.umask(0o022)
    (HERE / "fleet").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        image = Image(Path(scratch))
        try:
            for name, arrange in MACHINES.items():
                save(image, name, arrange)
        finally:
            image.close()
    save_windows_story()


if __name__ == "__main__":
    main()

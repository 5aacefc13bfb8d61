"""The hardware survey, on a made-up server with 8 GPUs among 500 PCI devices and on this machine."""

import shutil
from pathlib import Path

from harness import Bench

PCI_IDS = Path("/usr/share/misc/pci.ids")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n")


def make_server(root: Path) -> None:
    """Half of its GPUs are named by their kernel driver, and half from pci.ids."""
    bus = root / "sys/bus/pci/devices"
    bus.mkdir(parents=True)
    for number in range(500):
        address = f"0000:{number // 2:02x}:{number % 2:02x}.0"
        folder = root / "sys/devices/pci0000:00" / address
        nvidia, intel = number < 4, 4 <= number < 8
        write(folder / "class", "0x030200" if nvidia or intel else "0x060400")
        write(folder / "vendor", "0x10de" if nvidia else "0x8086")
        write(folder / "device", "0x2330" if nvidia else "0x56c0")
        write(folder / "power/runtime_status", "active")
        (bus / address).symlink_to(f"../../../devices/pci0000:00/{address}")
        (folder / "driver").symlink_to("nvidia" if nvidia else "i915" if intel else "pcieport")
        if nvidia:
            write(root / "proc/driver/nvidia/gpus" / address / "information", f"Model: H100\nDevice Minor: {number}")
            write(root / f"dev/nvidia{number}", "")
        if intel:
            write(folder / f"drm/renderD{128 + number}/dev", "")
            write(root / f"dev/dri/renderD{128 + number}", "")
    for path in ("dev/nvidiactl", "dev/nvidia-uvm", "sys/module/nvidia/version", "sys/module/nvidia_uvm/version"):
        write(root / path, "580.178.04")
    for real in (PCI_IDS, Path("/etc/os-release"), Path("/proc/cpuinfo")):
        if real.exists():
            write(root / real.relative_to("/"), real.read_text())


def measure(bench: Bench) -> None:
    program = bench.cldoctor.with_name("survey_bench")
    bench.output(["cmake", "--build", program.parents[1], "--target", program.name])
    server = bench.scratch / "server"
    make_server(server)
    if not PCI_IDS.exists():
        bench.report(str(PCI_IDS), "is missing, so no name is looked up")
    for name, root in (("500 made-up devices", str(server)), ("this machine", "")):
        gpus, survey, classes = bench.output([program, root, str(bench.rounds)]).split()
        bench.report(f"{name}, {gpus} GPUs", f"{float(survey):7.2f} ms  (the classes alone: {float(classes):.2f} ms)")
    if shutil.which("lspci"):
        lspci = ["lspci", "-A", "linux-sysfs", "-O", f"sysfs.path={server}/sys/bus/pci", "-d", "::0302"]
        bench.compare({"lspci on the same tree, with its start": lspci})

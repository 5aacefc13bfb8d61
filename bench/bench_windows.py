"""cldoctor.exe under Wine beside the floor, both on the host's PoCL through Wine's own OpenCL.dll."""

import dataclasses
import shutil
import subprocess

from harness import HERE, Bench


def measure(bench: Bench) -> None:
    if not shutil.which("wine") or not shutil.which("x86_64-w64-mingw32-g++-posix"):
        bench.report("cldoctor.exe", "not measured: it needs Wine and MinGW, which scripts/test installs")
        return
    build = bench.cldoctor.parents[1] / "windows-release"
    toolchain = HERE.parent / "cmake/mingw-w64.cmake"
    subprocess.run(["cmake", "-S", HERE.parent, "-B", build, "--toolchain", toolchain], check=True, capture_output=True)
    subprocess.run(["cmake", "--build", build, "--parallel", "2", "-t", "cldoctor"], check=True, capture_output=True)

    settings = {"WINEPREFIX": str(build / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    wine = dataclasses.replace(bench, environment=bench.environment | settings)
    (build / "wine").mkdir(exist_ok=True)
    # Wine's services would inherit the pipes of the first command that is timed.
    for command in (["wineserver", "--persistent=60"], ["wine", "cmd", "/c", "exit"]):
        subprocess.run(command, env=wine.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    try:
        floor = bench.scratch / "floor.exe"
        flags = ["-O2", "-static", "-DCL_TARGET_OPENCL_VERSION=120", f"-I{build / 'host-headers'}", f"-o{floor}"]
        loader = build / "wine/drive_c/windows/system32/opencl.dll"
        subprocess.run(["x86_64-w64-mingw32-gcc-posix", HERE / "floor.c", loader, *flags], check=True)
        wine.compare({"the floor, under Wine": ["wine", floor], "cldoctor.exe": ["wine", build / "bin/cldoctor.exe"]})
    finally:
        subprocess.run(["wineserver", "--kill"], env=wine.environment, check=False)

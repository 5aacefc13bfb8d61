"""The drivers that a test can have: the distribution's real ones, and the settings of the fake one."""

import sysconfig
from pathlib import Path
from typing import Any

LIB = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"
VENDORS = "/etc/OpenCL/vendors"

# Name: (pattern of its files, what its .icd file holds).
REAL = {
    "pocl": (f"{LIB}/libpocl.so*", "libpocl.so.2"),
    "mesa": (f"{LIB}/libMesaOpenCL.so*", "libMesaOpenCL.so.1"),
    "rusticl": (f"{LIB}/libRusticlOpenCL.so*", "libRusticlOpenCL.so.1"),
    "oclgrind": ("/usr/lib/oclgrind/liboclgrind-rt*.so", "/usr/lib/oclgrind/liboclgrind-rt-icd.so"),
    "intel": (f"{LIB}/intel-opencl/libigdrcl.so", f"{LIB}/intel-opencl/libigdrcl.so"),
}
# The link libOpenCL.so comes with the headers, which most users do not have.
_OTHERS = [f"{LIB}/libnvidia-opencl.so*", f"{LIB}/libamdocl*", f"{LIB}/libOpenCL.so"]


def matching(pattern: str) -> list[Path]:
    return sorted(Path(pattern).parent.glob(Path(pattern).name))


def host_files() -> list[Path]:
    """The files of the host that a machine does not have until a test asks for them."""
    return [path for pattern in [*(files for files, _ in REAL.values()), *_OTHERS] for path in matching(pattern)]


def settings_text(devices: list[dict[str, Any]] | None = None, **settings: Any) -> str:
    """The content of LIBRARY.settings. A list repeats its key, and None leaves it out."""
    lines = []
    for key, values in settings.items():
        for value in values if isinstance(values, list) else [values]:
            if value is not None:
                lines.append(f"{key}={int(value) if isinstance(value, bool) else value}\n")
    return "".join(lines) + "".join(f"[device]\n{settings_text(**device)}" for device in devices or [])

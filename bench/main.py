"""Runs the benchmarks: each bench_NAME.py here has a function measure(bench)."""

import argparse
import importlib
import os
import shutil
import tempfile
from pathlib import Path

from harness import HERE, Bench


def private_environment(scratch: Path, registrations: list[Path]) -> dict[str, str]:
    vendors = scratch / "vendors"
    vendors.mkdir()
    for registration in registrations:
        shutil.copy(registration, vendors)
    return {**os.environ, "OCL_ICD_VENDORS": f"{vendors}/", "XDG_CACHE_HOME": str(scratch / "cache")}


def main() -> None:
    known = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(known)}; by default all")
    parser.add_argument("--cldoctor", type=Path, default=HERE.parent / "build/bin/cldoctor")
    parser.add_argument("--rounds", type=int, default=21, help="at least 2")
    parser.add_argument("--vendors", type=Path, default=Path("/etc/OpenCL/vendors"), help="the drivers to load")
    options = parser.parse_args()
    if options.rounds < 2 or not set(options.names) <= set(known):
        parser.error(f"give at least 2 rounds, and names among {', '.join(known)}")

    registrations = sorted(options.vendors.glob("*.icd"))
    print(f"Drivers: {', '.join(path.name for path in registrations)}")
    print(f"Medians of {options.rounds} rounds on {os.cpu_count()} cores, at a load of {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        bench = Bench(options.cldoctor.resolve(), scratch, private_environment(scratch, registrations), options.rounds)
        for name in options.names or known:
            print(f"\n{name}")
            importlib.import_module(f"bench_{name}").measure(bench)


if __name__ == "__main__":
    main()

"""`check` with one fault and its trial beside the floor, and what our block adds to a shell's start."""

import json
import subprocess
from pathlib import Path

from harness import Bench

READINGS = 1000


def with_one_fault(bench: Bench) -> list[str]:
    """The words that run a command with PoCL's registration saved on Windows, in an empty home folder."""
    vendors, home = bench.scratch / "faulty-vendors", bench.scratch / "faulty-home"
    vendors.mkdir()
    home.mkdir()
    for registration in Path(bench.environment["OCL_ICD_VENDORS"]).glob("*.icd"):
        line_end = b"\r\n" if "pocl" in registration.name else b"\n"
        (vendors / registration.name).write_bytes(registration.read_bytes().strip() + line_end)
    return ["env", "-u", "XDG_CONFIG_HOME", "-u", "CONDA_PREFIX", f"HOME={home}", f"OCL_ICD_VENDORS={vendors}/"]


def measure(bench: Bench) -> None:
    faulty = with_one_fault(bench)
    dry_run = [*faulty, str(bench.cldoctor), "fix", "--dry-run", "--json"]
    changes = json.loads(subprocess.run(dry_run, env=bench.environment, capture_output=True, check=False).stdout)[
        "changes"
    ]
    if not changes:
        raise SystemExit("This benchmark needs PoCL, as the only driver for the CPU.")
    finds_a_fault = ["sh", "-c", '"$0"; test $? = 1', str(bench.cldoctor)]
    bench.compare(
        {"the floor": [bench.compile("floor.c")], "cldoctor, one fault and its trial": faulty + finds_a_fault}
    )

    home = bench.scratch / "faulty-home"
    for change in changes:
        path = Path(change["path"])
        if change["kind"] in ("write_file", "add_block") and path.is_relative_to(home):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(change["content"])
    (home / "empty").touch()
    repeated = ["bash", "-c", f'for ((i = 0; i < {READINGS}; i++)); do . "$0"; done']
    empty, block = (min(bench.seconds([*repeated, home / name]) for _ in range(5)) for name in ("empty", ".profile"))
    bench.report("our block, in bash", f"{(block - empty) / READINGS * 1e3:7.2f} ms")

"""What `run` adds before a program starts, what it saves on idle drivers, and what its loader costs a call."""

import re
import subprocess

from harness import Bench, Command

CALLS = 10_000
FUNCTIONS = ("clFlush", "clEnqueueReadBuffer")


def instructions(bench: Bench, start: Command, program: Command) -> dict[str, float]:
    """For each function, the instructions of one call that run in the loader."""
    profile = bench.scratch / "callgrind.out"
    bench.output([*start, "valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}", *program])
    listing = subprocess.check_output(["callgrind_annotate", "--threshold=100", "--auto=no", profile], text=True)
    counts = dict.fromkeys(FUNCTIONS, 0.0)
    for count, name in re.findall(r"^\s*([\d,]+) .*:(\w+)\S* \[.*/libOpenCL\.so[.\d]*\]$", listing, re.MULTILINE):
        if name in counts:
            counts[name] += int(count.replace(",", "")) / CALLS
    if not all(counts.values()):
        raise SystemExit(f"callgrind did not see the loader's {', '.join(FUNCTIONS)}")
    return counts


def measure(bench: Bench) -> None:
    run: Command = [bench.cldoctor, "run", "--"]
    bench.compare({"true": ["true"], "cldoctor run -- true": [*run, "true"]})
    bench.compare({"clinfo -l": ["clinfo", "-l"], "cldoctor run -- clinfo -l": [*run, "clinfo", "-l"]})
    program: Command = [bench.compile("calls.c"), str(CALLS)]
    for loader, start in (("ocl-icd", ()), ("our loader", run)):
        for name, count in instructions(bench, start, program).items():
            bench.report(f"{name}, {loader}", f"{count:7.1f} instructions")

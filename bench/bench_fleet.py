"""`fleet --from` on copies of this machine's result, each with its own host name. One node in fifty fails."""

import os
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from harness import Bench


def seconds_and_megabytes(bench: Bench, folder: Path) -> tuple[float, float]:
    start = time.perf_counter()
    with subprocess.Popen([bench.cldoctor, "fleet", "--from", folder], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout and "with need-unmet" in process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def measure(bench: Bench) -> None:
    healthy = bench.output([bench.cldoctor, "report", "--json"])
    failing = bench.output(["sh", "-c", '! "$0" report --json --need "count>=99"', bench.cldoctor])
    for count in (1_000, 10_000):
        folder = bench.scratch / "fleet"
        folder.mkdir()
        for number in range(count):
            name = f"gpu{number:05}"
            (folder / f"{name}.json").write_text((healthy if number % 50 else failing).replace('"HOST"', f'"{name}"'))
        times, sizes = zip(*(seconds_and_megabytes(bench, folder) for _ in range(min(bench.rounds, 5))), strict=True)
        figure = f"{statistics.median(times):7.2f} s   {max(sizes):5.0f} MB at most"
        bench.report(f"{count} results of {len(healthy) / 1e3:.0f} kB", figure)
        shutil.rmtree(folder)

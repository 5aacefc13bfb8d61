"""What watching adds to a kernel launch and to the start of a program. The diagnosis afterwards is not counted."""

import re
import subprocess
import time

from harness import Bench, Command

LAUNCHES = 100_000


class UntilOutput(Bench):
    """Stops the clock at the first output, which clinfo writes to a pipe as it ends."""

    def seconds(self, command: Command) -> float:
        start = time.perf_counter()
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE) as process:
            assert process.stdout and process.stdout.read(1)
            taken = time.perf_counter() - start
            process.stdout.read()
        return taken


def instructions_per_launch(bench: Bench, prefix: Command, program: Command) -> float:
    """From two runs of different length, so that the start cancels out."""
    counts = bench.scratch / "callgrind.out"
    totals = []
    for launches in (LAUNCHES, 2 * LAUNCHES):
        bench.output(
            [*prefix, "valgrind", "--tool=callgrind", f"--callgrind-out-file={counts}", *program, str(launches)]
        )
        totals.append(int(re.findall(r"^totals: (\d+)", counts.read_text(), re.MULTILINE)[0]))
    return (totals[1] - totals[0]) / LAUNCHES


def measure(bench: Bench) -> None:
    diagnosis = bench.scratch / "why.txt"
    why: Command = [bench.cldoctor, "why", "--output", diagnosis, "--"]
    program = [bench.compile("idle_launches.c")]
    plain, watched = (instructions_per_launch(bench, prefix, program) for prefix in ([], why))
    if watched <= plain + 1:
        raise SystemExit(f"the launches were not watched:\n{diagnosis.read_text()}")
    bench.report("a kernel launch", f"{plain:7.0f} instructions")
    bench.report("a kernel launch, watched", f"{watched:7.0f} instructions, {watched - plain:.0f} more")
    UntilOutput(**vars(bench)).compare({"clinfo -l": ["clinfo", "-l"], "clinfo -l, watched": [*why, "clinfo", "-l"]})

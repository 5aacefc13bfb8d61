"""Measures commands side by side, with drivers and caches of their own."""

import contextlib
import os
import re
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
Command = Sequence[str | Path]


@dataclass
class Bench:
    cldoctor: Path
    scratch: Path
    environment: dict[str, str]
    rounds: int

    def compile(self, source: str, *flags: str) -> Path:
        """Builds a C file of bench/ against the system's loader."""
        program = self.scratch / Path(source).stem
        command: Command = ["cc", "-O2", "-DCL_TARGET_OPENCL_VERSION=120", HERE / source, "-o", program]
        subprocess.run([*command, *flags, "-lOpenCL"], check=True)
        return program

    def output(self, command: Command) -> str:
        """Runs a command, which must succeed."""
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def seconds(self, command: Command) -> float:
        start = time.perf_counter()
        self.output(command)
        return time.perf_counter() - start

    def compare(self, commands: Mapping[str, Command]) -> None:
        """Times the commands in turns, after a run to warm up, and prints each against the first."""
        times: dict[str, list[float]] = {name: [] for name in commands}
        for command in commands.values():
            self.output(command)
        for turn in range(self.rounds):
            for name in reversed(times) if turn % 2 else times:
                times[name].append(self.seconds(commands[name]))
        peer = statistics.median(next(iter(times.values())))
        for name, taken in times.items():
            low, middle, high = statistics.quantiles(taken, n=4, method="inclusive")
            spread = f"(quartiles {low * 1e3:.1f} to {high * 1e3:.1f})"
            self.report(name, f"{middle * 1e3:7.1f} ms  {middle / peer:5.2f} x  {spread}")

    def own_peak_megabytes(self, command: Command) -> float:
        """Without its children, which getrusage would count. A full pipe holds the command at its output."""
        patience = 1 + 3 * self.seconds(command)
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        with contextlib.suppress(BlockingIOError):
            while True:
                os.write(writer, bytes(4096))
        os.set_blocking(writer, True)
        with subprocess.Popen(command, env=self.environment, stdout=writer) as process, open(reader, "rb") as pipe:
            os.close(writer)
            time.sleep(patience)
            status = Path(f"/proc/{process.pid}/status").read_text()
            pipe.read()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6

    def report(self, name: str, figure: str) -> None:
        print(f"  {name:<40}{figure}", flush=True)

"""`info` beside clinfo."""

from harness import Bench


def measure(bench: Bench) -> None:
    for flags in ([], ["--raw"], ["-l"]):
        peer, ours = ["clinfo", *flags], ["info", *flags]
        bench.compare({" ".join(peer): peer, " ".join(["cldoctor", *ours]): [bench.cldoctor, *ours]})

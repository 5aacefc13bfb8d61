"""`check` beside the floor, `list` beside clinfo, and the memory of cldoctor's own process."""

from harness import Bench


def measure(bench: Bench) -> None:
    floor = bench.compile("floor.c")
    bench.compare({"the floor": [floor], "cldoctor": [bench.cldoctor]})
    if bench.output(["clinfo", "-l"]).count("Device #") > 1:
        bench.compare({"the floor, on each device": [floor, "each"], "cldoctor": [bench.cldoctor]})
    bench.compare({"clinfo -l": ["clinfo", "-l"], "cldoctor list": [bench.cldoctor, "list"]})
    bench.report("cldoctor, its own process", f"{bench.own_peak_megabytes([bench.cldoctor]):7.1f} MB at most")

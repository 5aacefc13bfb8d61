"""Two generations of Xeon, with the fake driver dressed as Intel's CPU runtime, which needs SSE4.2."""

from support.machine import Machine

_COMMON = "fpu tsc msr cx8 cmov mmx fxsr sse sse2 ht lm pni ssse3 cx16 sse4_1"
E5450 = ("Intel(R) Xeon(R) CPU E5450 @ 3.00GHz", _COMMON)
E5_2670 = ("Intel(R) Xeon(R) CPU E5-2670 0 @ 2.60GHz", f"{_COMMON} aes avx pclmulqdq popcnt rdtscp sse4_2 x2apic xsave")


def server(machine: Machine, processor: tuple[str, str]) -> None:
    name, flags = processor
    machine.cover(
        "/proc/cpuinfo", f"processor\t: 0\nvendor_id\t: GenuineIntel\nmodel name\t: {name}\nflags\t\t: {flags}\n"
    )
    machine.fake_driver(
        "intel64",
        "/opt/intel/opencl-1.2-5.0.0.57/lib64/libintelocl.so",
        platform="Intel(R) OpenCL",
        vendor="Intel(R) Corporation",
        vendor_id=0x8086,
        name=name,
        type="cpu",
        fails=None if "sse4_2" in flags else "context:-2",
    )

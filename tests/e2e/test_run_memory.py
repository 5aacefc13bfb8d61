"""What `cldoctor run` remembers, and when it forgets. A driver's marks count the processes that loaded it."""

import pytest
from support import gpus

PLANS = "/home/user/.cache/cldoctor/plans"


@pytest.fixture(autouse=True)
def driver(machine):
    machine.write("/tmp/marks", "", 0o666)
    return gpus.nvidia(machine, leaves_mark="/tmp/marks")


def probes(machine, command="cldoctor run -- true"):
    before = machine.read("/tmp/marks").count("\n")
    outcome = machine.run(command)
    assert (outcome.status, outcome.err) == (0, "")
    return machine.read("/tmp/marks").count("\n") - before


def test_it_probes_once_until_told_to_refresh(machine):
    assert probes(machine) > 0
    assert probes(machine, "cd /tmp; SLURM_JOB_ID=7 HYPERFINE_ITERATION=2 cldoctor run -- true other words") == 0
    assert probes(machine, "cldoctor run --refresh -- true") > 0


def test_it_forgets_when_anything_that_it_rests_on_changes(machine, driver):
    changes = {
        "driver": lambda: machine.at(driver).touch(),
        "new registration": lambda: gpus.fake_cpu(machine),
        "edited registration": lambda: machine.at("/etc/OpenCL/vendors/nvidia.icd").write_text(f"{driver}\n"),
        "variable": lambda: machine.export(UNHEARD_OF="1"),
        "device file": lambda: machine.node("/dev/nvidia1"),
        "target": lambda: machine.at("/usr/local/bin/client").touch(),
        "boot": lambda: machine.cover("/proc/sys/kernel/random/boot_id", "another\n"),
    }
    command = "cldoctor run -- client list"
    probes(machine, command)
    for name, change in changes.items():
        assert probes(machine, command) == 1, name
        change()
        assert probes(machine, command) > 1, name


def test_a_damaged_cache_is_rebuilt(machine):
    probes(machine)
    (plan,) = machine.at(PLANS).iterdir()
    sound = plan.read_bytes()
    for damaged in (b"", sound[: len(sound) // 2], sound.replace(b"RTX", b"GTX")):
        plan.write_bytes(damaged)
        assert probes(machine) > 0
    assert probes(machine) == 0


def test_it_works_with_nowhere_to_remember(machine):
    machine.tmpfs("/home/user/.cache", "uid=1000,mode=700", read_only=True)
    assert probes(machine) > 0
    assert probes(machine) == 0
    machine.remove("/tmp/cldoctor-1000")
    machine.mkdir("/tmp/cldoctor-1000").chmod(0o777)  # somebody else's, so nothing in it can be trusted
    assert machine.run("cldoctor run -- client").computed_on("RTX 3060")
    assert list(machine.at("/tmp/cldoctor-1000").iterdir()) == []


def test_ranks_that_start_together_probe_once_between_them(machine):
    alone = probes(machine)
    machine.remove(PLANS)
    ranks = "for rank in 0 1 2 3 4 5 6 7; do OMPI_COMM_WORLD_RANK=$rank cldoctor run -- true & done; wait"
    assert probes(machine, ranks) == alone


def test_a_running_program_keeps_its_plan(machine):
    running = machine.start("cldoctor run -- sh -c 'echo; read line; client list'")
    running.stdout.readline()
    gpus.fake_cpu(machine)
    assert "Fake CPU" in machine.run("cldoctor run --refresh -- sh -c 'client list'").out
    machine.remove("/home/user/.cache")
    assert running.communicate(b"\n", 60)[0] == b"0:0 NVIDIA GeForce RTX 3060\n"

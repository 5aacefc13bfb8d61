"""`fix` and `undo` are killed at each of their writes in turn, and each write is made to fail in turn."""

import itertools
from pathlib import Path

import pytest
from support import gpus
from support.drivers import VENDORS


def users_repair(machine):
    """A mirror of the vendors folder, scripts, and a block in a start-up file that is a link."""
    gpus.nvidia(machine, register=False)
    gpus.fake_cpu(machine)
    machine.write("/home/user/dotfiles/profile", b"# caf\xe9, and no line end", 0o600)
    machine.link("/home/user/.profile", "dotfiles/profile")
    return "user", "fix --yes"


def systems_repair(machine):
    """One registration is replaced, and one set aside."""
    gpus.nvidia(machine)
    machine.write(f"{VENDORS}/nvidia.icd", "libnvidia-opencl.so.1\r\n", 0o664)
    machine.register("twice", gpus.fake_cpu(machine))
    return "root", "fix --system --yes"


@pytest.mark.parametrize("how", ["kill", pytest.param("fail", marks=pytest.mark.slow)])
@pytest.mark.parametrize("victim", ["fix", "undo"])
@pytest.mark.parametrize("break_it", [systems_repair, pytest.param(users_repair, marks=pytest.mark.slow)])
def test_undo_restores_the_original_bytes(machine, break_it, victim, how):
    user, fix = break_it(machine)
    shim = machine.compile(Path(__file__).with_name("failing_writes.c"), "/opt/failing_writes.so", "-shared", "-fPIC")
    original = machine.state()
    assert machine.run(f"cldoctor {fix}", user).status == 0
    intended = machine.state()
    assert intended != original
    assert machine.run("cldoctor undo --yes", user).status == 0

    for number in itertools.count(1):
        if victim == "undo":
            assert machine.run(f"cldoctor {fix}", user).status == 0
        command = fix if victim == "fix" else "undo --yes"
        struck = machine.run(f"STRIKE_AT={number} STRIKE_HOW={how} LD_PRELOAD={shim} cldoctor {command}", user)
        if how == "fail" and struck.status != 0:
            assert "No space left on device" in struck.err, (number, struck)
        midway = machine.state()
        for path in {*original, *intended, *midway}:
            if not path.endswith(".cldoctor-draft"):
                assert midway.get(path) in (original.get(path), intended.get(path)), (number, path)
        assert machine.run("cldoctor undo --yes", user).status == 0, number
        assert machine.state() == original, number
        if "STRUCK" not in struck.err:
            break
    assert number > 10


def test_the_next_fix_rolls_an_interrupted_one_back_and_then_cures(machine):
    user, fix = users_repair(machine)
    shim = machine.compile(Path(__file__).with_name("failing_writes.c"), "/opt/failing_writes.so", "-shared", "-fPIC")
    original = machine.state()
    machine.run(f"STRIKE_AT=35 STRIKE_HOW=kill LD_PRELOAD={shim} cldoctor {fix}", user)
    assert machine.state() != original
    assert "cut short" in machine.run("cldoctor undo --list").out

    again = machine.run(f"cldoctor {fix}")
    assert again.status == 0
    assert "had been cut short" in again.out
    assert machine.run("client gpu").computed_on("RTX 3060")
    machine.run("cldoctor undo --yes")
    assert machine.state() == original

"""The rig does what the other tests rely on."""

import os
import signal

import pytest
from support import HOME, LIB, gpus


def test_a_new_machine_has_no_driver_and_keeps_its_changes_to_itself(machine):
    assert machine.run("client").err == "clGetPlatformIDs failed: -1001\n"
    assert not machine.exists(f"{LIB}/libpocl.so.2")
    machine.link("/opt/door", "/etc")
    before = machine.state()
    machine.write("/opt/door/written-by-a-test", "")
    assert machine.run("touch mine .cache; id -un").out == "user\n"
    assert machine.state().keys() - before.keys() == {"/etc/written-by-a-test", f"{HOME}/mine"}
    assert not os.path.exists("/etc/written-by-a-test")


@pytest.mark.parametrize("add, name", [(gpus.nvidia, "RTX 3060"), (gpus.intel, "UHD"), (gpus.amd, "gfx1100")])
def test_a_gpu_computes_while_it_has_its_device_files(machine, add, name):
    add(machine)
    assert machine.run("client gpu").computed_on(name)
    assert name in machine.run("clinfo").out
    machine.run("rm -rf /dev/nvidia* /dev/dri", "root")
    assert machine.run("opening_client gpu").status == 1


@pytest.mark.parametrize(
    "settings, status",
    [
        ({"crashes": "load"}, -signal.SIGSEGV),
        ({"throws": "platforms"}, -signal.SIGABRT),
        ({"exits": "build", "exit_status": 7}, 7),
        ({"fails": "context:-2"}, 1),
        ({"lies": "results"}, 1),
        ({"needs_compiler": "libabsent.so"}, 1),
        ({"cache": "/etc/cache"}, 1),
        ({"cache": "~/.cache/fake"}, 0),
        ({"null_slot": "clCreateBuffer"}, -signal.SIGSEGV),
        ({"icd2": True}, 0),
        ({"aborts": "run", "only_beside": "libabsent.so"}, 0),
    ],
)
def test_the_fake_driver_goes_wrong_as_told(machine, settings, status):
    machine.fake_driver(**settings)
    assert machine.run("exec client").status == status


def test_a_daemon_is_noticed(machine):
    machine.fake_driver(daemonises="context")
    machine.run("client")
    assert len(machine.strays(patience=0)) == 1


def test_a_real_driver_appears_when_asked_for(machine):
    machine.real_driver("oclgrind")
    assert machine.run("client").computed_on("Oclgrind")

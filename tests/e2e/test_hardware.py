"""From the bus to the driver, with the kernel's own answers to opening device files."""

import pytest
from support import gpus


def test_a_laptop_with_two_gpus_is_healthy_and_each_is_matched(machine):
    gpus.nvidia(machine)
    gpus.intel(machine)
    report = machine.check()
    assert report.codes() == []
    assert report.device("RTX 3060")["hardware"] == "0000:01:00.0"
    assert report.device("UHD")["hardware"] == "0000:00:02.0"


def test_a_group_is_missing_then_waits_for_a_new_login_then_works(machine):
    gpus.intel(machine)
    assert "usermod -aG render other" in machine.check(user="other").said("device-node-denied")

    machine.join_group("render", "other")
    old_login = "setpriv --reuid=other --regid=other --clear-groups env HOME=/home/other USER=other cldoctor --json"
    said = machine.run(old_login, user="root").report().said("device-node-denied")
    assert "newgrp render" in said
    assert "usermod" not in said
    assert machine.check(user="other").codes() == []


def test_sudo_does_not_hide_a_refusal(machine):
    gpus.intel(machine)
    as_root = machine.check(user="root")
    assert as_root.finding("device-node-denied")["severity"] == "note"
    sudo = "SUDO_USER=other SUDO_UID=$(id -u other) SUDO_GID=$(id -g other) cldoctor --json"
    assert machine.run(sudo, user="root").report().finding("device-node-denied")["severity"] == "error"


def test_a_container_that_was_given_one_gpu_of_two(machine):
    gpus.nvidia(machine)
    gpus.pci_device(machine, "0000:02:00.0", "10de:2503", "nvidia")
    machine.write("/.dockerenv", "")
    assert machine.check().codes() == []
    assert machine.run("CUDA_VISIBLE_DEVICES= cldoctor --json").report().codes() == ["env-hides-devices"]
    machine.remove("/dev/nvidia0")
    assert machine.check().codes() == ["sandbox-hides-device"]


def test_an_unknown_makers_variable_that_chooses_devices_is_left_alone(machine):
    machine.fake_driver(visible_variable="ACME_VISIBLE_DEVICES")
    report = machine.run("ACME_VISIBLE_DEVICES=3 cldoctor --json").report()
    assert report.codes() == ["env-hides-devices"]
    assert not report.finding("env-hides-devices")["remedy"]["proven"]


def test_the_driver_of_a_switched_off_gpu_is_never_loaded(machine):
    gpus.fake_cpu(machine)
    gpus.nvidia(machine, leaves_mark="/tmp/loaded")
    machine.remove("/sys/devices/pci0000:00/0000:01:00.0/driver")
    machine.write("/etc/prime-discrete", "off\n")
    assert machine.check().codes() == ["gpu-powered-off"]
    listed = machine.run("cldoctor info -l")
    assert listed.out.count("Device #") == 1
    assert "A GPU is switched off" in listed.err
    assert not machine.exists("/tmp/loaded")


@pytest.mark.slow
def test_advising_an_install_changes_nothing_even_as_root(machine):
    gpus.fake_cpu(machine)
    gpus.render_node(machine, gpus.pci_device(machine, "0000:00:02.0", "8086:4680", "i915"), 128)
    before = machine.state()
    assert "apt install intel-opencl-icd" in machine.check(user="root").said("driver-not-installed")
    assert machine.state() == before

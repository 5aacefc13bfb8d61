"""`cldoctor pick`, against each real client."""

import json

import pytest
from support import gpus

PYOPENCL = "/usr/bin/python3 /usr/local/bin/client.py"
OPENCV = "/usr/bin/python3 -c 'import cv2; d = cv2.ocl.Device_getDefault(); print(d.name(), d.maxComputeUnits())'"


@pytest.fixture
def rivals(machine):
    """The best device is the second of the second platform, and its name is a part of its neighbour's."""
    machine.fake_driver("a", platform="Acme", name="Small")
    devices = [{"name": "Big Lite", "memory": 2 << 30}, {"name": "Big", "memory": 16 << 30, "compute_units": 99}]
    machine.fake_driver("b", platform="Bolt", devices=devices)
    machine.fake_driver("c", platform="Crux", devices=[{"name": f"Other {n}"} for n in range(3)])


def test_json_gives_the_places_under_the_targets_loader(machine, rivals):
    picked = json.loads(machine.run("cldoctor pick --as json").out)
    assert f"{picked['platform_index']}:{picked['device_index']} Big\n" in machine.run("client list").out
    assert picked["device"]["name"] == "Big"


@pytest.mark.parametrize("environment", [None, "wheel"])
def test_pyopencl(machine, rivals, environment):
    python = f"{machine.environment(environment)}/bin/python /usr/local/bin/client.py" if environment else PYOPENCL
    for need, name in {"": "Big", "name=small": "Small"}.items():
        outcome = machine.run(f'PYOPENCL_CTX="$(cldoctor pick --need "{need}" --as pyopencl)" {python}')
        assert outcome.out == f"computed on {name}\n", outcome.err


def test_a_gpu_that_the_client_cannot_see_is_named_and_not_picked(machine):
    gpus.fake_cpu(machine)
    gpus.nvidia(machine, register=False)
    outcome = machine.run("cldoctor pick --as pyopencl")
    assert outcome.out == "Fake CPU Runtime\n" and "RTX 3060" in outcome.err
    refused = machine.run("cldoctor pick --need gpu --as pyopencl")
    assert (refused.status, refused.out) == (1, "") and "icd-not-registered" in refused.err


@pytest.mark.slow
def test_opencv(machine, rivals):
    for need, said in {"": "Big 99", "name=small": "Small 8"}.items():
        picked = f'OPENCV_OPENCL_DEVICE="$(cldoctor pick --need "{need}" --as opencv)"'
        assert machine.run(f"{picked} {OPENCV}").out == f"{said}\n"


@pytest.mark.slow
def test_ffmpeg(machine, rivals):
    for need, said in {"": "Bolt / Big", "name=small": "Acme / Small"}.items():
        outcome = machine.run(f'ffmpeg -v verbose -init_hw_device "$(cldoctor pick --need "{need}" --as ffmpeg)"')
        assert f": {said}\n" in outcome.err and "Device creation failed" not in outcome.err


@pytest.mark.slow
def test_hashcat(machine):
    machine.real_driver("oclgrind")
    machine.real_driver("pocl")
    picked = machine.run("cldoctor pick --need cpu --as hashcat").out.strip()
    # It names the devices that it uses and skips before it builds its kernels, which takes minutes.
    hashcat = machine.start(f"exec stdbuf -oL hashcat --force {picked} -a 3 {'0' * 32} a")
    devices = []
    for line in map(bytes.decode, hashcat.stdout):
        devices += [line] if line.startswith("* Device #") and "WARNING" not in line else []
        if line.startswith("Minimum password length"):
            break
    used = [line for line in devices if "skipped" not in line]
    assert len(devices) == 2 and len(used) == 1 and "Oclgrind" not in used[0], devices

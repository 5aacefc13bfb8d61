"""The Python package, with the real PyOpenCL."""

import pytest
from support import folders, gpus


@pytest.fixture
def python(machine):
    machine.share(folders.SOURCE / "python", "/opt/python")
    gpus.fake_cpu(machine)

    def run(script, program="/usr/bin/python3"):
        machine.write("/tmp/script.py", "import cldoctor\n" + script)
        return machine.run(f"PYTHONPATH=/opt/python {program} /tmp/script.py")

    return run


def test_check_reads_well_and_needs_no_pyopencl(machine, python):
    gpus.nvidia(machine, register=False, name="RTX <b>3060")
    script = """
import sys
sys.modules["pyopencl"] = None
result = cldoctor.check()
assert not result and result.findings[0].code == "icd-not-registered" and result.findings[0].remedy.proven
assert [(device.type, device.visible) for device in result.devices] == [("gpu", False), ("cpu", True)]
assert "RTX &lt;b&gt;3060" in result._repr_html_() and "RTX <b>" not in result._repr_html_()
print(repr(result))
"""
    outcome = python(script)
    assert outcome.err == "" and "error[icd-not-registered]" in outcome.out


@pytest.mark.parametrize("environment", [None, "wheel", pytest.param("science", marks=pytest.mark.slow)])
def test_create_context_reaches_a_hidden_gpu_past_a_crashing_driver(machine, python, environment):
    gpus.nvidia(machine, register=False)
    machine.fake_driver("acme", crashes="platforms")
    program = f"{machine.environment(environment)}/bin/python" if environment else "/usr/bin/python3"
    script = """
import pyopencl
print(cldoctor.create_context("gpu,fp64").devices[0].name)
print(cldoctor.create_context("cpu").devices[0].type == pyopencl.device_type.CPU)
"""
    outcome = python(script, program)
    assert (outcome.out, outcome.err) == ("NVIDIA GeForce RTX 3060\nTrue\n", "")
    assert not list(machine.at("/tmp").glob("cldoctor-vendors-*"))


def test_no_device_raises_the_diagnosis_and_a_bad_need_a_value_error(python):
    assert "NoDeviceError" in (said := python('cldoctor.create_context("gpu")').err) and "need-unmet" in said
    assert "ValueError" in python('cldoctor.create_context("gup")').err


def test_activate_supplies_a_hidden_driver_and_its_library(machine, python):
    machine.patch(gpus.nvidia(machine, folder="/opt/nvidia/lib", register=False), "--add-needed", "libhelper.so.1")
    machine.library("/opt/nvidia/lib/libhelper.so.1")
    listing = "import pyopencl\nprint(sorted(platform.name for platform in pyopencl.get_platforms()))\n"
    assert python("cldoctor.activate()\n" + listing).out == "['Fake CPU Runtime', 'NVIDIA CUDA']\n"
    late = python(listing + "cldoctor.activate()")
    assert late.out == "['Fake CPU Runtime']\n" and "RTX 3060 stays hidden" in late.err

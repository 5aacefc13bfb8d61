"""libcldoctor, installed and used as its users would."""

import json
import os
import subprocess

import pytest
from support import folders, gpus

EXAMPLE = folders.SOURCE / "examples/library"
CALLER = r"""
#include <CL/cl.h>
#include <cldoctor/cldoctor.h>
#include <stdio.h>
#include <string.h>
int main(int count, char** words) {
  cl_device_id device = NULL;
  cldoctor_result* result = NULL;
  const char* need = count > 2 ? words[2] : NULL;
  const int selects = strcmp(words[1], "select") == 0;
  cldoctor_status status = selects ? cldoctor_select_device(need, &device, &result) : cldoctor_diagnose(need, &result);
  char name[256] = "none";
  if (device) clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
  printf("%d|%s|%s|%s%s\n", status, name, cldoctor_finding_code(result, 0), cldoctor_finding_code(result, 99),
         selects ? cldoctor_result_text(result) : cldoctor_result_json(result));
  cldoctor_result_free(result);
}
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    first = tmp_path_factory.mktemp("library") / "first"
    subprocess.run(["cmake", "--install", folders.BUILD, "--prefix", first], check=True, capture_output=True)
    return first.rename(first.with_name("moved"))


@pytest.fixture
def call(machine, installed):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(installed / "lib/pkgconfig")}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "cldoctor"], env=environment, text=True)
    machine.compile(
        CALLER,
        "/tmp/caller",
        "-std=c99",
        "-pedantic",
        "-Werror",
        *flags.split(),
        "-lOpenCL",
        "-Wl,-rpath,/opt/cldoctor/lib",
    )

    def answer(words):
        outcome = machine.run(f"/tmp/caller {words}")
        assert (outcome.status, outcome.err) == (0, "")
        return outcome.out.split("|", 3)

    return answer


def test_it_selects_the_best_working_device_for_the_need(machine, call):
    gpus.fake_cpu(machine)
    gpus.intel(machine)
    gpus.nvidia(machine, lies="results")
    assert call("select")[:2] == ["0", "Intel(R) UHD Graphics 770"]
    assert call("select fp64")[:2] == ["0", "Fake CPU"]
    assert call("select gpu,fp64")[:2] == ["1", "none"]
    status, _, _, text = call("select gpus")
    assert status == "2" and "gpu" in text


def test_a_driver_that_would_crash_the_caller_is_diagnosed_instead(machine, call):
    gpus.nvidia(machine)
    machine.fake_driver("acme", crashes="platforms", chatters="load")
    status, name, code, text = call("select")
    assert (status, name, code) == ("1", "none", "driver-crashes") and "libacme" in text
    assert machine.run("cldoctor run -- /tmp/caller select").out.startswith("0|NVIDIA GeForce RTX 3060|")


def test_it_diagnoses_as_the_program_does(machine, call):
    gpus.nvidia(machine, register=False)
    status, _, code, saved = call("diagnose")
    assert (status, code) == ("1", "icd-not-registered")
    assert json.loads(saved)["snapshot"]["target"]["program"] == "/tmp/caller"


def test_it_exports_only_its_own_functions(installed):
    names = subprocess.check_output(["nm", "-D", "--defined-only", "-j", installed / "lib/libcldoctor.so"], text=True)
    assert names.split() and all(name.lower().startswith("cldoctor_") for name in names.split())


def test_the_example_builds_with_find_package_and_computes(machine, installed, tmp_path):
    subprocess.run(["cmake", "-GNinja", "-S", EXAMPLE, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={installed}"], check=True)
    subprocess.run(["cmake", "--build", tmp_path], check=True)
    machine.real_driver("pocl")
    command = "LD_LIBRARY_PATH=/opt/cldoctor/lib " + machine.copy(tmp_path / "squares", "/tmp/squares")
    assert machine.run(command).out.startswith("1 4 9 16 on ")
    refused = machine.run(f"{command} gpu")
    assert refused.status == 1 and "need-unmet" in refused.err

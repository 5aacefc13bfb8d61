"""Our libOpenCL.so.1, given plans by hand. The slow twin of each test has the loader built with ThreadSanitizer."""

import re
import shlex
import subprocess
import zlib
from pathlib import Path

import pytest
from support import folders
from support.drivers import LIB

SOURCES = Path(__file__).with_name("loader")
BUILT = folders.PRODUCT / "lib/cldoctor/libOpenCL.so.1"


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    program = tmp_path_factory.mktemp("loader") / "calls"
    output_of("gcc", "-DCL_TARGET_OPENCL_VERSION=300", SOURCES / "calls.c", "-o", program, "-lOpenCL")
    return program


@pytest.fixture(scope="module", params=["built", pytest.param("tsan", marks=pytest.mark.slow)])
def build(request, tmp_path_factory):
    """The loader's file, and the words that start a program with it."""
    if request.param == "built":
        return BUILT, "env"
    folder, source = tmp_path_factory.mktemp("tsan"), folders.SOURCE / "src"
    (folder / "all.cpp").write_text("".join(f'#include "{path}"\n' for path in source.glob("inject/loader/*.cpp")))
    flags = [
        "-std=c++20",
        "-O1",
        "-g",
        "-fsanitize=thread",
        "-shared",
        "-fPIC",
        "-fvisibility=hidden",
        "-fno-exceptions",
    ]
    flags += ["-DCL_TARGET_OPENCL_VERSION=300", '-DCLDOCTOR_VERSION="0"', f"-I{source}"]
    flags += [f"-Wl,-Bsymbolic,-soname,libOpenCL.so.1,--version-script,{folders.BUILD}/src/inject/loader/exports.map"]
    output_of("g++", *flags, folder / "all.cpp", "-o", folder / "loader.so")
    runtime = Path(output_of("gcc", "-print-file-name=libtsan.so").strip()).resolve()
    return folder / "loader.so", f"setarch -R env TSAN_OPTIONS=halt_on_error=1 LD_PRELOAD={runtime}"


@pytest.fixture
def run(machine, build, calls):
    machine.copy(build[0], "/opt/loader/libOpenCL.so.1")
    machine.copy(calls, "/usr/local/bin/calls")

    def under_loader(command, plan=None):
        setting = "" if plan is None else f"CLDOCTOR_PLAN={shlex.quote(plan)}"
        outcome = machine.run(f"{build[1]} LD_LIBRARY_PATH=/opt/loader {setting} {command}")
        assert "ThreadSanitizer" not in outcome.err, outcome.err
        return outcome

    return under_loader


def plan_of(*devices):
    """Each device is a driver's path and "N,NAME"."""
    text = "1;" + "".join(f"driver={driver};device={device};" for driver, device in devices)
    return f"{text}sum={zlib.adler32(text.encode()):08x}"


def exports_of(library):
    return set(re.findall(r"\.text\s+\w+\s+(OPENCL_[\d.]+)\s+(cl\w+)", output_of("objdump", "-T", library)))


def test_it_exports_all_that_any_loader_does_and_needs_only_libc():
    ours = exports_of(BUILT)
    assert ours == exports_of(f"{LIB}/libOpenCL.so.1") | {("OPENCL_3.1", "clGetKernelSuggestedLocalWorkSize")}
    assert len(ours) == 134
    assert re.findall(r"NEEDED\s+(\S+)", output_of("objdump", "-p", BUILT)) == ["libc.so.6"]


def test_a_plan_orders_devices_hides_the_rest_and_loads_no_other_driver(machine, run):
    many = machine.fake_driver(
        "many", devices=[{"name": "A"}, {"name": "B", "type": "cpu"}, {"name": "C 1"}, {"name": "D"}]
    )
    other = machine.fake_driver(None, "/opt/x y/libother.so", name="E")
    emptied = machine.fake_driver("emptied", name="F")
    machine.fake_driver("idle", leaves_mark="/tmp/loaded")
    plan = plan_of((many, "0,D"), (other.replace(" ", "%20"), "0,E"), (many, "0,C%201"), (emptied, "0,Gone"))
    assert run("client list", plan).out == "0:0 D\n0:1 C 1\n1:0 E\n"
    assert run("calls hidden", plan).out == "default 0 D\ncontext D\ncontext C 1\ncpu -1 -1\n"
    assert not machine.exists("/tmp/loaded")


def test_twins_are_told_apart_and_a_wrapper_may_hide_devices(machine, run):
    twins = [{"name": "Small"}, {"name": "Twin", "lies": "results"}, {"name": "Twin"}]
    driver = machine.fake_driver(devices=twins, visible_variable="SHOWN")
    assert run("client", plan_of((driver, "1,Twin"))).computed_on("Twin")
    assert run("client", plan_of((driver, "0,Twin"))).status == 1
    assert run("SHOWN=2 client", plan_of((driver, "0,Twin"), (driver, "1,Twin"))).computed_on("Twin")
    assert "finds none of the devices" in run("SHOWN=0 client", plan_of((driver, "0,Twin"))).err


@pytest.mark.parametrize("habit", ["by-type", "null-platform"])
def test_a_call_without_a_platform_reaches_the_best_that_has_the_type(machine, run, habit):
    gpu = machine.fake_driver("gpu", wants_platform=1)
    cpu = machine.fake_driver("cpu", type="cpu", name="Fake CPU", wants_platform=1)
    plan = plan_of((gpu, "0,Fake GPU"), (cpu, "0,Fake CPU"))
    assert run(f"client cpu {habit}", plan).computed_on("Fake CPU")
    assert run(f"client {habit}", plan).computed_on("Fake GPU")


@pytest.mark.parametrize("icd2", [None, "only"])
def test_a_function_that_the_driver_lacks_gives_an_error(machine, run, icd2):
    plan = plan_of((machine.fake_driver(icd2=icd2, null_slot="clFinish"), "0,Fake GPU"))
    assert run("client modern", plan).computed_on("Fake GPU")
    assert run("calls lacking", plan).out == "-59 1 -59 1 -59\n"


def test_a_short_table_and_a_slot_that_leads_back_to_the_loader_do_no_harm(machine, run):
    machine.register("old", machine.compile(SOURCES / "old_driver.c", "/opt/libold.so", "-shared", "-fPIC"))
    assert run("calls lacking").out == "7 1 -59 1 -59\n"


def test_null_handles_give_their_own_errors(machine, run):
    machine.fake_driver()
    assert run("calls nulls").out == "-34 -36 -48 -30 -30 -32\n"


def test_it_names_itself_even_with_no_driver(run):
    assert run("calls info").out == "cldoctor OpenCL loader -30 -30\n"
    assert run("client").err == "clGetPlatformIDs failed: -1001\n"


def test_the_trace_names_each_call_that_fails_and_no_other(machine, run):
    plan = plan_of((machine.fake_driver(), "0,Fake GPU"))
    assert run("CLDOCTOR_TRACE=1 client", plan).err == ""
    assert (
        "cldoctor: clBuildProgram failed: CL_BUILD_PROGRAM_FAILURE (-11)\n"
        in run("CLDOCTOR_TRACE=1 client typo", plan).err
    )
    assert (
        "cldoctor: clCreateBuffer failed: CL_INVALID_CONTEXT (-34)\n" in run("CLDOCTOR_TRACE=1 calls nulls", plan).err
    )


def test_layers_stack_with_the_last_one_outermost(machine, run):
    plan = plan_of((machine.fake_driver(), "0,Fake GPU"))
    machine.compile(SOURCES / "layer.c", "/opt/old.so", "-shared", "-fPIC", '-DNAME="old"')
    machine.compile(SOURCES / "layer.c", "/opt/new.so", "-shared", "-fPIC", '-DNAME="new"', "-DMODERN")
    machine.write("/etc/OpenCL/layers/a.lay", "/opt/old.so\n")
    outcome = run("OPENCL_LAYERS=:/opt/absent.so:/opt/new.so:/opt/old.so client", plan)
    assert outcome.out == "new\nold\ncomputed on Fake GPU\nnew stops\n"


def test_without_a_sound_plan_it_reads_the_registrations(machine, run):
    first = machine.fake_driver("a", name="A")
    machine.register("again", first)
    machine.register("loop", "/opt/loader/libOpenCL.so.1")
    machine.write("/etc/OpenCL/vendors/empty.icd", "")
    machine.fake_driver("b", name="B")
    extra = machine.fake_driver(None, name="C")
    sound = plan_of((extra, "0,C"))
    for plan in (
        None,
        "",
        "rubbish",
        sound[:-1],
        sound[: len(sound) // 2],
        sound.replace("0,C", "0,D"),
        "2" + sound[1:],
    ):
        assert run("client list", plan).out == "0:0 A\n1:0 B\n", plan
    assert run(f"OCL_ICD_FILENAMES=:{extra} OCL_ICD_VENDORS=b.icd client list").out == "0:0 C\n1:0 B\n"


def test_the_stored_sample_of_a_plan_is_still_followed(machine, run):
    machine.fake_driver(None, "/opt/acme 1/libacme.so", devices=[{"name": "Small"}, {"name": "Big; fast"}])
    plan = (folders.SOURCE / "tests/launch/samples/plan-1.txt").read_text().strip()
    assert run("client list", plan).out == "0:0 Big; fast\n0:1 Small\n"


def test_threads_that_start_together_all_see_the_whole_plan(machine, run):
    slow, other = machine.fake_driver("slow", delays="platforms:50"), machine.fake_driver("other", icd2="only")
    assert run("calls threads", plan_of((slow, "0,Fake GPU"), (other, "0,Fake GPU"))).out == "2" * 8

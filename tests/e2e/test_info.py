import json

import pytest
from support import against_clinfo


def output_of(machine, program):
    return lambda flags: machine.run(f"{program} {flags}").out


def test_real_drivers_read_as_in_clinfo(machine):
    for name in ("pocl", "mesa", "rusticl", "oclgrind"):
        machine.real_driver(name)
    # Otherwise PoCL's memory follows what is free, and Mesa offers no device.
    machine.export(POCL_MEMORY_LIMIT="1", RUSTICL_ENABLE="llvmpipe", LP_CL="1")
    ours, theirs = output_of(machine, "cldoctor info"), output_of(machine, "clinfo")
    for flags in against_clinfo.FLAGS:
        count, differences = against_clinfo.compare(flags, ours, theirs)
        assert differences == [], flags
        assert count > (300 if flags in ("--raw", "--json") else 3), flags


def test_vendors_extensions_bring_the_same_properties_as_in_clinfo(machine):
    extensions = """cl_nv_device_attribute_query cl_amd_device_attribute_query cl_intel_device_attribute_query cl_khr_spir
        cl_intel_unified_shared_memory cl_khr_semaphore cl_khr_external_semaphore cl_khr_external_memory cl_arm_core_id
        cl_arm_job_slot_selection cl_arm_scheduling_controls cl_arm_shared_virtual_memory cl_ext_device_fission
        cl_ext_atomic_counters_64 cl_intel_command_queue_families cl_intel_advanced_motion_estimation cl_khr_il_program
        cl_intel_device_side_avc_motion_estimation cl_intel_planar_yuv cl_intel_required_subgroup_size cl_khr_fp16
        cl_altera_device_temperature cl_amd_copy_buffer_p2p cl_qcom_ext_host_ptr cl_intel_simultaneous_sharing
        cl_khr_subgroup_named_barrier cl_khr_command_buffer cl_khr_mutable_dispatch cl_khr_terminate_context
        cl_arm_controlled_kernel_termination cl_khr_extended_versioning cl_ext_cxx_for_opencl cl_khr_device_uuid"""
    machine.fake_driver(extensions=" ".join(extensions.split()), pci="0000:01:00.0")

    def names(program):
        lines = machine.run(f"{program} --prop cl_d").out.splitlines()
        return [line.split()[1] for line in lines if "ASSUME_LINEAR" not in line]

    assert names("cldoctor info") == names("clinfo")
    assert len(names("clinfo")) > 140


@pytest.mark.parametrize("stage", ["load", "platforms", "devices", "device_info", "context", "build"])
@pytest.mark.parametrize("fault", ["crashes", "throws", "exits"])
def test_a_driver_that_dies_costs_only_its_own_part(machine, fault, stage):
    machine.fake_driver("bad", platform="Bad", name="Bad GPU", **{fault: stage})
    machine.fake_driver("good", platform="Good", name="Good GPU")
    done = machine.run("cldoctor info --json")
    listing = json.loads(done.out)
    devices = {
        one["CL_DEVICE_NAME"]: one for lists in listing["devices"] for one in lists["online"] if "CL_DEVICE_NAME" in one
    }
    assert devices["Good GPU"]["CL_DEVICE_TYPE"]["type"] == ["CL_DEVICE_TYPE_GPU"]
    assert listing["problems"] and "Run `cldoctor`" in done.err and done.status == 0
    if stage in ("context", "build"):
        assert devices["Bad GPU"]["CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"].startswith("<the driver")
        assert "CL_DEVICE_GLOBAL_MEM_SIZE" in devices["Bad GPU"]
    if stage == "load":
        assert "libbad-opencl.so" in done.err


@pytest.mark.parametrize("stage", ["platforms", "build"])
def test_a_driver_that_hangs_is_given_up(machine, stage):
    machine.fake_driver("bad", platform="Bad", hangs=stage)
    machine.fake_driver("good", platform="Good", name="Good GPU")
    done = machine.run("cldoctor info --timeout 2")
    assert "Good GPU" in done.out and "no answer within 2 s" in done.err
    assert machine.strays() == []


def test_a_drivers_text_stays_text_and_its_chatter_stays_out_of_the_json(machine):
    machine.fake_driver(name='A "GPU"\\\x1b[2J\tend', chatters="platforms", says="hello {")
    done = machine.run("cldoctor info --json -d 0:0")
    assert json.loads(done.out)["devices"][0]["online"][0]["CL_DEVICE_NAME"] == 'A "GPU"\\\x1b[2J\tend'
    assert "hello {" in done.err
    assert "\x1b" not in machine.run("cldoctor info; cldoctor info -l").out


def test_json_is_valid_for_any_choice_of_devices(machine):
    machine.fake_driver("a", devices=[{"name": "first"}, {"name": "second"}])
    machine.fake_driver("b", devices=[{"name": "first"}, {"name": "second"}])
    assert json.loads(machine.run("cldoctor info --json -l -d 1:1").out)["devices"] == [{"online": ["second"]}]
    chosen = json.loads(machine.run("cldoctor info --json -d1:1 --prop ' device-name'").out)
    assert chosen["devices"] == [{"online": [{"CL_DEVICE_NAME": "second"}]}]


def test_without_a_platform_it_prints_as_clinfo_and_points_to_cldoctor(machine):
    done = machine.run("cldoctor info --raw")
    assert (done.status, done.out) == (0, machine.run("clinfo --raw").out)
    assert "Run `cldoctor` to find out why" in done.err
    assert json.loads(machine.run("cldoctor info --json").out)["platforms"] == []


def test_for_looks_through_another_process_eyes(machine):
    machine.register("private", machine.fake_driver(None, name="Private GPU"), "/opt/vendors")
    script = "OCL_ICD_VENDORS=/opt/vendors sleep 100 & until grep -q ^sleep /proc/$!/comm; do :; done"
    assert "Private GPU" in machine.run(f"{script}; cldoctor info -l --for $!; kill $!").out
    assert "Private GPU" not in machine.run("cldoctor info -l").out


@pytest.mark.parametrize(
    ("flags", "cause"), [("-d 0", "such as 0:1"), ("-d 0:5", "no device 0:5"), ("--prop zzz", "zzz")]
)
def test_bad_flags_are_named(machine, flags, cause):
    machine.fake_driver()
    done = machine.run(f"cldoctor info {flags}")
    assert (done.status, cause in done.err) == (2, True), done

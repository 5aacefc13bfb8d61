"""The diagnosis on Debian's own PoCL, Mesa and Oclgrind."""


def test_a_healthy_machine_gets_notes_alone_and_is_not_changed(machine):
    for name in ("pocl", "mesa", "rusticl"):
        machine.real_driver(name)
    machine.real_driver("oclgrind", register=False)
    before = machine.state()
    report = machine.check()
    assert report.codes() == []
    assert [(device["type"], device["works"], device["fp64"]) for device in report["devices"]] == [("cpu", True, True)]
    assert machine.state() == before


def test_a_simulator_works_and_ranks_as_what_it_is(machine):
    machine.real_driver("oclgrind")
    assert [(device["type"], device["works"]) for device in machine.check()["devices"]] == [("simulator", True)]


def test_rusticl_is_switched_on_where_nothing_else_works(machine):
    machine.real_driver("rusticl")
    assert "RUSTICL_ENABLE=llvmpipe" in machine.check().said("driver-opt-in")


def test_a_home_folder_that_cannot_be_written_is_named(machine):
    machine.real_driver("pocl")
    report = machine.run("chmod 555 ~; cldoctor --json").report()
    assert report.codes() == ["cache-unusable"]
    assert "/home/user/.cache/pocl/kcache is not writable" in report.said("cache-unusable")


def test_no_home_is_no_fault(machine):
    machine.real_driver("pocl")
    assert machine.run("env -u HOME cldoctor --json").report().codes() == []


def test_a_missing_linker_is_a_build_fault(machine):
    machine.real_driver("pocl")
    machine.run("rm /usr/bin/ld /usr/bin/*-ld", "root")
    assert "linker" in machine.check().said("build-fails")

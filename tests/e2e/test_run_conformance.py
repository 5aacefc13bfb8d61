"""Outside test suites give the same results on PoCL under `cldoctor run` as under ocl-icd."""

import re
import subprocess
import tarfile
from pathlib import Path

import pytest
from support import folders
from support.drivers import LIB

pytestmark = pytest.mark.slow


def both_ways(machine, script):
    machine.write("/tmp/suite.sh", f"#!/bin/sh\ncd /tmp\n{script}\n", 0o755)
    assert "cldoctor OpenCL loader" in machine.run("cldoctor run -- clinfo").out
    return [machine.run(f"{start} /tmp/suite.sh", seconds=3600).out for start in ("", "cldoctor run --")]


def test_piglit(machine):
    machine.real_driver("pocl")
    piglit = f"{LIB}/piglit"
    each = f'echo "$test $(PIGLIT_SOURCE_DIR={piglit} $test 2>&1 | grep ^PIGLIT: | tr -d "\\n")"'
    plain, planned = both_ways(machine, f"for test in {piglit}/bin/cl-api-*; do {each}; done")
    print(plain)
    assert plain.count('"result": "pass"') > 30
    assert planned.splitlines() == plain.splitlines()


def wrapper_tests():
    """Those of the release of PyOpenCL that the system has, from its source package."""
    version = subprocess.check_output(
        ["/usr/bin/python3", "-c", "import pyopencl; print(pyopencl.VERSION_TEXT)"], text=True
    )
    folder = folders.ENVIRONMENTS / f"pyopencl-source-{version.strip()}"
    if not list(folder.glob("*.tar.gz")):
        pip = ["/usr/bin/python3", "-m", "pip", "download", "--no-deps", "--no-binary", "pyopencl", "--dest", folder]
        subprocess.run([*pip, f"pyopencl=={version.strip()}"], check=True)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as source:
        wanted = [member for member in source if member.isfile() and Path(member.name).parent.name == "test"]
        return {Path(member.name).name: source.extractfile(member).read() for member in wanted}


def test_pyopencl_wrapper(machine):
    machine.real_driver("pocl")
    for name, content in wrapper_tests().items():
        machine.write(f"/tmp/test/{name}", content)
    outputs = both_ways(machine, "/usr/bin/python3 -m pytest -v -p no:cacheprovider test/test_wrapper.py")
    plain, planned = (re.findall(r"::(\w+).* ([A-Z]{5,7})\b", output) for output in outputs)
    print(outputs[0].splitlines()[-1])
    assert [verdict for _, verdict in plain].count("PASSED") > 30
    assert planned == plain

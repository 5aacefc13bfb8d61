"""The numbers in the table of properties, against the Khronos headers."""

import re
import subprocess
from pathlib import Path

TABLES = Path(__file__).resolve().parents[2] / "src/opencl"


def test_every_number_that_the_headers_know_agrees_with_them():
    text = (TABLES / "properties.cpp").read_text() + (TABLES / "constants.hpp").read_text()
    source = "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/opencl.h>\n"
    for number, name in re.findall(r'\{(0x\w+),\s*"(CL_\w+)"', text):
        source += f'#ifdef {name}\n_Static_assert({name} == {number}, "{name}");\n#endif\n'
    compiler = ["cc", "-xc", "-"]
    expanded = subprocess.run([*compiler, "-E"], input=source, text=True, capture_output=True, check=True).stdout
    assert expanded.count("_Static_assert") > 280
    subprocess.run([*compiler, "-fsyntax-only"], input=source, text=True, check=True)

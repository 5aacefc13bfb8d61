"""Where the things under test are."""

import os
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLDOCTOR_BUILD", SOURCE / "build")).resolve()
# The build folder is laid out like an installed tree.
PRODUCT = Path(os.environ.get("CLDOCTOR_PREFIX", BUILD)).resolve()
PARTS = BUILD / "tests/support"
ENVIRONMENTS = Path(os.environ.get("CLDOCTOR_TEST_ENVIRONMENTS", BUILD / "environments")).resolve()

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_conda_recipe_has_the_projects_version():
    (version,) = re.findall(r"project\(cldoctor VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert f"  version: {version}\n" in (ROOT / "packaging/conda/recipe.yaml").read_text()

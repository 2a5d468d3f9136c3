"""A wheel must carry every file that Carl reads, and the locks every library that it imports."""

import re
import tomllib
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
EXTRAS = PYPROJECT["project"]["optional-dependencies"]


def files_in(folder):
    return [
        str(path.relative_to(CHECKOUT))
        for path in (CHECKOUT / folder).rglob("*")
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
    ]


def test_the_wheel_carries_the_code_the_page_the_assets_and_the_settings():
    # The builder leaves out whatever .gitignore matches.
    included = WheelBuilder(str(CHECKOUT)).recurse_included_files()
    carried = {file.distribution_path for file in included}
    assets = [f"carl_kiosk/{name}" for name in (*files_in("assets"), "assets/config.ini")]
    assert {*files_in("carl_kiosk"), *assets} <= carried
    assert {"carl_kiosk/web/static/index.html", "carl_kiosk/assets/demo.opus"} <= carried


@pytest.mark.parametrize(
    ("lock", "wanted"),
    [
        ("run", PYPROJECT["project"]["dependencies"]),
        ("test", PYPROJECT["dependency-groups"]["test"]),
        ("build", PYPROJECT["build-system"]["requires"]),
        *EXTRAS.items(),
    ],
    ids=["run", "test", "build", *EXTRAS],
)
def test_a_lock_meets_pyproject(lock, wanted):
    text = (CHECKOUT / "requirements" / f"{lock}.txt").read_text()
    pins = re.findall(r"(?m)^(\S+)==(\S+)", text)
    for each in map(Requirement, wanted):
        versions = [version for name, version in pins if name == canonicalize_name(each.name)]
        assert versions, f"Run requirements/update.sh for {each}."
        assert all(version in each.specifier for version in versions), each

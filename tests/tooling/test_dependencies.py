"""pyproject.toml, constraints.txt and environment.yml describe the same course."""

import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
ENVIRONMENT = yaml.safe_load((ROOT / "environment.yml").read_text())


def requirements(lines):
    found = [Requirement(line) for line in lines if not line.startswith(("#", "lecturekit"))]
    return {requirement.name: requirement.specifier for requirement in found}


def assert_agree(pins, declared):
    assert pins.keys() == declared.keys()
    for name, (pin,) in pins.items():
        assert pin.operator == "==", name
        assert pin.version in declared[name], name


def test_constraints_pin_every_direct_dependency():
    pins = requirements((ROOT / "constraints.txt").read_text().splitlines())
    assert_agree(pins, requirements(sum(EXTRAS.values(), PROJECT["dependencies"])))


def test_the_conda_environment_pins_what_the_course_and_its_tests_need():
    *conda, pip = ENVIRONMENT["dependencies"]
    *from_pip, project = pip["pip"]
    lines = [line.replace("=", "==").replace("matplotlib-base", "matplotlib") for line in conda]
    pins = requirements(lines + from_pip)
    del pins["pip"]
    python = f"python{PROJECT['requires-python']}"
    assert_agree(pins, requirements([python, *PROJECT["dependencies"], *EXTRAS["test"]]))
    assert project == "-e ."
    assert ENVIRONMENT["channels"] == ["conda-forge", "nodefaults"]

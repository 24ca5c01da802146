"""What pip is asked to install on each kind of machine."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]


def allows(name, version, system, machine):
    environment = {"sys_platform": system, "platform_machine": machine}
    asked = [each for each in map(Requirement, PROJECT["dependencies"]) if each.name == name]
    return all(version in each.specifier for each in asked if not each.marker or each.marker.evaluate(environment))


@pytest.mark.parametrize(
    ("name", "last", "following"), [("numba", "0.62.1", "0.63.0"), ("llvmlite", "0.45.1", "0.46.0")]
)
def test_only_an_intel_mac_is_held_to_the_last_releases_with_wheels_for_it(name, last, following):
    assert allows(name, last, "darwin", "x86_64")
    assert not allows(name, following, "darwin", "x86_64")
    assert allows(name, following, "darwin", "arm64")
    assert allows(name, following, "linux", "x86_64")


def test_no_typer_that_passes_a_missing_argument_as_none():
    assert not allows("typer", "0.17.4", "linux", "x86_64")

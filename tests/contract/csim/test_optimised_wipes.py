"""The wipes survive an optimiser, in every static variable and however a call ends."""

import pytest

from pqflow.build.tools import Tool
from tests.contract.csim.optimised import variables_left
from tests.support.families import each_target, targets


@each_target(targets(secret=True, tuned=True))
@pytest.mark.parametrize(
    "environment",
    [
        pytest.param("sanitizers", marks=pytest.mark.slow, id="clang-19"),
        pytest.param("clang-8", marks=pytest.mark.full),
    ],
)
def test_every_variable_ends_zeroed(extra_tools, tmp_path, environment, target):
    assert variables_left(Tool(extra_tools(environment) / "clang++"), tmp_path, target) == set()


@pytest.mark.full
@each_target(targets(secret=True))
def test_a_missing_wipe_is_seen(extra_tools, tmp_path, target):
    clang = Tool(extra_tools("sanitizers") / "clang++")
    assert variables_left(clang, tmp_path, target, target.profile.secrecy[target.role].missing_wipe)

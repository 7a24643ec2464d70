"""`pytest --minutes N` runs the tests in the plan's order, and starts none after its time."""

import os
import time
from collections import Counter
from pathlib import PurePosixPath

import pytest

from pqfpga.families import FAMILIES
from scripts.changes import changed_files, git
from tests.ci.plan import Case, Plan, Stage

NAMES = [family.name for family in FAMILIES]
# The tests that take turns get this long, whatever else has changed.
TURN_SECONDS = 8 * 60
LEFT = "left for another turn"

_SECONDS_A_DAY = 86_400


def pytest_addoption(parser):
    parser.addoption("--minutes", type=float, help="start no optional test after this long")


def pytest_configure(config):
    if (minutes := config.getoption("minutes")) is not None:
        config.pluginmanager.register(Budget(60 * minutes))


def pytest_itemcollected(item):
    """A test in tests/NAME/ belongs to that family."""
    folder = PurePosixPath(item.nodeid).parts[1:2]
    if folder and folder[0] in NAMES:
        item.add_marker(pytest.mark.family(folder[0]))


def todays_turn():
    """It moves on with each commit and each day. $CI_TURN names another."""
    if named := os.environ.get("CI_TURN"):
        return int(named)
    return int(git("rev-list", "--count", "HEAD") or 0) + int(time.time()) // _SECONDS_A_DAY


def case_of(item):
    family = item.get_closest_marker("family")
    return Case(item.nodeid, family and family.args[0], bool(item.get_closest_marker("full")))


class Budget:
    def __init__(self, seconds, clock=time.monotonic):
        self._clock = clock
        self._end = clock() + seconds
        self._end_of_turns = None
        self._plan = Plan(NAMES, changed_files(), todays_turn())
        self._outcomes = Counter()

    def has_time_for(self, stage):
        now = self._clock()
        if stage == Stage.TURNS:
            self._end_of_turns = self._end_of_turns or min(self._end, now + TURN_SECONDS)
            return now < self._end_of_turns
        return stage == Stage.ALWAYS or now < self._end - TURN_SECONDS

    def pytest_report_header(self):
        changed = "every file" if self._plan.changed is None else len(self._plan.changed)
        return f"CI_TURN={self._plan.turn}, changed: {changed}"

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, items):
        """Groups before xdist reads them, and sorts after pytest has sorted by shared fixtures."""
        ranks = {}
        for item in items:
            case = case_of(item)
            ranks[item] = self._plan.rank(case)
            stage = self._plan.stage(case)
            item.user_properties.append(("stage", stage.name))
            item.add_marker(pytest.mark.xdist_group(f"{stage.name}-{case.group}"))
        yield
        items.sort(key=ranks.get)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        if not self.has_time_for(Stage[dict(item.user_properties)["stage"]]):
            pytest.skip(LEFT)

    def pytest_runtest_logreport(self, report):
        if report.when == "setup":
            is_left = report.skipped and LEFT in str(report.longrepr)
            self._outcomes[dict(report.user_properties)["stage"], is_left] += 1

    def pytest_terminal_summary(self, terminalreporter):
        for stage in Stage:
            taken, left = (self._outcomes[stage.name, is_left] for is_left in (False, True))
            terminalreporter.line(f"{stage.name.lower()}: {taken} taken, {left} {LEFT}")
        if self._outcomes[Stage.CHANGED.name, True]:
            advice = "warning: time ran out within the tests of this change; run `make test-slow`"
            terminalreporter.line(advice, yellow=True)

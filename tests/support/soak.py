"""Tests with a quick form, for every run, and a long one, for `make soak`.

A test takes part by using the `soak` fixture, wherever under tests/ it is:

    def test_something(soak):
        for _ in range(soak.size(quick=5, long=100)):
            ...
        soak.count("things tried", tried)
"""

import random

import pytest


class Soak:
    def __init__(self, request):
        self.is_long = request.config.getoption("--soak")
        self.seed = request.config.getoption("--soak-seed")
        self._counts = request.node.user_properties

    def size(self, *, quick, long):
        return long if self.is_long else quick

    def random(self, name=""):
        """One for each thread, so that its choices do not depend on who runs first."""
        return random.Random(f"{self.seed} {name}")

    def count(self, what, number):
        """A line of the summary."""
        self._counts.append((what, number))


def pytest_addoption(parser):
    parser.addoption("--soak", action="store_true", help="Run only the soak tests, in their long form.")
    parser.addoption("--soak-seed", type=int, default=1, help="The seed of their random choices.")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--soak"):
        items[:] = [item for item in items if "soak" in item.fixturenames]


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("--soak"):
        return
    terminalreporter.section(f"counts, with seed {config.getoption('--soak-seed')}")
    for report in terminalreporter.getreports("passed"):
        terminalreporter.line(f"{report.nodeid} ({report.duration:.0f} s)")
        for what, number in report.user_properties:
            terminalreporter.line(f"{number:>12,}  {what}")


@pytest.fixture
def soak(request):
    return Soak(request)

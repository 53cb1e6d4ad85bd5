"""Committed files that a test can make again. `make generated` rewrites them all."""

import difflib
import itertools

import pytest

from tests.support import ROOT


def pytest_addoption(parser):
    parser.addoption(
        "--update-generated", action="store_true", help="Run only the drift tests, and rewrite their files."
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("--update-generated"):
        drift_tests = [item for item in items if "generated_file" in item.fixturenames]
        # Some of the SQL is generated, and must be fresh before a database is built from it.
        items[:] = sorted(drift_tests, key=lambda item: "template" in item.fixturenames)


@pytest.fixture
def generated_file(request):
    """Checks that the file at this path, from the project's root, holds this text."""

    def check(relative_path, text):
        path = ROOT / relative_path
        committed = path.read_text("utf-8") if path.exists() else ""
        if committed == text:
            return
        if request.config.getoption("--update-generated"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
            return
        difference = difflib.unified_diff(
            committed.splitlines(), text.splitlines(), "committed", "fresh", lineterm=""
        )
        shown = "\n".join(itertools.islice(difference, 40))
        pytest.fail(f"{relative_path} is stale. Run `make generated`.\n{shown}", pytrace=False)

    return check

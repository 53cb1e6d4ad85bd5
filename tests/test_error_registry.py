"""The error registry and the code that raises agree."""

import re

import pytest

from tests.support import ROOT

# The first argument, when it is a literal or a `case` that chooses among literals.
RAISED = re.compile(r"tessera_core\.(?:fail|problem)\(\s*('\w+'|case\b.*?\bend\b)", re.S)
CHOSEN = re.compile(r"(?:^|then|else)\s*'(\w+)'")


@pytest.fixture(scope="module")
def registry(module_store):
    return dict(module_store.superuser().rows("select code, sqlstate from tessera.error_codes"))


def read_all(*patterns):
    paths = (path for pattern in patterns for path in ROOT.glob(pattern))
    return "\n".join(path.read_text() for path in paths if path.name != "errors.sql")


def test_every_code_that_sql_raises_is_registered_with_a_sqlstate(registry):
    source = read_all("sql/functions/**/*.sql", "sql/migrations/*.sql")
    raised = {code for argument in RAISED.findall(source) for code in CHOSEN.findall(argument)}
    assert {"forbidden", "needs_primary", "append_only"} <= raised
    assert {code for code in raised if not registry.get(code)} == set()


def test_every_registered_code_is_used(registry):
    source = read_all("sql/functions/**/*.sql", "sql/migrations/*.sql", "app/**/*.py")
    assert set(registry) - set(re.findall(r"""(?<=['"])\w+(?=['"])""", source)) == set()

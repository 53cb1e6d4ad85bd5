"""plpgsql_check reads every function body against the real catalog. It must be installed on the system."""

import pytest

FINDINGS = """
    select format('%s, line %s: %s: %s', p.oid::regproc, found.lineno, found.level, found.message)
    from pg_proc p
    join pg_language l on l.oid = p.prolang and l.lanname = 'plpgsql'
    left join pg_trigger t on t.tgfoid = p.oid
    cross join plpgsql_check_function_tb(
      p.oid, coalesce(t.tgrelid, 0), fatal_errors => false, extra_warnings => false,
      oldtable => t.tgoldtable, newtable => t.tgnewtable) found
    where starts_with(p.pronamespace::regnamespace::text, 'tessera')
      and (p.prorettype <> 'trigger'::regtype or t.oid is not null)"""

SQL_FUNCTIONS = """
    select p.oid from pg_proc p join pg_language l on l.oid = p.prolang and l.lanname = 'sql'
    where starts_with(p.pronamespace::regnamespace::text, 'tessera')"""


@pytest.fixture
def checker(store):
    session = store.superuser()
    session.execute("create extension plpgsql_check")
    return session


def findings(session):
    return sorted(set(session.column(FINDINGS)))


def test_no_plpgsql_function_has_a_finding(checker):
    found = findings(checker)
    assert not found, "\n".join(found)


def test_a_faulty_function_is_found(checker):
    checker.execute(
        "create function tessera_core.faulty() returns void language plpgsql"
        " as 'begin perform no_such_column from tessera_store.settings; end'"
    )
    assert any("faulty" in finding and "no_such_column" in finding for finding in findings(checker))


def test_every_sql_function_resolves(store):
    """They are loaded unchecked, because files load in no order of dependence."""
    session = store.superuser()
    session.execute("set search_path = pg_catalog, pg_temp")
    functions = session.column(SQL_FUNCTIONS)
    assert functions
    for oid in functions:
        session.execute("select fmgr_sql_validator(%s)", [oid])

"""`tessera doctor` finds each fault, and the fix that it gives works."""

import json
import re

import pytest

from tessera.doctor import store as store_checks
from tests.support.cli import run_cli
from tests.support.histories import person
from tests.support.stores import MASTER_KEY


def findings(env, subject):
    return json.loads(run_cli("doctor", "--json", env=env).stdout)["checks"][subject]


def told(env, subject):
    return " ".join(" ".join(finding.values()) for finding in findings(env, subject))


def test_the_test_cluster_has_one_fault_which_is_its_lack_of_durability(module_store):
    result = run_cli("doctor", env=module_store.environment)
    assert result.exit_code == 1
    assert re.findall(r"(?m)^(?:problem|warning) +(\w+: \w+)", result.stdout) == [
        "durability: fsync",
        "durability: full_page_writes",
    ]
    assert result.stdout.count("ok  ") == 8


@pytest.mark.parametrize(
    ("subject", "fault"),
    [
        ("durability", "alter role tessera_app in database {database} set synchronous_commit = off"),
        ("durability", "alter database {database} set default_transaction_isolation = 'serializable'"),
        ("logging", "alter database {database} set log_parameter_max_length = -1"),
        ("logging", "alter database {database} set log_statement = 'mod'"),
        ("grants", "grant select on tessera_store.changes to tessera_reader"),
        ("grants", "grant usage on schema tessera_core to public"),
        ("grants", "grant create on schema tessera to tessera_reader"),
        ("grants", "grant execute on function tessera.whoami to public"),
        ("grants", "alter table tessera_store.ledger disable trigger append_only"),
        ("keys", f"alter database {{database}} set tessera.master_key = '{MASTER_KEY}'"),
    ],
)
def test_the_statement_that_it_gives_mends_the_fault(module_store, subject, fault):
    env, session = module_store.admin_environment, module_store.superuser()
    before = findings(env, subject)
    session.execute(fault.format(database=module_store.name))
    (found,) = (finding for finding in findings(env, subject) if finding not in before)
    assert MASTER_KEY not in str(found)
    session.execute(re.search(r"`(.+?)`", found["fix"])[1])
    assert findings(env, subject) == before
    assert module_store.login("reader").call("whoami")["roles"] == ["reader"]


def test_it_follows_a_rotation_and_names_a_missing_or_wrong_key(store):
    def about_keys(*given):
        return told(store.environment | {"TESSERA_MASTER_KEY": ",".join(given)}, "keys")

    new_key = "ab" * 32
    assert "problem There is no master key" in about_keys()
    assert "problem The master key is not the one" in about_keys(new_key)
    store.master_key = f"{MASTER_KEY},{new_key}"
    person(session := store.superuser(), "Ada")
    session.call("begin_rotation")
    assert "warning 1 keys are still to be rewrapped" in about_keys(MASTER_KEY, new_key)
    assert "problem An earlier master key is neither given" in about_keys(new_key)
    session.call("rewrap_keys")
    assert "tessera keys retire" in about_keys(MASTER_KEY, new_key)
    session.call("retire_keys")
    assert about_keys(new_key) == ""


def test_it_sees_a_ledger_a_relay_and_a_transaction_that_have_stalled(store, monkeypatch):
    session, forgotten = store.superuser(), store.superuser(autocommit=False)
    session.execute("insert into tessera_store.subscriptions (name, position) values ('broker', 0)")
    person(session, "Ada")
    person(forgotten, "Ben")
    assert told(store.admin_environment, "lag") == ""
    monkeypatch.setattr(store_checks, "LAG_SECONDS", 0)
    report = told(store.admin_environment, "lag")
    assert all(words in report for words in ("enter the ledger", "tessera relay", f"Session {forgotten.pid}"))


def test_an_empty_database_is_told_to_migrate(new_store):
    env = new_store(migrated=False).admin_environment
    assert "tessera migrate" in told(env, "versions")
    assert "create extension pgcrypto" in told(env, "extensions")


def test_it_asks_the_issuer_for_its_keys(module_store, provider):
    env = module_store.environment | provider.environment
    assert told(env, "tokens") == ""
    with provider.away():
        assert "problem The issuer cannot be reached" in told(env, "tokens")

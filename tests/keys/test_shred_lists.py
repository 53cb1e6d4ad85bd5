"""Exporting shreds, and replaying them onto an older copy of the store."""

import json

import pytest

from tessera.keys import shreds
from tests.support.cli import run_cli
from tests.support.histories import amounts, fill, person, wage
from tests.support.stores import cloned


@pytest.fixture
def story(store, cluster, tmp_path, monkeypatch):
    """After the copy, Ben's hold is released and he is erased; so is Dee, whom the copy never knew."""
    monkeypatch.setattr(shreds, "_BATCH_SIZE", 2)
    case = fill(session := store.superuser())
    hold = session.call("hold_person", person_id=case.ben, reason="audit")
    store.close()
    with cloned(cluster, store.name) as case.copy:
        session = store.superuser()
        session.call("release_hold", hold_id=hold["id"])
        wage(session, dee := person(session, "Dee", external_id="ID-Dee"), "5.00")
        for erased in (case.ben, dee):
            session.call("redact_person", person_id=erased, reason="court_order")
        session.call("redact_household", household_id=case.home, reason="retention_expired")
        case.file = tmp_path / "shreds.jsonl"
        assert "Wrote 12 entries" in export(case, store).output
        yield case


def export(story, store):
    return run_cli("keys", "export-shreds", story.file, env=store.environment)


def replay(story, *flags, onto=None):
    return run_cli("keys", "replay-shreds", story.file, *flags, env=(onto or story.copy).environment)


def tombstones(store):
    return store.superuser().column("select hash from tessera_store.tombstones order by 1")


def test_a_replay_erases_what_was_erased_since_and_nothing_else(story, store):
    copy = story.copy.superuser()
    assert not any(word in story.file.read_text() for word in ("Ben", "Okafor", "ID-", "300.00"))
    assert "Would shred 5 " in replay(story, "--dry-run").output
    assert amounts(copy, story.bens_wage) == ["300.00"]

    assert "Shredded 5 of the listed facts; 2 had been shredded already, and 2 never" in replay(story).output
    assert amounts(copy, story.bens_wage) == ["redacted"]
    assert amounts(copy, story.wage) == ["100.00", "200.00", "100.00"]
    assert copy.call("person", person_id=story.ben)["active"] is False
    assert copy.call("household", household_id=story.home)["active"] is False
    assert copy.call("search_persons", external_id="ID-Ben")["items"] == []
    assert tombstones(story.copy) == tombstones(store)
    assert run_cli("audit", "verify", env=story.copy.admin_environment).exit_code == 0

    changes = copy.value("select count(*) from tessera_store.changes")
    assert "Shredded 0 " in replay(story).output
    assert copy.value("select count(*) from tessera_store.changes") == changes


def test_a_list_that_is_not_as_exported_shreds_nothing(story):
    lines = story.file.read_text().splitlines()
    header = json.loads(lines[0])
    for edited, message in [
        ([line.replace(story.home, story.ada) for line in lines], "not as it was exported"),
        ([*lines[:-1], lines[-2]], "not as it was exported"),
        ([json.dumps(header | {"entries": 11}), *lines[1:-1]], "not as it was exported"),
        (lines[:-1], "holds 11 of its 12 entries"),
        ([*lines[:-1], lines[-1][:20]], "not a whole list"),
        ([], "not a list"),
    ]:
        story.file.write_text("\n".join(edited))
        result = replay(story)
        assert (result.exit_code, message in result.stderr) == (1, True), result.output
    assert story.copy.superuser().call("key_status")["shredded"] == 2

    story.file.write_text("\ufeff" + "\r\n".join(lines) + "\r\n\r\n")
    assert "Shredded 5 " in replay(story).output


def test_the_list_of_another_store_is_refused(story, new_store):
    other = new_store()
    other.superuser().execute("update tessera_store.settings set store_id = gen_random_uuid()")
    assert "from another store" in replay(story, onto=other).stderr


def test_an_export_never_replaces_a_longer_list_or_another_file(story, store):
    whole = story.file.read_text()
    assert "replay that list first" in export(story, story.copy).stderr
    assert story.file.read_text() == whole
    assert export(story, store).exit_code == 0
    story.file.write_text("my notes")
    assert export(story, store).exit_code == 1
    assert [path.read_text() for path in story.file.parent.iterdir()] == ["my notes"]

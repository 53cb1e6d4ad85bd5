"""The feed under rival transactions, and over HTTP."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.cli import run_cli
from tests.support.ledgers import claim_wages, ledger_of, new_person, writing
from tests.support.servers import Server
from tests.support.sessions import refused
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def feed(module_store):
    """A service's client, on a store that only these tests write to."""
    with Server(module_store.environment, store=module_store) as server:
        yield server.client("service")


def read(feed, **parameters):
    return feed.ok("GET", "/v1/events", params=parameters)


def test_a_late_commit_is_not_skipped(feed, module_store):
    start = read(feed)["head"]
    slow = module_store.caller("worker", autocommit=False)
    late = new_person(slow)
    prompt = new_person(module_store.caller("worker"))
    first = read(feed, after=start)
    slow.commit()
    second = read(feed, after=first["resume_after"], after_id=first["resume_after_id"])
    assert [
        [(e["position"], e["payload"]["person_id"]) for e in page["items"]] for page in (first, second)
    ] == [
        [(start + 1, prompt)],
        [(start + 2, late)],
    ]


def test_a_long_poll_ends_with_the_first_event_that_it_wants(feed, module_store):
    start, worker = read(feed)["head"], module_store.superuser()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(read, feed, after=start, type="household.*", wait=60)
        new_person(worker)
        wait_until(lambda: worker.call("events")["head"] == start + 1, "the service to sequence it")
        assert not waiting.done()
        worker.call("create_household")
        assert [(e["position"], e["event_type"]) for e in waiting.result()["items"]] == [
            (start + 2, "household.created")
        ]


def test_a_long_poll_that_runs_out_is_an_empty_page(feed):
    head = read(feed)["head"]
    page = read(feed, after=head, wait=0.2)
    assert (page["items"], page["next"], page["resume_after"]) == ([], None, head)


@pytest.mark.parametrize(
    ("query", "status", "field"),
    [
        ("after=first", 422, "after"),
        ("after=-1", 422, "after"),
        ("after=", 422, "after"),
        ("type=", 422, "type"),
        ("type=income.claim", 422, "type"),
        ("wait=61", 422, "wait"),
        ("after=999999", 409, "after"),
        ("after_id=0195f3c0-0000-7000-8000-000000000000", 409, "after_id"),
    ],
)
def test_a_bad_cursor_or_filter_is_refused(feed, query, status, field):
    reply = feed.get(f"/v1/events?{query}")
    assert (reply.status_code, reply.json()["field"]) == (status, field)


def test_a_consumer_of_a_restored_store_is_told(feed, module_store, new_store):
    """An empty store stands for the backup: it uses the same positions for other events."""
    new_person(module_store.caller("worker"))
    last = read(feed, after=read(feed)["head"] - 1)["items"][-1]
    restored = new_store().superuser()
    with refused("feed_rewound"):
        restored.call("events", after=last["position"])
    claim_wages(restored, new_person(restored), last["position"])
    restored.call("sequence_ledger")
    with refused("feed_rewound"):
        restored.call("events", after=last["position"], after_id=last["id"])


def test_a_second_sequencer_waits_and_goes_on_from_the_first(store):
    worker, first, second = (
        store.caller("worker"),
        store.login("reader", autocommit=False),
        store.login("reader"),
    )
    new_person(worker)
    first.call("sequence_ledger")
    new_person(worker)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(second.call, "sequence_ledger")
        store.wait_until_blocked(second)
        first.commit()
        assert waiting.result() == {"sequenced": 1, "more": False, "head": 2}


def test_writers_do_not_wait_for_a_sequencer(store):
    worker, sequencer = store.caller("worker"), store.login("reader", autocommit=False)
    person_id = new_person(worker)
    assert sequencer.call("sequence_ledger")["sequenced"] == 1
    claim_wages(worker, person_id)
    sequencer.rollback()
    assert [event["position"] for event in ledger_of(store)] == [1, 2]


def test_two_sequencers_make_one_chain_that_verifies_while_writers_carry_on(store):
    def sequence(session):
        wait_until(lambda: session.call("sequence_ledger")["head"] >= 300, "the ledger to grow")

    elsewhere = store.admin_environment | {"PGTZ": "Asia/Kathmandu", "PGDATESTYLE": "German"}
    sequencers = [store.login("reader") for _ in range(2)]
    with writing(store, 4), ThreadPoolExecutor(2) as pool:
        list(pool.map(sequence, sequencers))
        for _ in range(3):
            verified = run_cli("audit", "verify", env=elsewhere)
            assert verified.exit_code == 0, verified.output

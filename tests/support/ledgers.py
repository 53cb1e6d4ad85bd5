"""Writing changes, and reading back what the ledger made of them."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

_WAGES = """
    select count(tessera.claim('income', date '2026-01-01' + n %% 7, source => 'employer', person_id => %s,
      fact_id => %s,
      value => jsonb_build_object('income_type', 'wages', 'amount', n::text, 'frequency', 'monthly')))
    from generate_series(%s::integer, %s::integer) n"""


def new_person(session):
    return session.call("create_person", first_name="Ada", last_name="Okafor")["id"]


def claim_wages(session, person_id, count=1, *, fact_id=None, first=1):
    """`count` claims in one statement: new facts, or corrections of this one."""
    session.execute(_WAGES, [person_id, fact_id, first, first + count - 1])


def ledger_of(store):
    """Every committed change, as its event."""
    with store.superuser() as session:
        session.call("sequence_ledger")
        return session.column("select payload from tessera.event_outbox order by position")


def first_copies(events):
    """What a consumer is left with once it drops the ids that it has seen."""
    seen = {}
    for event in events:
        assert seen.setdefault(event["id"], event) == event
    return list(seen.values())


def subscription(session, name):
    listed = session.call("list_subscriptions")["items"]
    return next((item for item in listed if item["name"] == name), {})


@contextmanager
def writing(store, writers, pause=0.0):
    """Each writer corrects a wage of its own until the block ends. Any failed write fails the test."""
    done = threading.Event()

    def write():
        session = store.caller("worker")
        person_id = new_person(session)
        claim_wages(session, person_id)
        fact_id = session.value("select fact_id from tessera.facts(%s, as_of => '2026-02-01')", person_id)
        for number in itertools.count(2):
            claim_wages(session, person_id, fact_id=fact_id, first=number)
            if done.wait(pause):
                return

    with ThreadPoolExecutor(writers) as pool:
        outcomes = [pool.submit(write) for _ in range(writers)]
        try:
            yield
        finally:
            done.set()
    for outcome in outcomes:
        outcome.result()

"""A synchronous standby takes over, and has every write that was acknowledged."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from types import SimpleNamespace
from uuid import uuid4

import pytest
from psycopg.conninfo import make_conninfo

from tests.soak.writers import Writers
from tests.support.cases import VALUES, Case, claim_of
from tests.support.machines import make_synchronous, own_store, processes_of, signal_all, standby_of
from tests.support.orphans import graph
from tests.support.servers import Server
from tests.support.waiting import wait_until


@pytest.fixture
def pair(folder, request):
    durable = request.config.getoption("--soak")
    with own_store(folder, durable=durable) as primary, standby_of(primary) as standby:
        make_synchronous(primary.cluster)
        hosts = f"{primary.cluster.socket_folder},{standby.cluster.socket_folder}"
        either = make_conninfo(primary.url, host=hosts, target_session_attrs="read-write")
        urls = {"TESSERA_DATABASE_URL": either, "TESSERA_STANDBY_URL": standby.url}
        with Server(primary.environment | urls) as server:
            yield SimpleNamespace(primary=primary, standby=standby, server=server)


def test_no_acknowledged_write_is_lost(pair, soak):
    requests = soak.size(quick=150, long=2000)
    with Writers([pair.server], 16, soak) as writers:
        writers.allow(requests)
        writers.wait_for(requests // 2)
        consumer = pair.server.client("service")
        seen = consumer.ok("GET", "/v1/events", params={"limit": 1000})["items"]
        writers.allow(requests)
        signal_all(processes_of(pair.primary.cluster), signal.SIGKILL)
        before = len(writers.acknowledged)
        assert pair.standby.superuser().value("select pg_promote()")
    assert len(writers.acknowledged) > before, "the service found the new primary by itself"
    assert writers.check(pair.standby)[: len(seen)] == seen
    soak.count("claims acknowledged before the primary was killed", before)
    soak.count("claims on the promoted standby, each once", len(writers.acknowledged))


def test_a_retry_is_not_acknowledged_before_the_standby_has_the_write(pair):
    """A commit whose wait is cut short is there on the primary alone, where its retry finds it."""
    observer = pair.primary.superuser()
    waiting = "select pid from pg_stat_activity where wait_event = 'SyncRep' and query !~ 'sequence_ledger'"
    with closing(Case(pair.server)) as case, ThreadPoolExecutor(2) as pool:
        writes, retries = repeatable_writes(case), []
        pair.standby.cluster.stop()
        try:
            for send in writes:
                first = pool.submit(send)
                (pid,) = wait_until(lambda: observer.column(waiting), "the commit to wait")
                observer.execute("select pg_terminate_backend(%s, 60000)", [pid])
                assert first.result().status_code == 503
                retries.append(pool.submit(send))
                pids = wait_until(lambda: retries[-1].done() or observer.column(waiting), "the retry")
                assert not retries[-1].done()
                observer.execute("select pg_terminate_backend(%s, 60000)", pids)
        finally:
            pair.standby.cluster.start()
        assert all(send().is_success for send in writes)


def repeatable_writes(case):
    """One for each way in which a repeat is recognised."""
    wage, other = case.state()["fact_id"], case.state()["fact_id"]
    claims, key = f"/v1/persons/{case.person_id}/income/claims", {"Idempotency-Key": "once"}
    return [
        partial(case.worker.post, claims, json=claim_of(VALUES["income"]), headers=key),
        partial(case.worker.delete, f"{claims}/{wage}", params={"as_of": "2025-06-01"}),
        partial(case.client("service").put, f"/v1/finalizations/{uuid4()}", json=graph()),
        partial(
            case.client("data_steward").post, f"/v1/facts/{other}/redact", json={"reason": "court_order"}
        ),
    ]

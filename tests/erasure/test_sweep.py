"""The sweep and the reconciler, against a served store and a second database."""

import itertools
import json
import multiprocessing
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from tessera.local.cluster import Cluster
from tessera.oidc.exchange import TokenSource
from tessera.orphans import sweep
from tests.support.orphans import APPLICATIONS, IDENTITY, graph, orphan, state
from tests.support.sessions import Session
from tests.support.stores import QUICK

WHOLE = "compensated (4 entities, 0 quarantined)"


def finalize(agency):
    return agency.service.call("finalize", finalization_id=uuid4(), **graph())


def test_discovery_classes_what_has_no_application_and_changes_nothing(agency):
    lost, headless, saga = orphan(agency.service), orphan(agency.service, "child"), finalize(agency)
    before = agency.changes()
    found = agency.discover()
    assert (found["candidates"], found["ambiguous"], found["skipped_saga_era"]) == (
        [lost.household],
        [headless.household],
        [saga["household_id"]],
    )
    assert agency.changes() == before
    assert "candidates: 0\nambiguous: 0\nskipped_saga_era: 0\n" in agency.sweep().stdout


@pytest.mark.parametrize(("ids_in_a_request", "page"), [(2, 1000), (1000, 2), (1, 1)])
def test_discovery_finds_the_same_however_it_is_split(agency, monkeypatch, ids_in_a_request, page):
    households = [orphan(agency.service).household for _ in range(9)]
    agency.file(*households[2:4], households[7], str(uuid4()), None)
    monkeypatch.setattr(sweep, "IDS_IN_A_REQUEST", ids_in_a_request)
    monkeypatch.setattr(sweep, "PAGE", page)
    assert agency.discover()["candidates"] == [*households[:2], *households[4:7], households[8]]


def test_a_query_may_be_as_people_write_it(agency):
    kept, lost = orphan(agency.service), orphan(agency.service)
    agency.file(kept.household)
    query = "select upper(household_id::text) from applications -- {all}\nwhere 'a' like '%' ;\n"
    assert agency.discover(TESSERA_APPLICATIONS_QUERY=query)["candidates"] == [lost.household]


def test_each_outcome_is_recorded_and_a_rerun_retries_only_errors(agency):
    lost, shared, filed, held, busy = (orphan(agency.service) for _ in range(5))
    state(agency.service, "asset", shared.person, {"asset_type": "cash", "amount": "5"}, origin=None)
    agency.discover()
    agency.file(filed.household)
    hold = agency.steward.call("hold_household", household_id=held.household, reason="audit")
    rival = agency.store.caller("service", autocommit=False)
    state(rival, "asset", busy.person, {"asset_type": "cash", "amount": "5"})
    with ThreadPoolExecutor() as pool:
        running = pool.submit(agency.sweep, "--apply")
        agency.store.wait_until_blocked()
        assert len(agency.results()) == 4
        rival.commit()
    first, outcomes = running.result(), agency.statuses()
    assert first.exit_code == 1
    assert outcomes == {
        lost.household: WHOLE,
        shared.household: "compensated (2 entities, 3 quarantined)",
        filed.household: "now_referenced (left intact)",
        held.household: "refused_409: held: household_id is covered by a hold",
        busy.household: "error: graph_changed: the household's graph grew while it was being locked",
    }
    kept = {"kind": "person", "id": shared.person, "reason": "touched"}
    assert kept in agency.results()[shared.household]["quarantined"]
    assert [agency.is_active(household) for household in outcomes] == [False, False, True, True, True]

    agency.steward.call("release_hold", hold_id=hold["id"])
    second = agency.sweep("--apply")
    assert second.exit_code == 0
    assert second.stdout.startswith(
        f"[5/5] {busy.household} compensated (5 entities, 0 quarantined)\nResults"
    )
    assert agency.is_active(held.household)
    written = first.output + second.output + agency.manifest.read_text() + agency.sidecar.read_text()
    assert not [text for text in (*IDENTITY.values(), "Mesa Dairy", "1500.00") if text in written]

    earlier = agency.sidecar.read_text()
    agency.discover()
    assert agency.sweep("--apply").exit_code == 0
    assert agency.statuses() == {held.household: WHOLE}
    assert [path.read_text() for path in agency.sidecar.parent.glob("*.results.2*.json")] == [earlier]


def test_it_refuses_to_start(agency):
    lost, headless = orphan(agency.service), orphan(agency.service, "child")

    def refusal(**options):
        result = agency.sweep("--apply", **options)
        assert result.exit_code == 2, result.output
        return result.stderr

    assert "no manifest" in refusal()
    found = agency.discover()
    for role in ("admin", "service"):
        assert "may not erase" in refusal(role=role)
    assert "audience" in refusal(
        TESSERA_TOKEN=agency.server.token("data_steward", audience=["tessera", "web"])
    )
    for edit in ({"candidates": [lost.household, headless.household]}, {"store_id": str(uuid4())}):
        agency.manifest.write_text(json.dumps(found | edit))
        assert "was edited" in refusal()
    agency.manifest.write_text("[")
    assert "is not a manifest" in refusal()
    agency.manifest.write_text("\ufeff" + json.dumps(found, indent=1), newline="\r\n")
    agency.sidecar.write_text("{")
    assert "is damaged" in refusal()
    agency.store.superuser().execute("update tessera_store.settings set store_id = gen_random_uuid()")
    assert "another store's" in refusal()
    assert agency.is_active(lost.household)


def test_a_second_sweep_of_one_manifest_is_refused(agency):
    lost = orphan(agency.service)
    agency.discover()
    rival = agency.store.caller("data_steward", autocommit=False)
    rival.call("hold_person", person_id=lost.person, reason="audit")
    first = _in_a_process(lambda: agency.sweep("--apply").exit_code)
    agency.store.wait_until_blocked()
    second, discovery = agency.sweep("--apply"), agency.sweep()
    rival.rollback()
    first.join()
    assert (first.exitcode, second.exit_code, discovery.exit_code) == (0, 2, 2)
    assert "Another sweep" in second.stderr


def check_all_refuse(agency, cause, **environment):
    before = agency.changes()
    for result in (
        agency.sweep("--min-age", "0", **environment),
        agency.sweep("--apply", **environment),
        agency.run("reconcile", "--min-age", "0", role="service", **environment),
    ):
        assert (result.exit_code, cause in result.stderr) == (2, True), result.output
        assert "Quillfeather" not in result.output
    assert agency.changes() == before


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("select household_id from applications where false", "has no rows"),
        ("select null::uuid from applications", "has no rows"),
        (f"select '{uuid4()}'", "names none of this store's households"),
        ("select household_id from elsewhere", "UndefinedTable"),
        ("select 'Quillfeather'::text", "InvalidTextRepresentation"),
    ],
)
def test_a_doubtful_answer_stops_everything(agency, query, cause):
    orphan(agency.service), finalize(agency), agency.discover()
    check_all_refuse(agency, cause, TESSERA_APPLICATIONS_QUERY=query)


def test_so_does_a_database_that_is_unset_a_replica_or_away(agency, folder):
    orphan(agency.service), finalize(agency), agency.discover()
    check_all_refuse(agency, "is not set", TESSERA_APPLICATIONS_URL="")
    check_all_refuse(agency, "not a PostgreSQL URL", TESSERA_APPLICATIONS_URL="Quillfeather")
    with Cluster(folder, settings=QUICK) as other:
        with Session.connect(url := other.url(), autocommit=True) as session:
            session.execute(APPLICATIONS)
            filed = agency.applications.column("select household_id from applications")
            session.execute("insert into applications select unnest(%s)", [filed])
        (other.data / "standby.signal").touch()
        other.restart()
        check_all_refuse(agency, "is a replica", TESSERA_APPLICATIONS_URL=url)
    check_all_refuse(agency, "cannot be reached", TESSERA_APPLICATIONS_URL=url)


def test_so_do_rows_that_a_policy_hides(agency):
    orphan(agency.service), agency.discover()
    agency.applications.execute("""
        grant select on applications to public;
        alter table applications enable row level security;
        create policy most on applications using (household_id::text !~ '0$')""")
    url = agency.environment["TESSERA_APPLICATIONS_URL"].replace("tester", "tessera_app")
    check_all_refuse(agency, "InsufficientPrivilege", TESSERA_APPLICATIONS_URL=url)


@pytest.mark.parametrize("command", ["sweep", "reconcile"])
def test_a_check_that_fails_midway_is_an_error_and_never_an_orphan(agency, command):
    agency.run("reconcile", "--min-age", "0", role="service")
    if command == "sweep":
        first, second = (orphan(agency.service).household for _ in range(2))
        agency.discover()
    else:
        first, second = (s["household_id"] for s in sorted((finalize(agency), finalize(agency)), key=_by_id))
    rival = agency.store.caller("data_steward", autocommit=False)
    rival.call("hold_household", household_id=first, reason="audit")
    with ThreadPoolExecutor() as pool:
        if command == "sweep":
            running = pool.submit(agency.sweep, "--apply")
        else:
            running = pool.submit(agency.run, "reconcile", "--min-age", "0", role="service")
        agency.store.wait_until_blocked()
        agency.applications.execute("truncate applications")
        rival.rollback()
    assert running.result().exit_code == 1
    assert "error: The applications database has no rows" in running.result().stdout
    assert (agency.is_active(first), agency.is_active(second)) == (False, True)


def _by_id(finalization):
    return finalization["id"]


def _in_a_process(work):
    process = multiprocessing.get_context("fork").Process(target=lambda: os._exit(work()))
    process.start()
    return process


def _apply_until_killed(agency, last_step):
    """A step is each request, each save's start, and each rename."""
    steps = itertools.count(1)

    def count_step(event, arguments):
        is_step = event in ("http.client.connect", "os.rename") or (
            event == "open" and str(arguments[0]).endswith(".spare")
        )
        if is_step and next(steps) == last_step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count_step)
    return agency.sweep("--apply").exit_code


def test_a_sweep_killed_at_each_step_resumes(agency):
    for step in itertools.count(1):
        households = [orphan(agency.service).household for _ in range(2)]
        agency.discover()
        before = agency.changes()
        doomed = _in_a_process(lambda step=step: _apply_until_killed(agency, step))
        doomed.join()
        if agency.sidecar.exists():
            assert set(agency.statuses().values()) <= {WHOLE}
        assert agency.sweep("--apply").exit_code == 0
        assert agency.statuses() == dict.fromkeys(households, WHOLE)
        assert agency.changes() == before + 8
        if doomed.exitcode != -signal.SIGKILL:
            break
    assert (doomed.exitcode, step > 10) == (0, True)


def test_the_reconciler_completes_cancels_or_leaves(agency):
    agency.run("reconcile", "--min-age", "0", role="service")
    filed, lost, held = (finalize(agency) for _ in range(3))
    agency.file(filed["household_id"])
    agency.steward.call("hold_household", household_id=held["household_id"], reason="audit")
    assert agency.run("reconcile", role="service").stdout == "Nothing to do.\n"
    assert agency.run("reconcile", "--min-age", "0", role="data_steward").exit_code == 2
    result = agency.run("reconcile", "--min-age", "0", role="service")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "cancelled: 1, completed: 1, error: 1")
    assert [
        (
            agency.service.call("finalization", finalization_id=s["id"])["state"],
            agency.is_active(s["household_id"]),
        )
        for s in (filed, lost, held)
    ] == [("completed", True), ("cancelled", False), ("pending", True)]


def test_a_service_with_an_applications_database_asks_it_first(agency, start_server):
    filed, lost, later = (orphan(agency.service).household for _ in range(3))
    agency.file(filed)
    url = agency.environment["TESSERA_APPLICATIONS_URL"]
    steward = start_server(agency.store, TESSERA_APPLICATIONS_URL=url).client("data_steward")

    def compensating(household_id):
        reply = steward.post(f"/v1/households/{household_id}/compensate-finalize-orphan")
        return reply.status_code, reply.json().get("code")

    listed = steward.ok("GET", "/v1/finalize-orphans?min_age_seconds=0")["items"]
    assert [item["household_id"] for item in listed] == [lost, later]
    assert steward.ok("GET", "/v1/finalize-orphans")["items"] == []
    assert compensating(filed) == (409, "has_application")
    agency.applications.execute("""
        select pg_terminate_backend(pid, 5000) from pg_stat_activity
        where datname = current_database() and pid <> pg_backend_pid() and backend_type = 'client backend'""")
    assert compensating(lost) == (200, None)
    agency.applications.execute("drop table applications")
    assert compensating(later) == (503, "applications_unavailable")
    assert steward.get("/v1/finalize-orphans").status_code == 503
    assert compensating(uuid4()) == (404, "not_found")
    assert agency.is_active(filed) and agency.is_active(later)


def test_a_stewards_token_is_exchanged_and_again_when_the_service_refuses_it(
    agency, provider, start_server, monkeypatch
):
    lost = orphan(agency.service)
    token = provider.sign_in("dee", "data_steward", client="desktop")
    own = {"TESSERA_URL": start_server(agency.store, **provider.environment).url, "TESSERA_TOKEN": token}
    assert "audience" in agency.sweep(**own).stderr
    agency.discover(**own, **provider.exchanger_environment)

    # As if the first exchanged token had expired on its way.
    spoilt, exchange = [provider.sign(exp=1)], TokenSource._exchange
    monkeypatch.setattr(TokenSource, "_exchange", lambda *a: (spoilt.pop(), 600) if spoilt else exchange(*a))
    assert agency.sweep("--apply", **own, **provider.exchanger_environment).exit_code == 0
    assert (spoilt, agency.statuses()) == ([], {lost.household: WHOLE})
    authors = "select distinct author_sub from tessera_store.changes where fact_id = %s and action = 'redact'"
    assert agency.store.superuser().column(authors, lost.person) == ["dee"]

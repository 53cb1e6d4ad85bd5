"""Planted values are found everywhere before a redaction, and nowhere after it."""

from contextlib import closing
from uuid import uuid4

import pytest

from tests.support.cases import VALUES, Case, claim_of
from tests.support.sessions import refused

PERSON = {"first_name": "Zebedee", "last_name": "Quillfeather", "ssn": "912-34-5678"}
PLANTED = ("Zebedee", "Quillfeather", "Q-PLANTED", "7311.17", "7422.28", "7533.39", "night shifts")


def wage(amount, valid_from, **fields):
    return claim_of(VALUES["income"] | {"amount": amount}, valid_from, **fields)


@pytest.fixture
def server(start_server):
    """Its own, since the export shows everyone, and other tests plant the same names."""
    return start_server()


def test_no_read_event_or_replay_shows_a_value_afterwards(server, cli):
    everyone = server.client("worker", "auditor", "service")
    replays = []

    def write(client, method, path, body=None):
        headers = {"Idempotency-Key": str(uuid4())}
        replays.append(lambda: client.request(method, path, json=body, headers=headers))
        return client.ok(method, path, body, headers=headers)

    with closing(Case(server)) as case:
        person = write(everyone, "POST", "/v1/persons", PERSON | {"external_id": "Q-PLANTED"})["id"]
        case.join(person, "spouse")
    claims = f"/v1/persons/{person}/income/claims"
    fact = write(everyone, "POST", claims, wage("7311.17", "2025-01-01", note="night shifts"))["fact_id"]
    write(everyone, "POST", claims, wage("7422.28", "2025-03-01", fact_id=fact))
    proposal = write(server.client("service"), "POST", claims, wage("7533.39", "2025-05-01", fact_id=fact))
    pinned = write(everyone, "POST", f"/v1/households/{case.household_id}/snapshots", {"as_of": "2025-04-01"})
    write(everyone, "DELETE", f"{claims}/{fact}?as_of=2025-01-01")
    then = {"known_at": proposal["recorded_at"]}

    def everything_shown():
        reads = [
            everyone.get(f"/v1/persons/{person}", params=then),
            everyone.get(f"/v1/facts/{fact}/timeline", params=then),
            everyone.get(f"/v1/households/{case.household_id}/full", params=then | {"as_of": "2025-02-01"}),
            everyone.get(f"/v1/persons/{person}/history"),
            everyone.get("/v1/export/persons", params=then | {"as_of": "2025-04-01"}),
            everyone.get(f"/v1/snapshots/{pinned['id']}"),
            everyone.get(f"/v1/snapshots/{pinned['id']}/changes"),
            everyone.get("/v1/audit", params={"resource_id": person}),
            everyone.get("/v1/proposals", params={"person_id": person}),
            everyone.post("/v1/persons/search", json={"external_id": "Q-PLANTED"}),
            *(replay() for replay in replays),
        ]
        assert [reply.url.path for reply in reads if not reply.is_success] == []
        with server.store.superuser() as dba:
            rows = dba.column("select payload::text from tessera.event_outbox where person_id = %s", person)
            rows += dba.column("select v::text from tessera.income_versions v where fact_id = %s", fact)
        text = "".join([*(reply.text for reply in reads), *rows])
        return tuple(planted for planted in PLANTED if planted in text)

    assert everything_shown() == PLANTED
    assert (
        cli("person", "redact", person, "--reason", "subject_request", roles=["data_steward"]).exit_code == 0
    )
    assert everything_shown() == ()
    assert everyone.post(f"/v1/proposals/{proposal['version_id']}/accept").status_code == 409
    assert cli("audit", "verify", roles=["auditor"]).exit_code == 0
    assert not [planted for planted in PLANTED if planted in server.output()]


@pytest.mark.parametrize(("key", "code"), [("", "master_key_missing"), ("abcd" * 16, "master_key_wrong")])
def test_a_wrong_key_is_an_error_and_never_a_redaction(module_store, key, code):
    session = module_store.caller("worker", "data_steward")
    person = session.call("create_person", **PERSON)["id"]
    fact = session.call("claim", kind="income", person_id=person, **wage("1.00", "2025-01-01"))["fact_id"]
    session.master_key = key
    with refused(code):
        session.call("timeline_page", fact_id=fact)
    with refused(code):
        session.call("redact_fact", fact_id=fact, reason="court_order")

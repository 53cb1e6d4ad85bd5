"""What the HTTP layer adds to the store's functions: statuses, parameters, patches and paging."""

from datetime import datetime, timedelta, timezone

import pytest

from tests.support.cases import VALUES


def amounts(case, fact_id, query=""):
    versions = case.worker.ok("GET", f"/v1/facts/{fact_id}/timeline?{query}")["items"]
    return [(version["valid_from"], version["valid_to"], version["value"]["amount"]) for version in versions]


@pytest.mark.parametrize("segment", VALUES)
def test_a_value_reads_back_as_it_was_claimed(case, segment):
    claimed = case.state(segment, note="By phone", reason="late_report", reported_on="2025-02-03")
    (version,) = case.worker.ok("GET", f"/v1/persons/{case.person_id}/{segment}")["items"]
    assert (version["version_id"], version["value"]) == (claimed["version_id"], VALUES[segment])
    assert version["provenance"]["author"] == {"author_type": "worker", "sub": "a-worker"}
    assert (version["provenance"]["note"], version["provenance"]["reported_on"]) == ("By phone", "2025-02-03")


def test_known_at_takes_any_offset_even_when_its_plus_is_not_escaped(case):
    first = case.state()
    case.state(fact_id=first["fact_id"], value=VALUES["income"] | {"amount": "1.00"})
    in_tokyo = datetime.fromisoformat(first["recorded_at"]).astimezone(timezone(timedelta(hours=9)))
    for known_at in (first["recorded_at"], in_tokyo.isoformat(), in_tokyo.isoformat().replace("+", "%2B")):
        assert amounts(case, first["fact_id"], f"known_at={known_at}") == [("2025-01-01", None, "1500.00")]


def test_a_close_takes_its_window_from_the_query_and_its_details_from_the_body(case):
    claimed = case.state()
    path = (
        f"/v1/persons/{case.person_id}/income/claims/{claimed['fact_id']}?as_of=2025-06-01&until=2025-09-01"
    )
    details = {"reason": "change", "expected_version": claimed["version_id"]}
    assert case.worker.request("DELETE", path, json=details).status_code == 204
    assert amounts(case, claimed["fact_id"]) == [
        ("2025-01-01", "2025-06-01", "1500.00"),
        ("2025-09-01", None, "1500.00"),
    ]
    assert case.worker.request("DELETE", path, json=details).status_code == 409
    assert case.worker.delete(path).status_code == 204


def test_a_close_that_became_a_proposal_gives_its_id(case):
    fact_id = case.facts["income"]
    case.state(fact_id=fact_id)
    reply = case.client("applicant").delete(f"/v1/persons/{case.person_id}/income/claims/{fact_id}")
    assert (reply.status_code, reply.json()["claim_status"]) == (202, "proposed")
    assert reply.json()["version_id"]


def test_a_patch_keeps_what_it_leaves_out_and_clears_what_is_null(case):
    path = f"/v1/persons/{case.new_person(ssn='900-11-2222')}"
    person = case.worker.ok("PATCH", path, {"last_name": "Reyes", "date_of_birth": None, "reason": "change"})
    assert [person[name] for name in ("first_name", "last_name", "date_of_birth", "ssn_last4")] == [
        "Ada",
        "Reyes",
        None,
        "2222",
    ]


def test_a_service_names_its_author(case):
    author = {"author_type": "applicant", "household_id": case.household_id}
    assert case.state(role="service", author=author)["claim_status"] == "accepted_unverified"
    assert case.state(role="service", author={"author_type": "system"})["claim_status"] == "proposed"


def test_pages_follow_one_another(case):
    facts = sorted(case.state()["fact_id"] for _ in range(3))
    path = f"/v1/persons/{case.person_id}/income?limit=2"
    first = case.worker.ok("GET", path)
    second = case.worker.ok("GET", f"{path}&after={first['next']}")
    assert [version["fact_id"] for version in first["items"] + second["items"]] == facts
    assert second["next"] is None


def test_options_lists_every_method_of_a_path(server):
    assert server.client().options("/v1/persons").headers["allow"] == "GET, HEAD, OPTIONS, POST"


def test_an_empty_batch_is_empty(case):
    assert case.worker.ok("POST", "/v1/persons/batch", {"person_ids": []})["items"] == []


@pytest.mark.parametrize(
    ("role", "path", "status"),
    [
        *((None, path, 200) for path in ("/healthz", "/readyz", "/openapi.json", "/docs", "/console")),
        (None, "/v1/vocabularies", 401),
        ("reader", "/v1/vocabularies", 200),
        ("reader", "/v1/audit", 403),
        ("auditor", "/v1/export/persons", 200),
    ],
)
def test_head_is_get_without_the_body(server, role, path, status):
    with server.client(role) if role else server.client() as client:
        # On one connection, where a stray body would spoil the next reply.
        head, get = client.head(path), client.get(path)
    assert (head.status_code, get.status_code, head.content) == (status, status, b"")
    for name in ("content-type", "content-length"):
        assert head.headers.get(name) == get.headers.get(name)

from uuid import uuid4

from tests.http.access import ROLES, Access

HISTORIANS = {"worker", "auditor"}


def with_facts(case):
    assert case.facts
    return {}


def subscription(case):
    name = str(uuid4())
    case.server.client("admin").ok("PUT", f"/v1/subscriptions/{name}", {})
    return {"path": {"name": name}}


ACCESS = {
    "GET /v1/facts/{fact_id}/history": Access(
        HISTORIANS, lambda case: {"path": {"fact_id": case.facts["income"]}}
    ),
    "GET /v1/persons/{person_id}/history": Access(HISTORIANS, with_facts),
    "GET /v1/households/{household_id}/history": Access(HISTORIANS, with_facts),
    "GET /v1/audit": Access({"auditor"}, lambda case: {"params": {"order": "desc"}}),
    "GET /v1/events": Access({"service"}),
    "GET /metrics": Access(ROLES - {"applicant"}),
    "GET /v1/subscriptions": Access({"admin"}),
    "PUT /v1/subscriptions/{name}": Access(
        {"admin"}, lambda case: {"path": {"name": "audit-copy"}, "json": {"event_types": ["income.*"]}}
    ),
    "DELETE /v1/subscriptions/{name}": Access({"admin"}, subscription),
}

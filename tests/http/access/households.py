from tests.http.access import CASE_READERS, CLAIMANTS, READERS, WRITERS, Access
from tests.support.cases import claim_of


def with_facts(case):
    assert case.facts
    return {}


def later_membership(case):
    members = f"/v1/households/{case.household_id}/members/claims"
    case.worker.ok("DELETE", f"{members}/{case.membership_id}?as_of=2100-01-01")
    return {"json": claim_of({"relationship": "parent"}, "2101-01-01", person_id=case.person_id)}


def own_membership(case):
    """An applicant closes only what their household began."""
    applicant = case.client("applicant")
    ben = applicant.ok("POST", "/v1/persons", {"first_name": "Ben", "last_name": "Okafor"})
    claim = claim_of({"relationship": "child"}, person_id=ben["id"])
    proposal = applicant.ok("POST", f"/v1/households/{case.household_id}/members/claims", claim)
    return {"path": {"fact_id": proposal["fact_id"]}}


ACCESS = {
    "POST /v1/households": Access(WRITERS, lambda case: {"json": {"name": "Reyes"}}),
    "GET /v1/households": Access(READERS, lambda case: {"params": {"limit": 2}}),
    "GET /v1/households/{household_id}": Access(CASE_READERS),
    "PATCH /v1/households/{household_id}": Access(WRITERS, lambda case: {"json": {"name": None}}),
    "GET /v1/households/{household_id}/full": Access(CASE_READERS, with_facts),
    "POST /v1/households/{household_id}/members/claims": Access(CLAIMANTS, later_membership),
    "DELETE /v1/households/{household_id}/members/claims/{fact_id}": Access(CLAIMANTS, own_membership),
}

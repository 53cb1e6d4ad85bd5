from tests.http.access import CASE_READERS, CLAIMANTS, READERS, Access
from tests.support.cases import VALUES, claim_of


def access_to(segment):
    facts = f"/v1/persons/{{person_id}}/{segment}"

    def the_fact(case):
        return {"path": {"fact_id": case.facts[segment]}}

    def correction(case):
        return {"json": claim_of(VALUES[segment], "2025-06-01", fact_id=case.facts[segment])}

    return {
        f"GET {facts}": Access(CASE_READERS, the_fact),
        f"POST {facts}/claims": Access(CLAIMANTS, correction),
        f"DELETE {facts}/claims/{{fact_id}}": Access(CLAIMANTS, the_fact),
    }


ACCESS = {label: access for segment in VALUES for label, access in access_to(segment).items()} | {
    "GET /v1/facts/{fact_id}/timeline": Access(
        READERS, lambda case: {"path": {"fact_id": case.facts["income"]}}
    )
}

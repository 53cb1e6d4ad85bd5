from uuid import uuid4

from tests.http.access import CASE_READERS, CLAIMANTS, READERS, WRITERS, Access


def search(case):
    external_id = str(uuid4())
    case.new_person(external_id=external_id)
    return {"json": {"external_id": external_id}}


def batch(case):
    assert case.facts
    return {"json": {"person_ids": [case.person_id, str(uuid4())]}}


ACCESS = {
    "POST /v1/persons": Access(
        CLAIMANTS, lambda case: {"json": {"first_name": "Ben", "last_name": "Okafor"}}
    ),
    "GET /v1/persons": Access(READERS, lambda case: {"params": {"limit": 2}}),
    "GET /v1/persons/{person_id}": Access(CASE_READERS),
    "PATCH /v1/persons/{person_id}": Access(WRITERS, lambda case: {"json": {"ssn": "900-11-2222"}}),
    "POST /v1/persons/search": Access(READERS, search),
    "POST /v1/persons/batch": Access(READERS, batch),
}

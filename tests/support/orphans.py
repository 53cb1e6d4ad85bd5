"""What finalize writes, before and through the saga, and the applications database beside it."""

from typing import NamedTuple

from tests.support.cases import VALUES, claim_of

INTAKE = {"author_type": "worker", "sub": "intake"}
APPLICATIONS = "create table applications (household_id uuid unique)"
IDENTITY = {"first_name": "Zebedee", "last_name": "Quillfeather", "ssn": "912345678"}


class Orphan(NamedTuple):
    household: str
    person: str
    wage: str


def state(session, kind, person_id, value, origin="finalize", **more):
    """A claim by a service, for a worker. Returns the fact's id."""
    claim = claim_of(value, person_id=person_id, origin=origin, author=INTAKE, **more)
    return session.call("claim", kind=kind, **claim)["fact_id"]


def orphan(service, relationship="self"):
    """One person with a wage, written call by call."""
    household = service.call("create_household", origin="finalize")["id"]
    person = service.call("create_person", **IDENTITY, origin="finalize")["id"]
    state(service, "household_member", person, {"relationship": relationship}, household_id=household)
    return Orphan(household, person, state(service, "income", person, VALUES["income"]))


def graph():
    """The same, as the body of a finalization."""
    member = claim_of({"relationship": "self"}, person=IDENTITY, income=[claim_of(VALUES["income"])])
    return {"members": [member]}

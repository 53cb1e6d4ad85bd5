"""A small store with some of everything, and all that it answers, for tests that move a store."""

from types import SimpleNamespace


def wage(session, person_id, amount, valid_from="2026-01-01", **more):
    value = {"income_type": "wages", "amount": amount, "frequency": "monthly"}
    return session.call(
        "claim",
        kind="income",
        person_id=person_id,
        valid_from=valid_from,
        value=value,
        source="employer",
        **more,
    )


def person(session, name, **more):
    return session.call("create_person", first_name=name, last_name="Okafor", **more)["id"]


def amounts(session, fact_id):
    versions = session.call("timeline_page", fact_id=fact_id)["items"]
    return ["redacted" if version["redacted"] else version["value"]["amount"] for version in versions]


def fill(session):
    """Ada and Ben share a household. Her wage was corrected and closed; Cy was erased."""
    ada, ben, cy = (person(session, name, external_id=f"ID-{name}") for name in ("Ada", "Ben", "Cy"))
    home = session.call("create_household", name="Okafor")["id"]
    for member, relationship in ((ada, "self"), (ben, "spouse")):
        membership = {
            "value": {"relationship": relationship},
            "valid_from": "2026-01-01",
            "source": "document",
        }
        session.call("claim", kind="household_member", person_id=member, household_id=home, **membership)
    first = wage(session, ada, "100.00", note="from a pay stub")
    second = wage(session, ada, "200.00", "2026-03-01", valid_to="2026-06-01", fact_id=first["fact_id"])
    session.call("close", fact_id=first["fact_id"], close_date="2026-09-01")
    bens_wage, cys_wage = (wage(session, earner, "300.00")["fact_id"] for earner in (ben, cy))
    session.call("redact_person", person_id=cy, reason="subject_request")
    session.call("sequence_ledger")
    moments = [first["recorded_at"], second["recorded_at"]]
    return SimpleNamespace(
        ada=ada,
        ben=ben,
        cy=cy,
        home=home,
        wage=first["fact_id"],
        bens_wage=bens_wage,
        cys_wage=cys_wage,
        moments=moments,
    )


def answers(session, case):
    """Reads at old moments, the events and the hashes: none of these may ever change."""
    return {
        "reads": [
            session.call("household_full", household_id=case.home, as_of="2026-04-01", known_at=moment)
            for moment in case.moments
        ],
        "timelines": [session.call("timeline_page", fact_id=fact) for fact in (case.wage, case.cys_wage)],
        "search": session.call("search_persons", external_id="ID-Ada")["items"][0]["id"],
        "events": session.call("events")["items"],
        "hashes": session.rows("select * from tessera_store.ledger order by position"),
    }

"""A household of 12, whose facts have 1,000 versions."""

from datetime import date

NAMES = ["Amara", "Ben", "Carmen", "Dev", "Esperanza", "Farid", "Gus", "Hye", "Ines", "Jamal", "Kai", "Lucia"]
VERSIONS = 1000
FACTS = [
    ("income", {"income_type": "wages", "frequency": "biweekly", "employer": "Harbor Linen Supply"}, 900),
    ("expense", {"expense_type": "medical", "frequency": "monthly"}, 60),
    ("asset", {"asset_type": "checking"}, 300),
]


def _months_before(today, months):
    year, month = divmod(today.year * 12 + today.month - 1 - months, 12)
    return date(year, month + 1, 1).isoformat()


def write_large_household(call):
    """`call(function, **arguments)` calls the store as a worker. Returns the household's id."""
    today = date.fromisoformat(call("whoami")["today"])
    household = call("create_household", name="Castellanos-Whitfield household")["id"]
    start = {"valid_from": _months_before(today, 27), "source": "document"}
    facts = []
    for name in NAMES:
        person = call("create_person", first_name=name, last_name="Castellanos-Whitfield")["id"]
        member = {"relationship": "self" if name == NAMES[0] else "other_relative"}
        call(
            "claim", kind="household_member", household_id=household, person_id=person, value=member, **start
        )
        for kind, value, amount in FACTS:
            claim = start | {"kind": kind, "person_id": person, "value": value | {"amount": f"{amount}.00"}}
            facts.append((claim | {"fact_id": call("claim", **claim)["fact_id"]}, amount))

    def correction(number):
        months, which = divmod(number, len(facts))
        claim, amount = facts[which]
        value = claim["value"] | {"amount": f"{amount + number * 37 % amount}.00"}
        return claim | {"value": value, "valid_from": _months_before(today, 26 - months)}

    call("claim_batch", items=[correction(number) for number in range(VERSIONS - len(facts) - len(NAMES))])
    return household

"""Random claims, closes and undos: months and diffs must be those of the day-by-day model."""

import random
from fractions import Fraction

import pytest

from tests.model.months import HouseholdModel
from tests.model.timeline import DAYS, FactModel, Statement, date_of

MONTHS = ["2025-11", "2025-12", "2026-01", "2026-02", "2026-03", "2026-04"]
RANGE = {"from_month": MONTHS[0], "to_month": MONTHS[-1]}
TOTALS = ("income_total", "earned_income", "unearned_income", "expense_total", "asset_total")
FREQUENCIES = [
    "hourly",
    "daily",
    "weekly",
    "biweekly",
    "semimonthly",
    "monthly",
    "quarterly",
    "semiannual",
    "annual",
    "once",
    "once",
    "once",
]
# The edges of months come up often, and so do windows that only touch.
EDGES = [0, 1, 14, 30, 31, 32, 45, 61, 62, 63, 80, 89, 90, 91, DAYS]


def random_value(chance, kind):
    if kind == "household_member":
        return {"relationship": chance.choice(["self", "child"])}
    amount = chance.choice(["100.00", f"{chance.randrange(1, 3000)}.{chance.randrange(100):02}"])
    if kind == "asset":
        return {"asset_type": "cash", "amount": amount}
    code = chance.choice(["wages", "ssi", "self_employment_net"]) if kind == "income" else "rent"
    frequency = chance.choice(FREQUENCIES)
    schedule = {
        "hourly": {"hours_per_week": "37.25"},
        "daily": {"days_per_week": 3},
        "once": chance.choice([{}, {"pay_date": str(date_of(chance.choice(EDGES[:-1])))}]),
    }
    sign = "-" if code == "self_employment_net" else ""
    return {
        f"{kind}_type": code,
        "amount": sign + amount,
        "frequency": frequency,
        **schedule.get(frequency, {}),
    }


class Story:
    def __init__(self, session, chance):
        self.session, self.chance, self.model, self.moments = session, chance, HouseholdModel(), []
        self.household_id = session.call("create_household")["id"]
        for _ in range(2):
            person_id = session.call("create_person", first_name="Ada", last_name="Okafor")["id"]
            for kind in ("household_member", "income", "income", "expense", "asset"):
                self.claim(person_id, kind, FactModel())

    def window(self):
        return tuple(map(date_of, sorted(self.chance.sample(EDGES, 2))))

    def claim(self, person_id, kind, fact, fact_id=None):
        (start, end), value = self.window(), random_value(self.chance, kind)
        owner = {"person_id": person_id} | (
            {"household_id": self.household_id} if "relationship" in value else {}
        )
        receipt = self.session.call(
            "claim",
            kind=kind,
            fact_id=fact_id,
            valid_from=start,
            valid_to=end,
            value=value,
            source="document",
            **owner,
        )
        fact.claim(start, end, Statement(value, receipt["claim_status"], receipt["recorded_at"]))
        self.model.facts[receipt["fact_id"]] = (person_id, kind, fact)
        self.model.stated[receipt["recorded_at"]] = (start, end)
        return receipt

    def close(self, fact, fact_id):
        start, end = self.window()
        receipt = self.session.call("close", fact_id=fact_id, close_date=start, until=end)
        if receipt["version_id"]:
            fact.close(start, end, receipt["recorded_at"])
        return receipt

    def step(self):
        fact_id, (person_id, kind, fact) = self.chance.choice(list(self.model.facts.items()))
        before = fact.days()
        closing = self.chance.random() < 0.25
        receipt = self.close(fact, fact_id) if closing else self.claim(person_id, kind, fact, fact_id)
        if receipt["version_id"]:
            self.moments.append(receipt["recorded_at"])
            if self.chance.random() < 0.2:
                self.moments.append(self.session.call("undo", change_id=receipt["version_id"])["recorded_at"])
                fact.states.append((self.moments[-1], before))

    def ask(self, function, **arguments):
        return self.session.call(function, household_id=self.household_id, **RANGE, **arguments)


def cents(money):
    return Fraction(money) * 100


@pytest.fixture(params=range(12))
def story(request, module_store):
    with module_store.caller("worker") as session:
        story = Story(session, random.Random(request.param))
        for _ in range(40):
            story.step()
        yield story


def check_months(story, method, known_at):
    reply = story.ask("household_months", method=method, known_at=known_at)
    versions = {version["version_id"]: version for version in reply["versions"]}
    for month, item in zip(MONTHS, reply["items"], strict=True):
        members = {member["person_id"] for member in item["members"]}
        got = {name: item[name] for name in ("month", "changes_within")} | {"members": members}
        assert got | {name: cents(item[name]) for name in TOTALS} == story.model.month(
            month, method, known_at
        )
        behind = [versions[version_id] for version_id in item["version_ids"]]
        assert sum(cents(v["monthly_amount"]) for v in behind if v["kind"] == "income") == cents(
            item["income_total"]
        )


def check_diff(story, known_then, known_now):
    items = story.ask("household_diff", known_then=known_then, known_now=known_now)["items"]
    wanted = {month: story.model.differing_facts(month, known_then, known_now) for month in MONTHS}
    got = {item["month"]: [change["fact_id"] for change in item["changes"]] for item in items}
    assert got == {month: facts for month, facts in wanted.items() if facts}
    for item in items:
        then, now = (cents(item[side]["income_total"]) for side in ("then", "now"))
        assert now - then == cents(item["income_difference"])
        for change in item["changes"]:
            assert change["causes"], change
            assert all(known_then < cause["recorded_at"] <= known_now for cause in change["causes"])


def check_redactions(story, module_store):
    """Each one leaves a total as it was, or unknown."""
    moments = (None, *story.chance.sample(story.moments, 1))

    def totals():
        months = (month for at in moments for month in story.ask("household_months", known_at=at)["items"])
        return [month[name] for month in months for name in TOTALS]

    before = totals()
    with module_store.caller("data_steward") as steward:
        for fact_id, (_, kind, _) in story.model.facts.items():
            if kind != "household_member":
                steward.call("redact_fact", fact_id=fact_id, reason="subject_request")
                assert all(now in (was, None) for was, now in zip(before, totals(), strict=True))


def test_months_and_diffs_agree_with_the_model(story, module_store):
    for known_at in (None, *story.chance.sample(story.moments, 4)):
        check_months(story, story.chance.choice(["snap", "annual"]), known_at)
    for _ in range(6):
        check_diff(story, *sorted(story.chance.sample(story.moments, 2)))
    check_redactions(story, module_store)

"""A household's months, worked out a day at a time from the models of its facts, in exact fractions."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from fractions import Fraction

WEEKS = {"snap": Fraction(43, 10), "annual": Fraction(52, 12)}
PER_MONTH = {
    "semimonthly": 2,
    "quarterly": Fraction(1, 3),
    "semiannual": Fraction(1, 6),
    "annual": Fraction(1, 12),
}
EARNED = {"wages", "self_employment_net"}


def cents_a_month(value, method):
    per_week = {
        "hourly": value.get("hours_per_week"),
        "daily": value.get("days_per_week"),
        "weekly": 1,
        "biweekly": Fraction(1, 2),
    }
    frequency = value.get("frequency")
    times = (
        Fraction(per_week[frequency]) * WEEKS[method]
        if frequency in per_week
        else PER_MONTH.get(frequency, 1)
    )
    exact = Fraction(value["amount"]) * times * 100
    return int(abs(exact) + Fraction(1, 2)) * (-1 if exact < 0 else 1)


def days_of(month):
    first = date.fromisoformat(f"{month}-01")
    return [day for day in (first + timedelta(n) for n in range(31)) if day.month == first.month]


@dataclass
class HouseholdModel:
    """`facts` maps a fact's id to its person, its kind and its FactModel. A person has one membership."""

    facts: dict = field(default_factory=dict)
    # The window that each claim stated, by its recorded_at.
    stated: dict = field(default_factory=dict)

    def members_on(self, day, known_at):
        memberships = (
            (person, model) for person, kind, model in self.facts.values() if kind == "household_member"
        )
        return {person for person, model in memberships if model.on(day, known_at)}

    def recurring_on(self, day, known_at):
        members = self.members_on(day, known_at)
        holding = {
            f: model.on(day, known_at) for f, (person, _, model) in self.facts.items() if person in members
        }
        return {(f, None): s.value for f, s in holding.items() if s and s.value.get("frequency") != "once"}

    def payments(self, known_at):
        """Each single payment by its fact and day. Of two statements about one, the later stands."""
        found = {}
        for fact_id, (person, _, model) in self.facts.items():
            for statement in sorted(filter(None, model.days(known_at)), key=lambda s: s.recorded_at):
                if statement.value.get("frequency") != "once":
                    continue
                start, end = self.stated[statement.recorded_at]
                day = date.fromisoformat(statement.value.get("pay_date", str(start)))
                was_cut = start <= day < (end or date.max) and model.on(day, known_at) is not statement
                if not was_cut and person in self.members_on(day, known_at):
                    found[fact_id, day] = statement.value
        return found

    def counted(self, month, known_at):
        days = days_of(month)
        paid = {key: value for key, value in self.payments(known_at).items() if key[1] in days}
        return self.recurring_on(days[0], known_at) | paid

    def month(self, month, method, known_at):
        first, *rest = days_of(month)
        counted = self.counted(month, known_at).values()

        def total(type_field, wanted=lambda code: True):
            return sum(cents_a_month(v, method) for v in counted if type_field in v and wanted(v[type_field]))

        at_first = self.recurring_on(first, known_at)
        return {
            "month": month,
            "members": self.members_on(first, known_at),
            "changes_within": any(self.recurring_on(day, known_at) != at_first for day in rest),
            "income_total": total("income_type"),
            "earned_income": total("income_type", lambda code: code in EARNED),
            "unearned_income": total("income_type", lambda code: code not in EARNED),
            "expense_total": total("expense_type"),
            "asset_total": total("asset_type"),
        }

    def differing_facts(self, month, known_then, known_now):
        then, now = self.counted(month, known_then), self.counted(month, known_now)
        return sorted(key[0] for key in then | now if then.get(key) != now.get(key))

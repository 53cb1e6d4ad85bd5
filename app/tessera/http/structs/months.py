"""Months, and how they differ between two moments."""

from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, field

from tessera.http.structs.common import After, Author, Instant, KnownAt, Money, PageSize, Provenance, Shape
from tessera.http.structs.facts import AnyValue

FirstMonth = Annotated[str, Meta(description="The first month, as YYYY-MM.")]
LastMonth = Annotated[str, Meta(description="The last month, which is included.")]
AfterMonth = Annotated[str, Meta(description="The `next` of the page before.")]
Method = Annotated[
    Literal["snap", "annual"], Meta(description="Weekly times 4.3 (the default), or times 52/12.")
]


class MonthsQuery(Shape):
    from_month: FirstMonth = field(name="from")
    to_month: LastMonth = field(name="to")
    method: Method | None = None
    known_at: KnownAt | None = None
    page_size: PageSize | None = field(default=None, name="limit")
    after: AfterMonth | None = None


class Comparison(Shape, kw_only=True):
    known_then: Annotated[Instant, Meta(description="The earlier moment.")]
    known_now: Annotated[Instant, Meta(description="The later moment. Default: now.")] | None = None
    method: Method | None = None
    format: Literal["json", "csv"] = "json"
    page_size: PageSize | None = field(default=None, name="limit")


class DiffQuery(Comparison, kw_only=True):
    from_month: FirstMonth = field(name="from")
    to_month: LastMonth = field(name="to")
    after: AfterMonth | None = None


class CaseloadQuery(Comparison, kw_only=True):
    from_month: FirstMonth | None = field(default=None, name="from")
    to_month: LastMonth | None = field(default=None, name="to")
    after: After | None = None


class Sums(Shape):
    income_total: Money | None
    earned_income: Money | None
    unearned_income: Money | None
    expense_total: Money | None
    asset_total: Money | None


class MonthMember(Shape):
    """A membership that holds on the month's first day. Its `relationship` is null once redacted."""

    fact_id: UUID
    version_id: UUID
    person_id: UUID
    relationship: str | None
    participation: str | None
    valid_from: date
    valid_to: date | None


class Totals(Sums):
    """A total that a redaction leaves unknown is null; `partial` then sums what can still be read."""

    members: list[MonthMember]
    incomplete: bool
    partial: Sums | None
    version_ids: list[UUID]


class Month(Totals):
    """`version_ids` name the `versions` behind the members and totals."""

    month: str
    changes_within: bool


class CountedVersion(Shape):
    """A version, with what it adds to each month in which it counts."""

    kind: str
    person_id: UUID
    fact_id: UUID
    version_id: UUID
    valid_from: date
    valid_to: date | None
    monthly_amount: Money | None
    value: AnyValue | None
    redacted: bool
    provenance: Provenance


class Asked(Shape):
    from_month: str = field(name="from")
    to_month: str = field(name="to")
    method: str
    next: str | None


class Months(Asked):
    items: list[Month]
    versions: list[CountedVersion]
    known_at: Instant | None = None


class ChangeSummary(Shape):
    """Who changed a fact, over which window, and why."""

    change_id: UUID
    action: str
    kind: str
    fact_id: UUID
    person_id: UUID | None
    valid_from: date | None
    valid_to: date | None
    author: Author
    source: str | None
    reason: str | None
    reported_on: date | None
    recorded_at: Instant


class FactDifference(Shape):
    """`then` or `now` is null where the fact does not count. `difference` is now less then."""

    fact_id: UUID
    kind: str
    person_id: UUID
    then: CountedVersion | None
    now: CountedVersion | None
    difference: Money | None
    causes: list[ChangeSummary]


class MonthDifference(Shape):
    """A difference is null when a redacted fact has a part in it."""

    month: str
    then: Totals
    now: Totals
    income_difference: Money | None
    expense_difference: Money | None
    asset_difference: Money | None
    changes: list[FactDifference]


class Diff(Asked):
    known_then: Instant
    known_now: Instant
    items: list[MonthDifference]


class ChangedHousehold(Shape):
    """The differences are summed over `months`. `created_since` marks a household that is new since then."""

    household_id: UUID
    name: str | None
    external_id: str | None
    months: list[str]
    income_difference: Money | None
    expense_difference: Money | None
    members_changed: bool
    created_since: bool


class CaseloadDiff(Asked):
    known_then: Instant
    known_now: Instant
    items: list[ChangedHousehold]

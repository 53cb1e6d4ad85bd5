"""The value of each kind of fact."""

from datetime import date
from uuid import UUID

from tessera.http.structs.common import Code, Money, Quantity, Shape


class Income(Shape):
    """Hourly pay needs `hours_per_week`, and daily pay `days_per_week`."""

    income_type: Code
    amount: Money
    frequency: Code
    employer: str | None = None
    hours_per_week: Quantity | None = None
    days_per_week: Quantity | None = None
    pay_date: date | None = None


class Asset(Shape):
    asset_type: Code
    amount: Money
    description: str | None = None
    amount_owed: Money | None = None
    accessible: bool | None = None


class Expense(Shape):
    """`for_person_id` is whom it is paid for, such as the child in care."""

    expense_type: Code
    amount: Money
    frequency: Code
    description: str | None = None
    for_person_id: UUID | None = None
    hours_per_week: Quantity | None = None
    days_per_week: Quantity | None = None
    pay_date: date | None = None


class Address(Shape):
    """`line1` is required unless `no_fixed_address` is true."""

    address_type: Code
    city: str
    state: str
    zip: str
    line1: str | None = None
    line2: str | None = None
    county: str | None = None
    no_fixed_address: bool | None = None
    confidential: bool | None = None


class Membership(Shape):
    """`custody_share` is a fraction, from 0 to 1."""

    relationship: Code
    participation: Code | None = None
    custody_share: Quantity | None = None

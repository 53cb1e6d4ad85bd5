"""What the service says of itself and of the caller."""

from datetime import date
from uuid import UUID

from msgspec import Struct

from tessera.http.structs.common import Shape


class Caller(Shape):
    sub: str
    roles: list[str]
    rights: list[str]
    household_id: UUID | None
    today: date
    time_zone: str


class Status(Struct):
    status: str

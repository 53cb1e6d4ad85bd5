"""The feed, and the subscriptions that relays deliver."""

from typing import Annotated, Any
from uuid import UUID

from msgspec import Meta, field

from tessera.http.structs.common import Instant, PageSize, Shape

Position = Annotated[int, Meta(ge=0, le=2**53, description="The last position that has been handled.")]
EventTypes = Annotated[tuple[str, ...], Meta(description="Such as income.claimed, asset.* or *.redacted.")]


class FeedQuery(Shape):
    after: Position | None = None
    after_id: Annotated[UUID, Meta(description="The id of the event there: 409 if it is not.")] | None = None
    event_types: EventTypes | None = field(default=None, name="type")
    page_size: PageSize | None = field(default=None, name="limit")
    wait: Annotated[float, Meta(ge=0, le=60, description="Seconds to wait while there is no event.")] = 0


class Event(Shape):
    """A change, as other systems see it. Each type's payload has a JSON Schema of its own."""

    position: int
    id: UUID
    source: str
    event_type: str
    timestamp: Instant
    payload: dict[str, Any]


class Feed(Shape):
    """Go on from `resume_after`, which passes what a filter left out. At the end, `next` is null."""

    items: list[Event]
    next: int | None
    resume_after: int
    resume_after_id: UUID | None
    head: int


class SubscriptionChanges(Shape):
    """What is left out stays as it is. A new subscription wants every type, from the start."""

    event_types: EventTypes | None = None
    after: Position | None = None


class Subscription(Shape):
    """`lag` counts the changes after `position`, and `lag_seconds` is the age of the first."""

    name: str
    event_types: list[str] | None
    position: int
    lag: int
    lag_seconds: float
    running: bool
    advanced_at: Instant | None
    failing_since: Instant | None
    failure: str | None

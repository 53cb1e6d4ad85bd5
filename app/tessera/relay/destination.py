"""What the relay needs of a place that events go to."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Message(NamedTuple):
    position: int
    id: str
    event_type: str
    body: bytes


class Delivery(NamedTuple):
    """How many messages, from the first, are confirmed, and what stopped the next, if anything did.

    The failure is logged and stored, so it holds no address, secret or value.
    """

    confirmed: int
    failure: str | None = None


class Destination(Protocol):
    page_size: int
    # The same for two relays exactly when either one's deliveries would do.
    identity: str

    async def deliver(self, messages: Sequence[Message]) -> Delivery:
        """Send them in order. It may stop early, and the rest are offered again."""

    async def aclose(self) -> None: ...

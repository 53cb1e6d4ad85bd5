"""The feed of events, and the subscriptions that relays deliver."""

from collections.abc import AsyncIterator
from time import monotonic

import msgspec

from tessera.http.feed import Progress, Sequencer
from tessera.http.responses import Response
from tessera.http.routing import delete, get, put
from tessera.http.service import Service, Store, every, lifespan
from tessera.http.structs.common import Page
from tessera.http.structs.events import Feed, FeedQuery, Subscription, SubscriptionChanges


@lifespan
async def share_a_sequencer(service: Service) -> AsyncIterator[None]:
    service.state["events"] = Sequencer(service.database)
    yield


@every(1.0)
async def sequence_the_ledger(service: Service) -> None:
    await service.state["events"].catch_up(monotonic())


@get("/v1/events")
async def list_events(query: FeedQuery, store: Store) -> Response[Feed]:
    """List the events after a position, in order.

    With `wait`, the reply comes as soon as there is an event. A 409 means that the store was restored.
    """
    sequencer: Sequencer = store.service.state["events"]
    deadline = monotonic() + query.wait
    await sequencer.catch_up(monotonic())
    cursor: dict[str, int | str | None] = {}
    while True:
        reply = await store.call("events", query, wait=None, **cursor)
        page = msgspec.json.decode(reply.body, type=Progress)
        if page.items or (page.next is None and monotonic() >= deadline):
            return reply
        cursor = {"after": page.resume_after, "after_id": page.resume_after_id}
        if page.next is None:
            await sequencer.wait_past(page.resume_after, deadline)


@get("/v1/subscriptions")
async def list_subscriptions(store: Store) -> Response[Page[Subscription]]:
    """List the relays' subscriptions, with their lag."""
    return await store.call("list_subscriptions")


@put("/v1/subscriptions/{name:str}", keyed=False)
async def set_subscription(name: str, data: SubscriptionChanges, store: Store) -> Response[Subscription]:
    """Add a subscription, change its types, or move it to replay or skip events."""
    return await store.call("set_subscription", data, name=name)


@delete("/v1/subscriptions/{name:str}", keyed=False)
async def remove_subscription(name: str, store: Store) -> Response[Subscription]:
    """Forget a subscription and its position."""
    return await store.call("remove_subscription", name=name)

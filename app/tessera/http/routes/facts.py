"""A person's facts. Every kind has the same three routes."""

from typing import Any
from uuid import UUID

import msgspec

from tessera.http.responses import Response
from tessera.http.routing import delete, get, post
from tessera.http.service import Store
from tessera.http.structs.common import Page, Paging
from tessera.http.structs.facts import (
    AnyValue,
    Claim,
    CloseDetails,
    CloseWindow,
    Preview,
    Previewing,
    Recorded,
    TimelinePaging,
    Version,
)
from tessera.http.structs.values import Address, Asset, Expense, Income

PREVIEWED = {200: Preview}
PREVIEWED_OR_PROPOSED = {200: Preview, 202: Recorded}


def claimed(reply: Response[Any], query: Previewing) -> Response[Any]:
    """A dry run creates nothing, so it is no 201."""
    return Response(reply.body, 200) if query.dry_run else reply


def closed(reply: Response[Any], query: Previewing) -> Response[Any]:
    """A close that took effect has nothing to say. One that became a proposal gives its id."""
    if query.dry_run:
        return Response(reply.body, 200)
    if msgspec.json.decode(reply.body)["claim_status"] == "proposed":
        return Response(reply.body, 202)
    return Response()


def add_routes_for(kind: str, segment: str, value: Any) -> None:
    facts = f"/v1/persons/{{person_id:uuid}}/{segment}"

    @get(facts, name=f"list_{segment}")
    async def list_facts(person_id: UUID, query: Paging, store: Store) -> Response[Page[Version[value]]]:
        """List the person's facts of this kind that hold on a date."""
        return await store.call("list_facts", query, kind=kind, person_id=person_id)

    @post(f"{facts}/claims", name=f"claim_{kind}", status=201, other_replies=PREVIEWED)
    async def claim(
        person_id: UUID, query: Previewing, data: Claim[value], store: Store
    ) -> Response[Recorded]:
        """State a new fact, or correct one over a window.

        Outside the window, a corrected fact stays as it was. `before` lists what the claim superseded.
        """
        return claimed(await store.call("claim", data, query, kind=kind, person_id=person_id), query)

    @delete(
        f"{facts}/claims/{{fact_id:uuid}}",
        name=f"close_{kind}",
        status=204,
        other_replies=PREVIEWED_OR_PROPOSED,
    )
    async def close(
        person_id: UUID, fact_id: UUID, query: CloseWindow, data: CloseDetails | None, store: Store
    ) -> Response[None]:
        """End a fact from a date, for good or for a while.

        The reply is 202 when the close became a proposal.
        """
        reply = await store.call("close", query, data, kind=kind, person_id=person_id, fact_id=fact_id)
        return closed(reply, query)


add_routes_for("income", "income", Income)
add_routes_for("asset", "assets", Asset)
add_routes_for("expense", "expenses", Expense)
add_routes_for("address", "addresses", Address)


@get("/v1/facts/{fact_id:uuid}/timeline")
async def get_timeline(
    fact_id: UUID, query: TimelinePaging, store: Store
) -> Response[Page[Version[AnyValue]]]:
    """List a fact's versions by date, as known at a moment."""
    return await store.call("timeline_page", query, fact_id=fact_id)

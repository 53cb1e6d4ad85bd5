"""Households and their memberships."""

from uuid import UUID

from tessera.http.responses import Response
from tessera.http.routes.facts import PREVIEWED, PREVIEWED_OR_PROPOSED, claimed, closed
from tessera.http.routing import delete, get, patch, post
from tessera.http.service import Store
from tessera.http.structs.common import Page, Paging, When
from tessera.http.structs.facts import CloseDetails, CloseWindow, MemberClaim, Previewing, Recorded
from tessera.http.structs.people import (
    FullHousehold,
    Household,
    HouseholdPatch,
    HouseholdSearch,
    NewHousehold,
)


@post("/v1/households", status=201)
async def create_household(store: Store, data: NewHousehold | None) -> Response[Household]:
    """Add a household, with no members yet."""
    return await store.call("create_household", data)


@get("/v1/households")
async def list_households(query: Paging, store: Store) -> Response[Page[Household]]:
    """List households, by id."""
    return await store.call("list_households", query)


@post("/v1/households/search", keyed=False)
async def search_households(data: HouseholdSearch, store: Store) -> Response[Page[Household]]:
    """Find a household by its external id."""
    return await store.call("search_households", data)


@get("/v1/households/{household_id:uuid}")
async def get_household(household_id: UUID, query: When, store: Store) -> Response[Household]:
    """Read a household and its members."""
    return await store.call("household", query, household_id=household_id)


@patch("/v1/households/{household_id:uuid}")
async def update_household(household_id: UUID, data: HouseholdPatch, store: Store) -> Response[Household]:
    """Change a household's name or external id."""
    return await store.call("update_household", household_id=household_id, **data.arguments())


@get("/v1/households/{household_id:uuid}/full")
async def get_full_household(household_id: UUID, query: When, store: Store) -> Response[FullHousehold]:
    """Read a household with each member's identity and facts."""
    return await store.call("household_full_text", query, household_id=household_id)


@post("/v1/households/{household_id:uuid}/members/claims", status=201, other_replies=PREVIEWED)
async def claim_member(
    household_id: UUID, query: Previewing, data: MemberClaim, store: Store
) -> Response[Recorded]:
    """Add a member, or correct a membership.

    A person may be in two households at once, and never in one twice.
    """
    reply = await store.call("claim", data, query, kind="household_member", household_id=household_id)
    return claimed(reply, query)


@delete(
    "/v1/households/{household_id:uuid}/members/claims/{fact_id:uuid}",
    status=204,
    other_replies=PREVIEWED_OR_PROPOSED,
)
async def close_member(
    household_id: UUID, fact_id: UUID, query: CloseWindow, data: CloseDetails | None, store: Store
) -> Response[None]:
    """End a membership from a date, for good or for a while.

    The reply is 202 when the close became a proposal.
    """
    owner = {"kind": "household_member", "household_id": household_id}
    return closed(await store.call("close", query, data, fact_id=fact_id, **owner), query)

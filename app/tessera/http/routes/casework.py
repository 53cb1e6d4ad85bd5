"""Timelines, moves, undoing and snapshots."""

from uuid import UUID

from tessera.http.responses import Response
from tessera.http.routing import get, post
from tessera.http.service import Store
from tessera.http.structs.casework import (
    ChangeSinceSnapshot,
    HouseholdTimelines,
    Moment,
    Move,
    Moved,
    PageOnly,
    Snapshot,
    SnapshotDetails,
    Undoing,
)
from tessera.http.structs.common import Page, When
from tessera.http.structs.facts import Preview, Previewing, Recorded


@get("/v1/households/{household_id:uuid}/timelines")
async def get_timelines(household_id: UUID, query: Moment, store: Store) -> Response[HouseholdTimelines]:
    """Read a household on every date at once, as known at a moment."""
    return await store.call("household_timelines", query, household_id=household_id)


@post("/v1/persons/{person_id:uuid}/move")
async def move_person(person_id: UUID, data: Move, store: Store) -> Response[Moved]:
    """Move a person from one household to another, in one transaction."""
    return await store.call("move_person", data, person_id=person_id)


@post("/v1/changes/{change_id:uuid}/undo", other_replies={200: Preview})
async def undo_change(
    change_id: UUID, query: Previewing, data: Undoing | None, store: Store
) -> Response[Recorded]:
    """Undo a claim or close that was entered in error, as a new change.

    It is refused while a later change overlaps it.
    """
    return await store.call("undo", data, query, change_id=change_id)


@post("/v1/households/{household_id:uuid}/snapshots", status=201)
async def create_snapshot(household_id: UUID, data: When | None, store: Store) -> Response[Snapshot]:
    """Pin a household on a date as known at a moment, for a determination to cite."""
    return await store.call("create_snapshot", data, household_id=household_id)


@get("/v1/households/{household_id:uuid}/snapshots")
async def list_snapshots(
    household_id: UUID, query: PageOnly, store: Store
) -> Response[Page[SnapshotDetails]]:
    """List a household's snapshots, oldest first."""
    return await store.call("list_snapshots", query, household_id=household_id)


@get("/v1/snapshots/{snapshot_id:uuid}")
async def get_snapshot(snapshot_id: UUID, store: Store) -> Response[Snapshot]:
    """Read what a snapshot saw. The reply is 409 unless its digest still matches."""
    return await store.call("snapshot", snapshot_id=snapshot_id)


@get("/v1/snapshots/{snapshot_id:uuid}/changes")
async def list_snapshot_changes(
    snapshot_id: UUID, query: PageOnly, store: Store
) -> Response[Page[ChangeSinceSnapshot]]:
    """List what has changed in the household since a snapshot."""
    return await store.call("snapshot_changes", query, snapshot_id=snapshot_id)

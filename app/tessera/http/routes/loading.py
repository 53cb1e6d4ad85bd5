"""Many facts at once, in and out."""

from collections.abc import AsyncGenerator
from uuid import UUID

import msgspec

from tessera import exporting
from tessera.http.responses import Response, Stream
from tessera.http.routing import MEBIBYTE, get, post
from tessera.http.service import Store
from tessera.http.structs.loading import (
    Batch,
    BatchRecorded,
    ExportedPerson,
    ExportQuery,
    RecordQuery,
    WholeRecord,
)
from tessera.problems import problem

_MEDIA_TYPES = {"jsonl": "application/jsonl", "csv": "text/csv"}


@post("/v1/claims/batch", status=201, max_body=16 * MEBIBYTE)
async def claim_batch(data: Batch, store: Store) -> Response[BatchRecorded]:
    """Make up to 1,000 claims and closes, in order, all or nothing.

    A refusal lists each item at fault under `errors`, with its `index` from 0.
    """
    return await store.call("claim_batch", data)


@get("/v1/export/persons", media_types=tuple(_MEDIA_TYPES.values()))
async def export_persons(query: ExportQuery, store: Store) -> Response[ExportedPerson]:
    """Stream every person with their facts on a date, as known at one moment.

    JSON Lines has a line for each person. CSV has a row for each person, household and fact.
    """
    if query.kind and query.format != "csv":
        raise problem("invalid_field", "kind is for CSV only", "Add format=csv.", field="kind")
    attachment = f'attachment; filename="persons.{query.format}"'.encode()
    return await Stream.start(
        _export(query, store), _MEDIA_TYPES[query.format], [(b"content-disposition", attachment)]
    )


async def _export(query: ExportQuery, store: Store) -> AsyncGenerator[bytes, None]:
    is_csv = query.format == "csv"
    reply = await store.call(
        "export_persons",
        as_of=query.as_of,
        known_at=query.known_at,
        identity=query.identity,
        with_households=is_csv and query.kind in (None, "household"),
    )
    if is_csv:
        yield exporting.csv_header()
    while True:
        page = msgspec.json.decode(reply.body)
        if lines := exporting.csv_lines(page, query.kind) if is_csv else exporting.json_lines(page):
            yield lines
        if page["next"] is None:
            return
        reply = await store.call("export_persons", after=page["next"])


@get("/v1/export/persons/{person_id:uuid}")
async def export_record(person_id: UUID, query: RecordQuery, store: Store) -> Response[WholeRecord]:
    """Export one person's whole record, for an access request."""
    return await store.call("export_record", query, person_id=person_id)

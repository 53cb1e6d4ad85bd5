"""Diffs as CSV: one row for each amount, so that a column can be summed."""

from collections.abc import AsyncGenerator, Iterator
from typing import Any

import msgspec

from tessera.http.responses import Headers
from tessera.http.service import Store
from tessera.http.structs.months import CaseloadQuery
from tessera.spreadsheet import csv_text

CSV = "text/csv; charset=utf-8"
DOWNLOAD: Headers = ((b"content-disposition", b'attachment; filename="diff.csv"'),)

_ASKED = ("method", "known_then", "known_now")
_CAUSE = ("change_id", "author", "reason", "reported_on", "recorded_at")
_FACT = ("month", "kind", "type", "person_id", "fact_id", "then", "now", "difference")
_HOUSEHOLD = (
    *("household_id", "external_id", "name", "months"),
    *("income_difference", "expense_difference", "members_changed", "created_since"),
)


def household_csv(body: bytes) -> bytes:
    diff = msgspec.json.decode(body)
    return csv_text([(*_FACT, *_CAUSE, *_ASKED), *_fact_rows(diff)]).encode()


def _fact_rows(diff: dict[str, Any]) -> Iterator[list[object]]:
    for month in diff["items"]:
        for change in month["changes"]:
            value = (change["now"] or change["then"])["value"] or {}
            yield [
                *(month["month"], change["kind"], value.get(f"{change['kind']}_type")),
                *(change["person_id"], change["fact_id"]),
                *(_counted(change["then"]), _counted(change["now"]), change["difference"]),
                *(" | ".join(_told(cause[name]) for cause in change["causes"]) for name in _CAUSE),
                *(diff[name] for name in _ASKED),
            ]


def _counted(version: dict[str, Any] | None) -> object:
    if version is None:
        return None
    return (
        "redacted" if version["redacted"] else version["monthly_amount"] or version["value"]["relationship"]
    )


def _told(part: dict[str, str] | str | None) -> str:
    return part.get("sub", part["author_type"]) if isinstance(part, dict) else part or ""


async def caseload_csv(store: Store, query: CaseloadQuery) -> AsyncGenerator[bytes, None]:
    """Every page from the one asked for, all at the first one's `known_now`."""
    heading = csv_text([(*_HOUSEHOLD, *_ASKED)])
    following: dict[str, str] = {}
    while True:
        page = msgspec.json.decode((await store.call("caseload_diff", query, format=None, **following)).body)
        rows = (page | item | {"months": " ".join(item["months"])} for item in page["items"])
        yield (heading + csv_text([row[name] for name in (*_HOUSEHOLD, *_ASKED)] for row in rows)).encode()
        if page["next"] is None:
            return
        heading, following = "", {"after": page["next"], "known_now": page["known_now"]}

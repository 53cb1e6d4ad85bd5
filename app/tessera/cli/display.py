"""Replies as text for people. Stored text passes through `printable`, so it cannot drive the terminal."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

# Turns a reply into lines.
Show = Callable[[Any], Iterable[str]]
# A dotted path into an item, or a function of it.
Column = str | Callable[[Any], Any]

# Controls, format characters (such as those that reverse the text), surrogates and line breaks.
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in _UNSAFE_CATEGORIES else c for c in text)


def cell(value: Any) -> str:
    """Any JSON value, on one safe line."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    if isinstance(value, dict):
        return " ".join(f"{printable(name)}={cell(part)}" for name, part in value.items() if part is not None)
    return printable(str(value))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def aligned(rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    cells = [[cell(value) for value in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (text + " " * (width - _width(text)) for text, width in zip(row, widths, strict=True))
        yield "  ".join(padded).rstrip()


def pick(item: Any, column: Column) -> Any:
    if callable(column):
        return column(item)
    for name in column.split("."):
        item = item.get(name) if isinstance(item, dict) else None
    return item


def rows(items: Sequence[Any], columns: Mapping[str, Column]) -> Iterator[str]:
    if not items:
        return iter(["(none)"])
    headings = [heading.replace("_", " ").upper() for heading in columns]
    return aligned([headings, *([pick(item, column) for column in columns.values()] for item in items)])


def table(**columns: Column) -> Show:
    """Shows a reply's `items`. Each keyword is a heading."""
    return lambda reply: rows(reply["items"], columns)


def record(reply: Mapping[str, Any] | None) -> Iterator[str]:
    """Shows an object, one field a line."""
    if reply is None:
        return iter(["Done."])
    return aligned([name, value] for name, value in reply.items() if value is not None and value != [])


def indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)

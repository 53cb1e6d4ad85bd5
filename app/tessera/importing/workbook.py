"""The sheets of an xlsx file, streamed, with each cell as the text that stands for its value."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from copy import copy
from datetime import datetime
from decimal import Decimal
from functools import cache, partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl

from tessera.failure import Failure
from tessera.importing.cells import Exact, Uncomputed, Unusable
from tessera.importing.merges import merged_ranges, unmerged
from tessera.importing.tables import Rows, Table

_MEBIBYTE = 1024 * 1024
# Real sheets pack about ten to one. Only they are streamed: shared strings and styles are held whole.
_MOST_PACKING = 100
_MOST_HELD = 48 * _MEBIBYTE
_MOST_ROWS = 1_048_576


def sheet_tables(path: Path, stack: ExitStack) -> list[Table]:
    """The workbook stays open until `stack` closes."""
    stack.enter_context(warnings.catch_warnings())
    warnings.filterwarnings("ignore", module="openpyxl")
    with _explaining(path):
        _refuse_bomb(path)
        stale = _awaits_calculation(path)
        file = stack.enter_context(path.open("rb"))
        book = openpyxl.load_workbook(file, read_only=True, keep_links=False)
        stack.enter_context(closing(book))
    return [
        Table(
            partial(_shown_rows, path, sheet, stale, cache(partial(_ranges, path, sheet))), sheet=sheet.title
        )
        for sheet in book.worksheets
    ]


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except Failure:
        raise
    except Exception:
        # A damaged workbook can fail in any layer, from zlib up, and the messages quote its content.
        raise Failure(f"{path.name} is not a readable xlsx workbook. Save it again as xlsx or CSV.") from None


def _refuse_bomb(path: Path) -> None:
    # zipfile never unpacks more than a part declares, so the declared sizes are a true bound.
    with ZipFile(path) as archive:
        parts = archive.infolist()
    if sum(part.file_size for part in parts) > max(_MOST_PACKING * path.stat().st_size, 4 * _MEBIBYTE):
        raise Failure(
            f"{path.name} unpacks to over {_MOST_PACKING} times its size, as no real workbook does."
        )
    held = (part.file_size for part in parts if not part.filename.startswith(("xl/worksheets/", "xl/media/")))
    if sum(held) > _MOST_HELD:
        raise Failure(f"{path.name} has over {_MOST_HELD // _MEBIBYTE} MiB of shared text. Save it as CSV.")


def _awaits_calculation(path: Path) -> bool:
    """Programs that cannot calculate say so, and some save 0 as the result of every formula."""
    with ZipFile(path) as archive:
        books = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        return any(re.search(rb'fullCalcOnLoad="(1|true)"', book) for book in books)


def _saved_results(sheet: Any) -> Any:
    """openpyxl gives a book's formulas or their results. This twin spares loading the shared text twice."""
    twin = copy(sheet)
    twin.parent = copy(sheet.parent)
    twin.parent._data_only = True
    return twin


def _ranges(path: Path, sheet: Any) -> list[bytes]:
    with _explaining(path), sheet._get_source() as source:
        return merged_ranges(source)


def _shown_rows(path: Path, sheet: Any, stale: bool, ranges: Callable[[], list[bytes]]) -> Rows:
    return unmerged(_rows(path, sheet, stale), ranges()) if ranges() else _rows(path, sheet, stale)


def _rows(path: Path, sheet: Any, stale: bool) -> Rows:
    with _explaining(path):
        # Some writers declare too small a range, which would drop rows unseen.
        sheet.reset_dimensions()
        # Not read until a formula is met, and then only as far as that.
        results = enumerate(_saved_results(sheet).iter_rows(), 1)
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if line > _MOST_ROWS:
                raise Failure(f"{path.name} has more rows than a sheet can hold.")
            if any(cell.data_type == "f" for cell in cells):
                saved = next(row for number, row in results if number == line)
                yield line, [_result(cell, result, stale) for cell, result in zip(cells, saved, strict=True)]
            else:
                yield line, [_text(cell) for cell in cells]


def _result(cell: Any, saved: Any, stale: bool) -> str:
    # A result of "" is saved too, as an empty string.
    if (
        cell.data_type == "f"
        and saved.data_type == "n"
        and (saved.value is None or (stale and saved.value == 0))
    ):
        return Uncomputed("#N/A")
    return _text(saved)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return Unusable(value)
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A spreadsheet keeps fifteen digits. The rest are noise from binary fractions.
        digits = str(value) if isinstance(value, int) else format(Decimal(f"{value:.15g}"), "f")
        pattern = cell.number_format.replace("\\", "").replace("-", "")
        return Exact(digits.zfill(len(pattern)) if digits.isdigit() and not pattern.strip("0") else digits)
    return str(value)

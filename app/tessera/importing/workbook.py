"""The sheets of an xlsx file, streamed, with each cell as the text that stands for its value."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl

from tessera.failure import Failure
from tessera.importing.cells import Exact, Unusable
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
        file = stack.enter_context(path.open("rb"))
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        stack.enter_context(closing(book))
    return [Table(partial(_rows, path, sheet), sheet=sheet.title) for sheet in book.worksheets]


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


def _rows(path: Path, sheet: Any) -> Rows:
    with _explaining(path):
        # Some writers declare too small a range, which would drop rows unseen.
        sheet.reset_dimensions()
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if line > _MOST_ROWS:
                raise Failure(f"{path.name} has more rows than a sheet can hold.")
            yield line, [_text(cell) for cell in cells]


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

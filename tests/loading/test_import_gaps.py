"""Cells that a file does not spell out: those under a merged range, and those that a short row lacks."""

import io
from datetime import datetime

import openpyxl
import pytest
from openpyxl.worksheet.cell_range import CellRange

from tessera.importing import merges
from tests.support.imports import Importer

CLEAN = """person_external_id,external_id,income_type,frequency,amount,employer,valid_from,valid_to
007,1,wages,monthly,1234.50,Acme,2024-01-15,2024-03-01
007,2,wages,monthly,20.00,Acme,2024-01-15,2024-03-01
008,3,wages,monthly,30.00,,2024-02-01,
"""
TITLES, FIRST, SECOND, THIRD = (line.split(",") for line in CLEAN.splitlines())
EXCLUSIVE = ("--end-dates", "exclusive")


@pytest.fixture(scope="module")
def loaded(module_store, tmp_path_factory):
    importer = Importer(module_store, tmp_path_factory.mktemp("files")).with_persons()
    assert importer.load(CLEAN, "income", *EXCLUSIVE) == {"added": 3}
    return importer


def sheet(rows, *ranges, keep_hidden=False):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([cell or None for cell in row])
    for cells in ranges:
        if keep_hidden:
            book.active.merged_cells.add(CellRange(cells))
        else:
            book.active.merge_cells(cells)
    book.save(content)
    return content.getvalue()


ROWS = [TITLES, FIRST, SECOND, THIRD]
TYPED = [TITLES, [*FIRST[:5], " Acme ", 20240115, datetime(2024, 3, 1)], SECOND, THIRD]
SAME = {
    "merged down": sheet(TYPED, "A2:A3", "C2:C4", "D2:D4", "F2:F3", "G2:G3", "H2:H3"),
    "values kept under the merge": sheet(ROWS, "H2:H3", keep_hidden=True),
    "title": sheet([["Amount"], [], *ROWS], "A1:XFD2"),
    "tall header": sheet([TITLES, [], *ROWS[1:]], "A1:A2", "H1:H2"),
    "two tiers": sheet([["Who", *[""] * 6, "valid_to"], *ROWS], "A1:G1", "H1:H2"),
    "tall row": sheet([TITLES, FIRST, [], SECOND, THIRD], *(f"{c}2:{c}3" for c in "ABCDEFGH")),
    "wide column": sheet([[row[0], "", *row[1:]] for row in ROWS], *(f"A{n}:B{n}" for n in range(1, 5))),
    "merged blanks": sheet(ROWS, "H4:J9"),
    "dropped empty cells": CLEAN.replace(",\n", "\n"),
    "dropped empty cells, CR": CLEAN.replace(",\n", "\n").replace("\n", "\r"),
    "no last line ending": CLEAN.rstrip(),
    "end of file mark": CLEAN + "\x1a",
}


@pytest.mark.parametrize("name", SAME)
def test_it_says_just_what_the_clean_file_said(loaded, name):
    assert loaded.load(SAME[name], "income", *EXCLUSIVE) == {"unchanged": 3}


DOUBTFUL = {
    "line 2, column amount: amount is merged over several rows": sheet(ROWS, "E2:E3"),
    "line 3, column amount: amount is merged over several rows": sheet(
        [TITLES, [*FIRST[:4], 1234.5, *FIRST[5:]], SECOND], "E2:E3"
    ),
    "line 2, column valid_to: valid_to is merged with the column before": sheet(ROWS, "G2:H2"),
    "line 3, column valid_to: valid_to is merged with the column before": sheet(ROWS, "G2:H3"),
    "line 4, column valid_from: valid_from holds a value that a merged range hides": sheet(
        ROWS, "G3:G4", keep_hidden=True
    ),
    "line 3, column employer: employer holds a spreadsheet error": sheet(
        [TITLES, [*FIRST[:5], "#REF!", *FIRST[6:]], SECOND], "F2:F3"
    ),
    "line 2, column amount: amount has a title that is merged": sheet(ROWS, "E1:F1"),
}


@pytest.mark.parametrize("message", DOUBTFUL)
def test_a_merge_with_two_meanings_is_named(loaded, message):
    assert message in loaded.refusal(DOUBTFUL[message], "income", *EXCLUSIVE)


def test_a_range_is_found_wherever_a_chunk_ends(monkeypatch):
    monkeypatch.setattr(merges, "_CHUNK_BYTES", 64)
    for padding in range(64):
        xml = f'<x:s>{" " * padding}<x:mergeCells><x:mergeCell ref="A1:A2"/></x:mergeCells></x:s>'
        for encoding in ("utf-8", "utf-16"):
            ranges = merges.merged_ranges(io.BytesIO(xml.encode(encoding)))
            rows = merges.unmerged((row for row in [(1, ["a", "b"]), (2, ["", "c"])]), ranges)
            assert list(rows) == [(1, ["a", "b"]), (2, ["a", "c"])]


def test_too_many_ranges_are_refused(loaded, monkeypatch):
    monkeypatch.setattr(merges, "MOST_RANGES", 1)
    assert "over 1 merged ranges" in loaded.refusal(SAME["merged down"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(("end", "column"), [("12", "amount"), ("Acme,2024-01-15", "valid_from")])
def test_a_cut_file_loads_nothing_even_with_rejects(loaded, tmp_path, encoding, end, column):
    cut = CLEAN[: CLEAN.index(end) + len(end)].encode(encoding)
    refusal = loaded.refusal(cut, "income", *EXCLUSIVE, "--rejects", tmp_path / "rejects.csv")
    assert f"cut off at line 2, column {column}:" in refusal
    assert loaded.amounts() == ["20.00", "30.00", "1234.50"]


def test_a_last_cell_that_could_be_cut_gets_a_note(loaded):
    assert "Line 4 has no line ending" in loaded.run(CLEAN.rstrip(), "income", *EXCLUSIVE).stderr
    assert "line ending" not in loaded.run(CLEAN, "income", *EXCLUSIVE).stderr


def test_neither_half_of_a_broken_row_loads(loaded, tmp_path):
    broken = (
        "person_external_id,income_type,frequency,amount,valid_from,employer,valid_to\n"
        "008,wages,monthly,5.00,2024-01-15,Birch\nand Sons,2024-03-01\n"
    )
    assert loaded.load(broken, "income", *EXCLUSIVE, "--rejects", tmp_path / "out.csv") == {"rejected": 2}
    assert "line 2, column employer: employer goes on in the next line" in loaded.refusal(broken)

"""A file as people save it gives what a clean one gives, or a message that says what to do."""

import io
import zipfile
from datetime import datetime
from unicodedata import normalize

import openpyxl
import pytest

from tests.support.imports import WAGES_HEADER, Importer, wages

TITLES = "person_external_id,external_id,income_type,amount,frequency,employer,valid_from,valid_to"
CLEAN = f"""{TITLES}
007,01,wages,1234.50,biweekly,Peña\u2019s Café,2024-01-15,2024-03-01
008,02,self_employment_net,-50.00,monthly,,2024-02-01,
"""
TYPED = """Wages for the quarter
Printed by payroll, page 1

Person External ID,External-Id, INCOME TYPE ,Amount,frequency,Employer,Valid From,validTo,
 007 ,01,Wages,"$1,234.50",Bi-Weekly, Peña\u2019s Café ,1/15/2024,3/1/2024 12:00:00 AM,
,,,,,,,,

008,02,Self Employment Net,(50.00),MONTHLY,,2/1/2024,12/31/9999,
"""
EUROPEAN = f"""{TITLES.replace(",", ";")}
007;01;wages;1.234,50;biweekly;Peña\u2019s Café;15.01.2024;01.03.2024
008;02;self_employment_net;-50,00;monthly;;01.02.2024;
"""
MAINFRAME = f"""{TITLES.upper().replace(",", "|")}
007|01|WAGES|0001234.50|BIWEEKLY|Peña\u2019s Café|20240115|01-MAR-2024
008|02|SELF_EMPLOYMENT_NET|0000050.00-|MONTHLY||20240201|9999-12-31
"""


def workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Part {number}")
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = "000"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


SHEET = [
    ["Wages"],
    [],
    TITLES.split(","),
    [
        7,
        "01",
        "wages",
        1234.5000000000002,
        "biweekly",
        "Peña\u2019s Café",
        datetime(2024, 1, 15),
        "2024-03-01",
    ],
    [8, "02", "self_employment_net", -50, "monthly", None, datetime(2024, 2, 1), datetime(9999, 12, 31)],
]
VARIANTS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "late accent": ("\n" * 50 + "x" * 3000 + "\n" + CLEAN).encode(),
    "long utf-16": ("\n" * 50 + "x" * 3000 + "\n" + CLEAN).encode("utf-16"),
    "pasted": normalize("NFD", CLEAN).replace(" ", "\xa0"),
    "typed": TYPED,
    "european": EUROPEAN,
    "mainframe": MAINFRAME,
    "xlsx": workbook([["Notes"]], SHEET),
}
EXCLUSIVE = ("--end-dates", "exclusive")


@pytest.fixture(scope="module")
def loaded(module_store, tmp_path_factory):
    importer = Importer(module_store, tmp_path_factory.mktemp("files")).with_persons()
    assert importer.load(CLEAN, "income", *EXCLUSIVE) == {"added": 2}
    return importer


def test_the_clean_file_is_read_rightly(loaded):
    assert loaded.session.rows(
        "select amount::text, employer, valid_from::text, valid_to::text"
        " from tessera.income_versions order by 1"
    ) == [("-50.00", None, "2024-02-01", None), ("1234.50", "Peña\u2019s Café", "2024-01-15", "2024-03-01")]


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_says_just_what_the_clean_file_said(loaded, name):
    assert loaded.load(VARIANTS[name], "income", *EXCLUSIVE) == {"unchanged": 2}


def test_flags_settle_what_a_file_leaves_open(loaded):
    inclusive = CLEAN.replace("2024-03-01", "2024-02-29")
    assert loaded.load(inclusive, "income", "--end-dates", "inclusive") == {"unchanged": 2}
    doubtful = f"{TITLES}\n008,02,self_employment_net,-50.00,monthly,,1/2/2024,\n"
    assert loaded.load(doubtful, "income", "--date-order", "dmy") == {"unchanged": 1}
    legacy = CLEAN.replace("person_external_id", "Client No").replace("wages", "WG").replace("\n", ",Clerk\n")
    rules = loaded.file("client no=person_external_id\nClerk=\n")
    flags = ("--map", rules, "--map", "income_type:wg=wages", *EXCLUSIVE)
    assert loaded.load(legacy, "income", *flags) == {"unchanged": 2}
    assert loaded.load(workbook(SHEET, SHEET), "income", "--sheet", "part 1", *EXCLUSIVE) == {"unchanged": 2}


def test_a_column_that_is_like_no_field_is_left_out_with_a_note(loaded):
    result = loaded.run(CLEAN.replace("\n", ",Remarks\n"), "income", *EXCLUSIVE)
    assert "2 unchanged" in result.stdout
    assert "Columns left out: Remarks" in result.stderr


def bomb():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 20_000_000)
    return content.getvalue()


ONE = wages(("007", "x", "1"))
REFUSALS = {
    "--end-dates inclusive": CLEAN,
    "--date-order mdy": ONE.replace("2026-01-01", "1/2/2026"),
    "line 3 one with the day first": WAGES_HEADER + "7,x,,,,1/13/2026\n7,y,,,,13/1/2026\n",
    "--decimal-mark point": ONE.replace(",", ";").replace(";1;", ";1,234;"),
    "--map 'End=valid_to'": ONE.replace("valid_from", "valid_from,End"),
    "--map 'Left=valid_to'": ONE.replace("valid_from", "valid_from,Left").replace(
        "-01\n", "-01,2026-05-01\n"
    ),
    "--map 'Employer name=employer'": ONE.replace("valid_from", "valid_from,Employer name"),
    "2 columns for amount": ONE.replace("frequency", "Amount"),
    "has no valid_from": ONE.replace(",valid_from", ""),
    "is a header": "",
    "Line 2 opens a quote": ONE.replace("2026", '"2026') + "008,y,wages,1,monthly,2026-01-01\n",
    "line 2: the row has more cells": wages(("007", "x", "1,234.50")),
    "line 2, column external_id: external_id holds a NUL": ONE.replace(",x,", ",x\0,"),
    "scientific notation": wages(("007", "x", "1.23E+03")),
    "Line 3 is longer": ONE + "," * 2_000_000,
    "Import each with --sheet": workbook(SHEET, SHEET),
    "line 2, column amount: amount holds a spreadsheet error": workbook(
        [SHEET[2], [7, "x", "wages", "#REF!"]]
    ),
    "100 times its size": bomb(),
    "not a readable xlsx": workbook(SHEET)[:2000],
    "is an xls workbook": b"\xd0\xcf\x11\xe0\xa1\xb1",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_doubtful_or_broken_file_is_refused_with_its_cause(loaded, message):
    assert message in loaded.refusal(REFUSALS[message])
    assert loaded.amounts() == ["-50.00", "1234.50"]


def test_leading_zeros_survive(importer):
    titles = ["external_id", "first_name", "last_name", "ssn"]
    importer.load(workbook([titles, [9, "Cy", "NULL", 12345678]]), "person")
    person = importer.session.call("export_record", person_id=importer.person_id("009"))["person"]
    assert (person["ssn"], person["last_name"]) == ("012345678", "NULL")
    titles = "person_external_id,valid_from,address_type,no_fixed_address,city,state,zip"
    importer.load(f"{titles}\n009,2026-01-01,mailing,Y,Boston,ma,02134\n", "addresses")
    assert importer.session.rows("select state, zip from tessera.address_versions") == [("MA", "02134")]

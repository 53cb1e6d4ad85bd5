"""How people spell a date, an amount or a yes. Whether the value is allowed is the store's to say."""

import re
from collections.abc import Callable
from datetime import date
from unicodedata import normalize
from uuid import UUID


class Exact(str):
    """A spreadsheet's own number, whose point is always a decimal point."""


class Unusable(str):
    """A spreadsheet's error value, such as #REF!."""


class BadCell(Exception):
    """The message finishes a sentence that starts with the column's name."""


_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_MIDNIGHT = re.compile(
    r"(?:[T:]|,?\s+)(?:0?0[:.]00(?:[:.]00(?:[.,]0+)?)?(?:\s*(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?"
    r"|12[:.]00(?:[:.]00(?:\.0+)?)?\s*AM)$",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})", re.ASCII)
_DAY_MONTH = re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th)?[-/. ]*(?P<month>[a-z]+)[-/., ]*(?P<year>\d{4})")
_MONTH_DAY = re.compile(r"(?P<month>[a-z]+)[-/. ]*(?P<day>\d\d?)(?:st|nd|rd|th)?[-/, ]+(?P<year>\d{4})")
_SHORT_YEAR = re.compile(r"\w+[-/. ]\w+[-/., ]+\d\d")


def day_order_shown_by(text: str) -> str | None:
    """mdy or dmy, when the cell is a date in that order only."""
    if match := _YEAR_LAST.fullmatch(_MIDNIGHT.sub("", text)):
        first, second = int(match[1]), int(match[2])
        return "dmy" if second <= 12 < first <= 31 else "mdy" if first <= 12 < second <= 31 else None
    return None


def read_date(text: str, day_order: Callable[[bool], str | None]) -> date:
    """`day_order` gives the order of the file's dates, and is told whether this one depends on it."""
    text = _MIDNIGHT.sub("", text).lower()
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) for part in match.groups() if part)
    elif match := _YEAR_LAST.fullmatch(text):
        month, day, year = map(int, match.groups())
        if day_order(month != day and max(month, day) <= 12 and min(month, day) > 0) == "dmy":
            month, day = day, month
    elif (match := _DAY_MONTH.fullmatch(text) or _MONTH_DAY.fullmatch(text)) and match["month"] in _MONTHS:
        year, month, day = int(match["year"]), _MONTHS[match["month"]], int(match["day"])
    else:
        raise BadCell(_why_no_date(text))
    try:
        return date(year, month, day)
    except ValueError:
        raise BadCell("is no day of the calendar") from None


def _why_no_date(text: str) -> str:
    if ":" in text:
        return "has a time other than midnight. Give the date alone"
    if _SHORT_YEAR.fullmatch(text):
        return "has a year of two digits. Give all four"
    if re.fullmatch(r"\d{5}(\.0+)?", text):
        return "looks like a spreadsheet's day number. Format the column as dates, and save it again"
    return "is not a date. Write it as YYYY-MM-DD"


_PLAIN = re.compile(r"-?[0-9]{1,12}(\.[0-9]{1,2})?")
_DECORATION = re.compile(r"US\$|USD|\$", re.IGNORECASE)
_SIGNED = re.compile(r"\((.+)\)|-(.+)|(.+)-|\+?(.+)")
_GROUP_OR_FRACTION = re.compile(r"0*[1-9][0-9]{0,2}([.,])[0-9]{3}")
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?[Ee][+-]?\d+")
_ROUNDED = "is in scientific notation, which drops digits. Format the column as plain numbers, and save again"
_NUMBER = {
    mark: re.compile(
        rf"([0-9]*|0*[1-9][0-9]{{0,2}}(?:[{group}\s'\u2019][0-9]{{3}})+)(?:[{mark}]([0-9]*))?",
    )
    for mark, group in (".,", ",.")
}


def _unsigned(text: str) -> tuple[str, str]:
    match = _SIGNED.fullmatch(_DECORATION.sub("", text).replace("\u2212", "-").strip())
    if not match or not match.lastindex:
        return "", ""
    return "-" if match.lastindex < 4 else "", match[match.lastindex].strip()


def decimal_mark_shown_by(text: str) -> str | None:
    """The point or the comma, when the cell is a number with that one only."""
    _, digits = _unsigned(text)
    fitting = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(digits)]
    return fitting[0] if len(fitting) == 1 and not isinstance(text, Exact) else None


def read_number(text: str, decimal_mark: Callable[[str], str]) -> str:
    """Plain digits. `decimal_mark` is asked, with the separator at issue, when the cell cannot tell."""
    if _PLAIN.fullmatch(text):
        return text
    sign, digits = _unsigned(text)
    mark = decimal_mark_shown_by(text) or "."
    if (doubtful := _GROUP_OR_FRACTION.fullmatch(digits)) and not isinstance(text, Exact):
        mark = decimal_mark(doubtful[1])
    elif mark == "," and decimal_mark(",") != ",":
        raise BadCell("has a decimal comma, though the file has decimal points")
    match = _NUMBER[mark].fullmatch(digits)
    if not match or not any(match.groups()) or len(digits) > 40:
        raise BadCell(_ROUNDED if _SCIENTIFIC.fullmatch(digits) else "is not a number")
    whole, fraction = re.sub(r"\D", "", match[1]).lstrip("0") or "0", (match[2] or "").rstrip("0")
    return f"{sign}{whole}.{fraction}".rstrip(".")


_TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0"), False
)


def read_text(text: str) -> str:
    """Text that looks the same is the same, whichever program wrote its accents and spaces."""
    return text if text.isascii() else normalize("NFC", text).replace("\xa0", " ")


def read_boolean(text: str) -> bool:
    try:
        return _TRUTH[text.lower()]
    except KeyError:
        raise BadCell("is neither yes nor no") from None


def read_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise BadCell("is not a UUID. An id from another system belongs in an external_id column") from None


def read_external_id(text: str) -> str:
    if re.fullmatch(r"\d[.,]\d+E\+\d\d", text) or (isinstance(text, Exact) and len(text.lstrip("0")) > 15):
        raise BadCell("has lost digits in a spreadsheet. Format the column as text, and fill it again")
    return text


# A cell that holds a number has no leading zeros, but these two have a known length.


def read_ssn(text: str) -> str:
    return text.zfill(9) if isinstance(text, Exact) and len(text) >= 7 else text.replace(" ", "")


def read_zip(text: str) -> str:
    if isinstance(text, Exact) and len(text) in (3, 4, 7, 8):
        return text.zfill(5 if len(text) < 5 else 9)
    return text.replace(" ", "-", 1) if len(text) == 10 else text

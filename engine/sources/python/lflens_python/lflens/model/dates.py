"""Reads the usual spellings of dates as the engine's dates.ts does: in digits, or with a month's English name."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from .. import javascript as js
from ..names import SPACES
from ..problem import InputError, NeedsCommand

EPOCH = datetime(1970, 1, 1)
FIRST_SERIAL_DAY = datetime(1899, 12, 30)
#: How many of each unit make a second.
UNIX_UNITS = {"unix-seconds": 1, "unix-milliseconds": 1e3, "unix-microseconds": 1e6, "unix-nanoseconds": 1e9}
MAX_LENGTH = 80
FIRST_OF_1900S = 50
MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {spelling: str(at) for at, name in enumerate(MONTH_NAMES.split(), 1) for spelling in (name, name[:3])}

DATE = re.compile(
    r"(?ai)(?P<day>.*?)(?:(?:^|(?<=\d)T|(?<=\d),? )(?P<hour>\d\d?):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d)(?:\.(?P<fraction>\d+))?)?(?: ?(?P<half>[ap])m\b)?"
    r"(?: ?(?:Z|UTC|GMT|(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?))?)?"
)
IN_DIGITS = re.compile(r"(?a)(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)")
IN_WORDS = [
    re.compile(
        r"(?a)(?:(?:mon|tue|wed|thu|fri|sat|sun), )?(?P<day>\d\d?)[- ](?P<month>[a-z]+)[- ](?P<year>\d{4}|\d\d)"
    ),
    re.compile(r"(?a)(?P<month>[a-z]+) (?P<day>\d\d?),? (?P<year>\d{4})"),
]
MONTH = re.compile(r"(?a)((?:19|20)\d\d)-(\d\d)")


def iso_date(cell: js.Value, notation: dict[str, Any]) -> str | None:
    """The cell in the column's form of ISO 8601, or None if it is no date."""
    try:
        instant = _instant_of(cell, notation)
    except OverflowError:
        raise NeedsCommand(f'"{js.string_of(cell)}" is a date outside the years 1 to 9999') from None
    if instant is None:
        return None
    iso = instant.isoformat(timespec="milliseconds").removesuffix(".000")
    return {"month": iso[:7], "day": iso[:10], "time": iso, "utc": f"{iso}Z", "clock": iso[11:]}[notation["form"]]


def _instant_of(cell: js.Value, notation: dict[str, Any]) -> datetime | None:
    order = notation.get("order")
    is_count = isinstance(cell, float) or re.fullmatch(r"(?a)-?\d+(?:\.\d+)?", js.string_of(cell))
    if is_count and order == "serial-days":
        return FIRST_SERIAL_DAY + timedelta(seconds=_rounded(float(js.string_of(cell)) * 86_400_000 / 1000))
    if is_count and order in UNIX_UNITS:
        return EPOCH + timedelta(milliseconds=_rounded(float(js.string_of(cell)) / (UNIX_UNITS[order] / 1000)))
    if not isinstance(cell, str) or len(cell) > MAX_LENGTH or not re.search("[0-9]", js.normalize("NFKC", cell)):
        return None
    date = DATE.fullmatch(cell.strip(SPACES))
    if not date or int(date["hour"] or 0) > (12 if date["half"] else 23):
        raise _unknown(cell)
    start = _start_of(date["day"].lower(), notation, cell) if date["day"] else EPOCH
    return None if not start or bool(date["day"]) == (notation["form"] == "clock") else start + _time_of(date)


def _unknown(cell: str) -> NeedsCommand:
    return NeedsCommand(f'"{cell}" may be a date, in a spelling that only the engine reads')


def _rounded(number: float) -> int:
    """Python's `round` would take a half to the even side."""
    return math.floor(number) + (number % 1 >= 0.5)


def _start_of(day: str, notation: dict[str, Any], cell: str) -> datetime | None:
    if month := MONTH.fullmatch(day):
        return _valid_day(month[1], month[2], "1")
    for named in filter(None, (pattern.fullmatch(day) for pattern in IN_WORDS)):
        if named["month"] in MONTHS:
            return _valid_day(named["year"], MONTHS[named["month"]], named["day"])
    digits = IN_DIGITS.fullmatch(day)
    if not digits:
        raise _unknown(cell)
    first, separator, middle, last = digits.groups()
    # 1.2.10 is a version.
    if separator == "." and len(first + middle) < 4 and len(last) < 4:
        return None
    starts = {
        "day-first": _valid_day(last, middle, first),
        "month-first": _valid_day(last, first, middle),
        "year-first": _valid_day(first, middle, last),
    }
    shape = "" if len(first) == 4 else f"{separator}{len(last)}"
    order = notation.get("orders", {}).get(shape, notation.get("order"))
    by_day, by_month = starts["day-first"], starts["month-first"]
    if by_day and by_month and by_day != by_month and not order:
        raise InputError("whose day and month can't be told apart. Write dates like 2025-12-30.")
    return starts.get(order) or next(filter(None, starts.values()), None)


def _valid_day(year: str, month: str, day: str) -> datetime | None:
    if year == "0000" and int(month) and int(day):
        raise OverflowError
    century = 0 if len(year) == 4 else 2000 if int(year) < FIRST_OF_1900S else 1900
    if len(year) in (2, 4) and len(month) <= 2 and len(day) <= 2:
        with suppress(ValueError):
            return datetime(century + int(year), int(month), int(day))
    return None


def _time_of(date: re.Match[str]) -> timedelta:
    """The time since midnight in UTC, which a time without a zone is taken to be in."""
    hour, minute, second, hours, minutes = (
        int(date[name] or 0) for name in ("hour", "minute", "second", "hours", "minutes")
    )
    if date["half"]:
        hour = hour % 12 + (12 if date["half"] in "pP" else 0)
    offset = timedelta(hours=hours, minutes=minutes) * (-1 if date["sign"] == "-" else 1)
    milliseconds = int(f"{date['fraction'] or ''}000"[:3])
    return timedelta(hours=hour, minutes=minute, seconds=second, milliseconds=milliseconds) - offset

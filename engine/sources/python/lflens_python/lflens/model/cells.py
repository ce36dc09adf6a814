"""Reads a cell as a model's column was read in training: the engine's plain-value.ts and `requireEachCell`."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from typing import Any

from .. import javascript as js
from ..names import SPACES
from ..problem import InputError
from .dates import iso_date
from .numbers import MAX_SAFE_INTEGER, is_currency, parse_number

#: One of the `inputs` of model.json.
Column = dict[str, Any]

UNKNOWN = re.compile(r"(?ai)|na|n/a|#n/a|nan|null|\?")
#: These also stand for no value in a column of numbers or dates.
NO_VALUE = re.compile(r"(?a)(?i:<na>|\\n)|[-–—]|#[A-Z/0]+[!?]|NaT|None")
LEADING_ZEROS = re.compile(r"(?a)^0+(?=\d+\Z)")
DECIMAL_COMMA = re.compile(r"(?a)-?\d+,(?!\d{3}\Z)\d+")
PLAIN_NUMBER = re.compile(r"(?ai)-?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?")
KINDS = {"numbers": (float,), "lists": (list, dict)}
ADVICE = {
    "numbers": "Write them like 1234.5, and leave unknown ones empty.",
    "lists": 'Write them like [1, "two"], and leave unknown ones empty.',
}


def composed(value: js.Value) -> js.Value:
    """The value with its texts in Unicode's composed form."""
    if isinstance(value, str):
        return js.normalize("NFC", value)
    if isinstance(value, dict):
        return {key: composed(inner) for key, inner in value.items()}
    return list(map(composed, value)) if isinstance(value, list) else value


def read_cell(cell: js.Value, column: Column) -> js.Value:
    """Refuses a cell that the model would skip or misread."""
    notation, holds = column.get("notation"), column.get("holds")
    try:
        value = _by_notation(cell, notation) if notation else cell
        if isinstance(value, str):
            value = _plain_value(value, column["reading"] == "decimal-commas")
        if holds and value is not None and not isinstance(value, KINDS[holds]):
            raise InputError(f"and the end model learned from {holds} there. {ADVICE[holds]}")
    except InputError as fault:
        raise InputError(f'Column "{column["name"]}" has {js.head(js.stringify(cell), 80)}, {fault}') from None
    return value


def _by_notation(cell: js.Value, notation: dict[str, Any]) -> js.Value:
    if isinstance(cell, str) and NO_VALUE.fullmatch(cell.strip(SPACES)):
        return None
    if notation["kind"] == "dates":
        return iso_date(cell, notation) or cell
    learned = notation["unit"]
    number = isinstance(cell, str) and parse_number(cell, learned)
    if not number:
        return cell
    is_format = learned == "" and (notation["areShares"] if number.unit == "%" else is_currency(number.unit, learned))
    if number.unit not in ("", learned) and not is_format:
        raise InputError(
            f"and the end model learned from numbers {f'in {learned}' if learned else 'without that unit'}."
        )
    return number.values.get(notation["mark"], next(iter(number.values.values())))


def _plain_value(cell: str, has_decimal_commas: bool) -> js.Value:
    """What a text means: "0.1" is 0.1, "007" is 7, "TRUE" is true, "NA" is empty and "[1, 2]" is a list."""
    text = LEADING_ZEROS.sub("", cell.strip(SPACES))
    if UNKNOWN.fullmatch(text):
        return None
    if text.isascii() and text.lower() in ("true", "false"):
        return len(text) == 4
    if text[0] in "[{":
        with suppress(ValueError):
            return js.parse(text)
    digits = text.replace(",", ".", 1) if has_decimal_commas or DECIMAL_COMMA.fullmatch(text) else text
    if not PLAIN_NUMBER.fullmatch(digits):
        return text
    number = float(digits)
    is_exact = abs(number) <= MAX_SAFE_INTEGER if digits.lstrip("-").isdigit() else math.isfinite(number)
    return number if is_exact else text

"""Numbers as people write them, such as 1,234.5, $5, 12% and (300). It is a port of the engine's numbers.ts."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

import regex

from .. import javascript as js
from ..names import SPACES
from ..problem import NeedsCommand

MAX_LENGTH = 40
MAX_SAFE_INTEGER = 2**53 - 1
PARTS = re.compile(r"(?ai)([^\d.,]*|Fr\. ?)([.,]?\d(?:[\d.,' ]*\d)?(?:e[+-]?\d+)?)(\D*)")
ACCOUNTING_ZERO = regex.compile(r"\p{Sc} *-|- *\p{Sc}")
NO_CENTS = re.compile(r"(?a)(?<=\d[.,])--?(?!\d)")
WORD = re.compile("[a-zA-Z]{4}")
SIGNS = re.compile(r"\+?#|(-#|#-|\(#\))")
CURRENCY_SIGN = regex.compile(r"[A-Z]{0,2}\p{Sc}|\$[A-Z]{2}|kr\.?|zł|Kč|Ft|Fr\.|円|元")


def _digits_with(mark: str, separators: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{separators}])(?:(?:\d{{3}}(?P=gap))*|(?:\d\d(?P=gap))*)\d{{3}}"
    return re.compile(rf"(?ai)(?P<whole>0|[1-9]\d*|{grouped})?(?:[{mark}](?P<fraction>\d+))?(?:e(?P<power>.+))?")


DIGITS = {".": _digits_with(".", ",' "), ",": _digits_with(",", ".' ")}


class WrittenNumber(NamedTuple):
    #: The value under each decimal mark that makes the text a valid number. 12% is 0.12.
    values: dict[str, float]
    unit: str


def parse_number(text: str, learned_unit: str) -> WrittenNumber | None:
    """The engine has lists of currency codes and measures. Of those, this knows the one that the column had."""
    if len(js.units_of(text)) > 2 * MAX_LENGTH:
        return None
    plain = NO_CENTS.sub("00", re.sub("[−–]", "-", js.normalize("NFKC", text)).replace("’", "'"), 1).strip(SPACES)
    parts = PARTS.fullmatch(plain.replace("-", "0") if ACCOUNTING_ZERO.fullmatch(plain) else plain)
    if not parts or WORD.search(parts[1]) or WORD.search(parts[3]):
        return None
    before, digits, after = parts.groups()
    prefix, suffix = (re.sub("[-+() ]", "", side) for side in (before, after))
    sign = SIGNS.fullmatch(re.sub("[^-+()#]", "", f"{before}#{after}"))
    values = _values_of(digits, -2 if (prefix or suffix) == "%" else 0)
    if not sign or not values or (prefix and suffix and not is_currency(suffix, learned_unit)):
        return None
    unit = prefix or suffix
    if unit not in ("", "%") and not is_currency(unit, learned_unit):
        if prefix or not after.startswith(" ") or len(unit) > 3:
            return None
        _require_learned(unit, learned_unit)
    return WrittenNumber({mark: -size if sign[1] else size for mark, size in values.items()}, unit)


def _values_of(digits: str, shift: int) -> dict[str, float]:
    values = {}
    for mark, pattern in DIGITS.items():
        if found := pattern.fullmatch(digits):
            whole, fraction, power = (found[name] or "" for name in ("whole", "fraction", "power"))
            # Moving the point in the text keeps 7.3% exactly 0.073, which dividing would not.
            size = float(f"0{re.sub('[^0-9]', '', whole)}.{fraction}e{int(power or 0) + shift}")
            if math.isfinite(size) if fraction or power else size <= MAX_SAFE_INTEGER:
                values[mark] = size
    return values


def is_currency(unit: str, learned_unit: str) -> bool:
    if not re.fullmatch("[A-Z]{3}", unit):
        return bool(CURRENCY_SIGN.fullmatch(unit))
    _require_learned(unit, learned_unit)
    return True


def _require_learned(unit: str, learned_unit: str) -> None:
    if unit != learned_unit:
        raise NeedsCommand(f'"{unit}" is a unit that the column didn\'t have in training')

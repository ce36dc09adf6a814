"""What JavaScript does with text and numbers, where Python does otherwise. A model's features are spelled by it."""

from __future__ import annotations

import json
import math
import re
import unicodedata
from decimal import Decimal
from functools import cache
from typing import Any, Literal

import regex

from .problem import NeedsCommand

#: A value of JSON, in which every number is a float.
Value = Any

SURROGATE = re.compile("[\ud800-\udfff]")
ARRAY_INDEX = re.compile("0|[1-9][0-9]{0,9}")
CHANGEABLE = regex.compile(r"[\P{dt=None}\P{ccc=0}\p{NFKC_QC=M}\p{Changes_When_Lowercased}]")
FINAL_SIGMA = regex.compile(r"(?V1)(?<=[\p{Cased}--\p{CI}]\p{CI}*)Σ(?!\p{CI}*+\p{Cased})")


def units_of(text: str) -> bytes:
    """The text in UTF-16, by which JavaScript counts and sorts."""
    return text.encode("utf-16-be", "surrogatepass")


def head(text: str, length: int) -> str:
    """`text.slice(0, length)`, which may cut an emoji in half."""
    if 2 * len(text) <= length:
        return text
    return units_of(text[:length])[: 2 * length].decode("utf-16-be", "surrogatepass")


def normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    return text if text.isascii() else unicodedata.normalize(form, _known(text))


def lower(text: str) -> str:
    return text.lower() if text.isascii() else FINAL_SIGMA.sub("ς", _known(text)).replace("Σ", "σ").lower()


def _known(text: str) -> str:
    """Python leaves a character as it is if its own version of Unicode lacks it. The `regex` package is up to date."""
    for character in filter(_is_too_new, set(text)):
        raise NeedsCommand(f"U+{ord(character):04X} is newer than this Python's Unicode {unicodedata.unidata_version}")
    return text


@cache
def _is_too_new(character: str) -> bool:
    return unicodedata.category(character) == "Cn" and bool(CHANGEABLE.match(character))


def entries(value: dict[str, Value]) -> list[tuple[str, Value]]:
    """`Object.entries(value)`, in which keys that are whole numbers come first."""
    last = 2**32 - 1
    return sorted(value.items(), key=lambda item: min(int(item[0]), last) if ARRAY_INDEX.fullmatch(item[0]) else last)


def string_of(value: Value) -> str:
    """`String(value ?? "")`."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return _number_text(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return ",".join(map(string_of, value))
    return "" if value is None else "[object Object]"


def _number_text(number: float) -> str:
    if math.isinf(number):
        return "Infinity" if number > 0 else "-Infinity"
    if number == 0:
        return "0"
    # Both languages choose the same digits, but switch to an exponent at different sizes.
    text = repr(number)
    if "e" not in text:
        return text.removesuffix(".0")
    return f"{Decimal(text):f}" if 1e-6 <= abs(number) < 1e21 else text.replace("e-0", "e-")


def stringify(value: Value) -> str:
    """`JSON.stringify(value)`."""
    if isinstance(value, str):
        return SURROGATE.sub(lambda lone: f"\\u{ord(lone[0]):x}", json.dumps(value, ensure_ascii=False))
    if isinstance(value, list):
        return f"[{','.join(map(stringify, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{stringify(key)}:{stringify(inner)}" for key, inner in entries(value)) + "}"
    return "null" if value is None or value in (math.inf, -math.inf) else string_of(value)


def parse(text: str | bytes) -> Value:
    """`JSON.parse(text)`. It raises a ValueError for text that is not JSON."""
    return json.loads(text, parse_int=float, parse_constant=int)


def utf8(text: str) -> bytes:
    """`Buffer.from(text)`."""
    return SURROGATE.sub("\ufffd", text).encode()

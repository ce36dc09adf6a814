"""Spares an LF that only runs regular expressions the rows in which none of them can match.

Python's `re` is slow to find that a text has no match, above all when it ignores case. Looking for the literals that
a match needs, in all rows at once, is many times faster.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from enum import IntEnum, IntFlag
from functools import partial
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from ...plan import FileInfo, Searches
from ..rows.rows import ALONE, Row, new_row
from ..sandbox import heartbeat
from .literals import required_literals

#: UTF-8 has neither of these bytes.
ROW_END, MARK = b"\xfe", b"\xff"
OTHER_BYTES = bytes(range(0xFE))
#: Beyond ASCII, only these letters can stand for an ASCII one, in lower case or where case is ignored.
LIKE_ASCII = [letter.encode() for letter in "\u0130\u0131\u017f\u212a"]
#: Users' code may replace these.
_RE_FUNCTIONS = {name: value for name, value in vars(re).items() if isinstance(value, FunctionType)}


class Filtered(NamedTuple):
    #: For each row, a value that is true if the LF has to be asked.
    may_match: list[bytes]
    #: What the LF answers on all the others.
    answer: Any


class Prefilter:
    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        self._joined: dict[str, bytes] = {}

    def filter(self, function: Callable[[Row], Any], files: dict[str, FileInfo]) -> Filtered | None:
        """Gives None if the LF has to be asked about every row."""
        plain = function.func if type(function) is partial else function
        if type(plain) is not FunctionType or (file := files.get(plain.__code__.co_filename)) is None:
            return None
        info = file.functions.get(plain.__code__.co_firstlineno)
        if not (info and info.searches):
            return None
        try:
            literals = _literals_by_column(info.searches, _variables(function, plain))
            if not literals:
                return None
            answer = function(new_row(dict.fromkeys(literals, ""), ALONE))
        except Exception:  # The LF then fails on the rows themselves, where the fault is reported.
            return None
        marks = [self._marks(column, each) for column, each in literals.items()]
        return Filtered(marks[0] if len(marks) == 1 else list(map(b"".join, zip(*marks))), answer)

    def _marks(self, column: str, literals: set[bytes]) -> list[bytes]:
        if column not in self._joined:
            self._joined[column] = _join(self._rows, column)
        return _mark(self._joined[column], sorted(literals)).translate(None, OTHER_BYTES).split(ROW_END)


def _variables(function: Callable[[Row], Any], plain: FunctionType) -> dict[str, Any]:
    """All that the function's names stand for, apart from its row and the built-ins."""
    # A wrapper may carry another function's signature.
    if vars(plain) or (isinstance(function, partial) and function.args):
        raise ValueError("The function is not called as it is written.")
    call = inspect.signature(function).bind(None)
    call.apply_defaults()
    captured = {name: cell.cell_contents for name, cell in zip(plain.__code__.co_freevars, plain.__closure__ or ())}
    return {**plain.__globals__, **captured, **call.arguments}


def _literals_by_column(found: Searches, variables: dict[str, Any]) -> dict[str, set[bytes]] | None:
    is_re_intact = _RE_FUNCTIONS.items() <= vars(re).items()
    if not (is_re_intact and all(_is_fixed(variables[name], rest) for name, *rest in found.values)):
        return None
    by_column: dict[str, set[bytes]] = {}
    for search in found.searches:
        pattern = eval(search.pattern, variables)
        if type(pattern) is not re.Pattern or hasattr(Row, search.column):
            return None
        if not (literals := required_literals(pattern)):
            return None
        by_column.setdefault(search.column, set()).update(literals)
    return by_column


def _is_fixed(value: Any, attributes: list[str]) -> bool:
    """Whether a value can be read and used without running any code of the user's."""
    for name in attributes:
        if not isinstance(value, (type, ModuleType)):
            return False
        value = getattr(value, name)
    return value is re or type(value) in (int, bool, str, re.Pattern) or isinstance(value, (IntEnum, IntFlag))


def _join(rows: list[Row], column: str) -> bytes:
    """A column's texts in lower case. Rows that literals can't rule out, such as those with a gap, have a mark."""
    cells = [row.__dict__.get(column) if type(row) is Row else None for row in rows]
    texts = [cell.encode("utf-8", "surrogatepass") if type(cell) is str else MARK for cell in cells]
    return _mark(ROW_END.join(texts).lower(), LIKE_ASCII)


def _mark(joined: bytes, literals: list[bytes]) -> bytes:
    for literal in literals:
        heartbeat.beat()
        joined = joined.replace(literal, MARK)
    return joined

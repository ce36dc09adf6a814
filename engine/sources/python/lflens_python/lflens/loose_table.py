"""Reads a table as the engine's loose-table.ts does. The `csv` module would treat stray quotes differently."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .names import SPACES
from .problem import InputError

#: On a tie the earlier one wins, since names hold it more rarely.
SEPARATORS = "\t;,|"
SAMPLE_RECORDS = 200
QUOTED_AMONG_TABS = re.compile('(?m)(?:^|[\t\u2028\u2029])"[^\n\u2028\u2029]*"(?:[\t\u2028\u2029]|$)')


class Line(NamedTuple):
    #: The cells are trimmed, and the empty ones at the end are dropped.
    cells: list[str]
    line: int


def read_wide_lines(content: bytes, file: str) -> list[Line]:
    """Gives the lines with two cells or more. A line of one cell is a title or a comment."""
    text = re.sub(r"\r\n?", "\n", decode(content, file)) + "\n"
    separator = max(SEPARATORS, key=lambda each: len(_wide(islice(_records(text, each, []), SAMPLE_RECORDS))))
    unclosed: list[int] = []
    lines = _wide(_records(text, separator, unclosed))
    if unclosed:
        line = text.count("\n", 0, unclosed[0]) + 1
        raise InputError("A quote opens a cell here and is not closed at the cell's end.", file, line)
    return lines


def _wide(records: Iterator[list[str]]) -> list[Line]:
    lines = []
    for number, record in enumerate(records, 1):
        cells = [cell.strip(SPACES) for cell in record]
        if len(cells) - cells.count("") > 1:
            while not cells[-1]:
                cells.pop()
            lines.append(Line(cells, number))
    return lines


def _records(text: str, separator: str, unclosed: list[int]) -> Iterator[list[str]]:
    """`unclosed` gains the offsets of the cells whose quotes are wrong."""
    has_quoting = separator != "\t" or QUOTED_AMONG_TABS.search(text)
    plain = re.compile(f"[{separator}\n]")
    quote = re.compile(f'""|"[{SPACES}]*?([{separator}\n])|"')
    cells: list[str] = []
    at = 0
    while at < len(text):
        is_quoted = has_quoting and text[at] == '"'
        for ending in quote.finditer(text, at + 1) if is_quoted else plain.finditer(text, at):
            if not is_quoted or ending[1]:
                break
            if ending[0] == '"':
                unclosed.append(at)
        else:
            unclosed.append(at)
            yield [*cells, text[at + 1 :]]
            return
        cells.append(text[at + 1 : ending.start()].replace('""', '"') if is_quoted else text[at : ending.start()])
        at = ending.end()
        if text[at - 1] == "\n":
            yield cells
            cells = []


def decode(content: bytes, file: str) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    line = 1
    if 0 not in content[:2]:
        try:
            return content.decode().removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            line = len(content[: error.start + 1].splitlines())
    raise InputError("This line is not valid UTF-8. Save the file as UTF-8.", file, line)

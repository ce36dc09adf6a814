"""Reads a file of names. A line may also have the name's type, before or after it and set apart by a tab."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..loose_table import decode
from ..names import name_key
from ..problem import InputError
from .dictionary import Dictionary

#: The columns are told apart on about this many lines, from all over the file.
SAMPLE_LINES = 1000
#: A column of names may hold a class's name by chance, but not as often as once for this many different values.
VALUES_PER_TYPE = 10


class Options(NamedTuple):
    #: The project's classes, and then its groups.
    types: tuple[str, ...]
    #: The types whose lines count.
    wanted: tuple[str, ...]
    #: Whether each name gets the type that its line has, in place of one label for all.
    keeps_types: bool
    ignores_case: bool


@lru_cache(maxsize=16)
def read_dictionary(path: str, file: str, content: bytes, options: Options) -> Dictionary:
    """`file` is the path as the user wrote it, for messages."""
    return Dictionary(_entries(content, file, options), options.ignores_case, path)


def _entries(content: bytes, file: str, options: Options) -> Iterator[tuple[str, int]]:
    text = decode(content, file)
    lines = text.split("\n" if "\n" in text else "\r")
    type_at = _column_of_types(lines, file, options)
    if type_at is None:
        yield from ((line.partition("\t")[0], 0) for line in lines)
        return
    indexes = {name_key(name): at for at, name in enumerate(options.types) if name in options.wanted}
    index_of = lru_cache(maxsize=1024)(lambda cell: indexes.get(name_key(cell)))
    name_at = 1 if type_at == 0 else 0
    for line in lines:
        cells = line.split("\t")
        if len(cells) > max(name_at, type_at) and (index := index_of(cells[type_at])) is not None:
            yield cells[name_at], index if options.keeps_types else 0


def _column_of_types(lines: list[str], file: str, options: Options) -> int | None:
    sample = [list(map(name_key, line.split("\t"))) for line in lines[:: math.ceil(len(lines) / SAMPLE_LINES)]]
    if file.lower().endswith(".csv") and len(sample[0]) == 1 and "," in sample[0][0]:
        raise InputError(f"{file} has commas between its cells, but names have commas too. Save it with tabs")
    known = set(map(name_key, options.types))
    wide = [cells for cells in sample if len(cells) > 1]
    hits: list[tuple[int, int]] = []
    for at in range(max(map(len, wide), default=0)):
        cells = [line[at] if at < len(line) else "" for line in wide]
        count = sum(cell in known for cell in cells)
        hits += [(count, at)] if count * VALUES_PER_TYPE >= len(set(cells)) else []
    if not hits and options.keeps_types:
        raise InputError(f"{file} gives its names no type. Put a tab and a class after each, or name one class for all")
    return max(hits)[1] if hits else None

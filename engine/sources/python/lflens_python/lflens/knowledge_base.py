"""A table of known pairs, with an entity of each type on each line. The engine's known-pairs.ts reads it alike."""

from __future__ import annotations

import functools
import hashlib
import re
from dataclasses import dataclass, field

from .files import read_bytes
from .loose_table import read_wide_lines
from .names import bare_key, concepts_of, id_key
from .pair import Entity, Pair, entities_of
from .problem import InputError
from .relation_column import Wanted, lines_that_count

HEADER_LINES = 30
#: A comment has several words, since some files have their header behind a "#".
COMMENT = re.compile(r"# [^ ]* ")


@dataclass
class Index:
    #: The headings, with "" for the columns of the pair itself.
    header: list[str]
    lines: list[list[str]]
    #: For each pair, the indexes of its lines.
    pairs: dict[str, dict[str, list[int]]] = field(default_factory=dict)
    #: Whether each line counts, for each LF's choice of relations.
    counted: dict[Wanted, list[bool]] = field(default_factory=dict)


class KnowledgeBase:
    def __init__(self, path: str, file: str, content: bytes) -> None:
        self.path, self.file, self.digest = path, file, hashlib.sha256(content).hexdigest()
        self._lines = [line for line in read_wide_lines(content, file) if not COMMENT.match(line.cells[0])]
        if not self._lines:
            raise InputError("The file has no pairs. Put one on each line, in two columns.", file)
        self._wide = next((line for line in self._lines if len(line.cells) > 2), None)
        self._indexes: dict[tuple[str, str], Index] = {}

    def has(self, x: Pair, by: str | None, wanted: Wanted) -> bool:
        """Entities of one type match in either order."""
        a, b = entities_of(x)
        index = self._index_for(a.type, b.type)
        if wanted not in index.counted:
            index.counted[wanted] = lines_that_count(index.header, index.lines, wanted, self.file)
        counted = index.counted[wanted]
        of_a, of_b = _keys_of(a, by), _keys_of(b, by)

        def lists(firsts: set[str], seconds: set[str]) -> bool:
            partners = [index.pairs[first] for first in firsts if first in index.pairs]
            return any(counted[line] for each in partners for second in seconds for line in each.get(second, ()))

        return lists(of_a, of_b) or (a.type != "" and a.type == b.type and lists(of_b, of_a))

    def _index_for(self, type_a: str, type_b: str) -> Index:
        if (type_a, type_b) not in self._indexes:
            columns, start = self._layout_for(type_a, type_b)
            header = self._lines[start - 1].cells if start else []
            others = ["" if at in columns[0] + columns[1] else cell for at, cell in enumerate(header)]
            index = Index(others, [line.cells for line in self._lines[start:]])
            for line, cells in enumerate(index.lines):
                firsts, seconds = (
                    [key for at in each if any(cells[at : at + 1]) for key in _keys_in(cells[at])] for each in columns
                )
                for first in firsts:
                    partners = index.pairs.setdefault(first, {})
                    for second in seconds:
                        partners.setdefault(second, []).append(line)
            self._indexes[type_a, type_b] = index
        return self._indexes[type_a, type_b]

    def _layout_for(self, type_a: str, type_b: str) -> tuple[list[list[int]], int]:
        """Gives the columns of each entity, and the first line after the header.

        A header names the columns after the types, as in `Disease`, `disease_id` or `DiseaseName`.
        """
        names = ["a", "b"] if type_a == type_b else [type_a, type_b]
        headings = [{bare_key(name) + end for end in ("", "s", "id", "name")} for name in names]
        for number, (cells, _) in enumerate(self._lines[:HEADER_LINES], 1):
            columns = [[at for at, cell in enumerate(cells) if bare_key(cell) in each] for each in headings]
            # A table of two unnamed types is read in its order, even if its first pair is "b, a".
            if (type_a != type_b or len(cells) > 2) and all(columns):
                return columns, number
            # Of two columns, it is enough that one is named.
            if type_a != type_b and not self._wide and number == 1 and (columns[0][:1] == [1] or columns[1][:1] == [0]):
                return [[1], [0]], 1
        if not self._wide:
            return [[0], [1]], 0
        raise InputError(
            f"This line has {len(self._wide.cells)} cells, so the pair's two can't be told. Give the file a header "
            f'that names them "{names[0]}" and "{names[1]}", and put quotes around names that hold the separator.',
            self.file,
            self._wide.line,
        )


#: Each edit of an LF's file runs its statements again, and a large table takes seconds to index.
_parse = functools.lru_cache(maxsize=8)(KnowledgeBase)


def read_knowledge_base(path: str, file: str) -> KnowledgeBase:
    """`file` is the path as the user wrote it, for messages."""
    return _parse(path, file, read_bytes(path, file))


def _keys_in(cell: str) -> list[str]:
    """The cell as a whole, and each of the concepts in it."""
    return [id_key(each) for each in [cell, *(concepts_of(cell) if re.search("[|,;]", cell) else [])]]


def _keys_of(entity: Entity, by: str | None) -> set[str]:
    names = set() if by == "id" else {mention.text for mention in entity.mentions}
    return {*map(id_key, names), *([] if by == "name" else _keys_in(entity.id))}

"""The types of a pair of entities. Offsets are into the row's text, in code points, and the end is exclusive."""

from __future__ import annotations

from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Protocol, cast

from .problem import InputError


class Keyed:
    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


@dataclass(frozen=True)
class Sentence(Keyed):
    #: Its place in its document, from 0.
    index: int
    start: int
    end: int


@dataclass(frozen=True)
class Box(Keyed):
    """In points, from the top left corner of the page."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Cell(Keyed):
    """Tables, rows and columns count from 1. A merged cell covers several `rows` or `columns`."""

    table: int
    row: int
    column: int
    rows: int
    columns: int


@dataclass(frozen=True)
class Place(Keyed):
    """Where a mention is in a structured document. Outside tables, the texts of its cell, row and table are empty."""

    page: int | None
    box: Box | None
    heading: str
    cell: Cell | None
    cell_text: str
    #: The mention's line in `cell_text`, from 1.
    line: int
    row_text: str
    column_header: str
    caption: str


@dataclass(frozen=True)
class Mention(Keyed):
    start: int
    end: int
    text: str
    sentence: Sentence
    #: Its start and end in UTF-16 units, by which all the LF languages judge which mentions are closest.
    _units: tuple[int, int] = field(repr=False)
    #: This is None in plain text.
    place: Place | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Entity(Keyed):
    id: str
    #: This is empty where the data doesn't say.
    type: str
    #: The text of its first mention.
    text: str
    #: There is at least one, and they are in the order of the text.
    mentions: tuple[Mention, ...]


class Pair(Protocol):
    """A row that is a candidate: two entities in a text, and the other columns."""

    text: str
    a: Entity
    b: Entity

    def __getattr__(self, name: str, /) -> Any: ...

    def __getitem__(self, name: str, /) -> Any: ...


def make_pair(text: str, a: str | tuple[int, int], b: str | tuple[int, int], **columns: Any) -> Pair:
    """Makes a row to try an LF on, whose text counts as one sentence.

    An entity is its start and end, or its words, which stand for their first occurrence.
    """

    def entity(place: str | tuple[int, int]) -> Entity:
        start, end = (text.find(place), text.find(place) + len(place)) if isinstance(place, str) else place
        if not 0 <= start < end <= len(text):
            raise InputError(f"{place!r} is not in the text")
        first, last = (len(text[:at].encode("utf-16-le", "surrogatepass")) // 2 for at in (start, end))
        mention = Mention(start, end, text[start:end], Sentence(0, 0, len(text)), (first, last))
        return Entity(mention.text, "", mention.text, (mention,))

    return cast(Pair, _MadePair(text=text, a=entity(a), b=entity(b), **columns))


class _MadePair(Keyed, SimpleNamespace):
    pass


def entities_of(x: Pair) -> tuple[Entity, Entity]:
    a, b = getattr(x, "a", None), getattr(x, "b", None)
    if isinstance(a, Entity) and isinstance(b, Entity):
        return a, b
    raise InputError('This takes a row that is a pair of entities. Set "candidates" or "fields.spans" in lflens.json')

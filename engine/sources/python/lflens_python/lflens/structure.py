"""What LFs ask about where a candidate's mentions are in a structured document.

A mention in plain text has no place, so its texts are empty and it shares nothing.
"""

from __future__ import annotations

from typing import Callable

from .context import Side, _closest
from .pair import Mention, Pair, Place, entities_of
from .problem import InputError

Relation = Callable[[Place, Place], bool]


def _in_table(a: Place, b: Place) -> bool:
    return bool(a.cell and b.cell and a.cell.table == b.cell.table)


def _in_row(first: Place, second: Place) -> bool:
    a, b = first.cell, second.cell
    return bool(a and b and a.table == b.table and a.row < b.row + b.rows and b.row < a.row + a.rows)


def _in_column(first: Place, second: Place) -> bool:
    a, b = first.cell, second.cell
    return bool(a and b and a.table == b.table and a.column < b.column + b.columns and b.column < a.column + a.columns)


def _in_cell(a: Place, b: Place) -> bool:
    return _in_row(a, b) and _in_column(a, b)


def _on_page(a: Place, b: Place) -> bool:
    return a.page is not None and a.page == b.page


def _side_by_side(first: Place, second: Place) -> bool:
    a, b = first.box, second.box
    if not a or not b or first.page != second.page:
        return False
    return abs(a.top + a.bottom - b.top - b.bottom) <= max(a.bottom - a.top, b.bottom - b.top)


def _stacked(first: Place, second: Place) -> bool:
    a, b = first.box, second.box
    return bool(a and b and first.page == second.page and a.left < b.right and b.left < a.right)


def _first_related(x: Pair, holds: Relation) -> tuple[Mention, Mention] | None:
    a, b = entities_of(x)
    pairs = ((of_a, of_b) for of_a in a.mentions for of_b in b.mentions if of_a.place and of_b.place)
    return next((pair for pair in pairs if holds(pair[0].place, pair[1].place)), None)  # type: ignore[arg-type]


def place_of(x: Pair, of: Side | None = None) -> Place | None:
    """Where an entity is. Of its mentions, this takes the first in a cell, row, column or table with the other."""
    a, b = entities_of(x)
    if of is None and a.type and (a.type, a.id, a.mentions[0].start) == (b.type, b.id, b.mentions[0].start):
        of = "a"
    if of not in ("a", "b"):
        raise InputError('Say which entity is meant, "a" or "b", as in row_text(x, "b")')
    found = _first_related(x, _in_table)
    if found:
        found = _first_related(x, _in_cell) or _first_related(x, _in_row) or _first_related(x, _in_column) or found
    return (found or _closest(x))["ab".index(of)].place


def cell_text(x: Pair, of: Side | None = None) -> str:
    """The text of an entity's cell."""
    return getattr(place_of(x, of), "cell_text", "")


def row_text(x: Pair, of: Side | None = None) -> str:
    """The cells of an entity's row, with a tab between them."""
    return getattr(place_of(x, of), "row_text", "")


def column_header(x: Pair, of: Side | None = None) -> str:
    """The header's cells above an entity's cell, each on a line."""
    return getattr(place_of(x, of), "column_header", "")


def caption(x: Pair, of: Side | None = None) -> str:
    """The title of an entity's table."""
    return getattr(place_of(x, of), "caption", "")


def heading(x: Pair, of: Side | None = None) -> str:
    """The last heading before an entity."""
    return getattr(place_of(x, of), "heading", "")


def page(x: Pair, of: Side | None = None) -> int | None:
    """The number of an entity's page in a PDF, from 1."""
    return getattr(place_of(x, of), "page", None)


def same_cell(x: Pair) -> bool:
    """Whether some cell mentions both entities."""
    return _first_related(x, _in_cell) is not None


def same_row(x: Pair) -> bool:
    """Whether some row of a table mentions both entities."""
    return _first_related(x, _in_row) is not None


def same_column(x: Pair) -> bool:
    """Whether some column of a table mentions both entities."""
    return _first_related(x, _in_column) is not None


def same_table(x: Pair) -> bool:
    """Whether some table mentions both entities."""
    return _first_related(x, _in_table) is not None


def same_page(x: Pair) -> bool:
    """Whether some page of a PDF mentions both entities."""
    return _first_related(x, _on_page) is not None


def aligned_horizontally(x: Pair) -> bool:
    """Whether the entities stand side by side somewhere on a page of a PDF."""
    return _first_related(x, _side_by_side) is not None


def aligned_vertically(x: Pair) -> bool:
    """Whether one entity stands above the other somewhere on a page of a PDF."""
    return _first_related(x, _stacked) is not None

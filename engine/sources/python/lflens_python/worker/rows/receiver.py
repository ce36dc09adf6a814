"""Makes rows of the columns that the engine sends, as the user's script would have them."""

from __future__ import annotations

import json
import pickle
from base64 import b64decode
from collections import deque
from collections.abc import Iterable
from itertools import count, repeat
from operator import setitem
from typing import Any

from ...channel import Message
from . import rows
from .cells import GAPS, NAN, as_in_pandas, text_gap
from .containers import PLAIN_TYPES, as_undoable
from .entities import Document
from .preprocessed import PreprocessorCache
from .rows import Row, fold

#: The cells that the engine has normalised, as their file has them, by the row's index in its part.
OriginalCells = dict[int, dict[str, Any]]


class RowReceiver:
    def __init__(self, start: Message) -> None:
        corpus = start["corpus"]
        self._columns: list[Message] = [each for each in corpus["columns"] if each.get("key")]
        self._withheld = {fold(name) for name in corpus["withheld"]}
        self._is_bare: bool = corpus["isBare"]
        #: The document of the latest row, if rows are pairs.
        self._document = Document("") if start["hasPairs"] else None
        for column in self._columns if self._document else []:
            # These three names are the pair's.
            column["name"] = column["key"] if column["name"] in ("a", "b", "text") else column["name"]
        #: Whether LFs get the text just as the engine has it, since offsets into it are sent one way or the other.
        self._has_offsets: bool = start["hasPairs"] or start["answers"]["shape"] == "spans"
        self._names = {each["name"] for each in self._columns}
        self._columns_with_gaps = [each["name"] for each in self._columns if each["hasGaps"]]
        rows.text_columns[:] = [each["name"] for each in self._columns if each["key"] == "text"]

    def receive(self, sent: dict[str, Any], originals: list[str] | None, start: int, cache: Any) -> list[Any]:
        """Each of `originals` is empty, the JSON of a row's original cells, or a script's own row as a pickle."""
        self._make_entities(sent)
        for by_number in (rows.labels, rows.gap_texts):
            by_number.pop(rows.ALONE, None)
        rows.extras.update(sent.keys() - self._names)
        changed = {at: json.loads(each) for at, each in enumerate(originals or []) if each.startswith("{")}
        sparse = {key: sent.pop(key) for key in list(sent) if type(sent[key]) is dict}
        dense = [each for each in self._columns if each["key"] not in sparse]
        columns = {each["name"]: self._cells(each, sent, changed, start) for each in dense}
        columns.update({key: cells for key, cells in sent.items() if key not in columns})
        made: list[Any] = sent["text"][:] if self._is_bare else _rows_of(columns, start, cache)
        for column in self._columns if sparse and not self._is_bare else []:
            if column["key"] in sparse:
                _add_sparse_column(made, column, sparse[column["key"]], changed)
        for at, original in enumerate(originals or []):
            if original[:1] not in ("", "{"):
                given, rows.labels[start + at] = pickle.loads(b64decode(original))
                made[at] = self._of_script(given, made[at], cache)
        return made

    def use_numpy_nan(self, parts: Iterable[tuple[list[Any], PreprocessorCache]]) -> None:
        """Rows that were made before an LF file imported NumPy have another NaN than `np.nan` in their gaps."""
        gap = text_gap()
        for made, cache in parts if gap is not NAN else ():
            for name in self._columns_with_gaps:
                for fields in (vars(row) for row in made if type(row) is Row and vars(row).get(name) is NAN):
                    fields[name] = gap
                    cache.clear()
        self._columns_with_gaps = self._columns_with_gaps if gap is NAN else []

    def _make_entities(self, sent: dict[str, list[Any]]) -> None:
        for row, text in enumerate(sent["text"]) if self._document else ():
            if not self._document or text != self._document.text:
                self._document = Document(text)
            for key in "ab":
                # An entity that an earlier row has too is sent as that row's index.
                cell = sent[key][row]
                sent[key][row] = sent[key][cell] if type(cell) is int else self._document.entity(cell)

    def _cells(self, column: Message, sent: dict[str, list[Any]], changed: OriginalCells, start: int) -> list[Any]:
        key = column["key"]
        cells = sent.get(key, [None] * len(sent["id"]))[:]
        if key == "text" and self._has_offsets:
            return cells
        for at, original in changed.items():
            cells[at] = original.get(key, cells[at])
        if key == "text" and not GAPS.isdisjoint(sent[key]):
            rows.gap_texts.update((at, text) for at, text in enumerate(sent[key], start) if text and text in GAPS)
        return as_in_pandas(cells, column)

    def _of_script(self, given: Any, row: Any, cache: Any) -> Any:
        if self._has_offsets and type(given) is type(row) is str:
            return row
        if type(given) is not dict or type(row) is not Row:
            return given
        fields = {name: cell for name, cell in given.items() if fold(str(name)) not in self._withheld}
        kept = {*(rows.extras - fields.keys()), *(("a", "b", "text") if self._document else ())}
        kept.update(rows.text_columns if self._has_offsets else ())
        fields.update({key: cell for key, cell in vars(row).items() if key in kept})
        own = rows.new_row(fields, row._number)
        return own if cache is None else rows.share(own, cache)


def _add_sparse_column(made: list[Row], column: Message, sent: Message, changed: OriginalCells) -> None:
    """Adds a column that few rows have. The other rows hold nothing for it."""
    name, places = column["name"], sent["places"]
    cells = [changed.get(at, {}).get(column["key"], cell) for at, cell in zip(places, sent["values"])]
    rows.sparse_columns.add(name)
    for at, cell in zip(places, as_in_pandas(cells, column)):
        vars(made[at])[name] = as_undoable(cell)


def _rows_of(columns: dict[str, list[Any]], start: int, cache: Any) -> list[Row]:
    """Goes by column, and through `map`, so that no line of Python runs for a plain cell."""
    blank, length = dict.fromkeys(columns), len(columns["id"])
    fields = list(map(dict.copy, repeat(blank, length)))
    for key, cells in columns.items():
        is_nested = cache is not None and not PLAIN_TYPES.isdisjoint(map(type, cells))
        deque(map(setitem, fields, repeat(key), map(as_undoable, cells) if is_nested else cells), 0)
    made: list[Row] = list(map(object.__new__, repeat(Row, length)))
    for slot, values in (("__dict__", fields), ("_number", count(start)), ("_preprocessor_cache", repeat(cache))):
        deque(map(vars(Row)[slot].__set__, made, values), 0)
    return made

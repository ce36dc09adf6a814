"""Finds the id and the model's inputs in each record of a batch, as the engine's new-rows.ts does."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

from .. import javascript as js
from ..names import SPACES
from ..problem import InputError
from .cells import Column, composed, read_cell
from .features import Input
from .records import Record, value_of

#: A row that lacks more of the model's columns than this is sparse, and its missing cells say nothing.
MAX_MISSING_KEYS = 200
CARRIAGE_RETURN = re.compile("\r\n?")


@lru_cache(maxsize=100_000)
def _folded(name: str) -> str:
    return js.lower(js.normalize("NFC", name.strip(SPACES)))


class Names:
    """Finds a name as it is spelled, or else in another letter case."""

    def __init__(self, names: Iterable[str]) -> None:
        self.all = dict.fromkeys(names)
        self._by_folded = {_folded(name): name for name in reversed(self.all)}

    def find(self, name: str) -> str | None:
        return name if name in self.all else self._by_folded.get(_folded(name))


class RowReader:
    def __init__(self, inputs: list[Column], fields: dict[str, js.Value]) -> None:
        self._inputs = inputs
        text = next((column for column in inputs if column["key"] == "text"), None)
        self._needs_text = text is not None
        self._others = Names(column["name"] for column in inputs if column is not text)
        self._id_names = self._either(fields.get("id"), "id")
        self._text_names = self._either((text and text["name"]) or fields.get("text"), "text")
        label = fields.get("label", "label")
        self._not_content = {_folded(label)} if label else set()

    def _either(self, own: str | None, plain: str) -> list[str]:
        """A row may call its id and its text as the project does, or plainly "id" and "text"."""
        return [plain] if own is None else [own] if self._others.find(plain) else [own, plain]

    def require_columns(self, records: list[Record]) -> None:
        """Refuses a batch in which no row has one of the model's columns."""
        names = Names(name for record in records for name in record)
        has_text = any(names.find(name) is not None for name in self._text_names)
        missing = [self._text_names[0]] if self._needs_text and not has_text else []
        absent = [name for name in self._others.all if names.find(name) is None]
        is_wide = len(self._inputs) > MAX_MISSING_KEYS
        missing += absent if not is_wide or len(absent) == len(self._inputs) else []
        if missing:
            listed = ", ".join(f'"{name}"' for name in list(names.all)[:12])
            raise InputError(
                f'There is no column "{missing[0]}", which the end model learned from. The columns are {listed}. '
                "Give None where a cell is empty."
            )

    def padded(self, record: Record) -> Record:
        """The record with None in the columns that it lacks, so that it passes apart from its batch too."""
        names = Names(record)
        lacks_text = self._needs_text and all(names.find(name) is None for name in self._text_names)
        absent = [name for name in self._others.all if names.find(name) is None]
        added = (self._text_names[:1] if lacks_text else []) + (absent if len(absent) <= MAX_MISSING_KEYS else [])
        return {**record, **dict.fromkeys(added)}

    def read(self, record: Record) -> tuple[str, Input]:
        names = Names(record)
        id_name, text_name = (
            next((found for found in map(names.find, each) if found is not None), None)
            for each in (self._id_names, self._text_names)
        )
        text = None if text_name is None else value_of(record[text_name])
        if isinstance(text, (list, dict)):
            raise InputError(f'Column "{text_name}" is the text, so it can\'t hold a list or a dictionary.')
        text = js.normalize("NFC", js.string_of(text))

        found = [(column, names.find(column["name"])) for column in self._inputs]
        present = [(column, name) for column, name in found if name is not None or column["key"] == "text"]
        row: Input = {}
        for column, name in present if len(found) - len(present) > MAX_MISSING_KEYS else found:
            cell = None if name is None or column["key"] == "text" else composed(value_of(record[name]))
            row[column["key"]] = text if column["key"] == "text" else read_cell(cell, column)

        given = None if id_name is None else value_of(record[id_name])
        own_id = (js.stringify(given) if isinstance(given, (list, dict)) else js.string_of(given)).strip(SPACES)
        if own_id:
            return own_id, row
        content = text if self._needs_text or text_name is not None else self._content_of(record, id_name)
        return hashlib.sha256(js.utf8(CARRIAGE_RETURN.sub("\n", content))).hexdigest()[:16], row

    def _content_of(self, record: Record, id_name: str | None) -> str:
        """What a row without an id or a text is known by: its filled cells, apart from its gold."""
        keys = {name: _folded("id_2" if name == "id" else name) for name in record if name != id_name}
        cells = [[key, composed(value_of(record[name]))] for name, key in keys.items() if key not in self._not_content]
        filled = [cell for cell in cells if cell[1] is not None and cell[1] != ""]
        return js.stringify(sorted(filled, key=lambda cell: js.units_of(cell[0])))

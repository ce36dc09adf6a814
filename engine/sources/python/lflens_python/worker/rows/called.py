"""The row that paid LFs are being asked about."""

from __future__ import annotations

from typing import Any

from ...channel import Message
from . import rows
from .containers import undo_changes
from .preprocessed import PreprocessorCache
from .receiver import RowReceiver
from .watched import columns_read


class CalledRow:
    """The engine asks LFs that share a preprocessor about a row one after the other, so only the latest is kept."""

    def __init__(self, receiver: RowReceiver) -> None:
        self._receiver, self._cache = receiver, PreprocessorCache()
        self._sent = ""
        self._row: Any = None

    def of(self, request: Message) -> Any:
        undo_changes()
        original = request.get("original", "")
        sent = repr([request["row"], original])
        if sent != self._sent or type(self._row) is not rows.Row:
            self._cache.clear()
            columns = {key: [cell] for key, cell in request["row"].items()}
            [self._row] = self._receiver.receive(columns, [original], rows.ALONE, self._cache)
            self._sent = sent
        if type(self._row) is not rows.Row:
            # A script's own kind of row can't be watched.
            columns_read.add_all()
        return self._row

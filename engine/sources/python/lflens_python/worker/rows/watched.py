"""Finds out which columns a paid LF reads, so that its answers outlast a change to the others."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any

from .rows import Row


class ColumnsRead:
    """What all calls in this process have read, since an LF may remember it from one call to the next."""

    def __init__(self) -> None:
        #: None stands for the whole row.
        self.names: list[str] | None = []

    def add(self, name: Any) -> None:
        if not isinstance(name, str):
            self.names = None
        elif self.names is not None and name not in self.names:
            self.names.append(name)

    def add_all(self) -> None:
        self.names = None


columns_read = ColumnsRead()


class WatchedRow:
    """Stands for a row. Anything that is done with it but asking for a column by name counts as reading all."""

    __slots__ = ("_watched",)
    _watched: Row

    def __init__(self, row: Row) -> None:
        object.__setattr__(self, "_watched", row)

    def __getattr__(self, name: str) -> Any:
        row = self._watched
        # A missing column is noted too, since the LF might answer otherwise once it is there.
        if not name.startswith("__"):
            columns_read.add(name)
        if name in vars(row) or (not hasattr(Row, name) and Row._key(row, name) is not None) or name == "name":
            return getattr(row, name)
        if name in ("loc", "at"):
            return self
        if name in ("get", "copy"):
            return self._get if name == "get" else self._copy
        found = getattr(row, name)
        columns_read.add_all()
        return found

    def _get(self, name: Any, default: Any = None) -> Any:
        columns_read.add(name)
        return Row.get(self._watched, name, default)

    def _copy(self, deep: bool = True) -> WatchedRow:
        return WatchedRow(Row.copy(self._watched))

    def __getitem__(self, name: Any) -> Any:
        for each in name if isinstance(name, list) else [name]:
            columns_read.add(each)
        return self._watched[name]

    def __contains__(self, name: Any) -> bool:
        columns_read.add(name)
        return name in self._watched

    def __setattr__(self, name: str, value: Any) -> None:
        self._watched[name] = value

    __setitem__ = __setattr__

    def __delattr__(self, name: str) -> None:
        columns_read.add(name)
        del self._watched[name]

    __delitem__ = __delattr__

    def __copy__(self) -> WatchedRow:
        return WatchedRow(copy.copy(self._watched))

    def __deepcopy__(self, memo: dict[int, Any]) -> WatchedRow:
        return WatchedRow(copy.deepcopy(self._watched, memo))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())

    def __repr__(self) -> str:
        return repr(self._whole())

    def __dir__(self) -> list[str]:
        return dir(self._whole())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._whole().__reduce__()

    def _whole(self) -> Row:
        columns_read.add_all()
        return self._watched


def watched(row: Any) -> Any:
    return WatchedRow(row) if type(row) is Row else row


def unwatched(row: Any) -> Any:
    return row._watched if type(row) is WatchedRow else row

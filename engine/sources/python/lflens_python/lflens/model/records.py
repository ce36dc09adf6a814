"""Takes rows as Python users have them, and gives records and values as JSON would hold them."""

from __future__ import annotations

import base64
import datetime
import decimal
import enum
import io
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from .. import javascript as js
from ..frames import library_of
from ..problem import InputError
from .numbers import MAX_SAFE_INTEGER

#: A row's cells by column. They are still Python's objects, since a model reads few of them.
Record = dict[str, Any]

MAX_NESTING = 64
DOCUMENT_COLUMN = "document"
PNG_MODES = ("1", "L", "LA", "I;16", "P", "RGB", "RGBA")


def records_of(rows: Any, names: Sequence[str]) -> list[Record]:
    """A row without column names, such as a text or a line of an array, has the columns `names`."""
    if library_of(rows) and hasattr(rows, "columns" if library_of(rows) == "pandas" else "collect_schema"):
        rows = _rows_of_pandas(rows) if library_of(rows) == "pandas" else rows.lazy().collect().to_dicts()
    elif hasattr(type(rows), "to_pylist"):
        rows = rows.to_pylist()
    if isinstance(rows, (str, bytes, Mapping, set)) or not isinstance(rows, Iterable):
        raise InputError('The rows must be a frame or a list, such as [{"text": "…"}]. Put a single row in a list.')
    return [_record_of(row, names, number) for number, row in enumerate(rows, 1)]


def _rows_of_pandas(frame: Any) -> list[Record]:
    if not frame.columns.is_unique:
        raise InputError(f'The frame has two columns named "{frame.columns[frame.columns.duplicated()][0]}".')
    levels = {name: frame.index.get_level_values(name).tolist() for name in frame.index.names if name is not None}
    columns = {**levels, **{name: cells.tolist() for name, cells in frame.items()}}
    return [{name: cells[at] for name, cells in columns.items()} for at in range(len(frame))]


def _record_of(row: Any, names: Sequence[str], number: int) -> Record:
    if hasattr(row, "_asdict"):
        row = row._asdict()
    if hasattr(row, "items"):
        return {str(name): cell for name, cell in row.items()}
    if _is_pil_image(row):
        row = _png_of(row)
    cells = row if isinstance(row, (list, tuple, np.ndarray)) else [row]
    if len(cells) != len(names) or not (cells is row or isinstance(row, str) or value_of(row) != str(row)):
        listed = ", ".join(f'"{name}"' for name in names[:12])
        raise InputError(f"Row {number}: A row must be a dictionary, or a value for each of the columns {listed}.")
    return dict(zip(names, cells))


def value_of(cell: Any, depth: int = 0) -> js.Value:
    """A date is ISO text, and NaN, NA and NaT are None. An integer that a float can't hold is its digits."""
    if isinstance(cell, enum.Enum):
        return cell.name
    if isinstance(cell, str):
        # Two halves of a character are that character to JavaScript.
        return js.units_of(cell).decode("utf-16-be", "surrogatepass") if js.SURROGATE.search(cell) else str(cell)
    if cell is None or isinstance(cell, bool):
        return cell
    if isinstance(cell, int):
        return float(cell) if abs(cell) <= MAX_SAFE_INTEGER else str(cell)
    if isinstance(cell, (float, np.floating)):
        return float(cell) if math.isfinite(cell) else None
    if isinstance(cell, decimal.Decimal):
        return value_of(int(cell) if cell.is_finite() and cell == int(cell) else float(cell))
    if type(cell).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(cell, (datetime.date, datetime.time)):
        return cell.isoformat()
    if isinstance(cell, bytes):
        try:
            return cell.decode()
        except UnicodeDecodeError:
            return f"0x{cell.hex()}"
    if isinstance(cell, np.generic):
        # In nanoseconds, `item` would give a date as a number.
        return value_of((cell.astype("datetime64[us]") if isinstance(cell, np.datetime64) else cell).item())
    if depth == MAX_NESTING:
        raise InputError(f"Lists and dictionaries are nested more than {MAX_NESTING} deep.")
    if isinstance(cell, Mapping):
        return {str(key): value_of(inner, depth + 1) for key, inner in cell.items()}
    if isinstance(cell, Iterable):
        items = sorted(cell, key=str) if isinstance(cell, (set, frozenset)) else cell
        return [value_of(inner, depth + 1) for inner in items]
    return str(cell)


def has_document(record: Record) -> bool:
    return any(name.lower() == DOCUMENT_COLUMN and _file_of(cell) for name, cell in record.items())


def _file_of(cell: Any) -> Record | None:
    """Turns bytes, alone or as the `bytes` of a dictionary, into the `base64` that JSON can hold."""
    file = dict(cell) if isinstance(cell, Mapping) else {"bytes": _png_of(cell) if _is_pil_image(cell) else cell}
    if isinstance(file.get("bytes"), (bytes, bytearray, memoryview)):
        file["base64"] = base64.b64encode(file.pop("bytes")).decode()
    return file if "base64" in file else None


def _is_pil_image(cell: Any) -> bool:
    return type(cell).__module__.startswith("PIL.") and hasattr(cell, "getexif")


def _png_of(image: Any) -> bytes:
    """Hugging Face's data sets give their pictures as PIL images. PNG keeps every pixel."""
    upright, file = import_module("PIL.ImageOps").exif_transpose(image), io.BytesIO()
    (upright if upright.mode in PNG_MODES else upright.convert("RGB")).save(file, "PNG")
    return file.getvalue()


def as_json_lines(records: Iterable[Record], of_pictures: str | None = None) -> bytes:
    """In the columns `document`, `image` and `of_pictures`, bytes are a file, and not a text."""
    of_files = {DOCUMENT_COLUMN, "image", (of_pictures or "image").lower()}
    encoded = (
        {name: (name.lower() in of_files and _file_of(cell)) or cell for name, cell in record.items()}
        for record in records
    )
    return "".join(f"{json.dumps(value_of(record))}\n" for record in encoded).encode()

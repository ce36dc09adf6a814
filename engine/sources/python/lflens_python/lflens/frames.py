"""Makes pandas and Polars frames. Neither package is imported until a frame of it is wanted."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

Library = Literal["pandas", "polars"]
#: A `DataFrame` of either library.
Frame = Any
#: A line of JSON Lines.
Line = dict[str, Any]

LIBRARIES: tuple[Library, ...] = ("pandas", "polars")
#: The columns of a frame of labels, by the key under which the task writes a label.
LABEL_COLUMNS = {
    "label": ("id", "label", "source", "probabilities"),
    "labels": ("id", "labels", "source", "probabilities"),
    "spans": ("id", "spans", "source"),
}


def library_of(rows: object) -> Library | None:
    """The library of a frame or a series, which may be of a subclass."""
    kinds = [kind for kind in type(rows).__mro__ if kind.__name__ in ("DataFrame", "LazyFrame", "Series")]
    packages = {kind.__module__.split(".")[0] for kind in kinds}
    return next((library for library in LIBRARIES if library in packages), None)


def installed_library() -> Library:
    for library in filter(find_spec, LIBRARIES):
        return library
    raise ImportError("Figures and labels come as frames. Run `pip install pandas`, or `pip install polars`.")


def frame_of(lines: Sequence[Line], library: Library, first: Sequence[str] = ()) -> Frame:
    """The frame has the columns `first` even where no line does."""
    names = dict.fromkeys([*first, *(name for line in lines for name in line)])
    columns = {name: [line.get(name) for line in lines] for name in names}
    module = import_module(library)
    return module.DataFrame(columns) if library == "pandas" else module.DataFrame(columns, strict=False)


def frame_of_labels(lines: Sequence[Line], library: Library, index: Any = None, key: str = "label") -> Frame:
    """Its label and `source` have the same type and the same None in every batch, whether or not all are empty.

    `key` names the label's column where there is no line to show it.
    """
    # A row's own column may have the name of another task's, but comes after the label's.
    key = next((name for line in lines[:1] for name in line if name in LABEL_COLUMNS), key)
    frame, module = frame_of(lines, library, LABEL_COLUMNS[key]), import_module(library)
    if library == "polars":
        text, number, offset = module.String, module.Float64, module.Int64
        span = module.Struct({"start": offset, "end": offset, "label": text, "probability": number})
        lists = {"labels": module.List(text), "spans": module.List(span), "probabilities": module.List(number)}
        return frame.cast({name: lists.get(name, text) for name in LABEL_COLUMNS[key]})
    for name in (key, "source"):
        frame[name] = module.Series([line[name] for line in lines], dtype=object)
    return frame if index is None else frame.set_axis(index)


def flattened(line: Line) -> Line:
    """`{"gold": {"rows": 3}}` becomes `{"gold.rows": 3}`. None is left out, since it may stand for such an object."""
    flat: Line = {}
    for name, value in line.items():
        if isinstance(value, dict):
            flat.update({f"{name}.{key}": inner for key, inner in flattened(value).items()})
        elif value is not None:
            flat[name] = value
    return flat

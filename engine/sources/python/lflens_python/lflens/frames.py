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
LABEL_COLUMNS = ("id", "label", "source", "probabilities")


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


def frame_of_labels(lines: Sequence[Line], library: Library, index: Any = None) -> Frame:
    """Its `label` and `source` have the same type and the same None in every batch, whether or not all are empty."""
    frame, module = frame_of(lines, library, LABEL_COLUMNS), import_module(library)
    if library == "polars":
        texts = dict.fromkeys(("id", "label", "source"), module.String)
        return frame.cast({**texts, "probabilities": module.List(module.Float64)})
    for name in ("label", "source"):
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

"""Compares texts by meaning. The engine has the encoder, and so works out the answers wherever it runs the LF."""

from __future__ import annotations

import re
from collections.abc import Iterable
from numbers import Real
from typing import Any

from .config import IS_SUPPLIED
from .problem import InputError

#: A threshold must be over this, or a blank text would reach it. The worker sets it as the engine says.
rounding = 0.0
_PICTURE_NAME = re.compile(r"\.(?:jpe?g|png|webp)$|^[\da-f]{32}$", re.IGNORECASE)


def names_pictures(phrases: tuple[str, ...]) -> bool:
    """Where rows have pictures, such phrases are examples to compare those with."""
    return any(_PICTURE_NAME.search(phrase) for phrase in phrases)


def _without_engine(subject: Any, phrases: tuple[str, ...], threshold: float | str | None) -> float:
    if IS_SUPPLIED:
        raise InputError("Texts can be compared by meaning only in LFs, and not in the code that makes the rows")
    from .encoder import comparer

    return comparer.compare(subject, phrases, threshold)


#: The worker replaces this. Its threshold and its result are those of a `Question`, in the engine's protocol.ts.
compare = _without_engine


def is_like(x: Any, phrases: str | Iterable[str], threshold: float | None = None) -> bool:
    """Whether a row's text, or any other text, is near in meaning to the phrase, or to one of several.

    Given the paths of example pictures, as in `is_like(x, "examples/cat.jpg")`, it compares the row's picture.
    """
    if threshold is None:
        return compare(x, _checked(phrases), "default") == 1
    is_number = type(threshold) is float or (isinstance(threshold, Real) and not isinstance(threshold, bool))
    if not is_number or not rounding < threshold <= 1:
        raise InputError('A threshold is a number over 0 and at most 1, as in is_like(x, "where is my card", 0.6)')
    return compare(x, _checked(phrases), float(threshold)) == 1


def similarity(x: Any, phrases: str | Iterable[str]) -> float:
    """The cosine between a row's text, or any other text, and the nearest of the phrases."""
    return compare(x, _checked(phrases), None)


def _checked(phrases: Any) -> tuple[str, ...]:
    if isinstance(phrases, str) and phrases.strip():
        return (phrases,)
    # An iterator would be used up by the first row.
    is_list = not isinstance(phrases, str) and isinstance(phrases, Iterable) and iter(phrases) is not phrases
    if not is_list or not all(isinstance(each, str) and each.strip() for each in phrases):
        raise InputError('Give a phrase that isn\'t blank, or a list of them, as in is_like(x, "where is my card")')
    return tuple(phrases)

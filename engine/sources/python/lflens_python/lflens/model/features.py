"""Turns a row's inputs into a sparse vector, as the engine's end-model/features/ does."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple, Protocol

import numpy as np
import regex
from numpy.typing import NDArray

from .. import javascript as js
from ..names import SPACES
from ..problem import NeedsCommand

#: A row's input columns, by their keys. The text's key is "text".
Input = dict[str, js.Value]
Cell = tuple[str, js.Value]

UNSPACED = r"\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}"
WORD = regex.compile(rf"(?V1)[{UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]{{1,100}}|[\p{{S}}!?%@#]")
SPACED_WORD = regex.compile(rf"[^{SPACES}{UNSPACED}\U00010000-\U0010ffff]+")
DIGIT = re.compile("[0-9]")
NGRAM_LENGTHS = (3, 4, 5)

LIST_INDEX = re.compile(r"\[[0-9]+\]\Z")
MOST_CELLS = 5000
LONGEST_CATEGORY = 100
FARTHEST = 4
NUMBER_SCALE = 0.5

MOST_NEAR = 64
LANDMARKS_LENGTH = 2


class Vector(NamedTuple):
    indices: NDArray[np.intp]
    values: NDArray[np.floating[Any]]


def _vector(indices: Any, values: Any) -> Vector:
    """The engine's vectors are in single precision, which shows in the seventh digit of a probability."""
    return Vector(np.asarray(indices, np.intp), np.asarray(values, np.float32))


class Block(Protocol):
    size: int

    def vector_of(self, row: Input) -> Vector: ...


def _words_and_pairs(text: str) -> list[str]:
    words: list[str] = WORD.findall(text)
    return [*words, *map(" ".join, zip(words, words[1:]))]


def _ngrams(text: str) -> list[str]:
    padded = [f" {word} " for word in SPACED_WORD.findall(DIGIT.sub("0", text))]
    return [word[at : at + size] for word in padded for size in NGRAM_LENGTHS for at in range(len(word) - size + 1)]


class TextBlock:
    """TF-IDF of a column's words and word pairs, or of its character n-grams."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self.size = len(saved["terms"])
        self._column, self._reach, self._length = saved["column"], saved["reach"], saved["length"]
        self._terms_of = _words_and_pairs if saved["kind"] == "words" else _ngrams
        self._index_of = {term: index for index, term in enumerate(saved["terms"])}
        self._idf = np.array(saved["idf"], float).reshape(self.size)

    def vector_of(self, row: Input) -> Vector:
        text = js.lower(js.normalize("NFKC", js.head(js.string_of(row.get(self._column)), self._reach)))
        counts = Counter(map(self._index_of.get, self._terms_of(text)))
        del counts[None]
        indices = np.fromiter(counts, np.intp, len(counts))
        values = (1 + np.log(np.fromiter(counts.values(), float, len(counts)))) * self._idf[indices]
        values /= math.sqrt(values @ values) / self._length
        # The engine scores n-grams without making a vector of them, unless the features are folded.
        return Vector(indices, values) if self._terms_of is _ngrams else _vector(indices, values)


class TableBlock:
    """Standardised numbers, and facts such as `colour = red`, `age < 30` and `age is empty`."""

    def __init__(self, saved: dict[str, Any]) -> None:
        numbers, facts = saved["numbers"], saved["facts"]
        self.size = len(numbers) + len(facts)
        self._scale, self._is_sparse = saved["scale"], saved.get("isSparse", False)
        self._columns = dict.fromkeys(saved["columns"])
        self._numbers = {each["name"]: (index, each["mean"], each["spread"]) for index, each in enumerate(numbers)}
        self._bins = {each["name"]: _bins(each["name"], each["edges"]) for each in numbers if each["edges"]}
        self._index_of = {fact: index for index, fact in enumerate(facts, len(numbers))}

    def vector_of(self, row: Input) -> Vector:
        cells = self._cells_of(row)
        indices = [self._index_of[fact] for fact in dict.fromkeys(self._facts_of(cells)) if fact in self._index_of]
        values = [self._scale] * len(indices)
        for name, value in cells:
            if name in self._numbers and isinstance(value, float) and math.isfinite(value):
                index, mean, spread = self._numbers[name]
                indices.append(index)
                values.append(self._scale * NUMBER_SCALE * max(-FARTHEST, min((value - mean) / spread, FARTHEST)))
        return _vector(indices, values)

    def _cells_of(self, row: Input) -> list[Cell]:
        """Lists and objects are flattened, so that each of their values is a cell."""
        cells: list[Cell] = []

        def add(name: str, value: js.Value) -> None:
            if isinstance(value, list):
                inner = [(f"{name}[{at}]", each) for at, each in enumerate(value[:MOST_CELLS])]
            elif isinstance(value, dict):
                inner = [(f"{name}.{key}", each) for key, each in js.entries(value)]
            else:
                return cells.append((name, value))
            for cell in inner:
                if len(cells) < MOST_CELLS:
                    add(*cell)

        for column in sorted(row.keys() & self._columns, key=js.units_of) if self._is_sparse else self._columns:
            add(column, row.get(column))
        return cells

    def _facts_of(self, cells: list[Cell]) -> Iterable[str]:
        for name, value in cells:
            if value is None or value == "":
                yield f"{name} is empty"
            elif isinstance(value, float) and name in self._bins:
                edges, facts = self._bins[name]
                yield facts[bisect_right(edges, value)]
            else:
                category = js.head(js.string_of(value), LONGEST_CATEGORY)
                yield f"{name} = {category}"
                if isinstance(value, str) and name.endswith("]"):
                    yield f"{LIST_INDEX.sub('', name)} has {category}"


def _bins(name: str, edges: list[float]) -> tuple[list[float], list[str]]:
    texts = [js.string_of(float(edge)) for edge in edges]
    between = [f"{low} ≤ {name} < {high}" for low, high in zip(texts, texts[1:])]
    return edges, [f"{name} < {texts[0]}", *between, f"{name} ≥ {texts[-1]}"]


class LandmarksBlock:
    """How near a row's numbers are to those of some training rows."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self.size = len(saved["points"])
        self._table, self._decay = TableBlock(saved["table"]), saved["decay"]
        self._points = np.array(saved["points"], float).reshape(self.size, self._table.size)

    def vector_of(self, row: Input) -> Vector:
        indices, values = self._table.vector_of(row)
        if len(indices) == 0:
            return _vector([], [])
        numbers = np.zeros(self._table.size)
        numbers[indices] = values
        # Unlike `sum`, `cumsum` adds in the engine's order. Its rounding decides between points that are equally near.
        distances = np.cumsum(np.square(self._points - numbers), axis=1)[:, -1]
        near = np.argsort(distances, kind="stable")[:MOST_NEAR]
        nearness = np.exp(self._decay * (distances[near[0]] - distances[near]))
        return _vector(near, LANDMARKS_LENGTH / math.hypot(*nearness) * nearness)


BLOCKS: dict[str, Any] = {"words": TextBlock, "runs": TextBlock, "table": TableBlock, "landmarks": LandmarksBlock}


class Features:
    """The blocks end to end. Beyond `size`, several features share one index."""

    def __init__(self, saved: list[dict[str, Any]], size: int) -> None:
        for kind in {each["kind"] for each in saved} - BLOCKS.keys():
            raise NeedsCommand(f'The model has "{kind}" features')
        self._blocks: list[Block] = [BLOCKS[each["kind"]](each) for each in saved]
        *self._starts, total = accumulate((block.size for block in self._blocks), initial=0)
        self.size, self._is_folded = min(total, size), total > size

    def vector_of(self, row: Input) -> Vector:
        parts = [block.vector_of(row) for block in self._blocks]
        indices = np.concatenate([part.indices + start for part, start in zip(parts, self._starts)])
        values = np.concatenate([part.values for part in parts])
        return _vector(indices % self.size, values) if self._is_folded else Vector(indices, values)

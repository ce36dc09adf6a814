"""Gives the probabilities and the label of a row's inputs, as the engine's end-model/saved.ts and learners/ do."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import javascript as js
from ..encoder.encoder import Encoder, ReadFile
from ..names import SPACES
from ..problem import NeedsCommand
from .features import Features, Input

LEAST_PROBABILITY = 1e-12
TIE = 1e-9


class Prediction(NamedTuple):
    #: A class, which is None without evidence and on a tie, or a list of tags.
    label: int | list[int] | None
    probabilities: NDArray[np.float64]
    has_evidence: bool


class Logistic:
    def __init__(self, learned: dict[str, Any], class_count: int) -> None:
        self._features = Features(learned["features"], learned["size"])
        #: A line for each feature, and a last one for the intercepts.
        self._weights = np.array(learned["weights"], float).reshape(self._features.size + 1, class_count)

    def predict(self, row: Input) -> tuple[NDArray[np.float64], bool]:
        logits, has_evidence = self.logits(row)
        return _softmax(logits), has_evidence

    def logits(self, row: Input) -> tuple[NDArray[np.float64], bool]:
        """Also gives whether the row has a feature that the model knows."""
        indices, values = self._features.vector_of(row)
        return values @ self._weights[indices] + self._weights[-1], len(indices) > 0


class Embedding:
    """The geometric mean of `Logistic` and of a linear head on a sentence encoder."""

    def __init__(self, learned: dict[str, Any], class_count: int, read: ReadFile, prefix: str | None) -> None:
        self._words = Logistic(learned["words"], class_count)
        self._encoder = Encoder(read, prefix, learned["encoder"]["fingerprint"])
        self._head = np.array(learned["head"], float).reshape(-1, class_count)

    def predict(self, row: Input) -> tuple[NDArray[np.float64], bool]:
        by_words, _ = self._words.predict(row)
        text = _text_of(row)
        if not text.strip(SPACES):
            return by_words, False
        by_meaning = _softmax(self._by_meaning(text))
        product = np.sqrt(np.maximum([by_words, by_meaning], math.ulp(0))).prod(axis=0)
        return product / product.sum(), True

    def logits(self, row: Input) -> tuple[NDArray[np.float64], bool]:
        """The mean of the two, as a model of tags takes it."""
        by_words, _ = self._words.logits(row)
        text = _text_of(row)
        return ((by_words + self._by_meaning(text)) / 2, True) if text.strip(SPACES) else (by_words, False)

    def _by_meaning(self, text: str) -> NDArray[np.float64]:
        logits: NDArray[np.float64] = self._encoder.embed(text) @ self._head[:-1] + self._head[-1]
        return logits


def _text_of(row: Input) -> str:
    """The input columns, one on each line."""
    cells = [cell for _, value in js.entries(row) for cell in (value if isinstance(value, list) else [value])]
    filled = [cell for cell in cells if cell is not None]
    return "\n".join(js.stringify(cell) if isinstance(cell, (list, dict)) else js.string_of(cell) for cell in filled)


def load_learner(
    saved: dict[str, Any], class_count: int, read_encoder: ReadFile, prefix: str | None
) -> Logistic | Embedding:
    if saved["model"] == "logistic":
        return Logistic(saved["learned"], class_count)
    if saved["model"] == "embedding":
        return Embedding(saved["learned"], class_count, read_encoder, prefix)
    raise NeedsCommand(f'The model is of the kind "{saved["model"]}"')


class Classifier:
    def __init__(self, saved: dict[str, Any], class_count: int, read_encoder: ReadFile, prefix: str | None) -> None:
        self._learner = load_learner(saved, class_count, read_encoder, prefix)
        self._prior = np.array(saved["prior"], float).reshape(class_count)
        self._adjustment, self._threshold = saved.get("adjustment"), saved.get("threshold")

    def predict(self, row: Input) -> Prediction:
        probabilities, has_evidence = self._learner.predict(row)
        if not has_evidence:
            return Prediction(None, self._prior, False)
        if self._adjustment:
            logs = np.log(np.maximum(probabilities, LEAST_PROBABILITY))
            probabilities = _softmax(self._adjustment["power"] * logs + self._adjustment["offsets"])
        return Prediction(self._decide(probabilities.tolist()), probabilities, True)

    def _decide(self, probabilities: list[float]) -> int | None:
        if self._threshold:
            positive: int = self._threshold["positive"]
            if probabilities[positive] > self._threshold["probability"]:
                return positive
            probabilities[positive] = -1
        second, best = sorted(probabilities)[-2:]
        return None if best - second < TIE else probabilities.index(best)


def _softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    powers = np.exp(logits - logits.max())
    return powers / powers.sum()

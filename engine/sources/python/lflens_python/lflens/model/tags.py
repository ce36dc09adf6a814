"""Gives the probability of each tag and the tags of a row's inputs, as the engine's end-model/tags/ does."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..encoder.encoder import ReadFile
from .classifier import Prediction, load_learner
from .features import Input


class TagClassifier:
    def __init__(self, saved: dict[str, Any], tag_count: int, read_encoder: ReadFile, prefix: str | None) -> None:
        self._learner = load_learner(saved, tag_count, read_encoder, prefix)
        self._prior = np.array(saved["prior"], float).reshape(tag_count)
        self._thresholds = np.array(saved["thresholds"], float).reshape(tag_count)

    def predict(self, row: Input) -> Prediction:
        logits, has_evidence = self._learner.logits(row)
        if not has_evidence:
            return Prediction([], self._prior, False)
        # This is the sigmoid, in a form that can't overflow.
        probabilities = np.exp(-np.logaddexp(0, -logits))
        return Prediction(np.flatnonzero(probabilities > self._thresholds).tolist(), probabilities, True)

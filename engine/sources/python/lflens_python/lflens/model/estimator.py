"""A model as scikit-learn's scorers and inspection tools expect it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from .records import records_of

if TYPE_CHECKING:
    from .model import Model


class Estimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that is fitted already. Its classes are sorted, since scikit-learn's metrics assume that."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def classes_(self) -> NDArray[np.object_]:
        return np.sort(self.model.classes_)

    def fit(self, X: Any = None, y: Any = None, **params: Any) -> Estimator:
        """Changes nothing, as with scikit-learn's `FrozenEstimator`. A model is trained in its project."""
        return self

    def predict(self, X: Any) -> NDArray[np.object_]:
        """scikit-learn has no way to abstain, so a row without a label gets its most probable class."""
        lines, classes = self.model.predict(records_of(X, self.model.feature_names_in_.tolist())), self.model.classes_
        return np.array([line["label"] or classes[np.argmax(line["probabilities"])] for line in lines], object)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return self.model.predict_proba(X)[:, np.argsort(self.model.classes_)]

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> Estimator:
        return self


class TagEstimator(Estimator):
    """A multi-label classifier, like `OneVsRestClassifier`: its classes are the numbers of the model's tags."""

    @property
    def classes_(self) -> NDArray[Any]:
        return np.arange(len(self.model.classes_))

    def predict(self, X: Any) -> NDArray[Any]:
        lines, tags = self.model.predict(records_of(X, self.model.feature_names_in_.tolist())), self.model.classes_
        return np.array([[tag in line["labels"] for tag in tags] for line in lines], int).reshape(-1, len(tags))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return self.model.predict_proba(X)

"""Snorkel's slicing functions. As in Snorkel they are a kind of LF, but they are run apart and never vote."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any

from ..lflens.labeling import SlicingFunction as SlicingFunction
from ..lflens.labeling import slicing_function as slicing_function
from .nlp import NLPLabelingFunction, nlp_labeling_function


class NLPSlicingFunction(NLPLabelingFunction, SlicingFunction):
    pass


class nlp_slicing_function(nlp_labeling_function):
    def __call__(self, f: Callable[..., int]) -> NLPSlicingFunction:
        return NLPSlicingFunction(self.name or f.__name__, f, *self._arguments, **self._named)


def vote_of_slice(function: SlicingFunction, row: Any) -> int:
    """A slice votes class 0 on its rows. ABSTAIN and the NaN of an empty cell are truthy, but not meant as a yes."""
    answer: Any = function(row)
    return 0 if (float(answer) > 0 if isinstance(answer, Real) else answer) else -1

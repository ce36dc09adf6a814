"""Snorkel's labeling functions. They are those of the package `lflens`, with the worker's way to preprocess a row."""

from ..lflens import labeling
from ..lflens.labeling import LabelingFunction as LabelingFunction
from ..lflens.labeling import labeling_function as labeling_function
from ..lflens.labeling import listeners as listeners
from . import mapping

labeling.preprocess = mapping.preprocess

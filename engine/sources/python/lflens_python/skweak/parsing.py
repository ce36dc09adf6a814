"""Turns a row's text into the document that annotators take."""

from __future__ import annotations

import importlib
import importlib.util
from functools import cache
from typing import Any

from ..worker.sandbox import heartbeat
from .plain_doc import PlainDoc, PlainSpan

#: Annotators run one after another on the same rows, so their documents are kept, up to this many characters.
MOST_KEPT_CHARACTERS = 2_000_000


@cache
def default_pipeline() -> Any:
    """An installed model of spaCy's, English if there is one, or else spaCy's tokeniser, or else our own."""
    if not importlib.util.find_spec("spacy"):
        return PlainDoc
    with heartbeat.waiting_for_package():
        spacy = importlib.import_module("spacy")
        models = spacy.util.get_installed_models()
        if models:
            return spacy.load(
                min(models, key=lambda name: (not name.startswith("en_"), not name.endswith("_sm"), name))
            )
        pipeline = spacy.blank("en")
        pipeline.add_pipe("sentencizer")
        return pipeline


class Documents:
    def __init__(self) -> None:
        self._kept: dict[tuple[Any, str], Any] = {}
        self._characters = 0

    def of(self, text: str, pipeline: Any) -> Any:
        """The document has no annotator's spans."""
        key = (pipeline, text)
        if key not in self._kept:
            if self._characters > MOST_KEPT_CHARACTERS:
                self._kept, self._characters = {}, 0
            self._kept[key] = pipeline(text)
            self._characters += len(text)
        self._kept[key].spans.clear()
        return self._kept[key]


documents = Documents()


def span_of(doc: Any, start: int, end: int, label: str) -> Any:
    if not 0 <= start <= end <= len(doc):
        raise IndexError(f"The span from token {start} to {end} isn't within the document's {len(doc)} tokens")
    kind = PlainSpan if isinstance(doc, PlainDoc) else importlib.import_module("spacy.tokens").Span
    return kind(doc, start, end, label)

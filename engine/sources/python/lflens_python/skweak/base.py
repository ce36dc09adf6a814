"""skweak's annotators, as labeling functions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any
from weakref import WeakKeyDictionary

from ..lflens.labeling import LabelingFunction
from .parsing import default_pipeline, documents, span_of

#: The first token of a span, the token after its last, and its label.
TokenSpan = tuple[int, int, str]
#: A longer list holds words to look for, and not the names of annotators.
MOST_NAMES = 100

#: The annotators of the file that is loading, by name. The worker starts a new table for each load.
loading: dict[str, AbstractAnnotator] = {}
#: This is no attribute, or each annotator's fingerprint would take in all the others.
_neighbours: WeakKeyDictionary[AbstractAnnotator, dict[str, AbstractAnnotator]] = WeakKeyDictionary()


class AbstractAnnotator(LabelingFunction):
    #: Users may set this to the spaCy pipeline that should parse the rows.
    nlp: Any = None

    def __init__(self, name: str) -> None:
        self.name, self._pre = name, []
        loading[name] = self
        _neighbours[self] = loading

    def __call__(self, doc: Any) -> Any:
        raise NotImplementedError("An annotator needs a __call__ or a find_spans")

    def pipe(self, docs: Iterable[Any]) -> Iterator[Any]:
        return map(self, docs)

    def spans_of_row(self, x: Any) -> list[TokenSpan]:
        """What the worker calls. These spans count characters."""
        text = x if isinstance(x, str) else x.text
        doc = self._annotate(documents.of(text, self.nlp or default_pipeline()), set())
        return [(span.start_char, span.end_char, span.label_) for span in doc.spans.get(self.name, [])]

    def _annotate(self, doc: Any, started: set[str]) -> Any:
        """In skweak, an annotator reads the spans of those that ran before it. Here it runs the ones that it names."""
        started.add(self.name)
        for name in self._names_used():
            other = _neighbours[self].get(name)
            if other and name not in started:
                doc = other._annotate(doc, started)
        return self(doc)

    def _names_used(self) -> Iterator[str]:
        own = {name: value for name, value in vars(self).items() if name not in ("label", "tag")}
        for value in [*own.values(), getattr(type(self), "find_spans", None), type(self).__call__]:
            yield from _texts_in(getattr(value, "__code__", value))


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, CodeType):
        # Only code that reads `doc.spans` can mean another annotator by a text.
        inner = value.co_consts
        yield from _texts_in(inner if "spans" in value.co_names else [each for each in inner if type(each) is CodeType])
    elif isinstance(value, (list, tuple)) and len(value) <= MOST_NAMES:
        for each in value:
            yield from _texts_in(each)


class SpanAnnotator(AbstractAnnotator):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.incompatible_sources: list[str] = []

    def add_incompatible_sources(self, other_sources: Iterable[str]) -> None:
        self.incompatible_sources += other_sources

    def find_spans(self, doc: Any) -> Iterable[TokenSpan]:
        raise NotImplementedError("An annotator of spans needs a find_spans")

    def __call__(self, doc: Any) -> Any:
        doc.spans[self.name] = []
        found = [each for each in self.find_spans(doc) if self._is_allowed_span(doc, *each[:2])]
        doc.spans[self.name] = [span_of(doc, *each) for each in found]
        return doc

    def _is_allowed_span(self, doc: Any, start: int, end: int) -> bool:
        others = (span for source in self.incompatible_sources for span in doc.spans.get(source, []))
        return not any(span.start < end and start < span.end for span in others)


class CombinedAnnotator:
    """It is no LF itself. Each of its annotators is."""

    def __init__(self) -> None:
        self.name = ""
        self.annotators: list[Any] = []

    def add_annotator(self, annotator: Any) -> CombinedAnnotator:
        return self.add_annotators(annotator)

    def add_annotators(self, *annotators: Any) -> CombinedAnnotator:
        self.annotators += annotators
        return self

    def get_annotator(self, annotator_name: str) -> Any:
        return {each.name: each for each in reversed(self.annotators)}[annotator_name]

    def __call__(self, doc: Any) -> Any:
        for annotator in self.annotators:
            doc = annotator(doc)
        return doc

    def pipe(self, docs: Iterable[Any]) -> Iterator[Any]:
        return map(self, docs)

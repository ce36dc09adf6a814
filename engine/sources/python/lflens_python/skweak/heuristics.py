"""skweak's annotators that go by a function, a pattern, a test of tokens, or another annotator's spans."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .base import SpanAnnotator, TokenSpan


class FunctionAnnotator(SpanAnnotator):
    def __init__(
        self, name: str, function: Callable[[Any], Iterable[TokenSpan]], to_exclude: Iterable[str] = ()
    ) -> None:
        super().__init__(name)
        self._f: Any = function
        self.add_incompatible_sources(to_exclude)

    def find_spans(self, doc: Any) -> Iterable[TokenSpan]:
        spans: Iterable[TokenSpan] = self._f(doc)
        return spans


class RegexAnnotator(SpanAnnotator):
    def __init__(
        self, name: str, pattern: str, tag: str, to_exclude: Iterable[str] = (), alignment_mode: str = "expand"
    ) -> None:
        super().__init__(name)
        self.pattern, self.tag, self.alignment_mode = pattern, tag, alignment_mode
        self.add_incompatible_sources(to_exclude)

    def find_spans(self, doc: Any) -> Iterator[TokenSpan]:
        for match in re.finditer(self.pattern, doc.text):
            if match[0] and (span := doc.char_span(*match.span(), alignment_mode=self.alignment_mode)):
                yield span.start, span.end, self.tag


class TokenConstraintAnnotator(SpanAnnotator):
    """Labels each longest run of tokens that pass a test. A gap token may stand between two of them."""

    def __init__(
        self,
        name: str,
        constraint: Callable[[Any], bool],
        label: str,
        min_characters: int = 3,
        gap_tokens: set[str] | None = None,
    ) -> None:
        super().__init__(name)
        self.constraint, self.label, self.min_characters = constraint, label, min_characters
        self.gap_tokens = {"-"} if gap_tokens is None else set(gap_tokens)

    def add_gap_tokens(self, gap_tokens: Iterable[str]) -> None:
        self.gap_tokens.update(gap_tokens)

    def find_spans(self, doc: Any) -> Iterator[TokenSpan]:
        passes = [bool(self.constraint(token)) for token in doc]
        end = 0
        for start in range(len(doc)):
            if start < end or not passes[start]:
                continue
            end = start + 1
            while step := self._step(doc, passes, start, end):
                end += step
            if len(doc[start:end].text) >= self.min_characters:
                yield start, end, self.label

    def _step(self, doc: Any, passes: list[bool], start: int, end: int) -> int:
        """By how many tokens the span can grow next."""
        steps = (1, 2) if end < len(doc) and doc[end].text in self.gap_tokens else (1,)
        fitting = (step for step in steps if end + step <= len(doc) and passes[end + step - 1])
        return next((step for step in fitting if self._is_allowed_span(doc, start, end + step)), 0)


class SpanConstraintAnnotator(SpanAnnotator):
    """Keeps those of another annotator's spans that pass a test."""

    def __init__(self, name: str, other_name: str, constraint: Callable[[Any], bool], label: str | None = None) -> None:
        super().__init__(name)
        self.other_name, self.constraint, self.label = other_name, constraint, label

    def find_spans(self, doc: Any) -> Iterator[TokenSpan]:
        for span in filter(self.constraint, doc.spans.get(self.other_name, [])):
            yield span.start, span.end, self.label or span.label_


class SpanEditorAnnotator(SpanAnnotator):
    """Moves the ends of another annotator's spans."""

    def __init__(self, name: str, other_name: str, editor: Callable[[Any], Any], label: str | None = None) -> None:
        super().__init__(name)
        self.other_name, self.editor, self.label = other_name, editor, label

    def find_spans(self, doc: Any) -> Iterator[TokenSpan]:
        for span in doc.spans.get(self.other_name, []):
            if edited := self.editor(span):
                yield edited.start, edited.end, self.label or span.label_

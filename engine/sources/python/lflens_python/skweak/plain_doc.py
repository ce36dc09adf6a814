"""A document, its spans and its tokens, with those attributes of spaCy's that the text alone settles."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NoReturn

from ..lflens.spans.tokens import tokens_of

SENTENCE_ENDS = set(".!?。！？")
NUMBER = re.compile(r"[+-]?\d+(?:[.,/]\d+)*")
#: Neighbouring tokens that spaCy keeps as one: a number with separators, and an ending such as 's.
JOINED = re.compile(r"\d+(?:[.,]\d+)+\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b")


class NeedsSpacy:
    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f'"{name}" needs spaCy, which this Python lacks. Install it and a model: '
            "pip install spacy && python -m spacy download en_core_web_sm"
        )


class PlainToken(NeedsSpacy):
    def __init__(self, doc: PlainDoc, i: int, idx: int, text: str) -> None:
        self.doc, self.i, self.idx = doc, i, idx
        self.text = self.orth_ = text
        self.lower_ = self.norm_ = text.lower()
        self.is_alpha, self.is_digit, self.is_ascii = text.isalpha(), text.isdigit(), text.isascii()
        self.is_title, self.is_upper, self.is_lower = text.istitle(), text.isupper(), text.islower()
        self.is_punct = all(unicodedata.category(each).startswith("P") for each in text)
        self.is_currency = unicodedata.category(text[0]) == "Sc"
        self.is_space = False
        self.like_num = NUMBER.fullmatch(text) is not None
        self.whitespace_ = " " if doc.text.startswith(" ", idx + len(text)) else ""
        self.is_sent_start = i == 0

    def nbor(self, i: int = 1) -> PlainToken:
        if self.i + i < 0:
            raise IndexError("The first token has no neighbour before it")
        return self.doc.tokens[self.i + i]

    def __len__(self) -> int:
        return len(self.text)

    def __repr__(self) -> str:
        return self.text


class PlainSpan(NeedsSpacy):
    text: str

    def __init__(self, doc: PlainDoc, start: int, end: int, label: str = "") -> None:
        self.doc, self.start, self.end, self.label_ = doc, start, end, label
        tokens = doc.tokens[start:end]
        self.start_char, self.end_char = (tokens[0].idx, tokens[-1].idx + len(tokens[-1])) if tokens else (0, 0)
        self.text = doc.text[self.start_char : self.end_char]

    def __len__(self) -> int:
        return self.end - self.start

    def __iter__(self) -> Iterator[PlainToken]:
        return iter(self.doc.tokens[self.start : self.end])

    def __getitem__(self, at: int | slice) -> Any:
        places = range(self.start, self.end)
        if isinstance(at, slice):
            return PlainSpan(self.doc, places[at].start, max(places[at].start, places[at].stop))
        return self.doc.tokens[places[at]]

    def __repr__(self) -> str:
        return self.text


class PlainDoc(PlainSpan):
    tokens: list[PlainToken]

    def __init__(self, text: str) -> None:
        self.doc, self.text, self.start = self, text, 0
        self.spans: dict[str, list[PlainSpan]] = {}
        self.tokens = [PlainToken(self, i, start, text[start:end]) for i, (start, end) in enumerate(_extents(text))]
        self.end = len(self.tokens)
        has_ended = False
        for token in self.tokens:
            token.is_sent_start |= has_ended and not token.is_punct
            has_ended = token.text in SENTENCE_ENDS or (has_ended and token.is_punct)

    @property
    def sents(self) -> Iterator[PlainSpan]:
        starts = [token.i for token in self.tokens if token.is_sent_start]
        return (PlainSpan(self, start, end) for start, end in zip(starts, [*starts[1:], self.end]))

    def char_span(self, start: int, end: int, label: str = "", alignment_mode: str = "strict") -> PlainSpan | None:
        if alignment_mode == "expand":
            places = [each.i for each in self.tokens if each.idx < end and start < each.idx + len(each)]
        else:
            places = [each.i for each in self.tokens if start <= each.idx and each.idx + len(each) <= end]
        span = PlainSpan(self, places[0], places[-1] + 1, label) if places else None
        return (
            span if span and (alignment_mode != "strict" or (span.start_char, span.end_char) == (start, end)) else None
        )


def _extents(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    for token in tokens_of(text):
        if token.start() >= end:
            start, end = (JOINED.match(text, token.start()) or token).span()
            yield start, end

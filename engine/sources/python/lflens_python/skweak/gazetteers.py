"""skweak's annotator for lists of names, each of which is a list of tokens."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..worker.sandbox import heartbeat
from .base import SpanAnnotator, TokenSpan
from .parsing import default_pipeline
from .utils import is_compound, is_likely_proper


class Trie:
    def __init__(self, entries: Iterable[Sequence[str]] | None = None) -> None:
        #: Every start of a name, and whether it is a whole name.
        self._prefixes: dict[tuple[str, ...], bool] = {}
        self._count = 0
        with heartbeat.paused():
            for tokens in () if entries is None else entries:
                self.add(tokens)

    def add(self, tokens: Sequence[str]) -> None:
        heartbeat.beat()
        name = tuple(tokens)
        for length in range(1, len(name)):
            self._prefixes.setdefault(name[:length], False)
        self._prefixes[name] = True
        self._count += 1

    def find_longest_match(self, tokens: Sequence[str], case_sensitive: bool = True) -> list[str]:
        """The longest name that the tokens start with, as the trie spells it."""
        longest: tuple[str, ...] = ()
        prefix = longest
        for token in tokens:
            spellings = (token,) if case_sensitive else (token, token.title(), token.lower(), token.upper())
            prefix = next((known for each in spellings if (known := (*prefix, each)) in self._prefixes), ())
            if not prefix:
                break
            longest = prefix if self._prefixes[prefix] else longest
        return list(longest)

    def contains(self, tokens: Sequence[str], case_sensitive: bool = True) -> bool:
        return 0 < len(tokens) == len(self.find_longest_match(tokens, case_sensitive))

    __contains__ = contains

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[list[str]]:
        return (list(name) for name, is_whole in self._prefixes.items() if is_whole)


class GazetteerAnnotator(SpanAnnotator):
    def __init__(
        self,
        name: str,
        tries: dict[str, Trie],
        case_sensitive: bool = True,
        lookahead: int = 10,
        additional_checks: bool = True,
    ) -> None:
        super().__init__(name)
        self.tries, self.case_sensitive = tries, case_sensitive
        self.lookahead, self.additional_checks = lookahead, additional_checks

    def find_spans(self, doc: Any) -> Iterator[TokenSpan]:
        starts = sorted({0, *(token.i for token in doc if token.is_sent_start)})
        words = [token.text for token in doc]
        for first, limit in zip(starts, [*starts[1:], len(doc)]):
            end = first
            for start in range(first, limit):
                if start < end:
                    continue
                lengths = self._matches_at(doc, start, words[start : min(limit, start + self.lookahead)])
                end = start + max(lengths.values(), default=0)
                yield from ((start, end, label) for label, length in lengths.items() if start + length == end)

    def _matches_at(self, doc: Any, start: int, words: list[str]) -> dict[str, int]:
        """For each label with a name here, the length of its longest."""
        names = {label: trie.find_longest_match(words, self.case_sensitive) for label, trie in self.tries.items()}
        found = {label: name for label, name in names.items() if name and not doc[start].is_punct}
        checks = self.additional_checks
        return {label: len(name) for label, name in found.items() if not checks or _is_plausible(doc, start, name)}


def _is_plausible(doc: Any, start: int, name: list[str]) -> bool:
    """A name is no part of a longer compound, ends in no punctuation and, if listed with a capital, looks proper."""
    tokens = doc[start : start + len(name)]
    last = tokens[-1]
    continues_compound = start > 0 and is_compound(doc[start - 1]) and doc[start - 1].head.i == start
    starts_compound = is_compound(last) and last.head.i > last.i and is_likely_proper(last.head)
    lacks_capital = any(word.istitle() for word in name) and not any(map(is_likely_proper, tokens))
    return not (continues_compound or starts_compound or lacks_capital or last.is_punct)


def extract_json_data(json_file: str, cutoff: int | None = None, spacy_model: str = "") -> dict[str, Trie]:
    """Reads the names of each label. They are split as the rows will be, whichever `spacy_model` is named."""
    pipeline = default_pipeline()
    tokenise = getattr(pipeline, "tokenizer", pipeline)

    def tokens_of(name: str | list[str]) -> list[str]:
        if not isinstance(name, str):
            return name
        return (
            name.split()
            if name.replace(" ", "").isalpha() and name.isascii()
            else [each.text for each in tokenise(name)]
        )

    with (gzip.open if str(json_file).endswith(".gz") else open)(json_file, "rb") as file, heartbeat.paused():
        names: dict[str, list[Any]] = json.load(file)
    return {label: Trie(filter(None, map(tokens_of, listed[:cutoff]))) for label, listed in names.items()}

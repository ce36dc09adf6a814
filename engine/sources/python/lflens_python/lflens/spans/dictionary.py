"""Finds names as whole words, from left to right and the longest first."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache

from .tokens import Found, fold, tokeniser_for, tokens_of

#: The worker replaces this, so that the time to index a dictionary doesn't count against the user's code.
patiently: Callable[[], AbstractContextManager[None]] = nullcontext


class Dictionary:
    """A name is its tokens, so the white space between them doesn't count: `5 - HT` is `5-HT`."""

    def __init__(self, entries: Iterable[tuple[str, int]], ignores_case: bool, path: str | None = None) -> None:
        self.ignores_case, self.path = ignores_case, path
        #: Each name's types, by its tokens with a space between them.
        self._types: dict[str, tuple[int, ...]] = {}
        #: How many tokens the longest name has that starts with a token, where that is more than one.
        self._longest: dict[str, int] = {}
        # A million names share a few tuples.
        alone: dict[int, tuple[int]] = {}
        with patiently():
            for name, kind in entries:
                folded = fold(name, ignores_case)
                words = tokeniser_for(folded).findall(folded)
                if len(words) > 1 and len(words) > self._longest.get(words[0], 1):
                    self._longest[words[0]] = len(words)
                key = " ".join(words)
                known = self._types.setdefault(key, alone.get(kind) or alone.setdefault(kind, (kind,)))
                if kind not in known:
                    self._types[key] = (*known, kind)
            self.digest = hashlib.sha256(ascii([ignores_case, self._types]).encode()).hexdigest()

    def find(self, text: str, tokens: list[re.Match[str]] | None = None) -> list[Found]:
        """A name with several types is found once for each."""
        tokens = tokens_of(text) if tokens is None else tokens
        words = [fold(token[0], self.ignores_case) for token in tokens]
        found: list[Found] = []
        last = -1
        for first, key in enumerate(words):
            if first <= last:
                continue
            last, kinds = first, self._types.get(key, ())
            for following in range(first + 1, min(len(words), first + self._longest.get(key, 1))):
                key = f"{key} {words[following]}"
                if key in self._types:
                    last, kinds = following, self._types[key]
            for kind in kinds:
                found.append((tokens[first].start(), tokens[last].end(), kind))
        return found


@lru_cache(maxsize=16)
def dictionary_of(names: tuple[str, ...], ignores_case: bool) -> Dictionary:
    """Each edit of an LF's file runs its statements again, and a large dictionary takes seconds to index."""
    return Dictionary(((name, 0) for name in names), ignores_case)

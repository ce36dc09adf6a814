"""Keeps the rows as preprocessors have left them, so that an edit to an LF doesn't run its preprocessors again."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any

from .rows import Row, share
from .watched import WatchedRow, unwatched, watched

#: How many caches are kept beyond those in use, so that undoing an edit to a preprocessor costs nothing.
SPARE_CACHES = 2

#: The fingerprints of the present file's preprocessors, by their identity.
fingerprints: dict[int, str] = {}


class PreprocessorCache:
    def __init__(self) -> None:
        #: What one preprocessor has given for each row, and the caches of those that ran next, by their fingerprints.
        self.results: dict[int, Any] = {}
        self.following: dict[str, PreprocessorCache] = {}

    def clear(self) -> None:
        """Frees the rows at once. They refer back to the cache, and would otherwise wait for the garbage collector."""
        self.results.clear()
        while self.following:
            self.following.popitem()[1].clear()

    def keep_only(self, in_use: set[str]) -> None:
        for fingerprint in [each for each in self.following if each not in in_use][:-SPARE_CACHES]:
            self.following.pop(fingerprint).clear()
        for cache in self.following.values():
            cache.keep_only(in_use)


def run_once(step: object, work: Callable[[Any], Any], x: Any) -> Any:
    if type(x) is WatchedRow:
        return watched(run_once(step, lambda row: unwatched(work(watched(row))), unwatched(x)))
    if type(x) is not Row:
        return work(copy.copy(x))
    fingerprint, earlier = fingerprints.get(id(step)), x._preprocessor_cache
    if earlier is None or fingerprint is None:
        return work(Row.copy(x))
    cache = earlier.following.get(fingerprint) or earlier.following.setdefault(fingerprint, PreprocessorCache())
    if x._number in cache.results:
        return cache.results[x._number]
    result = work(Row.copy(x))
    is_own = type(result) is Row and result._preprocessor_cache is None and result._number == x._number
    cache.results[x._number] = share(result, cache) if is_own else result
    return result

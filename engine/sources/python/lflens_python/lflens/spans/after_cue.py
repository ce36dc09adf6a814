"""Finds the next few words after each cue. They end early at any punctuation."""

from __future__ import annotations

import re
from bisect import bisect_left

from .dictionary import Dictionary
from .tokens import Found, tokens_of

WORD = re.compile(r"\w")
#: With no space around them, these join two tokens into one word, as in `5-fluorouracil`, `O'Neill` or `2.5`.
JOINERS = ("-", "'", "\u2019", ".")


def find_after_cues(text: str, cues: Dictionary, words: int) -> list[Found]:
    tokens = tokens_of(text)
    starts = [token.start() for token in tokens]
    found: list[Found] = []
    for _, cue_end, _ in cues.find(text, tokens):
        first = end = bisect_left(starts, cue_end)
        for _ in range(words):
            if not _is_word(tokens, end):
                break
            end += 1
            while _is_joined(tokens, end):
                end += 2
        if end > first:
            found.append((starts[first], tokens[end - 1].end(), 0))
    return found


def _is_word(tokens: list[re.Match[str]], at: int) -> bool:
    return at < len(tokens) and WORD.match(tokens[at][0]) is not None


def _is_joined(tokens: list[re.Match[str]], at: int) -> bool:
    if not _is_word(tokens, at + 1):
        return False
    before, sign, after = tokens[at - 1 : at + 2]
    return sign[0] in JOINERS and sign.span() == (before.end(), after.start())

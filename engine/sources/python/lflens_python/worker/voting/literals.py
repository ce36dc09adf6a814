"""Finds literal texts of which every match of a regular expression contains one."""

from __future__ import annotations

import functools
import importlib
import re
import sys
import warnings
from itertools import groupby
from typing import Any

# Only Python's own parser is sure to read an expression as Python does. A part that is not known here requires nothing.
_parser = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")


@functools.lru_cache(maxsize=1024)
def required_literals(pattern: re.Pattern[str]) -> frozenset[bytes]:
    """The literals are ASCII, in lower case. There are none if a match needs none."""
    with warnings.catch_warnings():
        # Compiling the expression has given its warnings already.
        warnings.simplefilter("ignore")
        return _of_sequence(_parser.parse(pattern.pattern, pattern.flags))


def _of_sequence(parts: Any) -> frozenset[bytes]:
    choices: list[frozenset[bytes]] = []
    for is_literal, run in groupby(parts, lambda part: str(part[0]) == "LITERAL" and part[1] < 128):
        if is_literal:
            choices.append(frozenset([bytes(code for _, code in run).lower()]))
        else:
            choices += [_of_part(str(kind), content) for kind, content in run]
    # A match has one literal of each choice, and long literals are the rarest.
    return max(choices, key=lambda choice: min(map(len, choice), default=0), default=frozenset())


def _of_part(kind: str, content: Any) -> frozenset[bytes]:
    if kind == "SUBPATTERN" or (kind in ("MAX_REPEAT", "MIN_REPEAT") and content[0] > 0):
        return _of_sequence(content[-1])
    branches = [_of_sequence(branch) for branch in content[-1]] if kind == "BRANCH" else []
    return frozenset().union(*branches) if all(branches) else frozenset()

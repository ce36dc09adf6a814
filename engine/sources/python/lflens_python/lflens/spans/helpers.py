"""Each of these makes a labeling function, which is named after its variable unless it is given a name."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, NamedTuple

from ..answers import Label
from ..config import Outline, project_outline
from ..files import read_bytes
from ..labeling import LabelingFunction
from ..problem import InputError
from ..supervision import Stem
from .after_cue import find_after_cues
from .dictionary import Dictionary, dictionary_of
from .dictionary_file import Options, read_dictionary


class Span(NamedTuple):
    """`x.text[start:end]` is its text."""

    start: int
    end: int
    label: Label


def pattern_spans(pattern: str | re.Pattern[str], label: Label, *, name: str | None = None) -> LabelingFunction:
    """Labels each match of a pattern, or only the pattern's group named `span`."""
    if not isinstance(pattern, (str, re.Pattern)):
        raise InputError('pattern_spans takes a pattern and a label, as in pattern_spans(r"\\d+ mg", "Dose")')
    return LabelingFunction(name or Stem("pattern"), _of_pattern, {"pattern": re.compile(pattern), "label": label})


def dictionary_spans(
    names: str | os.PathLike[str] | Iterable[str],
    label: Label | None = None,
    *,
    ignore_case: bool = False,
    name: str | None = None,
) -> LabelingFunction:
    """Labels the names of a list or a file, as whole words and the longest first.

    The path is relative to the project. Without a label, each line of the file has a name, a tab and that name's class.
    """
    usage = 'dictionary_spans takes a file or a list of names, and a label, as in dictionary_spans("drugs.txt", "Drug")'
    if isinstance(names, (str, os.PathLike)):
        project, file = project_outline(), os.fspath(names)
        types, path = (*project.classes, *project.groups), os.path.join(project.root, file)
        options = Options(types, _types_of(label, project) or types, label is None, ignore_case)
        dictionary, stem = read_dictionary(path, file, read_bytes(path, file), options), PurePath(file).stem
    elif label is None:
        raise InputError(usage)
    else:
        dictionary, stem, types = dictionary_of(_texts_in(names, usage), ignore_case), "dictionary", ()
    resources = {"dictionary": dictionary, "labels": types if label is None else (label,)}
    return LabelingFunction(name or Stem(stem), _of_dictionary, resources)


def spans_after(
    cues: str | Iterable[str], label: Label, *, words: int = 1, name: str | None = None
) -> LabelingFunction:
    """Labels the word after a cue, or several words, up to the next punctuation."""
    usage = 'spans_after takes cues, a label and perhaps a number of words, as in spans_after("Dr.", "Name", words=2)'
    if not isinstance(words, int) or words < 1:
        raise InputError(usage)
    dictionary = dictionary_of(_texts_in([cues] if isinstance(cues, str) else cues, usage), True)
    return LabelingFunction(name or Stem("after"), _after_cues, {"cues": dictionary, "words": words, "label": label})


def _of_pattern(x: Any, pattern: re.Pattern[str], label: Label) -> list[Span]:
    group = pattern.groupindex.get("span", 0)
    extents = (match.span(group) for match in pattern.finditer(_text_of(x)))
    return [Span(start, end, label) for start, end in extents if start < end]


def _of_dictionary(x: Any, dictionary: Dictionary, labels: tuple[Label, ...]) -> list[Span]:
    return [Span(start, end, labels[kind]) for start, end, kind in dictionary.find(_text_of(x))]


def _after_cues(x: Any, cues: Dictionary, words: int, label: Label) -> list[Span]:
    return [Span(start, end, label) for start, end, _ in find_after_cues(_text_of(x), cues, words)]


def _text_of(x: Any) -> str:
    return x if isinstance(x, str) else x.text


def _texts_in(items: Any, usage: str) -> tuple[str, ...]:
    texts = tuple(items) if isinstance(items, Iterable) else (items,)
    if not all(isinstance(each, str) for each in texts):
        raise InputError(usage)
    return texts


def _types_of(label: Label | None, project: Outline) -> tuple[str, ...]:
    """A class or a group takes only the lines of its own types. For any other label, this gives nothing."""
    if isinstance(label, int):
        return tuple(project.classes[label : label + 1])
    return (label, *project.groups.get(label, ())) if isinstance(label, str) else ()

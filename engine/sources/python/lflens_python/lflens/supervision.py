"""Distant supervision in one line."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable
from pathlib import PurePath
from typing import Any, Literal

from .answers import Label
from .config import project_outline
from .knowledge_base import KnowledgeBase, read_knowledge_base
from .labeling import LabelingFunction
from .names import name_key
from .pair import Pair
from .problem import InputError
from .relation_column import Wanted


class Stem(str):
    """The name of an LF that was given none, until its variable is known."""


def known_pairs(
    file: str | os.PathLike[str],
    vote: Label,
    *,
    by: Literal["id", "name"] | None = None,
    otherwise: Label = -1,
    relations: str | Iterable[str] | None = None,
    name: str | None = None,
) -> LabelingFunction:
    """Makes a labeling function that votes for the pairs in a CSV or TSV file, by id or name, and else abstains.

    The path is relative to the project. A vote is a class's index or name. The LF is named after its variable, or
    else after the file. Where the file has a column of relations, the lines that count are those of `relations`, or
    else those that name the class.
    """
    if not isinstance(file, (str, os.PathLike)) or vote is None or by not in (None, "id", "name"):
        raise InputError('known_pairs takes a file, a class and perhaps by="id" or "name", otherwise=a class.')
    folder, names, groups = project_outline()
    votes = {
        "vote": _index_of(vote, names, groups),
        "otherwise": -1 if otherwise is None else _index_of(otherwise, names, groups),
    }
    known = read_knowledge_base(os.path.join(folder, file), os.fspath(file))
    listed = None if relations is None else (relations,) if isinstance(relations, str) else tuple(map(str, relations))
    wanted = Wanted(names[votes["vote"]] if votes["vote"] in range(len(names)) else "", listed)
    resources = {"known": known, "by": by, "wanted": wanted, **votes}
    return LabelingFunction(name or Stem(PurePath(file).stem), _look_up, resources)


def _look_up(x: Pair, known: KnowledgeBase, by: str | None, wanted: Wanted, vote: int, otherwise: int) -> int:
    return vote if known.has(x, by, wanted) else otherwise


def _index_of(vote: Label, names: list[str], groups: Container[str]) -> Any:
    """A class's name becomes its index. Any other vote stays as it is."""
    if not isinstance(vote, str) or vote in groups:
        return vote
    keys = [name_key(each) for each in names]
    if name_key(vote) not in keys:
        listed = ", ".join(f'"{each}"' for each in names[:12])
        raise InputError(f'"{vote}" is no class. Give known_pairs an index, or a name such as {listed}.')
    return keys.index(name_key(vote))

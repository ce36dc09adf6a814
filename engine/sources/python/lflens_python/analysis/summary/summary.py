"""What a script assumes of its rows and classes. The engine compares that with the project."""

from __future__ import annotations

import ast
import re

from ...channel import Message
from ..syntax.expressions import INDEXERS, path_of
from ..timeline.statements import Statement
from ..timeline.timeline import Timeline
from .applications import Application, applications_in, variable_of
from .constants import constants_in
from .lineage import Lineage

#: Words in the names of variables that hold a dev or test set, and in the names of those that hold its true labels.
HELD_OUT = {"dev": {"dev", "val", "valid", "validation", "gold"}, "test": {"test"}}
TRUE_LABELS = {"y", "gold", "labels", "truth"}
#: These appliers give LFs each row as a pandas Series.
APPLIES_SERIES = re.compile(r"Pandas|Dask")


def summarise(timeline: Timeline, at: Statement, needed: set[Statement]) -> Message:
    every = applications_in(timeline)
    last = [each for each in every if timeline.applier_lists and timeline.applier_lists[-1] < each.statement]
    calls = [call for each in timeline.statements for call in each.facts.calls]
    functions = [function for each in needed for function in each.facts.functions]
    return {
        "applications": [_application(timeline, each) for each in last],
        "isSeries": any(
            APPLIES_SERIES.match(call.name) and timeline.target.applier.fullmatch(call.name) for call in calls
        ),
        "heldOut": {split: _held_out(timeline, every, split) for split in HELD_OUT},
        "gold": _gold_column(timeline),
        "hasLfs": any(statement.makes_lfs for statement in needed),
        "readsText": any("text" in {*each.attributes, *each.facts.texts} for each in functions),
        "constants": [
            {"name": name, "value": value, "group": holder and holder.index, "location": position.location()}
            for name, value, position, holder in constants_in(timeline, at, needed)
        ],
    }


def _application(timeline: Timeline, application: Application) -> Message:
    lineage = Lineage(timeline, application)
    return {
        "variable": variable_of(application),
        "variables": sorted(lineage.variables),
        "files": sorted(lineage.files),
        "changes": [
            {**effect._asdict(), "location": scope.source.position_of(node).location(), "after": sorted(after)}
            for effect, scope, node, after in lineage.changes
        ],
    }


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def _held_out(timeline: Timeline, applications: list[Application], split: str) -> list[str]:
    """The tables whose names suggest that they are this set and no other. Those that LFs are applied to come first."""
    others = {"train"}.union(*(words for name, words in HELD_OUT.items() if name != split))

    def is_meant(name: str) -> bool:
        return bool(_words(name) & HELD_OUT[split]) and not _words(name) & others

    found = list(filter(is_meant, map(variable_of, applications)))
    for scope in dict.fromkeys([timeline.lf_module, *(each.statement.scope for each in applications)]):
        end = Statement(len(timeline.statements), scope)
        for name in filter(is_meant, scope.bindings):
            lineage = Lineage(timeline, Application(end, ast.Name(name, ast.Load())))
            if lineage.is_table and not any(each.effect.kind == "cells" for each in lineage.changes):
                found.append(name)
    return list(dict.fromkeys(found))


def _gold_column(timeline: Timeline) -> str | None:
    """Gives "label" for a script that has `Y_test = df_test.label.values`."""
    for statement in timeline.statements:
        if isinstance(statement.node, ast.Assign) and any(_words(name) & TRUE_LABELS for name in statement.facts.binds):
            owner, column, *_ = (*path_of(getattr(statement.value, "func", statement.value)), "", "")
            is_held_out = any(_words(owner) & words for words in HELD_OUT.values())
            if is_held_out and column[1:] and column not in (*INDEXERS, ".values", ".index", ".pop"):
                return column[1:]
    return None

"""What a script assumes of its rows and classes. The parent compares that with the project."""

from __future__ import annotations

import ast
import re
from typing import Any

from ..channel import Message
from .constants import constants_in
from .leaves import Leaf, Scope
from .rows.applications import Application, applications_in, variable_of
from .rows.lineage import Lineage
from .timeline import Timeline

HELD_OUT = re.compile(r"(?i)test|dev|val|gold")
SERIES = re.compile(r"(?:Pandas|Dask)\w*LFApplier")


def survey(timeline: Timeline, at: Leaf, needed: set[Leaf]) -> Message:
    every = applications_in(timeline)
    last = [each for each in every if timeline.lists and each.leaf.index > timeline.lists[-1].index]
    return {
        "applications": [_application(timeline, each) for each in last],
        "isSeries": any(SERIES.fullmatch(call.name) for leaf in timeline.leaves for call in leaf.facts.calls),
        "heldOut": _held_out(timeline, every),
        "constants": [
            {"name": name, "value": value, "group": holder and holder.index, "location": _location(scope, node)}
            for name, value, scope, node, holder in constants_in(timeline, at, needed)
        ],
    }


def _application(timeline: Timeline, application: Application) -> Message:
    lineage = Lineage(timeline, application)
    return {
        "variable": variable_of(application),
        "variables": sorted(lineage.variables),
        "files": sorted(lineage.files),
        "changes": [
            {**effect._asdict(), "location": _location(scope, node), "after": sorted(after)}
            for effect, scope, node, after in lineage.changes
        ],
    }


def _held_out(timeline: Timeline, applications: list[Application]) -> list[str]:
    """The tables whose names suggest that they are kept for scoring."""
    found = [name for each in applications if HELD_OUT.search(name := variable_of(each))]
    for scope in {timeline.entry, *(each.leaf.scope for each in applications)}:
        end = Leaf(len(timeline.leaves), scope, None, timeline.now.facts, ())
        for name in filter(HELD_OUT.search, scope.bindings):
            lineage = Lineage(timeline, Application(end, ast.Name(name, ast.Load())))
            if lineage.is_table and not any(each.effect.kind == "cells" for each in lineage.changes):
                found.append(name)
    return list(dict.fromkeys(found))


def _location(scope: Scope, node: Any) -> Message:
    cell, line, column, *_ = scope.source.places[getattr(node, "lineno", 0)]
    return {"file": scope.source.path, "line": line, "column": column, **({"cell": cell} if cell else {})}

"""Finds the syntax errors that matter to a plan, and where the votes of a script may differ from those of the plan."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator

from ...plan import Caveat
from ..dependencies.file_access import FileAccess
from ..dependencies.graph import DependencyGraph
from ..dependencies.reachable import Reachable
from ..known_names import LFS, Target
from ..syntax.source import Source
from ..timeline.statements import Statement
from ..timeline.timeline import Timeline

READS_FILE = re.compile(r"open|(?:read|load)\w*")
#: This searches the text of a cell that doesn't parse.
ASSIGNED_NAME = re.compile(r"(?m)^\s*(\w+)\s*(?:\[.*\]\s*)?(?:[+|]?=|\.(?:app|ext|add|upd|ins|rem))")


def check_syntax(timeline: Timeline, needed: set[Statement]) -> None:
    """Raises the error of a module or a cell that doesn't parse, if the needed statements may depend on it."""
    # A module that is imported and never named is there for what it does.
    unused = timeline.unused_imports() if needed else set()
    modules = [each.alias[0] if each.alias else each.module for each in needed] + [each.module for each in unused]
    errors = [scope.source.error for scope in [timeline.lf_module, *modules] if scope and scope.source.error]
    if errors:
        raise min(errors, key=lambda error: error.position.file)
    for source in {scope.source for scope in timeline.scopes if scope.source.broken_cells}:
        _check_cells(source, [each for each in needed if each.scope.source is source], timeline.target)


def _check_cells(source: Source, needed: list[Statement], target: Target) -> None:
    """A cell matters if it may make or list LFs, or set or change what they use."""
    used = {path[0] for each in needed for function in each.facts.functions for path in function.uses}
    used |= {path[0] for each in needed for path in each.facts.uses}
    used -= {name for each in needed if each.external for name in each.facts.binds}
    factories = {each.function.name for each in needed if each.function}
    factories &= {call.name for each in needed if each.makes_lfs for call in each.facts.calls}
    for error, text in source.broken_cells.items():
        imported = re.findall(r"\w+", " ".join(re.findall(r"import\s.*", text)))
        bound = {*ASSIGNED_NAME.findall(text), *re.findall(r"(?:def|class)\s+(\w+)", text), *imported}
        if target.mention.search(text) or used & bound or factories.intersection(re.findall(r"\w+", text)):
            raise error


def find_caveats(graph: DependencyGraph, running: set[Statement]) -> list[Caveat]:
    if not any(each.makes_lfs for each in running):
        return []
    found = {
        *_unknown_variables(graph.timeline, running),
        *_written_files(graph, running),
        # An applier's list doesn't decide which slices count.
        *(_unsure_lists(graph.timeline) if graph.timeline.target is LFS else ()),
    }
    return sorted(found)


def _unknown_variables(timeline: Timeline, running: set[Statement]) -> Iterator[Caveat]:
    for statement in (each for each in timeline.statements if each not in running and not each.obstacle):
        code = [statement.facts, *(each.function.facts for each in timeline.call_graph.run_by(statement))]
        if any(facts.sets_unknown for facts in code):
            yield Caveat(
                statement.position,
                "LFs may vote otherwise than in the script, because this statement sets variables through "
                "globals() and isn't run. Assign those that LFs use by name.",
            )


def _written_files(graph: DependencyGraph, running: set[Statement]) -> Iterator[Caveat]:
    folders = graph.timeline.finder.working_folders
    readers = [each for each in running if any(READS_FILE.fullmatch(call.name) for call in each.facts.calls)]
    earlier = graph.timeline.statements[: max((each.index for each in readers), default=0)]
    for writer in (each for each in earlier if each.node and each.facts.calls and each not in running):
        reachable = Reachable(graph, writer)
        # What is fetched, or is written only where it is missing, would be no different from the file that is there.
        calls = reachable.calls + [call for header in writer.headers for call in header.facts.calls]
        if not reachable.has_side_effects or any(call.name in ("exists", "isfile", "is_file") for call in calls):
            continue
        writes = FileAccess(writer, reachable, folders).writes()
        later = [each for each in readers if writer < each and writes.files and not writes.may_make_any]
        read = {path for each in later for path in FileAccess(each, Reachable(graph, each), folders).named()}
        for name in map(os.path.basename, sorted(read & writes.files)[:1]):
            yield Caveat(
                writer.position,
                f'LFs may vote otherwise than in the script, because this statement writes "{name}" '
                "and isn't run. They read the file as it is now. Give them the value itself, or run the script.",
            )


def _unsure_lists(timeline: Timeline) -> Iterator[Caveat]:
    lists = timeline.applier_lists
    if len(lists) > 1 and lists[-1] in timeline.conditional_lists:
        earlier, last = lists[-2:]
        if earlier.scope is not last.scope or ast.dump(earlier.value) != ast.dump(last.value):
            yield Caveat(
                timeline.conditional_lists[last],
                "The applier under this test is the file's last, so its list is what votes, though the script may "
                "not get to it. If an earlier list should vote, move this above it, or remove it.",
            )
    if timeline.unknown_lists and not lists:
        yield Caveat(
            timeline.unknown_lists[-1].position,
            "The applier's list isn't known, so all of this file's LFs vote: it comes from an argument of a function "
            "that the file never calls. Call the function with the list, or hand the list to an applier.",
        )

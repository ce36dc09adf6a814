"""Finds the statements behind variables that hold rows."""

from __future__ import annotations

import ast
from typing import NamedTuple

from ..analysis.facts import Facts
from ..analysis.hazards import leaves_process, opens_to_write
from ..analysis.leaves import Leaf, Scope, bindings_at, targets
from ..analysis.needs import Slice
from ..analysis.planner import Planner
from ..analysis.reach import Reach
from ..analysis.relevance import Relevance
from ..analysis.rows.applications import applications_in, variable_of
from ..analysis.source import Unparsed
from ..analysis.timeline import Timeline
from ..analysis.vocabulary import LEAVES_PROCESS
from ..plan import Plan, Run, Step, digest_of

#: Calls that read their first argument, and write another.
COPIES_FILE = {"copy", "copy2", "copyfile", "copytree", "move", "rename", "replace", "make_archive"}


class Capture(NamedTuple):
    """A variable, or an expression that an applier is given, and the point at which its value counts."""

    name: str
    scope: Scope
    expression: ast.expr
    at: Leaf

    @property
    def variables(self) -> list[str]:
        return sorted({path[0] for path in Facts([self.expression]).uses})


class FramePlan(NamedTuple):
    plan: Plan
    #: By the number of steps that run before them.
    captures: dict[int, list[Capture]]
    #: Changes with the code of those steps, and with no other.
    digest: str


class FramePlanner(Planner):
    def __init__(self, timeline: Timeline, names: list[str]) -> None:
        super().__init__(timeline)
        if timeline.entry.source.error:
            raise timeline.entry.source.error
        self._captures = [self._capture(name) for name in names]
        self._reaches = {leaf: Reach(self.structure, set(), leaf) for leaf in timeline.leaves if leaf.node}

    def plan_frames(self, runs_all_writers: bool) -> FramePlan:
        """With `runs_all_writers`, every earlier statement that may make a file is taken to be behind the rows."""
        last = max((each.at for each in self._captures), key=lambda at: at.horizon)
        essential, needed = Slice(self.structure, follows_guesses=False), Slice(self.structure)
        for each in self._captures:
            for variable in each.variables:
                essential.add_variable(each.scope, variable, each.at)
                needed.add_variable(each.scope, variable, each.at)
        earlier = [
            leaf for leaf in self.timeline.leaves[: max((leaf.index for leaf in needed.kept), default=0)] if leaf.node
        ]
        writers = [
            leaf for leaf in earlier if not (leaf.obstacle or leaf.installed) and leaves_process(self._reaches[leaf])
        ]
        while found := [leaf for leaf in writers if leaf not in needed.kept and self._makes_input(leaf, needed.kept)]:
            for leaf in found:
                essential.add_statement(leaf, None)
                needed.add_statement(leaf, None)
        for leaf in earlier:
            is_wanted = leaf.setting in ("path", "process") or (runs_all_writers and leaf in writers)
            if is_wanted and not leaf.obstacle:
                needed.add_statement(leaf, None)
        relevance = Relevance(self.timeline, needed, last, None)
        self.kept, self._optional = needed.kept, relevance.optional

        steps: list[Step] = []
        starts: list[int] = []
        for unit in self.timeline.units:
            if leaves := [leaf for leaf in unit.leaves() if leaf in needed.kept or leaf in relevance.optional]:
                is_essential = not essential.kept.isdisjoint(leaves) or not relevance.set_ups.isdisjoint(leaves)
                step = self._step(unit, leaves, relevance, "value" if is_essential else "setting", False, False)
                steps.append(step._replace(is_reusable=False))
                starts.append(unit.leaf.index)
        self._check_modules()
        self._check_cells()
        captures: dict[int, list[Capture]] = {}
        for each in self._captures:
            captures.setdefault(sum(start <= each.at.horizon for start in starts), []).append(each)
        places = sorted((count, each.name) for count, some in captures.items() for each in some)
        digest = digest_of(f"{self._digest(needed.kept | relevance.optional)}{places}")
        return FramePlan(self._plan_of([Run(steps, {}, relevance.imports_any)]), captures, digest)

    def _capture(self, name: str) -> Capture:
        """Rows count as they are when an applier last gets them, or else at the end of the script."""
        timeline = self.timeline
        applied = [each for each in applications_in(timeline) if variable_of(each) == name]
        of_last_list = [each for each in applied if timeline.lists and each.leaf.index > timeline.lists[-1].index]
        for leaf, rows in [*of_last_list[:1], *applied[-1:]]:
            return self._before_votes(Capture(name, leaf.scope, rows, _point(leaf.scope, leaf.index - 1)))
        for scope in [timeline.entry, *(each for each in timeline.scopes if each.module is timeline.entry)]:
            if name in scope.bindings:
                end = _point(scope, len(timeline.leaves) - 1)
                return self._before_votes(Capture(name, scope, ast.Name(name, ast.Load()), end))
        for error, _ in timeline.entry.source.broken_cells[:1]:
            raise error
        known = list(map(variable_of, applications_in(timeline)))
        advice = f' It applies its LFs to "{known[-1]}".' if known else ""
        raise NoRows(
            f'The file sets no variable "{name}" at its top level.{advice}', timeline.entry.source.path, None, 1, 0
        )

    def _before_votes(self, capture: Capture) -> Capture:
        """What a script stores in its rows once it has their votes is no part of them."""
        _, scope, _, at = capture
        behind = {
            leaf for each in capture.variables for leaf in Slice(self.structure).add_variable(scope, each, at).kept
        }
        first = min((leaf for leaf in behind if leaf.obstacle), key=lambda leaf: leaf.index, default=None)
        if first is None:
            return capture
        earlier = _point(scope, first.index - 1)
        if all(bindings_at(scope, each, earlier) for each in capture.variables if bindings_at(scope, each, at)):
            return self._before_votes(capture._replace(at=earlier))
        cell, line, column, *_ = first.scope.source.places[first.node.lineno]
        reason = f'"{capture.name}" can\'t be the rows, because it comes from this statement: {first.obstacle}.'
        raise NoRows(reason, first.scope.source.path, cell, line, column)

    def _makes_input(self, writer: Leaf, needed: set[Leaf]) -> bool:
        """Whether it writes to a path or a database that a later statement names, by the same text or variable."""
        later = [leaf for leaf in needed if leaf.index > writer.index and leaf in self._reaches and not leaf.function]
        calls = [call for facts in self._reaches[writer].facts for call in facts.calls if call.node]
        named: list[ast.AST] = []
        for call in calls:
            is_own = any(function.name == call.name for function in self._reaches[writer].functions)
            if is_own or opens_to_write(call) or LEAVES_PROCESS.fullmatch(call.name) or call.name in COPIES_FILE:
                named += call.arguments[call.name in COPIES_FILE :]
                named += [call.node.func] if call.node and call.name.startswith("write_") else []
            elif call.path[:1] == ("subprocess",):
                named += call.arguments
        written = Facts(named)
        words = {word for text in written.texts for word in [text, *text.split()] if "." in word or "/" in word}
        variables = {
            leaf for path in written.uses for leaf, _ in targets(writer.scope, path, writer) if _is_place(leaf)
        }
        return any(
            not variables.isdisjoint(self._reaches[leaf].bindings)
            or any(words & facts.texts for facts in self._reaches[leaf].facts)
            for leaf in later
        )


class NoRows(Unparsed):
    """Its message is a whole sentence."""


def _point(scope: Scope, last: int) -> Leaf:
    """The place just after a statement."""
    point = Leaf(last + 1, scope, None, Facts([]), ())
    point.horizon = last
    return point


def _is_place(leaf: Leaf) -> bool:
    """Whether it sets a path, or a connection to a database."""
    if any(call.name in ("connect", "create_engine") for call in leaf.facts.calls):
        return True
    is_built = all(
        call.name in ("Path", "join", "format", "abspath", "dirname", "resolve") for call in leaf.facts.calls
    )
    return bool(leaf.facts.texts) and is_built and isinstance(leaf.node, ast.Assign)

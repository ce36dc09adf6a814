"""The statements that some values depend on."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ...plan import Path
from ..known_names import ADDS, REFLECTS, SHOWS
from ..syntax.facts import Function
from ..timeline.call_graph import methods_of
from ..timeline.statements import Mutation, Scope, Statement, definitions_in, resolve
from ..timeline.timeline import LOOPS, StatementTree, Timeline, statements_in

#: Calls that run none of the functions that they are given. The same is true of those that make LFs.
CALLS_NOTHING = ADDS | {"dict", "list", "preprocessor", "partial"}
#: Stands for a part of an object where the object must exist, but nothing in it is read.
NO_PART = ""


class Escapes(NamedTuple):
    """What a statement's calls may have left in its value, to be used later."""

    #: Closures, each with the variables of the function that made it.
    functions: list[tuple[Function, Scope, frozenset[str]]]
    paths: list[tuple[Scope, Path]]
    definitions: list[Statement]


class DependencyGraph:
    """What all sets of dependencies in one timeline share."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self._call_graph = timeline, timeline.call_graph
        classes = timeline.call_graph.classes
        self.script_classes = {each for each in classes if timeline.call_graph.is_script_class(each, timeline.now)}
        #: What must run with a statement for its loop to end, or its `try` to fail, as it would in the script.
        self.companions: defaultdict[Statement, list[Statement]] = defaultdict(list)
        #: The statements within each compound statement.
        self.within: dict[Statement, list[Statement]] = {}
        self._escapes: dict[Statement, Escapes] = {}
        for tree in (each for top in timeline.trees for each in top.subtrees() if each.bodies):
            self.within[tree.root] = tree.statements()[1:]
            self._find_companions(tree.root, list(tree.bodies.values()))

    def behind(self, statements: Iterable[Statement], at: Statement | None = None) -> set[Statement]:
        """The statements and all that they depend on. See `Dependencies.add`."""
        return Dependencies(self).add(statements, at).statements

    def behind_variable(self, scope: Scope, name: str, at: Statement) -> set[Statement]:
        return Dependencies(self).add_variable(scope, name, at).statements

    def escapes_of(self, statement: Statement) -> Escapes:
        if statement in self._escapes:
            return self._escapes[statement]
        found = self._escapes[statement] = Escapes([], [], [])
        called = {call.path for call in statement.facts.calls}
        used = [(statement.scope, path, path in called) for path in statement.facts.uses]
        for function, definition, _ in self._call_graph.run_by(statement):
            scope, called = definition.scope, {call.path for call in function.facts.calls}
            found.functions.extend((inner, scope, function.own_names) for inner in function.facts.functions)
            found.paths.extend((scope, path) for path in function.uses if statement.makes_lfs and path not in called)
            used += [(scope, path, path in called) for path in function.uses]
        for scope, path, is_called in used:
            for target, _ in resolve(scope, path, statement):
                if target.is_class or (target.facts.functions and not (is_called and target.function)):
                    found.definitions.append(target)
        return found

    def _find_companions(self, header: Statement, bodies: list[list[StatementTree]]) -> None:
        if isinstance(header.node, LOOPS):
            jumps = [each for each in self.within[header] if isinstance(each.node, (ast.Break, ast.Continue))]
            self.companions[header] = [
                jump
                for jump in jumps
                if [each for each in jump.headers if isinstance(each.node, LOOPS)][-1:] == [header]
            ]
        if isinstance(header.node, ast.Try):
            tried = statements_in(bodies[0])
            imports = [each for each in tried if each.facts.imports and not each.is_class]
            for statement in tried:
                self.companions[statement] += [
                    each for each in imports if each < statement and statement not in imports
                ]
            # A handler or an `else` runs only after what may fail has been tried. Printing is taken not to fail.
            may_fail = [each for each in tried if not any(SHOWS.fullmatch(call.name) for call in each.facts.calls)]
            for statement in statements_in(tree for body in bodies[1:-1] for tree in body):
                self.companions[statement] += [each for each in may_fail if not each.obstacle]


class Dependencies:
    """A set of statements that grows, by a work list, to hold all that they depend on."""

    def __init__(self, graph: DependencyGraph, follows_guesses: bool = True) -> None:
        self.graph, self._follows_guesses = graph, follows_guesses
        self.statements: set[Statement] = set()
        #: The variables that functions read when they are called.
        self.variables: set[tuple[Scope, str]] = set()
        self._seen: set[tuple[Any, ...]] = set()
        self._pending: list[tuple[Any, ...]] = []
        #: The attributes that the statements name so far, and the work that waits for each to be named.
        self._mentioned: set[str] = set()
        self._waiting: dict[str, list[tuple[Any, ...]]] = {}

    def add(self, statements: Iterable[Statement], at: Statement | None = None) -> Dependencies:
        """With `at`, this also adds what their values need in order to be used at that point."""
        for statement in statements:
            self._later(self._keep, statement)
            if statement.alias:
                self._later(self._use, statement.alias[0], (statement.alias[1],), at or statement, statement)
            if at:
                self._later(self._complete, statement, None, at, None)
            self._finish()
        return self

    def add_variable(self, scope: Scope, name: str, at: Statement) -> Dependencies:
        self._later(self._use, scope, (name,), at, at)
        self._finish()
        return self

    def _later(self, work: Callable[..., None], *arguments: Any) -> None:
        task = (work, *arguments)
        if task not in self._seen:
            self._seen.add(task)
            self._pending.append(task)

    def _finish(self) -> None:
        while self._pending:
            work, *arguments = self._pending.pop()
            work(*arguments)

    def _mention(self, names: Iterable[str]) -> None:
        for name in set(names) - self._mentioned:
            self._mentioned.add(name)
            for task in self._waiting.pop(name, []):
                self._later(*task)

    def _keep(self, statement: Statement) -> None:
        self.statements.add(statement)
        for other in statement.headers + ([] if statement.obstacle else self.graph.companions[statement]):
            self._later(self._keep, other)
            if other.alias:
                self._later(self._use, other.alias[0], (other.alias[1], NO_PART), other, other)
        if statement.obstacle or statement.alias:
            return
        facts, scope, adder = statement.facts, statement.scope, _adding_method(statement)
        self._mention([*facts.attributes, *(call.name for call in facts.calls)])
        for path in [*facts.uses, *statement.evaluated_names()]:
            self._later(self._use, scope, (path[0], NO_PART) if path == adder else path, statement, statement)
        if statement.calls_any(("getattr", "getmembers")):
            self._mention(["*"])
        if statement.calls_any(REFLECTS) or ("sys", ".modules", "[") in facts.uses:
            self._use_all_definitions(scope, statement)
        if may_call(statement) and not statement.is_definition:
            for function in facts.functions:
                self._later(self._call, function, scope, statement)

    def _use_all_definitions(self, scope: Scope, at: Statement) -> None:
        for name in definitions_in(scope) + definitions_in(scope.module):
            self._later(self._use, scope, (name,), at, at)

    def _use(self, scope: Scope, path: Path, at: Statement, bound_at: Statement) -> None:
        """`bound_at` is where the path is read, and `at` is where its object is used."""
        for target, rest in resolve(scope, path, at, bound_at):
            self._later(self._keep, target)
            if not target.alias and path[1:] != (NO_PART,):
                taken_at = bound_at if rest and bound_at is not at else None
                self._later(self._complete, target, rest[0] if rest else None, at, taken_at)

    def _complete(self, maker: Statement, part: str | None, at: Statement, taken_at: Statement | None) -> None:
        """Adds what the object that `maker` makes needs at `at`: the changes to it, and all that it holds or calls.

        Once `part` has been taken out of it, at `taken_at`, only changes within its parts count.
        """
        for mutation in maker.mutations:
            by = mutation.by
            is_too_late = by.index > at.last_before or by is at
            is_too_late |= taken_at is not None and by.index > taken_at.last_before and not mutation.is_deep
            if not is_too_late and (self._follows_guesses or not by.is_guess) and _may_affect(mutation, part, maker):
                self._later(self._keep, by)
                self._later(self._complete, by, NO_PART, at, None)
        if maker.obstacle:
            return
        for path in maker.holds + maker.evaluated_names():
            self._later(self._use, maker.scope, path, at, maker)
        if not may_call(at):
            return
        for function in maker.facts.functions:
            task = (self._call, function, maker.scope, at)
            names = self._names_that_call(maker, function)
            if not names or self._mentioned.intersection(names):
                self._later(*task)
            for name in names:
                self._waiting.setdefault(name, []).append(task)
        functions, paths, definitions = self.graph.escapes_of(maker)
        for function, scope, hidden in functions:
            self._later(self._call, function, scope, at, hidden)
        for scope, path in paths:
            self._later(self._use, scope, path, at, maker)
        for definition in definitions:
            self._later(self._complete, definition, NO_PART, at, None)

    def _names_that_call(self, class_: Statement, method: Function) -> list[str]:
        """A method of a script class is needed only once one of these is mentioned. Other functions always are."""
        if class_ not in self.graph.script_classes or not method.name:
            return []
        if method.name == "__init__":
            return [class_.node.name, "__init__"]
        return [] if method.name.startswith("__") else [method.name, "*"]

    def _call(self, function: Function, scope: Scope, at: Statement, hidden: frozenset[str] = frozenset()) -> None:
        self._mention([*function.attributes, *(call.name for call in function.calls)])
        paths = [(scope, path) for path in function.uses if path[0] not in hidden]
        for level, name, taken in function.imported:
            if found := scope.module.imports.get((level, name)):
                paths += [(found[1], path) for path in taken]
        for owner, path in paths:
            self.variables.add((owner.owner(path[0]), path[0]))
            self._later(self._use, owner, path, at, at)
        if function.reads_any_global:
            self._use_all_definitions(scope, at)


def may_call(statement: Statement) -> bool:
    """This is also true of the point at which LFs are applied, which has no node."""
    makers, calls = statement.scope.target.makers, statement.facts.calls
    return statement.node is None or any(call.name not in CALLS_NOTHING and call.name not in makers for call in calls)


def _adding_method(statement: Statement) -> Path:
    """The path `words.append`, for a statement such as `words.append(word)`, which reads nothing of `words`."""
    path = statement.called_path if isinstance(statement.node, ast.Expr) else ()
    return path if len(path) == 2 and path[1][1:] in ADDS and not statement.setting else ()


def _may_affect(mutation: Mutation, part: str | None, maker: Statement) -> bool:
    if part == NO_PART:
        return False
    if part is None or mutation.part is None or part == mutation.part:
        return True
    if maker.instance_of and part.startswith("."):
        return bool({mutation.part[1:], "*"} & _attributes_behind(maker.instance_of, part[1:]))
    are_other_keys = len(part) > 1 and len(mutation.part) > 1 and part[0] == mutation.part[0] == "["
    return not are_other_keys


def _attributes_behind(class_: Statement, name: str) -> set[str]:
    """The attribute and, if it is a method, all those that it names, directly or not."""
    methods = methods_of(class_)
    names = [name]
    for each in names:
        if each in methods:
            names += methods[each].function.attributes.difference(names)
    return set(names)

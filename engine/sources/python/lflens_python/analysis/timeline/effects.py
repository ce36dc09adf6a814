"""Works out what a statement does to the objects that earlier ones made."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ...plan import NEEDS_VOTES, Path
from ..known_names import CHANGES_OBJECT, CONFIGURES, REGISTERS
from ..syntax.expressions import alternatives_of, held_by, held_by_all
from ..syntax.facts import Call, Change, Function, changes_by
from .call_graph import Callee, CallGraph, methods_of
from .statements import Mutation, Scope, Statement, bindings_at, resolve

SETTINGS = {"sys.path": "path", "site.addsitedir": "path", "os.environ": "process", "os.chdir": "process"}
SETTINGS |= {"os.putenv": "process", "dotenv.load_dotenv": "process", "sys.setrecursionlimit": "process"}
#: Through how many calls an argument is followed.
MAX_DEPTH = 3

#: A change, with the scope in which its path is resolved.
ScopedChange = tuple[Scope, Change]


class Effects:
    def __init__(self, statement: Statement, call_graph: CallGraph) -> None:
        self._statement, self._scope, self._call_graph = statement, statement.scope, call_graph

    def record(self) -> None:
        """Fills in what the statement holds, makes and changes, and adds it to the mutations of what it changes."""
        statement, calls = self._statement, self._statement.facts.calls
        statement.holds += self._held()
        if self._call_graph.applies_lfs(calls, self._scope, statement):
            statement.obstacle = NEEDS_VOTES
        else:
            statement.makes_lfs = self._call_graph.makes_lfs(calls, self._scope, statement)
        if any(name in self._scope.target.makers for (name,) in statement.evaluated_names()):
            statement.makes_lfs = True
            self._scope.star_imports.append(statement)
        statement.obstacle = statement.obstacle or self._inherited_obstacle()

        changes = [*self._own_changes()]
        for function, definition, _ in self._call_graph.run_by(statement):
            changes += self._changes_of(function, definition.scope)
        known = [change for scope, change in changes if self._record_change(scope, change)]
        statement.is_guess = bool(known) and not any(change.is_sure for change in known)
        # What a script stores in its table after applying LFs isn't meant for them.
        if statement.obstacle == NEEDS_VOTES and changes and not any(change.method for _, change in changes):
            statement.is_guess = True

    def _held(self) -> list[Path]:
        statement, facts = self._statement, self._statement.facts
        held = held_by(statement.value) + [path for paths in facts.sources.values() for path in paths]
        if statement.is_class:
            return held + list(facts.uses)
        if statement.function:
            held += held_by_all(statement.function.node.args.defaults + statement.function.node.args.kw_defaults)
        for call in facts.calls:
            may_keep = any(map(_may_keep_arguments, self._call_graph.callees(call, self._scope, statement)))
            may_keep |= bool(statement.function or CHANGES_OBJECT.fullmatch(call.name))
            if may_keep or self._call_graph.makes_lfs([call], self._scope, statement):
                held += held_by_all(call.arguments)
        return held

    def _inherited_obstacle(self) -> str:
        statement = self._statement
        blocked = [header for header in statement.headers if header.obstacle]
        # An LF whose resource can't be had is still made, so that it can be named as the one that is lost.
        for path in [] if statement.is_definition else statement.facts.uses:
            bindings = bindings_at(self._scope, path[0], statement)
            blocked += bindings if all(each.obstacle for each in bindings) else []
        return blocked[0].obstacle if blocked else ""

    def _own_changes(self) -> Iterator[ScopedChange]:
        scope, facts = self._scope, self._statement.facts
        yield from ((scope, change) for change in facts.changes if not self._is_own_method(change))
        for call in facts.calls:
            yield from ((scope, change) for change in self._changed_arguments(call, scope, None))
            yield from self._changed_by_alias(call, scope)
            self._record_setting(scope, call.path)
            if call.name in REGISTERS and len(call.path) > 1:
                yield scope, Change(call.path[:-1], None, call.name)

    def _changes_of(self, function: Function, scope: Scope) -> Iterator[ScopedChange]:
        """What a function that the statement runs changes outside itself, or in the defaults of its parameters."""
        calls = function.facts.calls
        changes = function.changes + [each for call in calls for each in self._changed_arguments(call, scope, function)]
        yield from ((scope, change) for change in changes if change.path[0] not in function.own_names)
        for change in (each for each in changes if each.path[0] in function.defaults):
            for path in alternatives_of(function.defaults[change.path[0]]):
                yield scope, change._replace(path=path + change.path[1:], is_sure=False)
        for call in calls:
            if call.path and call.path[0] not in function.own_names:
                yield from self._changed_by_alias(call, scope)
        for name in function.assigned_outside:
            if name not in function.own_names:
                self._record_assignment(scope.owner(name), name)

    def _changed_by_alias(self, call: Call, scope: Scope) -> list[ScopedChange]:
        """`add("word")` changes `words`, after `add = words.add`."""
        aliases = [target for target, rest in resolve(scope, call.path, self._statement) if not rest]
        return [(alias.scope, change) for alias in aliases for change in changes_by(held_by(alias.value))]

    def _is_own_method(self, change: Change) -> bool:
        """What a method of the project's own classes changes is read from its code, not guessed from its name."""
        for target, rest in self._statement.resolve(change.path):
            classes = [target.instance_of or target, *(each for each, _ in target.resolve(target.called_path))]
            if not rest and any(each.is_class and change.method in methods_of(each) for each in classes):
                return True
        return False

    def _changed_arguments(self, call: Call, scope: Scope, within: Function | None, depth: int = 0) -> Iterator[Change]:
        if not call.node or depth >= MAX_DEPTH:
            return
        for function, definition, is_bound in self._call_graph.callees(call, scope, self._statement, within):
            given = _arguments_by_parameter(call.node, function, is_bound)
            same = {name: alternatives_of(value) for name, value in given.items()}
            contained = {name: held_by(value) for name, value in given.items() if not same[name]}
            if is_bound and function.positional and call.name == function.name and call.path[:-1]:
                same[function.positional[0]] = [call.path[:-1]]
            changes = function.changes[:]
            for inner in function.facts.calls if any([*same.values(), *contained.values()]) else []:
                changes += self._changed_arguments(inner, definition.scope, function, depth + 1)
            for change in changes:
                name, rest = change.path[0], change.path[1:]
                yield from (change._replace(path=path + rest) for path in same.get(name, []))
                if rest and rest[0].startswith("["):
                    yield from (change._replace(path=path + rest[1:]) for path in contained.get(name, []))

    def _record_assignment(self, scope: Scope, name: str) -> None:
        """A function may not get to its assignment of a global, so the earlier value is still needed."""
        earlier = bindings_at(scope, name, self._statement)
        for binding in earlier:
            binding.mutations.append(Mutation(self._statement, None, False))
        if not earlier:
            scope.bind(name, self._statement)
        self._statement.changes.append((scope, (name,)))

    def _record_setting(self, scope: Scope, path: Path) -> None:
        for target, rest in resolve(scope, path, self._statement):
            self._statement.setting = SETTINGS.get(target.external + "".join(rest), self._statement.setting)

    def _record_change(self, scope: Scope, change: Change) -> bool:
        """Adds a mutation to each object that the change may reach, and gives whether there is any."""
        statement = self._statement
        self._record_setting(scope, change.path)
        if any(target.module and not rest for target, rest in resolve(scope, change.path, statement)):
            if change.part is None:
                return False
            change = Change((*change.path, change.part), None, "")
        is_through_module = any(each.module for each, _ in resolve(scope, change.path[:1], statement))
        has_changed = False
        pending = [(scope, change.path, statement, False)]
        seen = set()
        while pending:
            owner, path, when, is_within = pending.pop()
            for target, rest in resolve(owner, path, statement, when):
                if target in seen or target.alias or target.module or target is statement:
                    continue
                seen.add(target)
                if target.external:
                    if statement.sets_up_process or not _configures_package(change, target, rest):
                        continue
                    statement.setting = "seed" if change.method.endswith("seed") else "package"
                elif when is statement and change.is_sure and not is_through_module:
                    part = (*path[1:], change.part or "")[0]
                    statement.changes.append((scope, (path[0], part) if target.instance_of and part else path[:1]))
                # All of spaCy's pipelines for a language share its `Defaults`.
                if ".Defaults" in rest:
                    statement.setting = "package"
                has_changed = True
                is_deep = is_within or bool(rest)
                changed = None if is_within or target.external else rest[0] if rest else change.part
                target.mutations.append(Mutation(statement, changed, is_deep))
                same = [each for paths in target.facts.sources.values() for each in paths]
                if not (target.is_definition or target.makes_lfs):
                    pending += [(target.scope, each, target, is_deep) for each in (target.holds if is_deep else same)]
        return has_changed


def _configures_package(change: Change, imported: Statement, rest: Path) -> bool:
    """`nltk.data.path.append(…)` changes a package, where `np.append(…)` only has the name of such a method."""
    is_on_object = bool(rest) or isinstance(imported.node, ast.ImportFrom)
    return not change.method or bool(CONFIGURES.fullmatch(change.method)) or (is_on_object and change.is_sure)


def _may_keep_arguments(callee: Callee) -> bool:
    """A method may keep them in its object, and a function in a closure or by returning them."""
    function = callee.function
    if callee.is_bound or function.facts.functions:
        return True
    returned = held_by_all(
        node.value for node in ast.walk(function.node) if isinstance(node, ast.Return) and node.value
    )
    return any(len(path) == 1 and path[0] in function.parameters for path in returned)


def _arguments_by_parameter(call: ast.Call, function: Function, is_bound: bool) -> dict[str, ast.expr]:
    positional, parameters = function.positional[is_bound:], function.node.args
    given = function.match_arguments(zip(positional, call.args), call.keywords)
    if parameters.vararg:
        given[parameters.vararg.arg] = ast.Tuple(call.args[len(positional) :], ast.Load())
    if parameters.kwarg:
        others = [each.value for each in call.keywords if each.arg not in function.parameters]
        given[parameters.kwarg.arg] = ast.Tuple(others, ast.Load())
    return given

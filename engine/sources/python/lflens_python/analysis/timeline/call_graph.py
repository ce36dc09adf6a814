"""Which of the project's functions a call runs, and whether it makes LFs or hands them to an applier."""

from __future__ import annotations

import ast
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ..known_names import SUPPLIED_PACKAGES
from ..syntax.expressions import held_by, is_call_of, last_name, path_of
from ..syntax.facts import Call, Function, function_of
from .statements import Scope, Statement, resolve


class Callee(NamedTuple):
    function: Function
    #: The statement that defines the function, or its class.
    definition: Statement
    is_bound: bool = False


class DirectCalls(NamedTuple):
    """What a function's own calls do, without following them further."""

    callees: list[Callee]
    makes_lfs: bool
    applies_lfs: bool


def inherited_by(class_: Statement) -> dict[str, Callee]:
    """The methods that a class has from the project's other classes."""
    found: dict[str, Callee] = {}
    for base in reversed(class_.node.bases):
        for parent, rest in class_.resolve(path_of(base)):
            if parent.is_class and not rest and parent < class_:
                found.update(methods_of(parent))
    return found


def methods_of(class_: Statement) -> dict[str, Callee]:
    if class_.methods is None:
        class_.methods = inherited_by(class_)
        for node in class_.node.body:
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                is_static = any(last_name(each) == "staticmethod" for each in node.decorator_list)
                class_.methods[node.name] = Callee(function_of(node), class_, not is_static)
    return class_.methods


class CallGraph:
    """Names are resolved in `scope`, as they are at `at`. `within` is the function that the calls are in, if any."""

    def __init__(self) -> None:
        self.classes: list[Statement] = []
        self._methods: dict[str, list[Callee]] = {}
        #: The indexes of the statements that may change what a name calls. Between two of them, answers stay valid.
        self.rebindings: list[int] = []
        self._direct_calls: dict[tuple[Function, Scope, int], DirectCalls] = {}

    def add_class(self, class_: Statement) -> None:
        self.classes.append(class_)
        for name, method in methods_of(class_).items():
            self._methods.setdefault(name, []).append(method)

    def callees(self, call: Call, scope: Scope, at: Statement, within: Function | None = None) -> list[Callee]:
        """The project's functions that a call may run. For an unknown object, those are all methods of that name."""
        is_local = not call.path or (within is not None and call.path[0] in within.own_names)
        found = [] if is_local else list(resolve(scope, call.path, at))
        callees = []
        for target, rest in found:
            class_ = target if target.is_class else target.instance_of
            if target.function and not rest:
                callees.append(Callee(target.function, target))
            elif class_ and len(rest) <= 1:
                method = methods_of(class_).get(rest[0][1:] if rest else "__init__" if target.is_class else "__call__")
                callees += [method] if method else []
        is_method = len(call.path) != 1
        if callees or not is_method or any(each.external or each.module for each, _ in found):
            return callees
        is_literal = found and all(not each.facts.calls and not each.facts.uses for each, _ in found)
        return [] if is_literal else self._methods.get(call.name, [])

    def reached(self, calls: list[Call], scope: Scope, at: Statement, within: Function | None = None) -> list[Callee]:
        """The functions that calls may run, directly or not."""
        found = self._called(calls, scope, at, within)
        seen = set(found)
        for callee in found:
            following = [each for each in self._calls_of(callee, at).callees if each not in seen]
            seen.update(following)
            found += following
        return found

    def run_by(self, statement: Statement) -> list[Callee]:
        return self.reached(statement.facts.calls, statement.scope, statement)

    def _called(self, calls: list[Call], scope: Scope, at: Statement, within: Function | None) -> list[Callee]:
        distinct = {(call.path, call.name): call for each in calls for call in [each, *_implied_calls(each, scope, at)]}
        return list(dict.fromkeys(each for call in distinct.values() for each in self.callees(call, scope, at, within)))

    def _calls_of(self, callee: Callee, at: Statement) -> DirectCalls:
        function, scope = callee.function, callee.definition.scope
        key = (function, scope, bisect_right(self.rebindings, at.last_before))
        if key not in self._direct_calls:
            distinct = {(call.path, call.name): call for call in function.calls}.values()
            self._direct_calls[key] = DirectCalls(
                self._called(function.calls, scope, at, function),
                any(is_lf_maker(call, scope, at) for call in distinct),
                any(is_applier(call, scope, at) for call in distinct),
            )
        return self._direct_calls[key]

    def makes_lfs(self, calls: list[Call], scope: Scope, at: Statement, within: Function | None = None) -> bool:
        return any(is_lf_maker(call, scope, at) for call in calls) or any(
            self._calls_of(callee, at).makes_lfs for callee in self.reached(calls, scope, at, within)
        )

    def applies_lfs(self, calls: list[Call], scope: Scope, at: Statement, within: Function | None = None) -> bool:
        return any(is_applier(call, scope, at) for call in calls) or any(
            self._calls_of(callee, at).applies_lfs for callee in self.reached(calls, scope, at, within)
        )

    def function_makes_lfs(self, callee: Callee, at: Statement) -> bool:
        return self.makes_lfs(callee.function.calls, callee.definition.scope, at, callee.function)

    def function_applies_lfs(self, callee: Callee, at: Statement) -> bool:
        return self.applies_lfs(callee.function.calls, callee.definition.scope, at, callee.function)

    def lf_sites(self, function: Function, scope: Scope, at: Statement) -> int:
        return sum(self.makes_lfs([call], scope, at, function) for call in function.facts.calls)

    def is_script_class(self, class_: Statement, at: Statement) -> bool:
        """Whether a class does a script's work: it makes or applies LFs, and is no kind of LF itself."""
        has_own_bases = all(
            last_name(base) in ("object", "ABC") or any(each.is_class for each, _ in class_.resolve(path_of(base)))
            for base in class_.node.bases
        )
        methods = methods_of(class_).values() if has_own_bases and not class_.node.decorator_list else ()
        return any(self.function_applies_lfs(each, at) or self.function_makes_lfs(each, at) for each in methods)


def is_applier(call: Call, scope: Scope, at: Statement) -> bool:
    return any(scope.target.applier.fullmatch(name) for name in [call.name, *_snorkel_names(call, scope, at)])


def is_lf_maker(call: Call, scope: Scope, at: Statement) -> bool:
    return any(name in scope.target.makers for name in _snorkel_names(call, scope, at))


def _snorkel_names(call: Call, scope: Scope, at: Statement, depth: int = 0) -> Iterator[str]:
    """What a call's function is named in Snorkel or `lflens`, if it comes from there or extends one that does."""
    found = list(resolve(scope, call.path, at))
    if not found:
        yield call.name
    for target, rest in found if depth < 8 else []:
        is_star = target.external.endswith("*")
        if target.package in SUPPLIED_PACKAGES or (is_star and not rest):
            yield call.name if rest or is_star else target.external.rpartition(".")[2]
        elif not rest and not target.function:
            if is_call_of(target.value, *scope.target.decorators):
                yield last_name(target.value.func)
            for path in filter(None, map(path_of, target.node.bases) if target.is_class else held_by(target.value)):
                yield from _snorkel_names(Call.to(path), target.scope, target, depth + 1)


def _implied_calls(call: Call, scope: Scope, at: Statement) -> list[Call]:
    """A function that `map` is given is called too, and so is one that a `partial` or a dictionary stands for."""
    paths = [path_of(call.arguments[0])] if call.name in ("map", "starmap", "apply") and call.arguments else []
    for target, rest in resolve(scope, call.path, at):
        if target.scope is scope and not target.makes_lfs and not target.function and rest[:1] in ((), ("[",)):
            paths += held_by(target.value)
    return [Call.to(path) for path in paths if path]

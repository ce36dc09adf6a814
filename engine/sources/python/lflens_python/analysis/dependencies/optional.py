"""Chooses what runs beside the statements that are shown to be needed.

Python can change an object in more ways than an analysis can follow. So a statement runs unless it can't get hold of
anything that the needed ones use, or it has side effects. A dependency that was missed then costs time, and not votes.
"""

from __future__ import annotations

import ast
import os
import sys
from functools import cache
from importlib.machinery import PathFinder

from ..known_names import CHANGES_ANY_VARIABLE, STATELESS, SUPPLIED_PACKAGES
from ..syntax.expressions import last_name, path_of
from ..syntax.facts import Function
from ..timeline.statements import Scope, Statement, resolve
from .graph import Dependencies, may_call
from .reachable import CONSTRUCTORS, Reachable

#: These mean nothing apart from their function or loop.
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Global, ast.Nonlocal, ast.Pass)


class Selection:
    """The statements of one run. It adds to `needed` those that surely set up what the needed ones use."""

    def __init__(self, needed: Dependencies, at: Statement, frames: set[Statement] | None) -> None:
        """`frames` are the statements that make the script's rows. It is None where those rows are what is needed."""
        self.needed, self.at, self._graph = needed.statements, at, needed.graph
        earlier = needed.graph.timeline.statements[: at.last_before + 1]
        self._statements = [each for each in earlier if each.node and self.needed]
        #: The statements that hold the rows, or what is worked out from a table.
        self._data: set[Statement] = set()
        self._reachable: dict[Statement, Reachable] = {}
        for statement in self._statements:
            reachable = self._reachable[statement] = Reachable(self._graph, statement, data=self._data)
            is_value = frames is not None and not (statement.is_definition or statement in self.needed)
            if statement in (frames or ()) or (is_value and (reachable.reads_table or reachable.bindings & self._data)):
                self._data.add(statement)

        #: The statements that set up what the needed ones use, through code that only they call.
        self.set_ups: set[Statement] = set()
        #: The others that run. The run goes on where one of them fails.
        self.optional: set[Statement] = set()
        #: The optional ones that may change a package, and the statements whose values any optional one may change.
        self.package_changers: set[Statement] = set()
        self.changed: set[Statement] = set()
        self.imports_dynamically = False
        while found := self._find_set_ups():
            self.set_ups |= found
            needed.add(found, at)
        self._variables_of_functions = needed.variables
        self._choose_optional()

    def _find_set_ups(self) -> set[Statement]:
        runnable = [each for each in self._statements if not (each.obstacle or isinstance(each.node, JUMPS))]
        others = [each for each in runnable if each not in self.needed]
        setters = {
            statement: self._setters(Reachable(self._graph, statement, data=self._data, is_sure=True), statement)
            for statement in others
            if self._setters(self._reachable[statement], statement)
        }
        # A function that LFs call themselves only fills a cache.
        makers = [each for each in self.needed if each.makes_lfs and setters]
        called = {one for each in makers for one in Reachable(self._graph, each, self.at, self._data, True).functions}
        return {each for each in others if setters.get(each, set()) - called or self._is_registered(each)}

    def _setters(self, reachable: Reachable, at: Statement) -> set[Function]:
        """The functions that surely change something that is needed."""
        found = set()
        for function, scope, holder in reachable.functions.values():
            changed = {change.path[0] for change in function.changes if change.is_sure}
            outer = [each for name in changed - function.own_names for each, _ in resolve(scope, (name,), at)]
            receiver = "cls" if holder and holder.is_class else "self"
            changes_holder = receiver in changed & function.own_names and function.name not in CONSTRUCTORS
            changes_outer = any(each in self.needed and not each.external for each in outer)
            if changes_outer or (changes_holder and holder in self.needed):
                found.add(function)
        return found

    def _is_registered(self, statement: Statement) -> bool:
        """Whether a decorator such as `@checks.add` or `@describe.register(int)` hands it to a needed object."""
        called = [path_of(getattr(each, "func", each)) for each in getattr(statement.node, "decorator_list", [])]
        return any(
            rest and each in self.needed and not (each.is_reference or each.is_class)
            for path in called
            for each, rest in statement.resolve(path)
        )

    def _choose_optional(self) -> None:
        of_needed = [self._reachable[each] for each in self.needed & self._reachable.keys()]
        self._packages = {name for reachable in of_needed for name in reachable.packages}
        self._packages |= {name.split(".")[0] for each in self.needed for name in _imported_by(each)}
        self._modules = {each.scope.module for each in self.needed}
        #: The statements whose values could be changed in a way that matters.
        self._state = set(filter(_is_mutable, self.needed))
        #: The part of the state that packages have made. Working out a value from it leaves it as it was.
        self._package_state = set(filter(self._is_made_by_package, self._state))
        self._unused_imports = self._graph.timeline.unused_imports()
        self._blocked, self._foreign = self._find_blocked(), self._find_foreign()
        rest = [each for each in self._statements if each not in self.needed and each not in self._blocked]
        size = -1
        while size < len(self._state) + len(self.optional):
            size = len(self._state) + len(self.optional)
            for statement in rest:
                self._consider(statement)
        self.imports_dynamically |= any(reachable.imports_dynamically for reachable in of_needed)
        # What Python then imports by itself may use any name of the project's modules.
        for statement in rest if self.imports_dynamically else []:
            is_imported = statement.scope.module is not self._graph.timeline.lf_module
            if is_imported and statement.facts.binds and statement not in self._foreign:
                self._add(statement)

    def _consider(self, statement: Statement) -> None:
        if isinstance(statement.node, JUMPS) or (_only_binds_name(statement) and statement not in self.optional):
            if self._is_imported_for_effect(statement):
                self._add(statement)
                self.package_changers.add(statement)
            return
        reachable = self._reachable[statement]
        # A decorator may call its function at once.
        when_called = self._when_called(statement) if statement.function else reachable
        touched = (reachable.bindings | when_called.bindings) & self._state
        packages = reachable.packages & self._packages - STATELESS
        changes_any = self._may_change_any_variable(reachable)
        is_around = isinstance(statement.node, ast.With) and not self.needed.isdisjoint(self._graph.within[statement])
        if not (changes_any or (statement not in self._foreign and (touched or packages or is_around))):
            return
        # Each random draw changes those after it.
        has_effect = any(facts.has_effect for facts in reachable.facts) or reachable.is_random
        touches_own_state = any(not (each in self._package_state or _is_plain_function(each)) for each in touched)
        only_reads = not (has_effect or changes_any or touches_own_state)
        if statement.facts.binds and not _is_constant(statement):
            self._state.add(statement)
            self._package_state |= {statement} if only_reads else set()
        if only_reads:
            return
        self._add(statement)
        self._state.update(filter(_is_mutable, reachable.bindings))
        self.changed |= touched
        self.imports_dynamically |= reachable.imports_dynamically
        uses_package = packages or (touched & self._package_state) - self.needed or (changes_any and reachable.external)
        if uses_package and has_effect and not any(each.makes_lfs for each in touched):
            self.package_changers.add(statement)

    def _add(self, statement: Statement) -> None:
        pending = [statement]
        for each in pending:
            if each in self.optional or each in self.needed or each in self._blocked or not each.node:
                continue
            self.optional.add(each)
            pending += self._requirements(each)
            # Its functions may be called at any time up to the applier.
            later = [*(self._when_called(each).bindings if each.facts.functions else []), *_free_variables(each)]
            pending += [one for one in later if one in self._reachable and one not in self._foreign]

    def _when_called(self, statement: Statement) -> Reachable:
        return Reachable(self._graph, statement, self.at, self._data)

    def _requirements(self, statement: Statement) -> list[Statement]:
        bindings = self._reachable[statement].bindings
        if statement.alias:
            bindings = {each for each, _ in resolve(statement.alias[0], (statement.alias[1],), statement)}
        mutations = [one for each in bindings - self.needed if not each.external for one in each.mutations]
        changers = [each.by for each in mutations if each.by.index <= statement.last_before]
        # A `while` may never end without all of its body.
        body = self._graph.within[statement] if isinstance(statement.node, ast.While) else []
        found = [*statement.headers, *self._graph.companions[statement], *bindings, *changers, *body]
        return [each for each in found if each in self._reachable]

    def _find_blocked(self) -> set[Statement]:
        """The statements that must not run unless they are needed, and all that require those."""
        blocked = {each for each in self._statements if each in self._data or self._is_unsafe(each)}
        required = {each: self._requirements(each) for each in {*self._statements} - self.needed - blocked}
        while more := {each for each, others in required.items() if not blocked.isdisjoint(others)} - blocked:
            blocked |= more
        return blocked

    def _is_unsafe(self, statement: Statement) -> bool:
        if statement.obstacle or isinstance(statement.value, (ast.Yield, ast.YieldFrom, ast.Await)):
            return True
        if statement in self.needed or statement.external:
            return False
        reachable, others = self._reachable[statement], statement.scope.target.others
        if others and any(others.fullmatch(call.name) for call in reachable.calls):
            return True
        return reachable.has_side_effects or (isinstance(statement.node, ast.With) and reachable.has_unknown_name)

    def _find_foreign(self) -> set[Statement]:
        """The statements that call on a package which the needed ones do not use. It may write, or be missing."""
        found: set[Statement] = set()
        for statement, reachable in self._reachable.items():
            subject = statement.called_path or next((change.path for change in statement.facts.changes), ())
            names = {statement.package} if statement.external else reachable.packages if reachable.functions else ()
            is_foreign = not all(name in self._packages or _is_standard(name) for name in names)
            is_foreign |= any(each in found for each, _ in statement.resolve(subject))
            is_foreign |= isinstance(statement.node, (ast.With, ast.ClassDef)) and bool(found & reachable.bindings)
            if is_foreign and statement not in self.needed:
                found.add(statement)
        return found

    def _is_made_by_package(self, statement: Statement) -> bool:
        reachable = self._reachable.get(statement)
        return bool(reachable and not reachable.is_random and not all(map(_is_standard, reachable.packages)))

    def _may_change_any_variable(self, reachable: Reachable) -> bool:
        """Whether it gets at the needed variables without naming their objects, as through `globals()` or a module."""
        names = [call.path[0] for call in reachable.calls if len(call.path) == 1]
        names += ["locals" for call in reachable.calls if call.name == "vars" and not call.arguments]
        assigning = [(each, scope) for each, scope, _ in reachable.functions.values() if each.assigned_outside]
        return (
            any(map(CHANGES_ANY_VARIABLE.fullmatch, [*names, *reachable.external]))
            or any(function.facts.outer_names & self._needed_names(scope.module) for function, scope in assigning)
            or not reachable.modules.isdisjoint(self._modules)
            or (reachable.imports_dynamically and len(self._modules) > 1)
        )

    def _needed_names(self, module: Scope) -> set[str]:
        names = {name for each in self.needed if each.scope.module is module for name in each.facts.binds}
        return names | {name for owner, name in self._variables_of_functions if owner.module is module}

    def _is_imported_for_effect(self, statement: Statement) -> bool:
        """An import that nothing names may be a plug-in of a package that the needed statements use."""
        is_package = bool(statement.external) and not _is_standard(statement.package)
        return is_package and statement in self._unused_imports and not all(map(_is_standard, self._packages))


@cache
def _is_standard(package: str) -> bool:
    prefix = os.path.dirname(os.path.dirname(os.__file__))
    folders = [each for each in sys.path if each.startswith(prefix) and "-packages" not in each]
    return package in (*sys.builtin_module_names, *SUPPLIED_PACKAGES) or bool(PathFinder.find_spec(package, folders))


def _imported_by(statement: Statement) -> list[str]:
    inner = [name for function in statement.facts.functions for _, name, _ in function.imported]
    return [statement.external, *inner] if statement.external else inner


def _free_variables(statement: Statement) -> list[Statement]:
    names = {path[0] for function in statement.facts.functions for path in function.uses}
    return [each for name in names for each in statement.scope.owner(name).bindings.get(name, [])]


def _only_binds_name(statement: Statement) -> bool:
    if statement.is_reference or (statement.function and not statement.facts.calls):
        return True
    return statement.makes_lfs and not (statement.in_lf_file or may_call(statement) or statement.facts.changes)


def _is_constant(statement: Statement) -> bool:
    plain = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.unaryop, ast.expr_context)
    return isinstance(statement.node, ast.Assign) and all(isinstance(each, plain) for each in ast.walk(statement.value))


def _is_mutable(statement: Statement) -> bool:
    return not (statement.is_reference or _is_constant(statement))


def _is_plain_function(statement: Statement) -> bool:
    decorators = getattr(statement.node, "decorator_list", [])
    return bool(statement.function) and (statement.makes_lfs or all("cache" in last_name(each) for each in decorators))

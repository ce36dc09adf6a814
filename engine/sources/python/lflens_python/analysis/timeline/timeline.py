"""Lays out a file's statements in the order in which Python would run them, with those of what it imports."""

from __future__ import annotations

import ast
import copy
import itertools
import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...plan import VALUE, Position
from ..known_names import Target
from ..syntax.expressions import FUNCTIONS, IMPORTS, last_name
from ..syntax.facts import Call, Facts
from ..syntax.magics import RUN_MAGIC
from ..syntax.source import Source
from .call_graph import CallGraph, is_applier
from .effects import Effects
from .evaluation import UNKNOWN, constant_value
from .finder import ModuleFinder
from .imports import Importer
from .inlining import Inliner
from .statements import Scope, Statement

LOOPS = (ast.For, ast.While)
BODIES = ("body", "orelse", "finalbody")


class StatementTree(NamedTuple):
    """A statement, and the statements within it by the node and the field that hold them."""

    root: Statement
    bodies: dict[tuple[ast.AST, str], list[StatementTree]]

    def subtrees(self) -> Iterator[StatementTree]:
        yield self
        yield from (tree for body in self.bodies.values() for child in body for tree in child.subtrees())

    def statements(self) -> list[Statement]:
        return [tree.root for tree in self.subtrees()]


def statements_in(trees: Iterable[StatementTree]) -> list[Statement]:
    return [statement for tree in trees for statement in tree.statements()]


class Timeline:
    def __init__(self, source: Source, finder: ModuleFinder, target: Target) -> None:
        self.finder, self.target = finder, target
        self.call_graph = CallGraph()
        self._importer = Importer(self)
        self._inliner = Inliner(self)
        self.scopes: list[Scope] = []
        self.statements: list[Statement] = []
        #: The top-level statements. Each runs, or fails, as one.
        self.trees: list[StatementTree] = []
        #: The statements that give the lists of LFs which the file hands to appliers.
        self.applier_lists: list[Statement] = []
        #: For a list that the script may not get to, the position of the `if` around it.
        self.conditional_lists: dict[Statement, Position] = {}
        #: The lists that are arguments of functions which the file never calls.
        self.unknown_lists: list[Statement] = []
        self._in_lf_file = True
        self._block_numbers = itertools.count()
        self.lf_module = self._importer.modules[source.path] = self.new_scope("", source)
        self.add_all(source.body, self.lf_module)
        self._inliner.add_uncalled()

    def new_scope(
        self, name: str, source: Source, parent: Scope | None = None, own: frozenset[str] = frozenset()
    ) -> Scope:
        self.scopes.append(Scope(len(self.scopes), name, source, parent, own, self.target))
        return self.scopes[-1]

    @property
    def now(self) -> Statement:
        """The point after the statements that have been added so far."""
        return Statement(len(self.statements), self.lf_module)

    def unused_imports(self) -> set[Statement]:
        """The imports whose names their module never uses. They may be there for what importing does."""
        used = {
            (statement.scope.module, path[0])
            for statement in self.statements
            for path in [*statement.facts.uses, *(path for each in statement.facts.functions for path in each.uses)]
        }
        return {
            statement
            for statement in self.statements
            if isinstance(statement.node, IMPORTS)
            if not any(name == "*" or (statement.scope.module, name) in used for name in statement.facts.binds)
        }

    def add_module(self, scope: Scope) -> None:
        before, self._in_lf_file = self._in_lf_file, False
        self.add_all(scope.source.body, scope)
        self._in_lf_file = before

    def add_all(self, nodes: list[ast.stmt], scope: Scope) -> None:
        for node in nodes:
            self.add(node, scope)

    def add(self, node: Any, scope: Scope) -> None:
        if isinstance(node, ast.If) and (is_main := _tests_main(node.test)) is not None:
            self.add_all(node.body if is_main == (scope.module is self.lf_module) else node.orelse, scope)
            return
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and last_name(node.value.func) == RUN_MAGIC:
            node = self._importer.import_for_run(ast.literal_eval(node.value.args[0]), scope, node) or ast.Pass()
        if isinstance(node, (ast.Pass, ast.Return, ast.Global, ast.Nonlocal, ast.Raise)):
            return
        if parts := _split_assignment(node):
            self.add_all(parts, scope)
            return
        facts = Facts([node])
        for inner in [facts, *(each.facts for function in facts.functions for each in function.family)]:
            for import_ in inner.imports:
                self._importer.follow(import_, scope)
        applies = self._in_lf_file and self.call_graph.applies_lfs(facts.calls, scope, self.now)
        if (applies and self._flatten(node, scope)) or self._inliner.add_call(node, scope):
            return
        # What a loop hands to an applier last is what its variables hold once it has ended.
        is_loop = isinstance(node, LOOPS)
        if is_loop:
            self._add_trees(node, scope, facts)
        for call in sorted((each.node for each in facts.calls if applies and each.node), key=lambda each: each.lineno):
            self._add_applier_list(call, scope)
        if not is_loop:
            self._add_trees(node, scope, facts)

    def add_variable(self, scope: Scope, name: str, obstacle: str = "", like: ast.AST | None = None) -> Statement:
        """Adds a variable that no statement sets. With an obstacle, it fails at the position of `like`."""
        facts = Facts([])
        facts.binds[name] = None
        statement = self._new_statement(scope, like and ast.copy_location(ast.Pass(), like), facts, (), [])
        statement.obstacle = obstacle
        if like:
            self.trees.append(StatementTree(statement, {}))
        return statement

    def add_value(self, value: ast.expr, scope: Scope, to: tuple[Scope, str] | None) -> Statement:
        """Adds a statement that works out an expression in one scope, for a variable in another."""
        node = ast.copy_location(ast.Assign([ast.Name(VALUE, ast.Store())], value), value)
        self._add_trees(node, scope, Facts([node]))
        statement = self.statements[-1]
        statement.passes_to = to
        if to:
            to[0].bind(to[1], statement)
        return statement

    def _add_applier_list(self, call: ast.Call, scope: Scope) -> None:
        """Adds the list that a call hands to an applier, or inlines the function that does so."""
        if is_applier(Call.of(call), scope, self.now):
            for given in [*call.args[:1], *(each.value for each in call.keywords if each.arg == "lfs")]:
                if not isinstance(given, ast.Starred):
                    self.applier_lists.append(self.add_value(given, scope, None))
        elif self.call_graph.applies_lfs([Call.of(call)], scope, self.now):
            self._inliner.add_call(ast.copy_location(ast.Expr(call), call), scope)

    def _flatten(self, node: Any, scope: Scope) -> bool:
        """Adds the body of an `if`, `with` or `try` around an applier as top-level statements, if the node is one.

        What stands around an applier decides whether a script applies its LFs, and not which they are.
        """
        if isinstance(node, ast.If):
            test = constant_value(node.test, scope, self.now)
            is_taken = self.call_graph.applies_lfs(Facts(node.body).calls, scope, self.now) if test is UNKNOWN else test
            earlier = len(self.applier_lists)
            self.add_all(node.body if is_taken else node.orelse, scope)
            for listed in self.applier_lists[earlier:] if earlier and test is UNKNOWN else []:
                self.conditional_lists[listed] = scope.source.position_of(node)
        elif isinstance(node, ast.With):
            for item in node.items:
                if item.optional_vars:
                    entered = ast.Call(ast.Attribute(item.context_expr, "__enter__", ast.Load()), [], [])
                    self.add(ast.copy_location(ast.Assign([item.optional_vars], entered), node), scope)
            self.add_all(node.body, scope)
        elif isinstance(node, ast.Try):
            self.add_all(node.body + node.orelse + node.finalbody, scope)
        return isinstance(node, (ast.If, ast.With, ast.Try))

    def _add_trees(self, node: Any, scope: Scope, facts: Facts) -> None:
        if scope.parent and any(isinstance(inner, ast.Nonlocal) for inner in ast.walk(node)):
            node = _GlobalForNonlocal(scope.own_names).visit(copy.deepcopy(node))
        for tree in self._trees_of(node, scope, (), [], facts):
            self.trees.append(tree)
            for statement in tree.statements():
                Effects(statement, self.call_graph).record()
                if statement.setting == "path":
                    self._extend_search_path(statement)

    def _extend_search_path(self, statement: Statement) -> None:
        given = [call.arguments[-1] for call in statement.facts.calls[:1] if call.arguments]
        given += [item for each in ast.walk(statement.node) if isinstance(each, ast.List) for item in each.elts]
        # A relative path is worked out from each folder that the file may run in.
        for node, folder in itertools.product(given, filter(os.path.isdir, self.finder.working_folders)):
            os.chdir(folder)
            path = constant_value(node, statement.scope, statement)
            if isinstance(path, (str, os.PathLike)):
                self.finder.folders.append(os.path.abspath(path))

    def _trees_of(
        self, node: Any, scope: Scope, blocks: tuple[int, ...], headers: list[Statement], facts: Facts | None = None
    ) -> list[StatementTree]:
        if isinstance(node, IMPORTS):
            nodes = [] if getattr(node, "module", "") == "__future__" else self._importer.split(node, scope)
            imports = [self._new_statement(scope, each, Facts([each]), blocks, headers) for each in nodes]
            for statement in imports:
                self._importer.note_binding(statement)
            return [StatementTree(statement, {}) for statement in imports]
        fields = _body_fields(node)
        if not fields:
            statement = self._new_statement(scope, node, facts or Facts([node]), blocks, headers)
            is_plain = isinstance(node, ast.Assign) and all(isinstance(target, ast.Name) for target in node.targets)
            if is_plain and isinstance(node.value, ast.Name):
                statement.alias = (scope, node.value.id)
            if statement.is_class:
                self.call_graph.add_class(statement)
            return [StatementTree(statement, {})]

        header = self._new_statement(scope, node, Facts([header_of(node)]), blocks, headers)
        tree = StatementTree(header, {})
        for number, (holder, field) in enumerate(fields):
            # The body of a `with` always runs, and may not need its header.
            is_with = isinstance(node, ast.With)
            inner, within = (blocks, headers) if is_with else ((*blocks, next(self._block_numbers)), [*headers, header])
            if isinstance(node, ast.For) and field == "body":
                header.blocks = inner
            body = [child for each in getattr(holder, field) for child in self._trees_of(each, scope, inner, within)]
            tree.bodies[holder, field] = body
            for statement in statements_in(body):
                statement.branch = f"{number}.{statement.branch}"
        # A `for` works out its items once, before its body, where a `while` repeats its test.
        for statement in tree.statements()[isinstance(node, ast.For) :] if isinstance(node, LOOPS) else []:
            statement.last_before = len(self.statements) - 1
        return [tree]

    def _new_statement(
        self, scope: Scope, node: Any, facts: Facts, blocks: tuple[int, ...], headers: list[Statement]
    ) -> Statement:
        statement = Statement(len(self.statements), scope, node, facts)
        statement.blocks, statement.headers, statement.in_lf_file = blocks, headers, self._in_lf_file
        self.statements.append(statement)
        if facts.binds and (facts.functions or facts.imports or facts.uses):
            self.call_graph.rebindings.append(statement.index)
        for name in facts.binds:
            if name != VALUE:
                scope.owner(name).bind(name, statement)
        return statement


def _body_fields(node: Any) -> list[tuple[Any, str]]:
    """The node and the field that hold each body of a compound statement, in the order of the code."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return []
    parts = [*getattr(node, "handlers", []), *getattr(node, "cases", [])]
    own = [(node, field) for field in BODIES if hasattr(node, field)]
    return own[:1] + [(part, "body") for part in parts] + own[1:]


def header_of(node: Any) -> Any:
    """A copy of a statement without its bodies."""
    header = copy.copy(node)
    for field in (*BODIES, "handlers", "cases"):
        if hasattr(node, field):
            setattr(header, field, [] if field in BODIES else [header_of(part) for part in getattr(node, field)])
    return header


def _tests_main(test: ast.expr) -> bool | None:
    """Gives True for `__name__ == "__main__"`, False for its opposite, and None for any other test."""
    if not isinstance(test, ast.Compare) or len(test.ops) != 1:
        return None
    sides = {getattr(side, "id", None) or str(getattr(side, "value", "")) for side in (test.left, test.comparators[0])}
    return not isinstance(test.ops[0], ast.NotEq) if sides == {"__name__", "__main__"} else None


def _split_assignment(node: Any) -> list[ast.stmt]:
    """Gives `a, b = x, y` as two statements, where that means the same."""
    if not isinstance(node, ast.Assign) or len(node.targets) != 1:
        return []
    names, values = getattr(node.targets[0], "elts", []), getattr(node.value, "elts", [])
    if len(names) < 2 or len(names) != len(values) or any(isinstance(each, ast.Starred) for each in names + values):
        return []
    facts = Facts([node])
    if facts.changes or any(path[0] in facts.binds for path in facts.uses):
        return []
    return [ast.copy_location(ast.Assign([name], value), node) for name, value in zip(names, values)]


class _GlobalForNonlocal(ast.NodeTransformer):
    """The variables of an inlined function are the globals of the functions that it defines."""

    def __init__(self, names: frozenset[str]) -> None:
        self.names = names

    def visit_Nonlocal(self, node: ast.Nonlocal) -> ast.stmt:
        return ast.copy_location(ast.Global(node.names), node) if self.names.issuperset(node.names) else node

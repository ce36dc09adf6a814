"""Finds the only columns that an LF can read, where its code shows that.

It does so if the row is only ever asked for columns by their literal names, or handed to functions that do the same.
"""

from __future__ import annotations

import ast
import types
from typing import Any

from ...analysis.syntax.source import Source
from ...snorkel.labeling import LabelingFunction
from ...snorkel.mapping import LambdaMapper, LambdaPreprocessor, Mapper
from ..rows.rows import LEFT_TO_PANDAS, Row

NOT_COLUMNS = {*dir(Row), *LEFT_TO_PANDAS, "index", "values", "Index", "loc", "at"} - {"name"}
#: With these, code can reach a variable without naming it.
REFLECTION = {"locals", "vars", "eval", "exec"}


class Unknown(Exception):
    """The row goes where it can't be followed."""


def readable_columns(lf: Any, sources: list[Source]) -> list[str] | None:
    finder = _Finder({source.code_name: source for source in sources})
    try:
        if type(lf) is not LabelingFunction:
            return None
        for step in lf._pre:
            finder.add_preprocessor(step)
        finder.add_function(lf._f, 0, may_return_row=False)
    except Unknown:
        return None
    return sorted(finder.columns)


class _Finder:
    def __init__(self, sources: dict[str, Source]) -> None:
        self.columns: set[str] = set()
        self._sources = sources
        self._seen: set[tuple[Any, int, bool]] = set()

    def add_preprocessor(self, step: Any) -> None:
        for earlier in getattr(step, "_pre", []):
            self.add_preprocessor(earlier)
        if isinstance(step, Mapper) and type(step)._generate_mapped_data_point is Mapper._generate_mapped_data_point:
            for name in step.field_names.values():
                self._add(name)
        else:
            is_wrapped = type(step) in (LambdaMapper, LambdaPreprocessor)
            self.add_function(step._f if is_wrapped else step, 0, may_return_row=True)

    def add_function(self, function: Any, position: int, may_return_row: bool) -> None:
        """`position` is that of the parameter that gets the row."""
        if type(function) is not types.FunctionType:
            raise Unknown
        if (function, position, may_return_row) in self._seen:
            return
        self._seen.add((function, position, may_return_row))
        code = function.__code__
        source = self._sources.get(code.co_filename)
        node = source.functions.get(code.co_firstlineno) if source else None
        if node is None or position >= code.co_argcount:
            raise Unknown
        parents = {child: parent for parent in ast.walk(node) for child in ast.iter_child_nodes(parent)}
        # What an inner function returns goes to other code than our caller.
        has_inner = any(isinstance(each, (ast.FunctionDef, ast.AsyncFunctionDef)) for each in parents)
        for each in (each for each in parents if isinstance(each, ast.Name)):
            if each.id in REFLECTION:
                raise Unknown
            is_returned = may_return_row and not has_inner and isinstance(parents[each], ast.Return)
            if each.id == code.co_varnames[position] and not is_returned:
                self._add_use(each, parents, function)

    def _add_use(self, row: ast.Name, parents: dict[ast.AST, ast.AST], function: types.FunctionType) -> None:
        parent = parents[row]
        outer = parents.get(parent)
        if isinstance(parent, ast.Attribute) and parent.attr == "get" and isinstance(outer, ast.Call):
            self._add(_literal(outer.args[0]) if outer.func is parent and outer.args else None)
        elif isinstance(parent, ast.Attribute):
            self._add(parent.attr)
        elif isinstance(parent, ast.Subscript) and parent.value is row and (name := _literal(parent.slice)):
            self.columns.add(name)
        elif isinstance(parent, ast.Call) and row in parent.args and isinstance(parent.func, ast.Name):
            code, callee = function.__code__, parent.func.id
            is_local = callee in (*code.co_varnames, *code.co_freevars, *code.co_cellvars)
            if is_local or any(isinstance(each, ast.Starred) for each in parent.args):
                raise Unknown
            self.add_function(function.__globals__.get(callee), parent.args.index(row), may_return_row=False)
        else:
            raise Unknown

    def _add(self, attribute: Any) -> None:
        if not isinstance(attribute, str) or attribute in NOT_COLUMNS:
            raise Unknown
        self.columns.add(attribute)


def _literal(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None

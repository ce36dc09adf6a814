"""Recognises a function that only searches its row with regular expressions and picks among fixed values.

Such a function has no effects, and gives one answer on all the rows in which every search fails.
"""

from __future__ import annotations

import ast
from typing import Any

from ...plan import Search, Searches

#: Each gives the same thing whenever it finds nothing.
METHODS = ("search", "match", "fullmatch", "findall")
#: These do nothing but combine their parts.
PURE = (
    *(ast.Return, ast.If, ast.Expr, ast.IfExp, ast.BoolOp, ast.UnaryOp, ast.BinOp, ast.Compare, ast.Constant),
    *(ast.JoinedStr, ast.FormattedValue, ast.boolop, ast.unaryop, ast.operator, ast.cmpop),
)


class _DoesMore(Exception):
    pass


def searches_of(function: Any) -> Searches | None:
    parameters = [*function.args.posonlyargs, *function.args.args]
    if not parameters or isinstance(function, ast.AsyncFunctionDef):
        return None
    reader = _Reader(parameters[0].arg)
    try:
        for node in function.body if isinstance(function.body, list) else [function.body]:
            reader.read(node)
    except (_DoesMore, RecursionError, ValueError):
        return None
    return Searches(reader.searches, reader.values) if reader.searches else None


class _Reader:
    def __init__(self, row: str) -> None:
        self._row = row
        self.searches: list[Search] = []
        self.values: list[list[str]] = []

    def read(self, node: ast.AST, may_search: bool = True) -> None:
        if isinstance(node, ast.Call) and may_search:
            self._read_search(node)
        elif isinstance(node, PURE):
            for child in ast.iter_child_nodes(node):
                self.read(child, may_search)
        else:
            self.values.append(self._dotted_name(node))

    def _dotted_name(self, node: ast.AST) -> list[str]:
        if isinstance(node, ast.Attribute):
            return [*self._dotted_name(node.value), node.attr]
        if isinstance(node, ast.Name) and node.id != self._row:
            return [node.id]
        raise _DoesMore

    def _read_search(self, call: ast.Call) -> None:
        """Reads `PATTERN.search(text)` or `re.search(pattern, text, flags)`."""
        *owner, method = self._dotted_name(call.func)
        if not owner or method not in METHODS or not call.args or any(each.arg != "flags" for each in call.keywords):
            raise _DoesMore
        self.values.append(owner)
        pattern, text = ".".join(owner), call.args[0]
        if len(call.args) > 1 or call.keywords:
            source, text, *flags = call.args
            arguments = [source, *flags, *(each.value for each in call.keywords)]
            for argument in arguments:
                self.read(argument, may_search=False)
            pattern += f".compile({', '.join(map(ast.unparse, arguments))})"
        self.searches.append(Search(pattern, self._column(text)))

    def _column(self, node: ast.AST) -> str:
        """Reads `x.text` or `x["text"]`, which `.lower()` may follow."""
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            node = node.func.value if node.func.attr == "lower" and not (node.args or node.keywords) else node
        if isinstance(node, (ast.Attribute, ast.Subscript)) and getattr(node.value, "id", None) == self._row:
            if isinstance(node, ast.Attribute):
                return node.attr
            if isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str):
                return node.slice.value
        raise _DoesMore

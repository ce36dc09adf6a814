"""Digests the code that runs while a file loads. A paid answer is valid only while this and its LF are unchanged."""

from __future__ import annotations

import ast
import dis
from types import CodeType
from typing import Any

from ...analysis.syntax.digests import digest_of_code
from ...analysis.syntax.source import Source
from ...plan import digest_of

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Setup:
    """It leaves out the statements that don't run, and the definitions that no other statement names.

    The digest is the same whatever the comments, the layout and the version of Python.
    """

    def __init__(self, parsed: list[Source], running: list[CodeType]) -> None:
        positions = {(code.co_filename, index) for code in running for _, index in dis.findlinestarts(code)}
        statements = [
            (source, node)
            for source in parsed
            for node in source.body
            if any((source.code_name, index) in positions for index in _positions_in(node))
        ]
        docstrings = _docstrings_in([node for _, node in statements])
        lfs = {node.name for _, node in statements if isinstance(node, DEFINITIONS) and _is_lf(node)}
        for _, node in statements:
            _remove_from_lists(node, lfs)

        kept = {node for _, node in statements if not _defined_by(node)}
        named = {name for node in kept for name in _names_in(node)}
        while more := {node for _, node in statements if node not in kept and _defined_by(node) & named}:
            kept |= more
            named.update(name for node in more for name in _names_in(node))

        files = [digest_of_code(body) for each in parsed if (body := [node for node in each.body if node in kept])]
        self.digest = digest_of(ascii([sorted(files), sorted(docstrings)]))
        own = {
            (source.code_name, index) for source, node in statements if node in kept for index in _positions_in(node)
        }
        #: The compiled code of the statements that the digest covers.
        self.codes = [
            code for code in running if any((code.co_filename, index) in own for _, index in dis.findlinestarts(code))
        ]


def _positions_in(node: ast.AST) -> list[int]:
    return [each.lineno for each in ast.walk(node) if hasattr(each, "lineno")]


def _is_lf(node: Any) -> bool:
    decorators = getattr(node, "decorator_list", [])
    return len(decorators) == 1 and any(name.endswith("labeling_function") for name in _names_in(decorators[0]))


def _remove_from_lists(statement: ast.AST, lfs: set[str]) -> None:
    """Putting an LF in a list doesn't run it, and the fingerprint of an LF that takes it from there covers it."""
    for node in ast.walk(statement):
        if isinstance(node, (ast.List, ast.Tuple)):
            node.elts = [each for each in node.elts if not (isinstance(each, ast.Name) and each.id in lfs)]


def _defined_by(node: Any) -> set[str]:
    """The names that a statement binds, if it does nothing else."""
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        names = {(alias.asname or alias.name).split(".")[0] for alias in node.names}
        return set() if "*" in names else names
    if isinstance(node, DEFINITIONS) and (_is_lf(node) or not node.decorator_list):
        evaluated = [node.args, *(each for call in node.decorator_list for each in ast.iter_child_nodes(call))]
        return set() if any(map(_calls, evaluated)) else {node.name}
    is_plain = isinstance(node, ast.Assign) and all(isinstance(target, ast.Name) for target in node.targets)
    return {target.id for target in node.targets} if is_plain and not _calls(node.value) else set()


def _calls(node: ast.AST) -> bool:
    return any(isinstance(each, (ast.Call, ast.NamedExpr)) for each in ast.walk(node))


def _names_in(node: ast.AST) -> set[str]:
    """This includes attributes and strings, which may name what another module defines."""
    found = (getattr(each, field, None) for each in ast.walk(node) for field in ("id", "attr", "name", "value"))
    return {name for name in found if isinstance(name, str)}


def _docstrings_in(statements: list[ast.stmt]) -> list[str]:
    """The docstrings that may be part of a prompt. Packages read those of classes and of decorated functions."""
    are_read = any({"__doc__", "getdoc"} & _names_in(node) for node in statements)
    return [
        docstring
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, (ast.ClassDef, *DEFINITIONS)) and (docstring := ast.get_docstring(node))
        if are_read or isinstance(node, ast.ClassDef) or (node.decorator_list and not _is_lf(node))
    ]

"""What the LFs of a statement may read of a row."""

from __future__ import annotations

import ast
import re

from ...channel import Message
from ..dependencies.reachable import BUILT_IN, Reachable
from ..syntax.expressions import INDEXERS, arguments_of, last_name, path_of, text_of
from ..syntax.facts import Function

#: A row's methods, and the functions that are given one, may go through all its cells. These don't.
READS_LITTLE = {"get", "getattr", "hasattr", "setattr", "isinstance", "type", "id", "print", "copy", "deepcopy"}
#: Snorkel's classes that are told by name which columns to read.
NAMES_COLUMNS = re.compile(r"snorkel\..*(?:nlp|NLP|Spacy|Mapper|\.Preprocessor)")
#: The helpers that read the text of a row that they are given.
COMPARES_TEXT = re.compile(r"lflens\.(?:is_like|similarity)$")


def column_use_of(makers: list[Reachable]) -> Message:
    """`makers` are what the statements that make the LFs can reach. The keys are explained in protocol.ts."""
    columns: set[str] = set()
    asked: set[str] = set()
    added: set[str] = set()
    reads_all = reads_index = False
    # Where a column's name is a value, any string in the code may be one.
    is_by_name = any(NAMES_COLUMNS.match(name) for reachable in makers for name in reachable.external)
    compares = any(COMPARES_TEXT.match(name) for reachable in makers for name in reachable.external)
    columns |= {"text"} if is_by_name or compares else set()
    code = [facts for reachable in makers for facts in [*reachable.facts, *(each.facts for each in reachable.bindings)]]
    called = {call.name for facts in code for call in facts.calls if call.node}
    functions = {each for reachable in makers for outer in reachable.functions for each in outer.family}
    # What these do with a row is either counted here too, or known to be little.
    known = READS_LITTLE | {each.name for each in functions}
    known |= {name.split(".")[-1] for reachable in makers for name in reachable.external if name.startswith("lflens")}
    values = [each for reachable in makers for each in reachable.bindings if not each.function]
    not_own = BUILT_IN | {name for each in values for name in each.facts.binds}
    for function in functions:
        # A function that the code never calls by name is handed to Snorkel, which gives it the row.
        rows = set() if function.name in called else set([name for name in function.positional if name != "self"][:1])
        columns |= set(function.parameters) if function.name == "run" else set()
        holders = _row_holders(function)
        methods = {node.func for node in ast.walk(function.node) if isinstance(node, ast.Call)}
        for node in ast.walk(function.node):
            owner, *parts = [part for part in path_of(node) if part not in INDEXERS] or [""]
            if isinstance(node, ast.Call):
                name, given = last_name(node.func), [getattr(node.func, "value", None), *arguments_of(node)]
                names = {each.id for each in given if isinstance(each, ast.Name)}
                # A parameter, or a variable from outside, holds one of `functions`.
                is_own = isinstance(node.func, ast.Name) and (name in function.own_names or name not in not_own)
                reads_all |= bool(names & rows) and not (name in known or is_own)
                if name in ("get", "getattr", "hasattr") and names & holders:
                    keys = [each for each in node.args if rows.isdisjoint(path_of(each)[:1])][:1]
                    texts = {text for text in map(text_of, keys) if text is not None}
                    asked |= texts if names & rows else set()
                    columns |= texts
                    is_by_name |= not any(isinstance(each, ast.Constant) for each in keys)
            elif owner in holders and len(parts) == 1 and node not in methods:
                is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
                (added if is_stored else columns).add(parts[0][1:])
                is_by_name |= parts[0] == "["
                reads_index |= parts[0] in (".name", ".Index")
                reads_all |= parts[0] == ".values" and owner in rows
    if is_by_name:
        columns |= {text for facts in code for text in facts.texts}
    return {
        "columns": sorted(columns - {""}),
        "asked": sorted(asked),
        "added": sorted(added),
        "readsAll": reads_all,
        "readsIndex": reads_index,
    }


def _row_holders(function: Function) -> set[str]:
    """The variables that may hold a row: the parameters, and what is set to one or to a copy of one."""
    sources = function.facts.sources
    given = {name for name in function.parameters if name not in ("self", "cls")}
    return given | {name for name in sources if any(path[0] in given and len(path) < 3 for path in sources[name])}

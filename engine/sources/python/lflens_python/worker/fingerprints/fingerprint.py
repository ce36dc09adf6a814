"""Fingerprints an LF by the code and the values that it can reach once its file has run.

A value that can't be compared, such as a model, counts by the statements that made it. Stored answers are filed under
fingerprints, so the same code must give the same one in every release.
"""

from __future__ import annotations

import collections
import functools
import os
import pathlib
import re
import types
from enum import Enum
from typing import Any

from ... import lflens
from ...lflens.knowledge_base import KnowledgeBase
from ...lflens.spans.dictionary import Dictionary
from ...origins import is_installed
from ...plan import FunctionInfo, Path, digest_of
from ...snorkel.labeling import LabelingFunction
from ...snorkel.mapping import BaseMapper
from ..loading.execution import Execution, MadeLf
from ..missing import Failure, Missing
from .uses import Uses

SCALARS = (str, int, float, bool, bytes, complex, type(None), range)
COLLECTIONS = (list, tuple, set, frozenset, dict, collections.deque)
KNOWN_BASES = {"builtins", "abc", "enum", "typing", "collections", "lflens_python"}
MAX_DEPTH = 100


class Fingerprinter:
    """What the LFs of one execution share."""

    def __init__(self, execution: Execution, roots: list[str], is_portable: bool) -> None:
        """`roots` are spellings of the project's path, which is left out of every value."""
        self.execution, self.is_portable = execution, is_portable
        self._roots = sorted(roots, key=len, reverse=True)
        #: These two go by the identity of objects, which the execution keeps alive. Plain data has one digest for all
        #: LFs.
        self.preprocessors: dict[int, str] = {}
        self.data_digests: dict[int, tuple[Any, str]] = {}
        holders: dict[int, list[tuple[int, str]]] = {}
        for number, name in sorted(execution.run.variables, key=lambda variable: variable[::-1]):
            value = vars(execution.modules[number]).get(name)
            if type(value) not in SCALARS:
                holders.setdefault(id(value), []).append((number, name))
        #: The variable that an object goes by, and all of that name that hold it, as after `from helper import client`.
        self.variables = {key: found[0] for key, found in holders.items()}
        self.same_named = {key: [each for each in found if each[1] == found[0][1]] for key, found in holders.items()}

    def without_root(self, text: str, is_escaped: bool = False) -> str:
        for root in self._roots:
            text = text.replace(ascii(root)[1:-1] if is_escaped else root, "")
        return text

    def info_of(self, value: Any) -> FunctionInfo | None:
        file = type(value) is types.FunctionType and self.execution.plan.files.get(value.__code__.co_filename)
        return file.functions.get(value.__code__.co_firstlineno) if file else None


class LfFingerprint:
    """Walks through all that one LF can reach."""

    def __init__(self, shared: Fingerprinter, made: MadeLf, uses: Uses) -> None:
        self.shared, self.execution, self.uses = shared, shared.execution, uses
        self.failure: Failure | None = None
        self.keeps_state = self.may_use_meaning = False
        #: The functions that it reaches, and the strings and paths that those name.
        self.codes: list[types.CodeType] = []
        self.texts: set[str] = set()
        self._lf = made.lf
        #: A value that can't be compared is named by the statements that it comes from, and by its rank among theirs.
        self._origin: list[Any] = [f"{made.step.digest}:{made.ordinal}", 0]
        self._stack: list[int] = []
        self._own_digests: dict[int, tuple[Any, str]] = {}
        self._attributes: set[str] = set()
        #: Script classes and their objects, of which only the members in `_attributes` count.
        self._script_objects: dict[int, Any] = {}
        #: This goes up at each value that is not plain data, and whose digest may so differ between LFs.
        self._non_data_count = 0
        self._in_preprocessor = 0
        own = self._origin[0]
        digest = self._of(made.lf) + self._of_script_members()
        self.fingerprint = digest_of(own if made.step.reads_environment else digest)

    def reached(self) -> list[Any]:
        """The functions and objects that it can reach, leaving out plain data."""
        return [value for value, _ in self._own_digests.values()]

    def _of(self, value: Any) -> str:
        if type(value) in SCALARS:
            return ascii(self.shared.without_root(value) if type(value) is str else value)
        known = self.shared.data_digests.get(id(value)) or self._own_digests.get(id(value))
        if known:
            self._non_data_count += id(value) in self._own_digests
            return known[1]
        if id(value) in self._stack:
            self._non_data_count += 1
            return f"^{len(self._stack) - self._stack.index(id(value))}"
        if len(self._stack) > MAX_DEPTH:
            return self._opaque()
        non_data_count, outer_origin = self._non_data_count, self._origin
        self._origin = self._origin_of(value)
        self._stack.append(id(value))
        digest = digest_of(self._describe(value))
        self._stack.pop()
        self._origin = outer_origin
        digests = self.shared.data_digests if self._non_data_count == non_data_count else self._own_digests
        digests[id(value)] = (value, digest)
        return digest

    def _origin_of(self, value: Any) -> list[Any]:
        variable = self.shared.variables.get(id(value))
        return [f"{self.execution.run.variables[variable][0]}:{variable[1]}", 0] if variable else self._origin

    def _opaque(self) -> str:
        self._non_data_count += 1
        self._origin[1] += 1
        return str(self._origin)

    def _all(self, values: Any, is_sorted: bool = False) -> str:
        values = list(values)
        if set(map(type, values)) == {str}:
            return self.shared.without_root(ascii(sorted(values) if is_sorted else values), is_escaped=True)
        digests = map(self._of, values)
        return ",".join(sorted(digests) if is_sorted else digests)

    def _describe(self, value: Any) -> str:
        kind = type(value)
        if kind is Missing:
            self.failure = self.failure or value.lflens_failure
            return self._opaque()
        if kind is re.Pattern:
            return f"re {value.pattern!a} {int(value.flags)}"
        if issubclass(kind, pathlib.PurePath):
            return f"path {self._of(self.shared.without_root(str(value)).replace(os.sep, '/'))}"
        if kind in COLLECTIONS:
            return f"{kind.__name__} {self._of_items(value)}"
        self._non_data_count += 1
        self.may_use_meaning |= value is lflens.is_like or value is lflens.similarity
        self.may_use_meaning |= value is lflens and not self._attributes.isdisjoint(("is_like", "similarity"))
        if info := self.shared.info_of(value):
            return self._of_function(value, info)
        if kind is KnowledgeBase:
            self.uses.add_files([value.path])
            return f"pairs {self._of(value.file)} {value.digest}"
        if kind is Dictionary:
            self.uses.add_files([value.path] if value.path else [])
            return f"names {value.digest}"
        if kind is types.MethodType:
            self._attributes.add(getattr(value, "__name__", ""))
            return f"method {self._all([value.__func__, value.__self__])}"
        if kind is functools.partial:
            self._note_resources(value.keywords)
            return f"partial {self._all([value.func, value.args, value.keywords])}"
        if kind in (staticmethod, classmethod, property, functools.cached_property):
            parts = [getattr(value, name, None) for name in ("__func__", "fget", "fset", "func")]
            return f"{kind.__name__} {self._all(parts)}"
        if issubclass(kind, types.ModuleType):
            return self._of_module(value)
        if issubclass(kind, type):
            return self._of_class(value)
        if kind is types.BuiltinFunctionType:
            owner = None if isinstance(value.__self__, types.ModuleType) else value.__self__
            return f"{value.__name__} {self._of(owner)}"
        if kind.__name__ == "_lru_cache_wrapper":
            return self._of(value.__wrapped__)
        if kind is types.FunctionType:
            if not value.__closure__ and "<" not in value.__qualname__ and is_installed(value.__code__.co_filename):
                return _name_of(value)
            return self._opaque() + self._of(vars(value).get("__wrapped__"))
        return self._of_object(value)

    def _of_items(self, value: Any) -> str:
        if isinstance(value, dict):
            return f"{self._all(dict.keys(value))}:{self._all(dict.values(value))}"
        # An LF can see a set's order, but that differs between versions of Python.
        return self._all(value, isinstance(value, (set, frozenset)) and self.shared.is_portable)

    def _is_users_class(self, kind: type) -> bool:
        return any(kind.__module__ == module.__name__ for module in self.execution.modules)

    def _of_module(self, module: types.ModuleType) -> str:
        number = self.execution.numbers.get(id(vars(module)))
        if number is None:
            return module.__name__
        return ",".join(self._of_path(number, (name,)) for name in sorted(vars(module)) if not name.startswith("__"))

    def _of_class(self, kind: type) -> str:
        if not self._is_users_class(kind):
            return _name_of(kind)
        if kind.__name__ in self.execution.plan.script_classes:
            self._script_objects[id(kind)] = kind
            return f"{kind.__name__} {self._all(kind.__bases__)}"
        members = {name: member for name, member in vars(kind).items() if self._is_users_member(name, member)}
        if issubclass(kind, Enum):
            members.update({name: member._value_ for name, member in kind.__members__.items()})
        fields = list(getattr(kind, "_fields", None) or getattr(kind, "__dataclass_fields__", []))
        return f"class {kind.__name__} {self._all([kind.__bases__, sorted(members.items()), fields])}"

    def _is_users_member(self, name: str, member: Any) -> bool:
        """What Python adds to a class is left out, since it differs between Python's versions."""
        if type(member) in (staticmethod, classmethod):
            member = member.__func__
        if type(member) is types.FunctionType:
            return bool(self.shared.info_of(member) or self.shared.info_of(vars(member).get("__wrapped__")))
        is_slot = type(member).__name__.endswith(("_descriptor", "getter"))
        return not (is_slot or re.fullmatch(r"_.*_|_abc_impl|_field.*", name))

    def _of_object(self, value: Any) -> str:
        kind = type(value)
        if issubclass(kind, Enum):
            return f"{self._all([kind, value._name_, value._value_])}"
        is_plain = kind is types.SimpleNamespace or kind.__module__ == "collections"
        is_own = self._is_users_class(kind) or issubclass(kind, (LabelingFunction, BaseMapper))
        if not is_plain and not is_own:
            return self._opaque()
        if kind.__name__ in self.execution.plan.script_classes:
            self._script_objects[id(value)] = value
            return f"{self._of(kind)} {len(self._script_objects)}"
        if issubclass(kind, BaseMapper):
            return self._of_preprocessor(value)
        return self._of_state(value)

    def _of_state(self, value: Any) -> str:
        kind = type(value)
        state = dict(getattr(value, "__dict__", {}))
        if not self._is_users_class(kind) and (value is self._lf or issubclass(kind, BaseMapper)):
            state.pop("name", None)
        parts = []
        if issubclass(kind, (LabelingFunction, BaseMapper)):
            steps = state.pop("_pre", [])
            is_list = type(steps) in (list, tuple)
            parts += [self._of_preprocessor(step) for step in steps] if is_list else [self._of(steps)]
            self._note_resources(state.get("_resources"))
        parts += [self._of(kind), self._all(sorted(state.items()))]
        if isinstance(value, COLLECTIONS):
            parts += [self._of_items(value), self._of(getattr(value, "default_factory", None))]
        hides_state = any(
            vars(base).get("__slots__")
            or not (self._is_users_class(base) or base.__module__.split(".")[0] in KNOWN_BASES)
            for base in kind.__mro__
            if base is not types.SimpleNamespace
        )
        return " ".join(parts + ([self._opaque()] if hides_state or isinstance(value, SCALARS) else []))

    def _of_preprocessor(self, step: Any) -> str:
        outer_origin, self._origin = self._origin, self._origin_of(step)
        variable = self.shared.variables.get(id(step))
        is_mapper = issubclass(type(step), BaseMapper)
        self._in_preprocessor += 1
        digest = digest_of((self._of_state(step) if is_mapper else self._of(step)) + self._of_script_members())
        self._in_preprocessor -= 1
        self._origin = outer_origin
        key = self.shared.preprocessors.setdefault(id(step), digest)
        if type(step) is not Missing:
            self.uses.add_preprocessor(variable[1] if variable else getattr(step, "name", "pre"), key)
        return digest

    def _of_script_members(self) -> str:
        """The members of script classes and of their objects that the code so far names."""
        found: dict[tuple[int, str], str] = {}
        size = -1
        while size < len(found) + len(self._script_objects):
            size = len(found) + len(self._script_objects)
            for position, script in enumerate(list(self._script_objects.values())):
                for name, member in sorted(vars(script).items()):
                    is_special = name.startswith("__") and name.endswith("__")
                    is_named = name != "__init__" if is_special else bool({name, "*"} & self._attributes)
                    if is_named and (position, name) not in found and self._is_users_member(name, member):
                        found[position, name] = self._of(member)
                        self._note_use(name, member, None)
        return str(sorted(found.items())) if found else ""

    def _of_function(self, function: types.FunctionType, info: FunctionInfo) -> str:
        self._attributes |= info.attributes
        self.keeps_state |= info.keeps_state
        self.codes.append(function.__code__)
        number = self.execution.numbers.get(id(function.__globals__))
        if number is None:
            return self._opaque()
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or ()))
        captured = {name: cell.cell_contents for name, cell in sorted(cells.items()) if cell != types.CellType()}
        self._note_resources(captured)
        parts = [info.digest, self._all([captured, function.__defaults__, function.__kwdefaults__, vars(function)])]
        parts += [self._of_path(number, path) for path in sorted(info.paths) if path[0] not in cells]
        imports = self.execution.plan.namespaces[self.execution.module_of(number)].imports
        for level, name, paths in info.imports:
            parts += [self._of_path(imports[level, name][1], path) for path in paths if (level, name) in imports]
        if not self._in_preprocessor:
            self.uses.add_literals(info)
        return " ".join(parts)

    def _of_path(self, number: int, path: Path) -> str:
        execution, (name, *rest) = self.execution, path
        scope = vars(execution.modules[number])
        if name not in scope:
            if name not in scope["__builtins__"]:
                self.failure = self.failure or execution.failed_imports.get(execution.module_of(number))
            return "unset"
        value = scope[name]
        inner = execution.numbers.get(id(vars(value))) if type(value) is types.ModuleType else None
        if inner is not None and rest and rest[0].startswith(".") and rest[0] != ".__dict__":
            return self._of_path(inner, (rest[0][1:], *rest[1:]))
        while rest and type(value) is dict and rest[0].startswith("[") and rest[0][1:] and rest[0][1:] in value:
            value = value[rest.pop(0)[1:]]
        variable = (execution.owner_of(number, name), name)
        behind, varies = execution.run.variables.get(variable, ("", False))
        outer_origin, self._origin = self._origin, [f"{behind}:{path}", 0] if behind else self._origin
        digest = self._of(value)
        self._origin = outer_origin
        self._note_use(name, value, variable, digest)
        return f"{name}={behind if varies else digest}"

    def _note_resources(self, resources: Any) -> None:
        for key, value in resources.items() if type(resources) is dict else []:
            variable = self.shared.variables.get(id(value))
            if variable or type(value) in (re.Pattern, *COLLECTIONS):
                self._note_use(variable[1] if variable else key, value, variable)

    def _note_use(self, name: str, value: Any, variable: tuple[int, str] | None, digest: str = "") -> None:
        if type(value) is str or issubclass(type(value), pathlib.PurePath):
            self.texts.add(str(value))
        if self._in_preprocessor or value is self._lf:
            return
        if not issubclass(type(value), (BaseMapper, Missing)):
            self.uses.add_value(name, value, digest if variable else "")
        self.uses.add_files(self.execution.files.get(variable, []) if variable else [])


def _name_of(thing: Any) -> str:
    return f"{str(thing.__module__).split('.')[0]}.{thing.__qualname__}"

"""Statements, the variables that they set, and which statements a name can stand for at some point."""

from __future__ import annotations

import ast
import builtins
import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ...plan import Path, Position
from ..known_names import SNORKEL_NAMES, Target
from ..syntax.expressions import FUNCTIONS, path_of
from ..syntax.facts import Facts, Function
from ..syntax.source import Source

if TYPE_CHECKING:
    from .call_graph import Callee


class Scope:
    """A module, or one call of an inlined function."""

    def __init__(
        self, number: int, name: str, source: Source, parent: Scope | None, own_names: frozenset[str], target: Target
    ) -> None:
        self.target = target
        self.number, self.name, self.source, self.parent, self.own_names = number, name, source, parent, own_names
        self.module: Scope = parent.module if parent else self
        #: The statements that set each variable.
        self.bindings: dict[str, list[Statement]] = {}
        #: The statements that may set any variable: star imports, and calls of `exec` that make LFs.
        self.star_imports: list[Statement] = []
        self.submodules: dict[str, Scope] = {}
        #: For each import of a project module, by level and name: the module that it binds, and the one that it names.
        self.imports: dict[tuple[int, str], tuple[Scope, Scope]] = {}

    def owner(self, name: str) -> Scope:
        return self.parent.owner(name) if self.parent and name not in self.own_names else self

    def bind(self, name: str, statement: Statement) -> None:
        self.bindings.setdefault(name, []).append(statement)


class Mutation(NamedTuple):
    by: Statement
    part: str | None
    #: Whether it changes something within the object, which other objects may hold too.
    is_deep: bool


class Statement:
    """A simple statement, a definition, or the header of a compound statement. With no node, it is a point in time."""

    def __init__(self, index: int, scope: Scope, node: Any = None, facts: Facts | None = None) -> None:
        self.index, self.scope, self.node, self.facts = index, scope, node, facts or Facts([])
        #: The numbers of the blocks around it. It surely runs before a later statement whose blocks start with these.
        self.blocks: tuple[int, ...] = ()
        #: Which branch of each compound statement it is in, as text for digests.
        self.branch = ""
        #: The index of the last statement that can run before it. In a loop, that is a later one.
        self.last_before = index
        #: The headers of the compound statements that it can't run without.
        self.headers: list[Statement] = []
        #: Whether it is the LF file that runs it, rather than a module as it is imported.
        self.in_lf_file = False
        #: The variable, in another scope, that takes its value.
        self.passes_to: tuple[Scope, str] | None = None

        #: What it binds, where that is another variable, a module of the project, or an import such as "os.path".
        self.alias: tuple[Scope, str] | None = None
        self.module: Scope | None = None
        self.external = ""
        #: The class of the object that it makes, where `__init__` is inlined.
        self.instance_of: Statement | None = None
        #: The methods of a class, once `methods_of` has found them.
        self.methods: dict[str, Callee] | None = None

        #: The objects that its value holds, and how other statements change that value.
        self.holds: list[Path] = []
        self.mutations: list[Mutation] = []
        #: The variables that it changes itself.
        self.changes: list[tuple[Scope, Path]] = []
        #: Whether all its changes are guessed, as from a call whose result is dropped.
        self.is_guess = False
        self.makes_lfs = False
        #: What it changes outside the script: the module search "path", the "process", a "seed" or a "package".
        self.setting = ""
        #: Why it can't run, if it can't.
        self.obstacle = ""

    def __lt__(self, other: Statement) -> bool:
        return self.index < other.index

    @property
    def value(self) -> Any:
        return getattr(self.node, "value", None)

    @property
    def position(self) -> Position:
        return self.scope.source.position_of(self.node)

    @property
    def function(self) -> Function | None:
        is_function = isinstance(self.node, FUNCTIONS) or isinstance(self.value, ast.Lambda)
        return self.facts.functions[-1] if is_function else None

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def is_definition(self) -> bool:
        return self.is_class or self.function is not None

    @property
    def is_reference(self) -> bool:
        """Whether it is an import or an alias, which only gives another name to something."""
        return bool(self.external or self.module or self.alias)

    @property
    def package(self) -> str:
        return self.external.split(".")[0]

    @property
    def sets_up_process(self) -> bool:
        return self.setting in ("path", "process")

    @property
    def called_path(self) -> Path:
        """The path of `f`, in `f()` or `x = f()`."""
        return path_of(self.value.func) if isinstance(self.value, ast.Call) else ()

    def calls_any(self, names: Container[str]) -> bool:
        return any(call.name in names for call in self.facts.calls)

    def resolve(self, path: Path) -> Iterator[tuple[Statement, Path]]:
        return resolve(self.scope, path, self)

    def evaluated_names(self) -> list[Path]:
        """The words of the texts that it may give to `exec` or `eval`, any of which may name a variable."""
        if not any(call.path in (("exec",), ("eval",)) for call in self.facts.calls):
            return []
        nodes = [self.node, *(each.node for path in self.facts.uses for each, _ in self.resolve(path))]
        texts = [inner.value for node in nodes if node for inner in ast.walk(node) if isinstance(inner, ast.Constant)]
        return [(word,) for word in dict.fromkeys(re.findall(r"\w+", " ".join(map(str, texts))))]


def point_after(index: int, scope: Scope) -> Statement:
    point = Statement(index + 1, scope)
    point.last_before = index
    return point


def bindings_at(scope: Scope, name: str, at: Statement) -> list[Statement]:
    """The statements whose value a variable may have at some point, the latest first."""
    owner = scope.owner(name)
    every = owner.bindings.get(name, [])
    end = len(every) if len(every) < 8 else bisect_right(every, Statement(at.last_before, scope, None, at.facts))
    found = []
    for binding in map(every.__getitem__, reversed(range(end))):
        if binding.index > at.last_before or (binding is at and at.last_before == at.index):
            continue
        found.append(binding)
        if binding.index < at.index and at.blocks[: len(binding.blocks)] == binding.blocks:
            break
    if found or hasattr(builtins, name) or name.startswith("__"):
        return found
    stars = [each for each in owner.star_imports if each.index < at.last_before]
    return [each for each in stars if name in SNORKEL_NAMES and each.external.startswith("snorkel")] or stars


def resolve(
    scope: Scope, path: Path, at: Statement, bound_at: Statement | None = None
) -> Iterator[tuple[Statement, Path]]:
    """Gives the statements that a path leads through, by way of aliases and modules, each with the rest of the path.

    The path's first name is looked up at `bound_at`, if that is given, and the variables of modules at `at`.
    """
    pending = [(scope, path, bound_at or at)]
    seen = set()
    while pending:
        scope, path, when = pending.pop()
        for binding in bindings_at(scope, path[0], when) if path else []:
            rest = path[1:]
            if (binding, rest) in seen:
                continue
            seen.add((binding, rest))
            yield binding, rest
            if binding.alias:
                pending.append((binding.alias[0], (binding.alias[1], *rest), binding))
            elif binding.module and rest and rest[0].startswith(".") and rest[0] != ".__dict__":
                pending.append((binding.module, (rest[0][1:], *rest[1:]), at))
            elif binding.module:
                pending += [(binding.module, (name,), at) for name in definitions_in(binding.module)]


def definitions_in(scope: Scope) -> list[str]:
    """The names that code which looks through all variables may be after. A script's data and models are left out."""
    return [
        name
        for name, (*_, last) in scope.bindings.items()
        if not (last.obstacle or last.external or last.module)
        and (last.makes_lfs or last.is_definition or last.alias or not last.facts.calls)
    ]

"""Answers every import from a package that LF Lens supplies, whether or not the real one is installed."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple, NoReturn


class Package(NamedTuple):
    name: str
    #: What each of its modules has, by the module's whole name.
    modules: dict[str, dict[str, Any]]
    #: What to say when any other part of it is called.
    advice: str

    def supply(self) -> None:
        sys.meta_path.insert(0, Finder(self))


def named(*things: Any) -> dict[str, Any]:
    return {thing.__name__: thing for thing in things}


class StandIn:
    """Stands for a part that isn't supplied. It can be imported and extended, and fails only when called."""

    def __init__(self, name: str, advice: str) -> None:
        self.__name, self.__advice = name, advice

    def __getattr__(self, name: str) -> StandIn:
        if name.startswith("_"):
            raise AttributeError(name)
        return StandIn(f"{self.__name}.{name}", self.__advice)

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()

    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise NotImplementedError(f"{self.__name} isn't available here. {self.__advice}")


class SuppliedModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        whole, package = f"{self.__name__}.{name}", vars(self)["__loader__"].package
        return __import__(whole, fromlist=["*"]) if whole in package.modules else StandIn(whole, package.advice)


class Finder:
    def __init__(self, package: Package) -> None:
        self.package = package

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.split(".")[0] == self.package.name else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return SuppliedModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(self.package.modules.get(module.__name__, {}))

"""Labeling and slicing functions, with Snorkel's interface. The worker also supplies them under Snorkel's names."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

#: These are called with every LF that is made, which is how the worker finds a file's LFs.
listeners: list[Callable[[LabelingFunction], None]] = []


def _apply(step: Any, x: Any) -> Any:
    return step(x)


#: The worker replaces this, so that a preprocessor runs once a row.
preprocess = _apply


class LabelingFunction:
    def __new__(cls, *arguments: Any, **named: Any) -> Any:
        lf = super().__new__(cls)
        for listener in listeners:
            listener(lf)
        return lf

    def __init__(
        self,
        name: str,
        f: Callable[..., Any],
        resources: Mapping[str, Any] | None = None,
        pre: list[Any] | None = None,
        fault_tolerant: bool = False,
    ) -> None:
        self._f = f
        self._resources = resources or {}
        self._pre = pre or []
        self.fault_tolerant = fault_tolerant
        self.name = name

    def _preprocess_data_point(self, x: Any) -> Any:
        for step in self._pre:
            x = preprocess(step, x)
        return x

    def __call__(self, x: Any) -> Any:
        x = self._preprocess_data_point(x)
        try:
            return self._f(x, **self._resources)
        except Exception:
            if self.fault_tolerant:
                return -1
            raise

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self.name}, Preprocessors: {self._pre}"


class labeling_function:
    def __init__(
        self,
        name: str | None = None,
        resources: Mapping[str, Any] | None = None,
        pre: list[Any] | None = None,
        fault_tolerant: bool = False,
    ) -> None:
        require_brackets(self, name)
        self.name, self.resources, self.pre, self.fault_tolerant = name, resources, pre, fault_tolerant

    def __call__(self, f: Callable[..., Any]) -> LabelingFunction:
        return LabelingFunction(self.name or f.__name__, f, self.resources, self.pre, self.fault_tolerant)


class SlicingFunction(LabelingFunction):
    pass


class slicing_function(labeling_function):
    def __call__(self, f: Callable[..., Any]) -> SlicingFunction:
        return SlicingFunction(self.name or f.__name__, f, self.resources, self.pre, self.fault_tolerant)


def require_brackets(decorator: object, name: object) -> None:
    if callable(name):
        raise ValueError(f"This decorator needs brackets. Write @{type(decorator).__name__}()")

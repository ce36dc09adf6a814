"""Mappers and preprocessors. Each runs once a row, so `memoize` and `memoize_key` have nothing left to do."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from ..lflens.labeling import require_brackets
from ..worker.rows.preprocessed import run_once


class BaseMapper:
    def __init__(self, name: str, pre: list[Any] | None, memoize: bool, memoize_key: Any = None) -> None:
        self.name = name
        self._pre = pre or []
        self.memoize = memoize

    def reset_cache(self) -> None:
        pass

    def _generate_mapped_data_point(self, x: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no way to change a row")

    def __call__(self, x: Any) -> Any:
        for earlier in self._pre:
            x = preprocess(earlier, x)
        return run_once(self, self._generate_mapped_data_point, x)

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self.name}, Pre: {self._pre}"


def preprocess(step: Any, x: Any) -> Any:
    result = step(x) if type(step).__call__ is BaseMapper.__call__ else run_once(step, step, x)
    if result is None:
        name = getattr(step, "name", None) or getattr(step, "__name__", "")
        raise ValueError(f'The preprocessor "{name}" returned None. End it with "return x"')
    return result


class Mapper(BaseMapper):
    def __init__(
        self,
        name: str,
        field_names: Mapping[str, str] | None = None,
        mapped_field_names: Mapping[str, str] | None = None,
        pre: list[Any] | None = None,
        memoize: bool = False,
        memoize_key: Any = None,
    ) -> None:
        super().__init__(name, pre, memoize)
        if field_names is None:
            field_names = {parameter: parameter for parameter in inspect.signature(self.run).parameters}
        self.field_names = field_names
        self.mapped_field_names = mapped_field_names

    def run(self, **fields: Any) -> Mapping[str, Any] | None:
        raise NotImplementedError(f"{type(self).__name__} needs a run method")

    def _generate_mapped_data_point(self, x: Any) -> Any:
        made = self.run(**{parameter: getattr(x, field) for parameter, field in self.field_names.items()})
        if made is None:
            return None
        names = {key: key for key in made} if self.mapped_field_names is None else self.mapped_field_names
        for key, field in names.items():
            setattr(x, field, made[key])
        return x


class LambdaMapper(BaseMapper):
    def __init__(
        self,
        name: str,
        f: Callable[[Any], Any],
        pre: list[Any] | None = None,
        memoize: bool = False,
        memoize_key: Any = None,
    ) -> None:
        super().__init__(name, pre, memoize)
        self._f = f

    def _generate_mapped_data_point(self, x: Any) -> Any:
        return self._f(x)


class lambda_mapper:
    def __init__(
        self, name: str | None = None, pre: list[Any] | None = None, memoize: bool = False, memoize_key: Any = None
    ) -> None:
        require_brackets(self, name)
        self.name, self.pre, self.memoize = name, pre, memoize

    def __call__(self, f: Callable[[Any], Any]) -> LambdaMapper:
        return LambdaMapper(self.name or f.__name__, f, self.pre, self.memoize)


class Preprocessor(Mapper):
    pass


class LambdaPreprocessor(LambdaMapper):
    pass


class preprocessor(lambda_mapper):
    pass

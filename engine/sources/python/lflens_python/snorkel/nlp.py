"""LFs and a preprocessor that get a row's text as parsed by spaCy."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from ..lflens.labeling import require_brackets
from ..worker.missing import Failure, Missing
from ..worker.sandbox import heartbeat
from .labeling import LabelingFunction
from .mapping import Preprocessor

EN_CORE_WEB_SM = "en_core_web_sm"


@cache
def _pipeline(language: str, disabled: tuple[str, ...], gpu: bool) -> Any:
    with heartbeat.waiting_for_package():
        spacy = importlib.import_module("spacy")
        if gpu:
            spacy.prefer_gpu()
        return spacy.load(language, disable=list(disabled))


class SpacyPreprocessor(Preprocessor):
    def __init__(
        self,
        text_field: str,
        doc_field: str,
        language: str = EN_CORE_WEB_SM,
        disable: list[str] | None = None,
        pre: list[Any] | None = None,
        memoize: bool = False,
        memoize_key: Any = None,
        gpu: bool = False,
    ) -> None:
        super().__init__(type(self).__name__, {"text": text_field}, {"doc": doc_field}, pre)
        self.language, self.disable, self.gpu = language, tuple(disable or ()), gpu
        try:
            _pipeline(language, self.disable, gpu)
        except Exception as error:
            # The LFs are still made, so that the message can name them.
            self._failure = Missing(Failure(error))

    @property
    def _nlp(self) -> Any:
        return vars(self).get("_own_nlp") or _pipeline(self.language, self.disable, self.gpu)

    @_nlp.setter
    def _nlp(self, pipeline: Any) -> None:
        self._own_nlp = pipeline

    def run(self, text: str) -> Mapping[str, Any]:  # type: ignore[override]
        return {"doc": self._nlp(str.__str__(text) if isinstance(text, str) else text)}


class NLPLabelingFunction(LabelingFunction):
    def __init__(
        self,
        name: str,
        f: Callable[..., int],
        resources: Mapping[str, Any] | None = None,
        pre: list[Any] | None = None,
        text_field: str = "text",
        doc_field: str = "doc",
        language: str = EN_CORE_WEB_SM,
        disable: list[str] | None = None,
        memoize: bool = True,
        memoize_key: Any = None,
        gpu: bool = False,
        fault_tolerant: bool = False,
    ) -> None:
        parser = SpacyPreprocessor(text_field, doc_field, language, disable, pre, gpu=gpu)
        super().__init__(name, f, resources, [parser], fault_tolerant)


class nlp_labeling_function:
    def __init__(self, name: str | None = None, *arguments: Any, **named: Any) -> None:
        require_brackets(self, name)
        self.name, self._arguments, self._named = name, arguments, named

    def __call__(self, f: Callable[..., int]) -> NLPLabelingFunction:
        return NLPLabelingFunction(self.name or f.__name__, f, *self._arguments, **self._named)

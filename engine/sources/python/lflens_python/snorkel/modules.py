"""Answers every import from `snorkel`, whether or not that is installed."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from . import labeling, mapping, nlp, slicing


def _named(*things: Any) -> dict[str, Any]:
    return {thing.__name__: thing for thing in things}


LFS = _named(labeling.LabelingFunction, labeling.labeling_function)
SLICES = _named(slicing.SlicingFunction, slicing.slicing_function)
NLP_SLICES = _named(slicing.NLPSlicingFunction, slicing.nlp_slicing_function)
MAPPERS = _named(mapping.BaseMapper, mapping.Mapper, mapping.LambdaMapper, mapping.lambda_mapper)
PREPROCESSORS = _named(mapping.Preprocessor, mapping.LambdaPreprocessor, mapping.preprocessor)
PREPROCESSORS["BasePreprocessor"] = mapping.BaseMapper
TYPES = {"DataPoint": Any, "DataPoints": Sequence, "Field": Any, "FieldMap": Mapping, "HashingFunction": Callable}
SUPPLIED: dict[str, dict[str, Any]] = {
    "snorkel": {"__version__": "0.10.0"},
    "snorkel.labeling": LFS,
    "snorkel.labeling.lf": LFS,
    "snorkel.labeling.lf.core": LFS,
    "snorkel.labeling.lf.nlp": _named(nlp.NLPLabelingFunction, nlp.nlp_labeling_function, nlp.SpacyPreprocessor),
    "snorkel.map": MAPPERS,
    "snorkel.map.core": MAPPERS,
    "snorkel.preprocess": PREPROCESSORS,
    "snorkel.preprocess.core": PREPROCESSORS,
    "snorkel.preprocess.nlp": {"SpacyPreprocessor": nlp.SpacyPreprocessor, "EN_CORE_WEB_SM": nlp.EN_CORE_WEB_SM},
    "snorkel.slicing": {**SLICES, **NLP_SLICES},
    "snorkel.slicing.sf": SLICES,
    "snorkel.slicing.sf.core": SLICES,
    "snorkel.slicing.sf.nlp": NLP_SLICES,
    "snorkel.types": TYPES,
    "snorkel.types.data": TYPES,
}


class StandIn:
    """Stands for a part of Snorkel that isn't supplied. It can be imported and extended, and fails only when called."""

    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, name: str) -> StandIn:
        if name.startswith("_"):
            raise AttributeError(name)
        return StandIn(f"{self.__name}.{name}")

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()

    def __call__(self, *arguments: Any, **named: Any) -> NoReturn:
        raise NotImplementedError(
            f"{self.__name} isn't available here. LF Lens supplies only the parts of Snorkel that define LFs, "
            "slices and preprocessors. Work this value out beforehand, and read it from a file or a column"
        )


class SnorkelModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        whole = f"{self.__name__}.{name}"
        return __import__(whole, fromlist=["*"]) if whole in SUPPLIED else StandIn(whole)


class SnorkelFinder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.split(".")[0] == "snorkel" else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return SnorkelModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(SUPPLIED.get(module.__name__, {}))


def supply_snorkel() -> None:
    sys.meta_path.insert(0, SnorkelFinder())

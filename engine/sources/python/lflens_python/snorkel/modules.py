"""What imports from `snorkel` give."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..stand_ins import Package, named
from . import labeling, mapping, nlp, slicing

LFS = named(labeling.LabelingFunction, labeling.labeling_function)
SLICES = named(slicing.SlicingFunction, slicing.slicing_function)
NLP_SLICES = named(slicing.NLPSlicingFunction, slicing.nlp_slicing_function)
MAPPERS = named(mapping.BaseMapper, mapping.Mapper, mapping.LambdaMapper, mapping.lambda_mapper)
PREPROCESSORS = named(mapping.Preprocessor, mapping.LambdaPreprocessor, mapping.preprocessor)
PREPROCESSORS["BasePreprocessor"] = mapping.BaseMapper
TYPES = {"DataPoint": Any, "DataPoints": Sequence, "Field": Any, "FieldMap": Mapping, "HashingFunction": Callable}
SUPPLIED: dict[str, dict[str, Any]] = {
    "snorkel": {"__version__": "0.10.0"},
    "snorkel.labeling": LFS,
    "snorkel.labeling.lf": LFS,
    "snorkel.labeling.lf.core": LFS,
    "snorkel.labeling.lf.nlp": named(nlp.NLPLabelingFunction, nlp.nlp_labeling_function, nlp.SpacyPreprocessor),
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
SNORKEL = Package(
    "snorkel",
    SUPPLIED,
    "LF Lens supplies only the parts of Snorkel that define LFs, slices and preprocessors. "
    "Work this value out beforehand, and read it from a file or a column",
)

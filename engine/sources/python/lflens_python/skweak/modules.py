"""What imports from `skweak` give."""

from ..stand_ins import Package, named
from . import base, gazetteers, heuristics, utils

SKWEAK = Package(
    "skweak",
    {
        "skweak": {"__version__": "0.3.3"},
        "skweak.base": named(base.AbstractAnnotator, base.SpanAnnotator, base.CombinedAnnotator),
        "skweak.heuristics": named(
            base.SpanAnnotator,
            heuristics.FunctionAnnotator,
            heuristics.RegexAnnotator,
            heuristics.TokenConstraintAnnotator,
            heuristics.SpanConstraintAnnotator,
            heuristics.SpanEditorAnnotator,
        ),
        "skweak.gazetteers": named(gazetteers.GazetteerAnnotator, gazetteers.Trie, gazetteers.extract_json_data),
        "skweak.utils": named(utils.is_likely_proper, utils.in_compound),
    },
    "LF Lens supplies only skweak's function, regex, constraint, editor and gazetteer annotators, "
    "and has a label model of its own",
)

"""LF Lens for Python. This package is the wheel `lflens`, and LF Lens also supplies it to the LFs that it runs.

`load_model` runs an exported model, and `open_project` drives a project through the `lflens` command.

The helpers for LFs give the same answers as those for TypeScript, and need only the standard library. `labeling` has
the decorators, and `meaning` compares texts by meaning. `answers` has the votes that are more than a name, and `spans`
the LFs that find spans.

The others are for rows that are pairs of entities: `pair` has the types, `context` the questions about a pair's text,
and `structure` those about its tables and pages. `supervision` makes an LF of a `knowledge_base`, which `loose_table`
reads and `relation_column` filters.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .answers import NO_ENTITY as NO_ENTITY
from .answers import against as against
from .context import between, distance, left, mention_pairs, order, right, same_sentence, sentence
from .labeling import LabelingFunction as LabelingFunction
from .labeling import SlicingFunction as SlicingFunction
from .labeling import labeling_function as labeling_function
from .labeling import slicing_function as slicing_function
from .meaning import is_like as is_like
from .meaning import similarity as similarity
from .model import load_model as load_model
from .pair import Entity, Mention, Pair, Sentence
from .pair import Place as Place
from .pair import make_pair as make_pair
from .problem import CommandError as CommandError
from .problem import CommandNotFoundError as CommandNotFoundError
from .problem import InputError as InputError
from .spans.helpers import Span as Span
from .spans.helpers import dictionary_spans as dictionary_spans
from .spans.helpers import pattern_spans as pattern_spans
from .spans.helpers import spans_after as spans_after
from .structure import aligned_horizontally as aligned_horizontally
from .structure import aligned_vertically as aligned_vertically
from .structure import caption as caption
from .structure import cell_text as cell_text
from .structure import column_header as column_header
from .structure import heading as heading
from .structure import page as page
from .structure import place_of as place_of
from .structure import row_text as row_text
from .structure import same_cell as same_cell
from .structure import same_column as same_column
from .structure import same_page as same_page
from .structure import same_row as same_row
from .structure import same_table as same_table
from .supervision import known_pairs

if TYPE_CHECKING:
    from .model.model import Model as Model
    from .project.project import Project as Project
    from .project.project import init_project as init_project
    from .project.project import open_project as open_project
else:
    # These are imported at their first use, so that LFs neither wait for them nor need NumPy.
    _LATE = {"Model": ".model.model", **dict.fromkeys(("Project", "init_project", "open_project"), ".project.project")}

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module 'lflens' has no attribute '{name}'")
        return getattr(import_module(_LATE[name], __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *_LATE]


# Never add to these. `import *` would hide a script's own name, and change the fingerprints of its paid answers.
__all__ = [
    "Entity",
    "Mention",
    "Pair",
    "Sentence",
    "between",
    "distance",
    "known_pairs",
    "left",
    "mention_pairs",
    "order",
    "right",
    "same_sentence",
    "sentence",
]

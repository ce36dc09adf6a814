"""Which answers are votes, and their codes, which are those of the engine's answers.ts."""

from __future__ import annotations

import numbers
import operator
import reprlib
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from typing import Any, Union

from ...channel import Message
from ...lflens.answers import NO_ENTITY, Against
from ..errors import excerpt

ABSTAIN = -1
MOST_LISTED = 12
LISTS = (list, tuple, set, frozenset)
SPAN_FORMS = '(start, end, label) or {"start": …, "end": …, "label": …}'
NEEDS_SPANS_TASK = 'Spans need "task": "spans" in lflens.json'
LIST_IN_SINGLE_LABEL = (
    'For one of several classes, name them as a group in "classGroups". '
    'For several labels on a row, set "task": "multi-label"'
)

#: As in the engine: a code or `ABSTAIN`, the codes of several tags, or the start, end and code of each span.
LfAnswer = Union[int, tuple[int, ...]]


class BadVote(Exception):
    def __init__(self, explain: Callable[[], str]) -> None:
        #: Only the first bad vote's reason is shown, so the others are never put into words.
        self.explain = explain


class VoteReader:
    def __init__(self, space: Message) -> None:
        self.shape: str = space["shape"]
        self.classes: list[str] = space["classes"]
        self._groups: list[str] = [group["name"] for group in space["groups"]]
        self._indexes = {name: index for index, name in enumerate([*self.classes, *self._groups])}

    def read(self, answer: Any, text: str) -> LfAnswer:
        """Raises `BadVote`. An answer that is a generator must have been through `settled`."""
        if self.shape == "one":
            return self._read_single(answer)
        return (self._read_tags(answer) if self.shape == "tags" else self._read_spans(answer, text)) or ABSTAIN

    def settled(self, answer: Any) -> Any:
        """Runs a generator to its end, and copies a list, which the LF might change on the next row."""
        return list(answer) if self.shape != "one" and isinstance(answer, (Iterator, list, set)) else answer

    def _read_single(self, answer: Any) -> int:
        # Snorkel would stop at None or a name. A project with groups has left Snorkel's ways, since they go by name.
        code = None if answer is None or (isinstance(answer, str) and not self._groups) else self._code_of(answer)
        if code is None:
            raise BadVote(lambda: self._explain_single(answer))
        return code

    def _read_tags(self, answer: Any) -> tuple[int, ...]:
        is_list = isinstance(answer, LISTS)
        codes = {self._code_of_tag(tag, is_list) for tag in (answer if is_list else [answer])} - {ABSTAIN}
        both = sorted(code for code in codes if code + len(self._indexes) in codes)
        if both:
            raise BadVote(lambda: f'it voted both for and against "{excerpt(self.classes[both[0]])}".')
        return tuple(sorted(codes))

    def _code_of_tag(self, tag: Any, is_in_list: bool) -> int:
        code = self._code_of(tag)
        if code is None:
            wanted = f"{self._choices()}, its index, against(tag), a list of those, or -1 to abstain"
            advice = f" {NEEDS_SPANS_TASK}." if _parts_of_span(tag) else ""
            place = "a list with " if is_in_list else ""
            raise BadVote(lambda: f"it returned {place}{_shown(tag)}, but must return {wanted}.{advice}")
        return code

    def _read_spans(self, answer: Any, text: str) -> tuple[int, ...]:
        if isinstance(answer, LISTS):
            spans = {self._read_span(span, len(text)) for span in answer if span is not None}
            return tuple(number for span in sorted(spans) for number in span)
        if self._code_of(answer) == ABSTAIN:
            return ()
        raise BadVote(lambda: f"it returned {_shown(answer)}, but must return a list of spans, each {SPAN_FORMS}.")

    def _read_span(self, span: Any, length: int) -> tuple[int, int, int]:
        parts = _parts_of_span(span)
        if not parts:
            form = f"a span is {SPAN_FORMS}, with whole numbers"
            raise BadVote(lambda: f"it returned a list with {_shown(span)}, but {form}.")
        start, end, label = parts
        code = self._code_of(label)
        if 0 <= start < end <= length and code is not None and code != ABSTAIN:
            return start, end, code
        returned = f"it returned a span from {start} to {end}"
        if start >= end:
            raise BadVote(lambda: f"{returned}, which holds no text. The end is exclusive, as in x.text[start:end].")
        if start < 0 or end > length:
            raise BadVote(lambda: f"{returned}, which lies outside x.text, whose length is {length}.")
        wanted = f"a label is {self._choices()}, against(class) or NO_ENTITY"
        raise BadVote(lambda: f"{returned} with the label {_shown(label)}, but {wanted}.")

    def _code_of(self, label: Any) -> int | None:
        if label is NO_ENTITY:
            return 2 * len(self._indexes) if self.shape == "spans" else None
        if not isinstance(label, Against):
            return self._index_of(label)
        index = self._index_of(label.name)
        return None if index is None or index == ABSTAIN else len(self._indexes) + index

    def _index_of(self, name: Any) -> int | None:
        if isinstance(name, str):
            return self._indexes.get(name)
        number = ABSTAIN if name is None else _whole_number(name)
        return number if number is not None and ABSTAIN <= number < len(self.classes) else None

    def _choices(self) -> str:
        groups = f", a group ({_listed(self._groups)})" if self._groups else ""
        return f"a {'tag' if self.shape == 'tags' else 'class'} ({_listed(self.classes)}){groups}"

    def _explain_single(self, answer: Any) -> str:
        returned, classes = f"it returned {_shown(answer)}", self.classes
        if answer is None:
            return f'{returned}. To abstain, return -1: it may lack a last line "return ABSTAIN".'
        if isinstance(answer, LISTS):
            advice = NEEDS_SPANS_TASK if any(map(_parts_of_span, answer)) else LIST_IN_SINGLE_LABEL
            return f"it returned a list, but a row has one class. {advice}."
        if isinstance(answer, Against):
            return f"{returned}, but against takes {self._choices()}."
        if self._groups:
            return f"{returned}, but must return {self._choices()}, a class's index, or -1 to abstain."
        named = [at for at, name in enumerate(classes) if isinstance(answer, str) and name.lower() == answer.lower()]
        if named:
            return f"{returned}, but Snorkel's LFs vote by index. Return {named[0]}, or -1 to abstain."
        listed = ", ".join(f'{index} for "{excerpt(name)}"' for index, name in enumerate(classes[:MOST_LISTED]))
        more = f", up to {len(classes) - 1}" if len(classes) > MOST_LISTED else ""
        advice = " Return its .value, or make it an IntEnum." if isinstance(answer, Enum) else ""
        return f"{returned}, but must return a class index ({listed}{more}), or -1 to abstain.{advice}"


def _whole_number(value: Any) -> int | None:
    """Snorkel would take True and 0.7 for class indexes."""
    if type(value) is int:
        return value
    if type(value).__name__ in ("bool", "bool_"):
        return None
    try:
        number = float(value) if isinstance(value, numbers.Real) else operator.index(value)
        return int(number) if number == int(number) else None
    except Exception:  # The value may be any object of the user's.
        return None


def _parts_of_span(span: Any) -> tuple[int, int, Any] | None:
    if isinstance(span, Mapping):
        span = (span.get("start"), span.get("end"), span.get("label"))
    if not isinstance(span, (tuple, list)) or len(span) != 3:
        return None
    start, end = _whole_number(span[0]), _whole_number(span[1])
    return None if start is None or end is None else (start, end, span[2])


def _shown(value: Any) -> str:
    return excerpt(reprlib.repr(value))


def _listed(names: list[str]) -> str:
    return ", ".join([*(f'"{excerpt(name)}"' for name in names[:MOST_LISTED]), *["…"] * (len(names) > MOST_LISTED)])

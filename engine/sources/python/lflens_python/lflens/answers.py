"""The answers of an LF that are more than a name."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Union

from .problem import InputError


@dataclass(frozen=True)
class Against:
    name: int | str

    def __repr__(self) -> str:
        return f"against({self.name!r})"


def against(name: int | str) -> Against:
    """A vote against a class, a group or a tag."""
    if not isinstance(name, str) and not hasattr(name, "__index__"):
        raise InputError('against takes one name or index, as in against("spam")')
    return Against(name)


class NoEntity(Enum):
    NO_ENTITY = "no entity"

    def __repr__(self) -> str:
        return self.name


#: The label of a span that is no entity.
NO_ENTITY = NoEntity.NO_ENTITY

Label = Union[int, str, Against, NoEntity]

"""Outside LF Lens, as in a notebook's own kernel, the helpers for LFs read lflens.json themselves."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from .problem import InputError

#: Whether LF Lens supplies this package to a script that it runs. The wheel installs it under another name.
IS_SUPPLIED = __name__.startswith("lflens_python.")

CONFIG_FILE = "lflens.json"
#: Both patterns also match strings, so that nothing within one is taken out.
COMMENT = re.compile(r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/')
LAST_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[]}])')


def nearest_config(start: Path) -> tuple[Path, dict[str, Any]]:
    """The folder and the config of the project that `start` is in. Outside any project, the config is empty."""
    for folder in (start, *start.parents):
        file = folder / CONFIG_FILE
        if file.is_file():
            content = file.read_bytes()
            try:
                text = content.decode(json.detect_encoding(content))
                return folder, json.loads(LAST_COMMA.sub(r"\1", COMMENT.sub(r"\1", text)))
            except ValueError as error:
                raise InputError(f"It can't be read: {error}", str(file)) from None
    return start, {}


def classes_in(config: dict[str, Any]) -> list[str]:
    return [each["name"] if isinstance(each, dict) else str(each) for each in config.get("classes", [])]


class Outline(NamedTuple):
    """What the helpers for LFs know of the project."""

    root: str
    classes: list[str]
    #: The classes of each group.
    groups: dict[str, list[str]]


#: The worker sets this.
outline: Outline | None = None


def project_outline() -> Outline:
    """Outside the worker, the project is the one that the current folder is in."""
    if outline:
        return outline
    folder, config = nearest_config(Path.cwd())
    return Outline(str(folder), classes_in(config), config.get("classGroups", {}))

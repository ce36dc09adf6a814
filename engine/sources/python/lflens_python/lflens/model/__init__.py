"""Runs an exported model. `model` is the entry, and the rest is a port of the engine's way from a row to its label:

`records` turns Python's objects into JSON's values, and `rows` finds a row's id and inputs with the help of `numbers`
and `dates`. `features` makes a vector of the inputs, and `classifier` or `tags` gives its probabilities. Where the port
stops short of the engine, it raises `NeedsCommand`. The tests in test/python hold both sides to the same answers.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..problem import InputError

if TYPE_CHECKING:
    from ..project.command import StrPath
    from .model import Model

#: What an export holds, beside the card in words. A user may keep other files in its folder.
CONTENTS = ("model.json", "card.json", "encoder/**/*", "dictionaries/*")


def load_model(folder: StrPath, *, command: StrPath | None = None) -> Model:
    """Loads the folder that `lflens export` has written.

    `command` is the path of the `lflens` command, for models that need it, where it isn't found by itself.
    """
    # Without NumPy, a script that names this function can still be imported for its LFs.
    from .model import Model

    root = Path(folder).expanduser()
    if not (root / "model.json").is_file() or (root / "run.json").exists():
        raise InputError(
            f'There is no exported model in {root}. Name a folder that "lflens export --out FOLDER" has written.'
        )
    files = [file for pattern in CONTENTS for file in root.glob(pattern) if file.is_file()]
    return Model({file.relative_to(root).as_posix(): file.read_bytes() for file in files}, str(root), command)

"""Says what an error of users' code means, and where it was raised."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import Any

from ..channel import Message
from ..lflens.problem import InputError
from ..plan import FileInfo, Plan, Position
from .missing import Failure, Lost, Obstacle
from .rows.rows import NO_COLUMN, NoColumn
from .sandbox.guards import Refused

MESSAGE_LENGTH = 300
#: The packages that aren't named after their modules.
PACKAGES = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "PIL": "pillow",
    "dotenv": "python-dotenv",
    "dateutil": "python-dateutil",
    "ahocorasick": "pyahocorasick",
    "enchant": "pyenchant",
    "spellchecker": "pyspellchecker",
}


def excerpt(text: str, length: int = 80) -> str:
    line = re.sub(r"(?:\x1b\[\d*m|\*{5,}|[\s\x00-\x1f\x7f-\x9f])+", " ", text[: 4 * length]).strip()
    return line if len(line) <= length else f"{line[:length]}…"


def _position_of(error: BaseException, files: dict[str, FileInfo]) -> Position | None:
    """The innermost position in the user's files that the error passed through."""
    return _first_position(reversed(list(traceback.walk_tb(error.__traceback__))), files)


def _first_position(stack: Iterable[tuple[FrameType, int]], files: dict[str, FileInfo]) -> Position | None:
    frames = ((files.get(frame.f_code.co_filename), line) for frame, line in stack)
    return next((file.positions[line] for file, line in frames if file and 0 < (line or 0) < len(file.positions)), None)


def _frames_at(position: Position | None) -> list[Message]:
    return [{"digest": position.fragment, "offset": position.offset}] if position else []


def frames_of_caller(files: dict[str, FileInfo]) -> list[Message]:
    """Says where in the user's files the present call comes from."""
    return _frames_at(_first_position(traceback.walk_stack(sys._getframe()), files))


def position_of_failure(failure: Failure, plan: Plan) -> Position | None:
    return _position_of(failure.error, plan.files) or (failure.steps[0].position if failure.steps else None)


def describe_thrown(error: BaseException, files: dict[str, FileInfo]) -> Message:
    return {"message": message_of(error), "frames": _frames_at(_position_of(error, files)), **_http_details(error)}


def _text_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:  # The user's own `__str__` may fail.
        return ""


def install_advice(error: BaseException) -> str | None:
    """Where installing something would mend the error, this says what, and ends with the command."""
    if isinstance(error, Lost):
        return install_advice(error.failure.error)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if isinstance(error, ModuleNotFoundError) and error.name and error.name.split(".")[0] not in sys.modules:
        name = error.name.split(".")[0]
        how = f"spacy download {name}" if "_core_" in name else f"pip install {PACKAGES.get(name, name)}"
        return f'No module named "{name}". If it is a package, install it with: {python} -m {how}'
    if model := re.match(r"\[E050\].*? '([\w.-]+)'", _text_of(error)):
        return f'spaCy has no model "{model[1]}". Install it with: {python} -m spacy download {model[1]}'
    if data := isinstance(error, LookupError) and re.search(r"nltk\.download\('([\w.-]+)'\)", _text_of(error)):
        return f'NLTK has no "{data[1]}". Install it with: {python} -m nltk.downloader {data[1]}'
    return None


def message_of(error: BaseException) -> str:
    if isinstance(error, Lost):
        return message_of(error.failure.error)
    if isinstance(error, SystemExit):
        return "An LF may not end its process. Return -1 to abstain"
    if how_to_install := install_advice(error):
        return how_to_install
    text = _text_of(error)
    if isinstance(error, EOFError) and "reading a line" in text:
        return "An LF can't ask for input: nobody is there to answer"
    if isinstance(error, FileNotFoundError) and isinstance(error.filename, str):
        text = f"there is no file {os.path.abspath(error.filename)}"
    if isinstance(error, (Refused, NoColumn, Obstacle, InputError)) or text.startswith(NO_COLUMN):
        return excerpt(text, 2 * MESSAGE_LENGTH)
    advice = ". An empty cell is NaN, as in pandas" if re.search(r"'float'|not float", text) else ""
    if "Permission denied" in text:
        advice = ". An LF may not write files"
    return f"{type(error).__name__}{': ' if text else ''}{excerpt(text, MESSAGE_LENGTH)}{advice}"


def _http_details(error: Any) -> Message:
    """The status and the Retry-After of an error from urllib, requests, httpx or a client that is built on them.

    Each library has its own attributes, and those of an unknown error may hold or raise anything.
    """
    found: Message = {}
    for holder in (error.__cause__, error):
        for each in (holder, getattr(holder, "response", None)):
            for name in ("code", "http_status", "status", "status_code"):
                with contextlib.suppress(Exception):
                    if 100 <= getattr(each, name) < 600:
                        found["status"] = int(getattr(each, name))
            with contextlib.suppress(Exception):
                seconds = float(each.headers.get("Retry-After") or each.headers["retry-after"])  # type: ignore[union-attr]
                found.update({"retryAfter": seconds} if 0 < seconds < 1e9 else {})
    return found

"""Asks the engine about meaning, and waits for its answers."""

from __future__ import annotations

import json
import queue
import threading
from array import array
from base64 import b64decode
from typing import Any

from ...channel import Channel
from ...lflens.meaning import names_pictures
from ...lflens.problem import InputError
from ...plan import FileInfo
from ..errors import frames_of_caller
from ..rows import rows
from ..sandbox import heartbeat
from ..sandbox.watchdog import ROW


class Unanswered(BaseException):
    """The engine can't answer a question. It knows why, and wants no more votes."""


class Questions:
    def __init__(self, channel: Channel) -> None:
        self._channel, self._lock = channel, threading.Lock()
        #: The thread that reads the engine's messages puts its answers here.
        self.answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.begin_request()

    def begin_request(self, start: int | None = None) -> None:
        """`start` is the first row of the request's part, if it has one."""
        self._start = start
        self._texts: dict[str, list[str | None]] = {}
        self.begin_lf(0, {})

    def begin_lf(self, place: int, files: dict[str, FileInfo]) -> None:
        self._lf, self._files = place, files
        #: The LF's answers for whole columns of the part, with their texts, by phrases and threshold.
        self._known: dict[Any, list[tuple[list[str | None], array[float]]]] = {}

    def compare(self, subject: Any, phrases: tuple[str, ...], threshold: float | str | None) -> float:
        text = subject if isinstance(subject, str) else _text_of(subject)
        # A row without a text may have a picture.
        if not text and not names_pictures(phrases):
            return 0.0
        row = -1 if self._start is None else heartbeat.slots[ROW] - self._start
        for texts, answers in self._known.get((phrases, threshold), ()) if row >= 0 else ():
            if texts[row] == text:
                return answers[row]

        question = {"type": "compare", "lf": self._lf, "row": row, "text": text, "phrases": phrases}
        question["frames"] = frames_of_caller(self._files)
        with self._lock, heartbeat.paused():
            self._channel.send(question if threshold is None else {**question, "threshold": threshold})
            reply = json.loads(self.answers.get())
        if "answer" not in reply:
            raise Unanswered
        if column := reply.get("column"):
            texts = self._texts.setdefault(column["key"], column.get("texts"))
            self._known.setdefault((phrases, threshold), []).append((texts, array("f", b64decode(column["answers"]))))
        return float(reply["answer"])


def _text_of(subject: Any) -> str:
    cell = subject
    if isinstance(subject, rows.Row):
        # The file's column "text" may not be the project's text. Pandas takes a text such as "NA" for a gap.
        name = "text" if "text" in rows.extras or not rows.text_columns else rows.text_columns[0]
        cell = subject.get(name, "")
        return rows.gap_texts.get(subject._number, "") if _is_gap(cell) else str(cell)
    if isinstance(subject, dict):
        cell = subject.get("text", subject)
    elif not _is_gap(subject):
        cell = getattr(subject, "text", subject)
    if isinstance(cell, str):
        return cell
    if _is_gap(cell):
        return ""
    raise InputError('Only a row or a text can be compared by meaning, as in is_like(x.subject, "a late card")')


def _is_gap(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and cell != cell) or type(cell).__name__ == "NAType"

"""Applies one LF to every row of a part of the corpus."""

from __future__ import annotations

import base64
import contextlib
import random
import time
from array import array
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, count, islice
from typing import Any

from ...channel import Channel, Message
from ...plan import FileInfo
from ...snorkel.labeling import LabelingFunction
from ..errors import describe_thrown
from ..rows.containers import undo_changes
from ..rows.rows import Row, with_text
from ..sandbox import heartbeat
from ..sandbox.watchdog import ROW
from .prefilter import Prefilter
from .questions import Unanswered
from .votes import ABSTAIN, BadVote, VoteReader

ROWS_PER_STEP = 512
REPORT_SECONDS = 0.05
#: To test an LF for stability, n rows are asked again. They are drawn from the first n times this many.
CANDIDATES_PER_RECHECK = 40

# Users' code may replace these in `time`.
_clock, _processor_time = time.monotonic, time.process_time


def _function_of(lf: Any) -> Callable[[Row], Any]:
    """Gives the LF's own function where it needs no wrapper, which saves a call on every row."""
    if type(lf) is not LabelingFunction or lf._pre or lf.fault_tolerant:
        return lf  # type: ignore[no-any-return]
    return partial(lf._f, **lf._resources) if lf._resources else lf._f


def retry_with_text(function: Callable[[Row], Any], row: Row, error: BaseException) -> Any:
    """Most LFs fail on the NaN that pandas makes of an empty text, so one that does is given the text itself."""
    other = with_text(row) if isinstance(error, (TypeError, AttributeError, ValueError)) else None
    if other is None:
        raise error
    return function(other)


def _describe(bad: BadVote) -> Message:
    return {"message": bad.explain(), "frames": []}


class LfApplication:
    def __init__(
        self, lf: Any, files: dict[str, FileInfo], rows: list[Row], texts: list[str], start: int, reader: VoteReader
    ) -> None:
        self.function, self.files, self.rows, self.texts, self.reader = _function_of(lf), files, rows, texts, reader
        #: The different lists that the LF has answered, each with the number that stands for it among the votes.
        self.lists: dict[tuple[int, ...], int] = {}
        #: The number of the first row.
        self.start = start
        self.faults: dict[str, Message] = {}

    def run(self, prefilter: Prefilter, rechecks: int, cancelled: list[bool], channel: Channel) -> Message | None:
        """Gives the votes, or None once `cancelled` has an item."""
        votes, began = array("i"), _processor_time()
        report_at = _clock() + REPORT_SECONDS
        places, vote_elsewhere = self._places_to_ask(prefilter)
        for start in range(0, len(places), ROWS_PER_STEP):
            votes.fromlist(self._ask(places[start : start + ROWS_PER_STEP], cancelled))
            if cancelled and len(votes) < len(places):
                return None
            if _clock() > report_at:
                channel.send({"type": "progress", "fraction": len(votes) / len(places)})
                report_at = _clock() + REPORT_SECONDS
        is_filtered = len(places) < len(self.rows)
        if is_filtered:
            asked, votes = votes, array("i", [vote_elsewhere]) * len(self.rows)
            deque(map(votes.__setitem__, places, asked), 0)
        voted: Message = {
            "votes": base64.b64encode(votes).decode(),
            "lists": list(self.lists),
            "faults": list(self.faults.values()),
            "seconds": _processor_time() - began,
        }
        # An LF that can be filtered has no way to change its answer.
        unstable = None if self.faults or is_filtered else self._find_unstable_row(votes, rechecks)
        return voted if unstable is None else {**voted, "unstableRow": self.start + unstable}

    def _places_to_ask(self, prefilter: Prefilter) -> tuple[Sequence[int], int]:
        """Gives the indexes of the rows that the LF has to be asked about, and its vote on the others."""
        filtered = prefilter.filter(self.function, self.files)
        with contextlib.suppress(BadVote):
            if filtered:
                return list(compress(range(len(self.rows)), filtered.may_match)), self._vote_of(filtered.answer, "")
        return range(len(self.rows)), ABSTAIN

    def _ask(self, places: Sequence[int], cancelled: list[bool]) -> list[int]:
        function, rows, start, slots, at = self.function, self.rows, self.start, heartbeat.slots, ROW
        is_single = self.reader.shape == "one"
        function = function if is_single else self._settled
        answers: list[Any] = []
        add = answers.append
        try:
            for place in places:
                # Writing the row's number to the watchdog's memory also counts as a heartbeat.
                slots[at], row = start + place, rows[place]
                if cancelled:
                    break
                try:
                    add(function(row))
                except BaseException as error:
                    add(self._retry(row, error))
        finally:
            undo_changes()
        size = len(self.reader.classes)
        if is_single and set(map(type, answers)) == {int} and all(ABSTAIN <= each < size for each in set(answers)):
            return answers
        for index, (answer, place) in enumerate(zip(answers, places)):
            try:
                answers[index] = self._vote_of(answer, self.texts[place])
            except BadVote as bad:
                answers[index] = self._fail("bad-vote", start + place, partial(_describe, bad))
        return answers

    def _settled(self, row: Row) -> Any:
        return self.reader.settled(self.function(row))

    def _vote_of(self, answer: Any, text: str) -> int:
        vote = self.reader.read(answer, text)
        return vote if isinstance(vote, int) else self.lists.setdefault(vote, len(self.lists))

    def _retry(self, row: Row, error: BaseException) -> Any:
        try:
            return retry_with_text(self._settled, row, error)
        except Unanswered:
            raise
        except BaseException as last:
            return self._fail("lf-error", heartbeat.slots[ROW], partial(describe_thrown, last, files=self.files))

    def _fail(self, code: str, row: int, describe: Callable[[], Message]) -> int:
        if code not in self.faults:
            self.faults[code] = {**describe(), "code": code, "rows": 0, "firstRow": row}
        self.faults[code]["rows"] += 1
        return ABSTAIN

    def _find_unstable_row(self, votes: array[int], rechecks: int) -> int | None:
        """Asks again about some rows with a vote and some without, and gives one that gets another answer."""
        generator = random.Random("unstable")
        for is_of_kind in (ABSTAIN.__ne__, ABSTAIN.__eq__):
            pool = list(islice(compress(count(), map(is_of_kind, votes)), CANDIDATES_PER_RECHECK * rechecks))
            for row in generator.sample(pool, min(rechecks, len(pool))):
                for _ in range(2):
                    heartbeat.beat()
                    if self._ask([row], []) != [votes[row]] or self.faults:
                        return row
        return None

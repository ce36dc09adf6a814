"""Makes the entities of rows that are pairs. The engine's offsets are in UTF-16 units, and Python's in code points."""

from __future__ import annotations

import re
from bisect import bisect_left

from ...channel import Message
from ...lflens import Entity, Mention, Sentence
from ...lflens.pair import Box, Cell, Place

ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Document:
    """One text, which several rows may share."""

    def __init__(self, text: str) -> None:
        self.text = text
        #: The offsets, in UTF-16 units, of the characters that take two.
        self._doubles = [found.start() + earlier for earlier, found in enumerate(ASTRAL.finditer(text))]

    def entity(self, sent: Message) -> Entity:
        return Entity(sent["id"], sent["type"], sent["text"], tuple(map(self._mention, sent["mentions"])))

    def _mention(self, sent: Message) -> Mention:
        sentence = Sentence(sent["sentence"]["index"], *self._span(sent["sentence"]))
        place = _place(sent["place"]) if "place" in sent else None
        return Mention(*self._span(sent), sent["text"], sentence, (sent["start"], sent["end"]), place)

    def _span(self, sent: Message) -> tuple[int, int]:
        start, end = sent["start"], sent["end"]
        return start - bisect_left(self._doubles, start), end - bisect_left(self._doubles, end)


def _place(sent: Message) -> Place:
    return Place(
        page=sent["page"],
        box=sent["box"] and Box(**sent["box"]),
        heading=sent["heading"],
        cell=sent["cell"] and Cell(**sent["cell"]),
        cell_text=sent["cellText"],
        line=sent["line"],
        row_text=sent["rowText"],
        column_header=sent["columnHeader"],
        caption=sent["caption"],
    )

"""The analyser's process."""

from __future__ import annotations

import base64
import pickle
import sys
import traceback
import warnings
from collections.abc import Iterator
from functools import cache
from importlib import invalidate_caches

from ..channel import Channel, Message
from ..plan import FileInfo
from .known_names import LFS, SLICES, Target
from .planning.lf_planner import LfPlanner
from .syntax.source import Source, SourceError
from .timeline.finder import ModuleFinder
from .timeline.timeline import Timeline


class SourceReader:
    """Asks the engine for files, since the editor may hold newer text than the disk."""

    def __init__(self, channel: Channel, root: str) -> None:
        self._channel, self._root = channel, root
        self._parsed: dict[str, Source] = {}
        sys.setrecursionlimit(4000)

    def timeline_of(self, file: str, target: Target = LFS) -> Timeline:
        read = cache(self._read)
        return Timeline(read(file) or Source(file, ""), ModuleFinder(self._root, file, read), target)

    def _read(self, path: str) -> Source | None:
        self._channel.send({"type": "read", "file": path})
        content = self._channel.receive().get("content")
        if content is None:
            return None
        if path not in self._parsed or self._parsed[path].content != content:
            self._parsed[path] = Source(path, content)
        return self._parsed[path]


def serve(root: str) -> None:
    channel = Channel()
    reader = SourceReader(channel, root)
    warnings.simplefilter("ignore")
    while True:
        request = channel.receive()
        invalidate_caches()
        try:
            channel.send(_analyse(reader, request))
        except SourceError as error:
            channel.send({"type": "unparsed", "message": error.message, "location": error.position.location()})
        except Exception as error:
            traceback.print_exc()
            channel.send({"type": "failed", "message": f"{type(error).__name__}: {error}"})


def _analyse(reader: SourceReader, request: Message) -> Message:
    timeline = reader.timeline_of(request["file"], SLICES if request.get("runsSlices") else LFS)
    planner = LfPlanner(timeline)
    plan = planner.plan()
    has_slices = any(SLICES.mention.search(str(each.content)) for each in {one.source for one in timeline.scopes})
    if has_slices and request.get("isPaid"):
        former = LfPlanner(reader.timeline_of(request["file"], LFS._replace(others=None))).plan()
        plan = plan._replace(former_codes=[step.code for run in former.runs for step in run.steps])
    return {
        "type": "analysed",
        "plan": base64.b64encode(pickle.dumps(plan)).decode(),
        "fragments": [fragment for file in plan.files.values() for fragment in _fragments_of(file)],
        "steps": [step.position.location() for run in plan.runs for step in run.steps],
        "lastingDigest": planner.lasting_digest(),
        "survey": planner.summary,
        "hasSlices": has_slices,
    }


def _fragments_of(file: FileInfo) -> Iterator[Message]:
    """Gives each function and top-level statement with its positions, by which the engine finds a failed line again."""
    latest: dict[str, Message] = {}
    for path, cell, line, column, digest, offset, _ in file.positions[1:]:
        if offset == 0:
            latest[digest] = {"digest": digest, "file": path, "cell": cell, "positions": []}
            yield latest[digest]
        latest[digest]["positions"].append([line, column])

"""Answers the engine's requests. Each type of request has a method of that name."""

from __future__ import annotations

import gc
import json
import os
import queue
import sys
import tempfile
import threading
from functools import partial
from typing import Any, NamedTuple

from .. import lflens
from ..channel import Channel, Message
from ..lflens import config, meaning
from ..lflens.spans import dictionary
from ..skweak.modules import SKWEAK
from ..snorkel.modules import SNORKEL
from .errors import describe_thrown
from .inputs.dependencies import dependencies_of, fingerprints_of
from .inputs.reporter import InputReporter
from .loading.execution import seed_random
from .loading.loaded_file import LoadedFile, ProcessState
from .rows import rows
from .rows.called import CalledRow
from .rows.preprocessed import PreprocessorCache
from .rows.receiver import RowReceiver
from .rows.watched import columns_read, watched
from .sandbox import heartbeat
from .sandbox.watchdog import resident_megabytes
from .voting import trace
from .voting.apply import LfApplication, retry_with_text
from .voting.prefilter import Prefilter
from .voting.questions import Questions
from .voting.votes import BadVote, LfAnswer, VoteReader

CANCEL = b'{"type":"cancel"}'
COMPARED = b'{"type":"compared"'


class Part(NamedTuple):
    rows: list[rows.Row]
    cache: PreprocessorCache
    #: The rows' texts as the engine has them.
    texts: list[str]


class Worker:
    def __init__(self, channel: Channel, root: str, scratch: str, traces: bool, may_use_network: bool) -> None:
        self.channel, self.may_use_network = channel, may_use_network
        self.process = ProcessState(root, {"re": trace.traced_re} if traces else {})
        self._reader: VoteReader
        self.megabytes = 0
        #: The parts of the corpus, by the numbers of their first rows. A temporary one is dropped when the next comes.
        self.parts: dict[int, Part] = {}
        self._temporary_part: int | None = None
        self._receiver: RowReceiver
        self._called: CalledRow
        self.files: dict[str, LoadedFile] = {}
        #: This gets an item once the present request is cancelled. Nothing is quicker to test on every row.
        self.cancelled: list[bool] = []
        self.inputs = InputReporter(channel, self.process, scratch, is_paid=may_use_network)
        self.questions = Questions(channel)

    def serve(self) -> None:
        lines: queue.SimpleQueue[tuple[bytes, list[bool]]] = queue.SimpleQueue()

        def listen() -> None:
            cancelled: list[bool] = []
            for line in self.channel.requests:
                if line.startswith(CANCEL):
                    cancelled.append(True)
                elif line.startswith(COMPARED):
                    self.questions.answers.put(line)
                else:
                    cancelled = []
                    lines.put((line, cancelled))
            os._exit(0)

        threading.Thread(target=listen, daemon=True).start()
        while True:
            line, self.cancelled = lines.get()
            request = json.loads(line)
            self.inputs.clear()
            self.questions.begin_request(request["start"] if request["type"] == "apply" else None)
            # Loading may never connect, since every worker would repeat what a file's top level asks of a service.
            self.inputs.guards.is_network_open = self.may_use_network and request["type"] == "call"
            try:
                answer = getattr(self, f"_{request['type']}")(request)
            except BaseException as error:
                file = self.files.get(request.get("file"))
                answer = {"type": "failed", "thrown": describe_thrown(error, file.plan.files if file else {})}
            heartbeat.lift_time_limit()
            heartbeat.limit_memory(self.megabytes)
            if answer:
                self.channel.send(answer)

    def _start(self, request: Message) -> None:
        self._reader = VoteReader(request["answers"])
        classes = self._reader.classes
        groups = {each["name"]: [classes[at] for at in each["classes"]] for each in request["answers"]["groups"]}
        config.outline = config.Outline(self.process.root, classes, groups)
        meaning.rounding = request["rounding"]
        self._receiver = RowReceiver(request)
        self._called = CalledRow(self._receiver)
        self.megabytes = request["megabytes"]

    def _rows(self, request: Message) -> None:
        if self._temporary_part is not None:
            self.parts.pop(self._temporary_part).cache.clear()
        start, columns, cache = request["start"], dict(request["rows"]), PreprocessorCache()
        # A text of None is that of the row before, which spares sending a document with each of its candidates.
        texts = columns["text"]
        for row in range(len(texts)) if None in texts else ():
            texts[row] = texts[row - 1] if texts[row] is None else texts[row]
        # Rows hold no cycles, so the collector needn't look through them: not now and, if they stay, not ever.
        gc.disable()
        self.parts[start] = Part(self._receiver.receive(columns, request.get("originals"), start, cache), cache, texts)
        self._temporary_part = None if request["keeps"] else start
        if request["keeps"]:
            gc.freeze()
        gc.enable()

    def _load(self, request: Message) -> Message:
        heartbeat.begin(request["seconds"])
        path, program = request["file"], request["program"]
        file = self.files[path] = LoadedFile(program, self.process, self.files.get(path))
        in_use = {key for each in self.files.values() for key in each.report.preprocessors.values()}
        for part in self.parts.values():
            part.cache.keep_only(in_use)
        answer: Message = {"type": "loaded", "definitions": file.report.message()}
        if request.get("wantsExternals"):
            with self.inputs.guards.unreported(), heartbeat.waiting_for_package():
                answer["externals"] = dependencies_of(file, self.process.root, program.get("sources"))
        self.inputs.note_load(file, answer.get("externals", {}).get("usesPackages", False))
        return {**answer, "megabytes": resident_megabytes(os.getpid())}

    def _inspect(self, request: Message) -> Message:
        """Says which LFs can reach something that has changed since their file was loaded."""
        file = self.files[request["file"]]
        now = fingerprints_of(file, [self.process.root], is_portable=False)
        changed = [at for at, lf in enumerate(file.report.message()["lfs"]) if lf["fingerprint"] != now[at].fingerprint]
        return {"type": "inspected", "definitions": changed}

    def _apply(self, request: Message) -> Message:
        start = request["start"]
        self._receiver.use_numpy_nan((each.rows, each.cache) for each in self.parts.values())
        heartbeat.limit_memory(request["megabytes"])
        heartbeat.begin(request["lfs"][0]["seconds"])
        part = self.parts[start]
        prefilter = Prefilter(part.rows)
        for place, asked in enumerate(request["lfs"]):
            self.inputs.clear()
            heartbeat.limit_time(asked["seconds"])
            file = self.files[asked["file"]]
            self.questions.begin_lf(place, file.plan.files)
            lf = file.prepare(asked["definition"], is_isolated=True)
            if not request["resumes"]:
                seed_random(start)
            application = LfApplication(lf, file.plan.files, part.rows, part.texts, start, self._reader)
            voted = application.run(prefilter, request["rechecks"], self.cancelled, self.channel)
            self.inputs.note_modules()
            if not voted:
                return {"type": "cancelled"}
            # The worker has not stalled if the engine is slow to take the votes.
            heartbeat.lift_time_limit()
            self.channel.send({"type": "voted", "voted": voted})
        return {"type": "applied", "megabytes": resident_megabytes(os.getpid())}

    def _call(self, request: Message) -> Message:
        heartbeat.begin(request["seconds"])
        lf = self.files[request["file"]].prepare(request["definition"], is_isolated=False)
        with heartbeat.waiting_for_package():
            row = self._called.of(request)
        function = partial(_traced if request["traces"] else _watched, lf)
        try:
            answer = self._reader.settled(function(row))
        except Exception as error:
            answer = self._reader.settled(retry_with_text(function, row, error))
        self.inputs.note_modules()
        try:
            vote: LfAnswer | str = self._reader.read(answer, request["row"]["text"])
        except BadVote as bad:
            vote = bad.explain()
        return {"type": "called", "vote": vote, "searches": trace.take_hits(), "columns": columns_read.names}


def _watched(lf: Any, row: rows.Row) -> Any:
    return lf(watched(row))


def _traced(lf: Any, row: rows.Row) -> Any:
    try:
        trace.take_hits()
        seed_random()
        if type(row) is not rows.Row:
            return lf(trace.traced(row))
        return lf(rows.new_row({key: trace.traced(cell) for key, cell in vars(row).items()}, row._number))
    except TypeError:
        # Some compiled packages take nothing but a plain string.
        trace.take_hits()
        return lf(row)


def serve(root: str) -> None:
    options = sys.argv[3:]
    channel = Channel()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    # The one folder that LFs may write to. The watchdog removes it.
    scratch = tempfile.tempdir = tempfile.mkdtemp(prefix="lflens-python-")
    os.environ.update(TMPDIR=scratch, TEMP=scratch, TMP=scratch)
    heartbeat.start(channel, scratch)
    SNORKEL.supply()
    SKWEAK.supply()
    sys.modules["lflens"], dictionary.patiently = lflens, heartbeat.waiting_for_package
    worker = Worker(channel, root, scratch, "traces" in options, "network" in options)
    meaning.compare = worker.questions.compare
    # Packages that were installed without their bytecode import many times faster once it is there.
    sys.dont_write_bytecode = bool(os.environ.get("PYTHONDONTWRITEBYTECODE"))
    worker.serve()

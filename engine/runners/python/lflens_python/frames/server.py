"""The process that loads a script's rows. It has no guards, so the parent starts it only on the user's command."""

from __future__ import annotations

import ast
import builtins
import importlib.util
import os
import signal
import sys
import threading
from itertools import chain
from typing import Any

from .. import lflens
from ..analysis.finder import Finder
from ..analysis.source import Source, Unparsed
from ..analysis.timeline import Timeline
from ..channel import Channel, Message
from ..plan import Plan, Step
from ..snorkel.modules import supply_snorkel
from ..worker import influences, pulse
from ..worker.execution import Execution
from ..worker.missing import Failure, Lost, Missing
from ..worker.thrown import message_of, places_of
from .inputs import NOTE, Inputs, note_arguments
from .planner import Capture, FramePlan, FramePlanner, NoRows
from .records import NotRows, records_of
from .writing import pickled, write_rows


def serve(root: str) -> None:
    channel = Channel()
    sys.setrecursionlimit(4000)
    request = channel.receive()
    contents: dict[str, Any] = {}
    sources: dict[str, Source] = {}

    def read(path: str) -> Source | None:
        if path not in contents:
            channel.send({"type": "read", "file": path})
            contents[path] = channel.receive().get("content")
            sources.update({} if contents[path] is None else {path: Source(path, contents[path])})
        return sources.get(path)

    file = request["file"]
    try:
        timeline = Timeline(read(file) or Source(file, ""), Finder(root, file, read))
        digest = FramePlanner(timeline, request["variables"]).plan_frames(False).digest
        answer: Message = {"type": "planned"}
        if request.get("folder"):
            for source in sources.values():
                note_arguments(source.body)
            _end_with_parent(channel)
            answer = Loader(root, timeline, request["variables"], request["folder"]).load()
        channel.send({**answer, "digest": digest})
    except Unparsed as error:
        message = error.message if isinstance(error, NoRows) else f"This code doesn't compile: {error.message}."
        channel.send({"type": "failed", **vars(error), "message": message})
    # A thread that the script has left running must not keep the command waiting.
    sys.stdout.flush()
    os._exit(0)


def _end_with_parent(channel: Channel) -> None:
    """With the programs that the script has started."""
    if sys.platform != "win32":
        os.setpgid(0, 0)

    def wait() -> None:
        channel.requests.readline()
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


class Loader:
    def __init__(self, root: str, timeline: Timeline, names: list[str], folder: str) -> None:
        self._timeline, self._names, self._folder = timeline, names, folder
        self._path = sys.path[:]
        self._bare: list[str] = []
        pulse.go_unwatched()
        if not importlib.util.find_spec("snorkel"):
            supply_snorkel()
        sys.modules["lflens"] = lflens
        self._inputs = Inputs(root)
        vars(builtins)[NOTE] = self._inputs.note

    def load(self) -> Message:
        frames = FramePlanner(self._timeline, self._names).plan_frames(False)
        failure = self._run(frames)
        if failure and isinstance(failure.error, FileNotFoundError):
            # An earlier statement may make the file, in a way that doesn't name it.
            more = FramePlanner(self._timeline, self._names).plan_frames(True)
            if more.digest != frames.digest:
                frames, failure = more, self._run(more)
        if failure:
            raise self._described(failure, frames.plan)
        return {"type": "loaded", "inputs": self._inputs.message(), "bare": self._bare}

    def _run(self, frames: FramePlan) -> Failure | None:
        plan, [run] = frames.plan, frames.plan.runs
        texts = {each for code in influences.codes_of(plan) for each in code.co_consts if isinstance(each, str)}
        named = [text for text in texts if text.isprintable() and text.strip("./") and len(text) < 200]
        os.chdir(max(plan.working_folders, key=lambda each: sum(os.path.exists(os.path.join(each, n)) for n in named)))
        sys.path[:] = self._path + plan.search_path
        sys.argv[:] = [self._timeline.entry.source.path]
        execution = Execution(plan, run, {}, [])
        for count, step in enumerate(chain([None], execution.steps({}, []))):
            if failure := next((each for each in execution.failures if each.steps[-1].role == "value"), None):
                return failure
            if step and step.stored:
                self._store(step, vars(execution.modules[step.namespace]))
            for capture in frames.captures.get(count, []):
                try:
                    self._write(capture.name, _value_of(capture, execution))
                except Lost as lost:
                    return lost.failure
        return None

    def _store(self, step: Step, scope: dict[str, Any]) -> None:
        """An LF may need the value too, and the statement can't run while the user types."""
        if values := pickled([scope.get(name) for _, name in step.binds]):
            with open(os.path.join(self._folder, f"{step.stored}.pickle"), "wb") as file:
                file.write(values)

    def _write(self, name: str, value: Any) -> None:
        file = self._timeline.entry.source.path
        try:
            path = os.path.join(self._folder, f"{self._names.index(name)}.jsonl")
            self._bare += [name] if write_rows(records_of(value), path) else []
        except NotRows as error:
            raise NoRows(f'The variable "{name}" {error}.', file, None, 1, 0) from None
        except Exception as error:
            raise NoRows(f'The rows of "{name}" can\'t be stored: {message_of(error)}.', file, None, 1, 0) from None

    def _described(self, failure: Failure, plan: Plan) -> NoRows:
        file = plan.files[plan.namespaces[failure.steps[0].namespace].file] if failure.steps else None
        own = [(file, file.places[failure.steps[0].place])] if file else []
        entry = plan.files[plan.namespaces[0].file]
        info, place = [*places_of(failure.error, plan.files), *own, (entry, entry.places[0])][0]
        is_exit = isinstance(failure.error, SystemExit)
        cause = "it ended the script, which is given no arguments here" if is_exit else message_of(failure.error)
        return NoRows(f"The rows can't be loaded, because this statement failed: {cause}", info.path, *place[:3])


def _value_of(capture: Capture, execution: Execution) -> Any:
    number = capture.scope.number
    scope = dict(vars(execution.modules[number]))
    for name in capture.variables:
        owner = vars(execution.modules[execution.owner_of(number, name)])
        scope.update({name: owner[name]} if name in owner else {})
        if type(scope.get(name)) is Missing:
            raise Lost(scope[name].lflens_failure)
    try:
        return eval(ast.unparse(capture.expression), scope)
    except Exception as error:
        raise Lost(Failure(error)) from None

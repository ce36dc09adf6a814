"""The process that loads a script's rows. It has no sandbox, so the engine starts it only on the user's command."""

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
from ..analysis.server import SourceReader
from ..analysis.syntax.source import SourceError
from ..analysis.timeline.timeline import Timeline
from ..channel import Channel, Message
from ..plan import Plan, Position, Step, StepKind
from ..skweak.modules import SKWEAK
from ..snorkel.modules import SNORKEL
from ..worker.errors import message_of, position_of_failure
from ..worker.inputs.bytecode import codes_of
from ..worker.loading.execution import Execution
from ..worker.missing import Failure, Lost, Missing
from .inputs import NOTE, Inputs
from .planner import Capture, FramePlan, FramePlanner, NoRows, Observed
from .records import NotRows, records_of
from .writing import pickled, write_rows


def serve(root: str) -> None:
    channel = Channel()
    request = channel.receive()
    names, earlier = request["variables"], request.get("earlier", {})
    observed = Observed(set(earlier.get("files", [])), earlier.get("makesMissing", False))
    answer: Message = {"type": "planned"}
    try:
        timeline = SourceReader(channel, root).timeline_of(request["file"])
        if request.get("folder"):
            _end_with_engine(channel)
            loader = Loader(root, timeline, names, request["folder"])
            answer, observed = loader.load(Observed(set(), observed.makes_missing))
        channel.send({**answer, "digest": FramePlanner(timeline, names).plan(observed).digest})
    except SourceError as error:
        message = error.message if isinstance(error, NoRows) else f"This code doesn't compile: {error.message}."
        channel.send({"type": "failed", "message": message, "location": error.position.location()})
    # A thread that the script has left running must not keep the command waiting.
    sys.stdout.flush()
    os._exit(0)


def _end_with_engine(channel: Channel) -> None:
    """Once the engine closes the channel, this process ends, and so do the programs that the script has started."""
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
        #: The names of the variables whose rows are bare values, such as strings.
        self._bare: list[str] = []
        for package in (SNORKEL, SKWEAK):
            if not importlib.util.find_spec(package.name):
                package.supply()
        sys.modules["lflens"] = lflens
        self._inputs = Inputs(root)
        vars(builtins)[NOTE] = self._inputs.note

    def load(self, observed: Observed) -> tuple[Message, Observed]:
        """Runs the statements, and again with more of them if they read a file that another statement writes."""
        frames = FramePlanner(self._timeline, self._names).plan(observed)
        failure = self._run(frames)
        files = observed.files_read | self._inputs.files
        tries = [Observed(files, observed.makes_missing)]
        tries += [Observed(files, True)] if failure and isinstance(failure.error, FileNotFoundError) else []
        for more in tries:
            if FramePlanner(self._timeline, self._names).plan(more).digest != frames.digest:
                return self.load(more)
        if failure:
            raise self._explain(failure, frames.plan)
        inputs = self._inputs.message()
        answer = {"type": "loaded", "inputs": inputs, "bare": self._bare, "makesMissing": observed.makes_missing}
        return answer, Observed(set(inputs["files"]), observed.makes_missing)

    def _run(self, frames: FramePlan) -> Failure | None:
        plan, [run] = frames.plan, frames.plan.runs
        self._bare = []
        texts = {each for code in codes_of(plan) for each in code.co_consts if isinstance(each, str)}
        named = [text for text in texts if text.isprintable() and text.strip("./") and len(text) < 200]
        # The script runs in the folder where most of the files that it names are.
        os.chdir(max(plan.working_folders, key=lambda each: sum(os.path.exists(os.path.join(each, n)) for n in named)))
        sys.path[:] = self._path + plan.search_path
        sys.argv[:] = [self._timeline.lf_module.source.path]
        execution = Execution(plan, run, {}, [])
        for count, step in enumerate(chain([None], execution.steps({}, []))):
            for failure in execution.failures:
                if failure.steps[-1].kind is StepKind.VALUE:
                    return failure
            if step and step.stored_as:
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
            with open(os.path.join(self._folder, f"{step.stored_as}.pickle"), "wb") as file:
                file.write(values)

    def _write(self, name: str, value: Any) -> None:
        start = Position(self._timeline.lf_module.source.path)
        try:
            path = os.path.join(self._folder, f"{self._names.index(name)}.jsonl")
            self._bare += [name] if write_rows(records_of(value), path) else []
        except NotRows as error:
            raise NoRows(f'The variable "{name}" {error}.', start) from None
        except Exception as error:
            raise NoRows(f'The rows of "{name}" can\'t be stored: {message_of(error)}.', start) from None

    def _explain(self, failure: Failure, plan: Plan) -> NoRows:
        position = position_of_failure(failure, plan) or plan.lf_file.positions[0]
        is_exit = isinstance(failure.error, SystemExit)
        cause = "it ended the script, which is given no arguments here" if is_exit else message_of(failure.error)
        return NoRows(f"The rows can't be loaded, because this statement failed: {cause}", position)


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

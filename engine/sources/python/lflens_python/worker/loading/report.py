"""Says which LFs a file gives, where each is made, and what has failed."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ...channel import Message
from ...plan import NEEDS_ARGUMENT, Position, StepKind
from ...snorkel.labeling import LabelingFunction
from ..errors import excerpt, install_advice, message_of, position_of_failure
from ..fingerprints.fingerprint import Fingerprinter, LfFingerprint
from ..fingerprints.uses import Uses
from ..missing import Failure, Missing, Obstacle
from .execution import CallFrame, Execution, MadeLf

#: How deep in lists and dictionaries LFs are looked for.
MAX_NESTING = 3


class Report:
    def __init__(self, executions: list[Execution], root: str, is_portable: bool) -> None:
        self._plan = executions[0].plan
        self.lfs: list[Any] = []
        #: The indexes of the LFs that change a variable, which the next LF must not see.
        self.impure: set[int] = set()
        self.preprocessors: dict[int, str] = {}
        self._definitions: list[Message] = []
        self._resources: dict[Any, tuple[int, Message]] = {}
        self._failures = list(dict.fromkeys(failure for execution in executions for failure in execution.failures))
        #: The failures that have left some LF without a value.
        self._reached: set[Failure] = set()
        #: The index of each LF in the applier's list, by its identity.
        self._listed: dict[int, int] = {}
        self._has_list = executions[0].applier_list is not None
        if self._has_list:
            self._read_list(executions[0])
        taken = {str(each.name) for each in executions[0].applier_list or [] if _lfs_in(each, depth=0)}
        chosen = {execution: self._choose(execution, taken) for execution in reversed(executions)}
        for execution in executions:
            self._define(execution, chosen[execution], Fingerprinter(execution, [root], is_portable))

    def _read_list(self, execution: Execution) -> None:
        """An item that is no LF counts as an LF that couldn't be made."""
        step = next(step for step in execution.run.steps if step.kind is StepKind.APPLIER_LIST)
        step = step._replace(kind=StepKind.MAKES_LFS)
        made = {id(each.lf) for each in execution.made}
        for item in execution.applier_list:
            self._listed.setdefault(id(item), len(self._listed))
            if type(item) is Missing:
                item.lflens_failure.steps.append(step)
            elif id(item) not in made:
                name = excerpt(str(getattr(item, "__name__", type(item).__name__)))
                noun, maker = ("slice", "slicing_function") if self._plan.runs_slices else ("LF", "labeling_function")
                error = TypeError(f'the list holds "{name}", which is no {noun}. Put @{maker}() above it')
                self._failures.append(Failure(error))
                self._failures[-1].steps.append(step)

    def _choose(self, execution: Execution, taken: set[str]) -> list[MadeLf]:
        """Of several LFs with one name, the one in the applier's list counts, or else the latest."""
        gathered = {
            id(lf)
            for step in execution.run.steps
            for number, name in (step.binds if step.kind is StepKind.GATHERS_LFS else [])
            for lf in _lfs_in(vars(execution.modules[number]).get(name), MAX_NESTING)
        }
        named = [each for each in execution.made if hasattr(each.lf, "name")]
        candidates = [each for each in named if each.step.in_lf_file or id(each.lf) in gathered]
        latest = {str(each.lf.name): each for each in candidates if str(each.lf.name) not in taken}
        taken.update(latest)
        winners = {id(each.lf) for each in latest.values()}
        return [each for each in named if id(each.lf) in self._listed or id(each.lf) in winners]

    def _define(self, execution: Execution, chosen: list[MadeLf], fingerprinter: Fingerprinter) -> None:
        lfs_by_frame = Counter(frame for each in execution.made for frame in set(each.frames))
        frames = [self._defining_call(each, lfs_by_frame) for each in chosen]
        lfs_by_call = Counter(frame[:2] for frame in frames)
        calls_by_statement = Counter(self._statement_at(*call) for call in lfs_by_call)
        for made, (file, call, _) in zip(chosen, frames):
            uses = Uses(self._resources)
            found = LfFingerprint(fingerprinter, made, uses)
            if found.failure:
                self._failures += [] if found.failure in self._failures else [found.failure]
                self._reached.add(found.failure)
            info = fingerprinter.info_of(getattr(made.lf, "_f", None))
            if info and info.changes_globals:
                self.impure.add(len(self.lfs))
            statement = self._statement_at(file, call)
            position = statement if calls_by_statement[statement] == 1 else self._plan.files[file].positions[call]
            self._definitions.append(
                {
                    "name": str(made.lf.name),
                    "location": position.location(),
                    "source": self._statement_at(*made.frames[-1][:2]).location(),
                    "isAlone": lfs_by_call[file, call] == 1,
                    "changesState": len(self.lfs) in self.impure,
                    "remembers": found.keeps_state,
                    "mayUseMeaning": found.may_use_meaning,
                    "fingerprint": found.fingerprint,
                    "uses": list(uses.indexes),
                    "columnUse": made.step.column_use,
                    "listedAt": self._listed.get(id(made.lf)),
                    "failure": self._failures.index(found.failure) if found.failure else None,
                }
            )
            self.lfs.append(made.lf)
        self.preprocessors.update(fingerprinter.preprocessors)

    def _statement_at(self, file: str, index: int) -> Position:
        positions = self._plan.files[file].positions
        return positions[positions[index].statement]

    def _defining_call(self, made: MadeLf, lfs_by_frame: Counter[CallFrame]) -> CallFrame:
        """The outermost call that made an LF, other than a call of a function that is only there to hold LFs."""
        chosen = made.frames[0]
        for frame in made.frames[1:]:
            info = self._plan.files[frame.file].functions.get(frame.function)
            if info and info.has_parameters and not (info.lf_sites > 1 and lfs_by_frame[frame] == 1):
                break
            chosen = frame
        return chosen

    def _describe(self, failure: Failure) -> Message:
        position = position_of_failure(failure, self._plan)
        return {
            "message": message_of(failure.error),
            "location": position and position.location(),
            "effect": self._effect_of(failure),
            "isObstacle": isinstance(failure.error, Obstacle),
            "lacksArgument": isinstance(failure.error, Obstacle) and str(failure.error).startswith(NEEDS_ARGUMENT),
            "needsInstall": install_advice(failure.error) is not None,
        }

    def _effect_of(self, failure: Failure) -> str:
        """The effects are explained with `Failure`, in the engine's protocol.ts."""
        kinds = {step.kind for step in failure.steps}
        if StepKind.MAKES_LFS in kinds:
            would_vote = any(step.is_listed for step in failure.steps if step.kind is StepKind.MAKES_LFS)
            return "lfs" if would_vote else "unused"
        if StepKind.APPLIER_LIST in kinds:
            return "lfs" if isinstance(failure.error, NameError) else "list"
        if failure in self._reached or kinds == {StepKind.OPTIONAL}:
            return "none"
        if StepKind.SETS_UP in kinds:
            return "votes"
        may_change = kinds & {StepKind.MAY_CHANGE, StepKind.CHANGES_PACKAGE}
        return "unknown" if may_change or any(step.changes for step in failure.steps) else "none"

    def message(self) -> Message:
        return {
            "lfs": self._definitions,
            "hasList": self._has_list,
            "resources": [resource for _, resource in self._resources.values()],
            "failures": [self._describe(each) for each in self._failures],
            "caveats": [
                {"message": message, "location": position.location()} for position, message in self._plan.caveats
            ],
        }


def _lfs_in(value: Any, depth: int) -> list[Any]:
    if type(value) in (list, tuple, set, dict) and depth > 0:
        return [lf for item in (value.values() if type(value) is dict else value) for lf in _lfs_in(item, depth - 1)]
    return [value] if issubclass(type(value), LabelingFunction) else []

"""An LF file whose steps have run."""

from __future__ import annotations

import os
import pickle
import sys
from base64 import b64decode
from functools import partial
from types import ModuleType
from typing import Any

from ...channel import Message
from ...origins import PLAN_MODULE_SUFFIX, is_installed
from ...plan import Plan
from ...skweak import base as skweak
from ...snorkel.slicing import vote_of_slice
from ..rows import preprocessed, rows
from ..sandbox import heartbeat
from .execution import Execution, Reusable
from .report import Report


class ProcessState:
    """What all the LF files in the worker share, and start from."""

    def __init__(self, root: str, replaced: dict[str, ModuleType]) -> None:
        self.root, self.replaced = root, replaced
        self.path = sys.path[:]
        #: The files that the present step has read.
        self.reads: list[str] = []
        #: The project's modules that Python has imported by itself. For another LF file, these names may mean others.
        self.imported: list[str] = []


class LoadedFile:
    def __init__(self, program: Message, process: ProcessState, earlier: LoadedFile | None) -> None:
        self.plan: Plan = pickle.loads(b64decode(program["plan"]))
        self._is_portable, self._process = program["isPortable"], process
        self._stores: list[str] = program["stores"]
        self._is_series: bool = program["isSeries"]
        digests = {step.digest for run in self.plan.runs for step in run.steps}
        reusable = earlier._reusable if earlier else {}
        self._reusable: Reusable = {digest: each for digest, each in reusable.items() if digest in digests}
        #: The LF that may have changed the file's variables.
        self._changed_by: int | None = None
        self._load()

    def _load(self) -> None:
        first, *others = self.plan.working_folders
        executions = self._execute(first)
        errors = [failure.error for each in executions for failure in each.failures]
        names = [error.filename for error in errors if isinstance(error, FileNotFoundError) and error.filename]
        # A file that was missing may be in another folder that the script was written to run in.
        for folder in others:
            if any(os.path.exists(os.path.join(folder, os.fsdecode(name))) for name in names):
                executions = self._execute(folder)
        self._path, self._folder = sys.path[:], os.getcwd()
        # These keep alive the objects that the report knows by identity.
        self.executions = executions
        with heartbeat.waiting_for_package():
            self.report = Report(executions, self._process.root, self._is_portable)

    def _execute(self, folder: str) -> list[Execution]:
        process = self._process
        preprocessed.fingerprints = {}
        skweak.loading = {}
        executions = []
        for run in self.plan.runs:
            for name in process.imported:
                sys.modules.pop(name, None)
            before = set(sys.modules)
            os.chdir(folder)
            sys.path[:] = process.path + self.plan.search_path
            sys.argv[:] = [self.plan.lf_file.path]
            executions.append(Execution(self.plan, run, process.replaced, self._stores))
            list(executions[-1].steps(self._reusable, process.reads))
            new = [name for name in sys.modules.keys() - before if not name.endswith(PLAN_MODULE_SUFFIX)]
            process.imported = [name for name in new if self._is_of_project(sys.modules[name])]
        return executions

    def _is_of_project(self, module: Any) -> bool:
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        return isinstance(file, str) and file.startswith(self._process.root) and not is_installed(file)

    def prepare(self, definition: int, is_isolated: bool) -> Any:
        """Sets up the process for an LF, and gives it. With `is_isolated`, it sees nothing that others have changed."""
        if self._changed_by not in (None, definition) and is_isolated:
            with heartbeat.waiting_for_package():
                self._load()
        self._changed_by = definition if definition in self.report.impure else None
        os.chdir(self._folder)
        sys.path[:] = self._path
        preprocessed.fingerprints, rows.is_series = self.report.preprocessors, self._is_series
        lf = self.report.lfs[definition]
        if isinstance(lf, skweak.AbstractAnnotator):
            return lf.spans_of_row
        return partial(vote_of_slice, lf) if self.plan.runs_slices else lf

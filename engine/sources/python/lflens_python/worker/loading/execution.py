"""Runs the steps of a plan, in namespaces that no other file shares."""

from __future__ import annotations

import builtins
import contextlib
import importlib
import itertools
import marshal
import os
import pickle
import random
import sys
import traceback
from collections.abc import Iterator
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

from ...lflens.supervision import Stem
from ...origins import PLAN_MODULE_SUFFIX
from ...plan import OPTIONAL, REFUSE, VALUE, Plan, Run, Step, StepKind
from ...snorkel import labeling, slicing
from ..missing import Failure, Lost, Missing, OptionalStatement, refuse
from ..sandbox import heartbeat
from ..sandbox.guards import is_refusal
from .env_file import patch_dotenv

#: The values that a step gave and the files that it read, by the step's digest.
Reusable = dict[str, tuple[list[Any], list[str]]]

#: The steps that have changed a package, by digest, with the files that each read. Some would fail if they ran twice.
_package_changes: dict[str, list[str]] = {}
_imported: set[tuple[str, ...]] = set()


def _shallow_copy(value: Any) -> Any:
    return value.copy() if type(value) in (list, set, dict) else value


def seed_random(seed: int = 0) -> None:
    random.seed(seed)
    if hasattr(sys.modules.get("numpy.random"), "seed"):
        sys.modules["numpy.random"].seed(seed)


class CallFrame(NamedTuple):
    file: str
    #: Indexes into the file's positions: of the call, and of the function that it is in.
    call: int
    function: int


class MadeLf(NamedTuple):
    lf: Any
    step: Step
    #: Its rank among the step's LFs.
    ordinal: int
    #: The calls that made it, the outermost first.
    frames: list[CallFrame]


class Execution:
    def __init__(self, plan: Plan, run: Run, replaced: dict[str, ModuleType], stores: list[str]) -> None:
        """Users' code gets the `replaced` modules in place of the real ones. `stores` are folders of stored values."""
        self.plan, self.run, self._replaced, self._stores = plan, run, replaced, stores
        self.made: list[MadeLf] = []
        self.failures: list[Failure] = []
        self.applier_list: Any = None
        self._is_loading = True
        #: The files that went into each variable.
        self.files: dict[tuple[int, str], list[str]] = {}
        #: For each module whose star import has failed: the failure, which explains any name that it lacks.
        self.failed_imports: dict[int, Failure] = {}
        self.modules = [ModuleType(each.name + PLAN_MODULE_SUFFIX) for each in plan.namespaces]
        #: The number of each namespace, by the identity of its globals.
        self.numbers = {id(vars(module)): number for number, module in enumerate(self.modules)}
        own_builtins = {
            **vars(builtins),
            "__import__": self._import,
            "__build_class__": self._build_class,
            REFUSE: refuse,
            OPTIONAL: OptionalStatement,
            "display": print,
        }
        for module, namespace in zip(self.modules, plan.namespaces):
            file = plan.files[namespace.file].path
            vars(module).update(__builtins__=own_builtins, __file__=file, __doc__=namespace.docstring)
            vars(module).update({name: self.modules[number] for name, number in namespace.submodules.items()})
            if namespace.parent is None:
                # Data classes look their module up by name.
                sys.modules[module.__name__] = module
            if os.path.basename(file) == "__init__.py":
                module.__path__ = [os.path.dirname(file)]
            if run.imports_dynamically and namespace.parent is None and module is not self.modules[0]:
                sys.modules.setdefault(namespace.name, module)

    def module_of(self, number: int) -> int:
        parent = self.plan.namespaces[number].parent
        return number if parent is None else self.module_of(parent)

    def owner_of(self, number: int, name: str) -> int:
        namespace = self.plan.namespaces[number]
        is_own = namespace.parent is None or name in namespace.own_names
        return number if is_own else self.owner_of(namespace.parent or 0, name)

    def _import(self, name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        number = self.numbers.get(id(scope))
        found = number is not None and self.plan.namespaces[self.module_of(number)].imports.get((level, name))
        if found:
            return self.modules[found[bool(fromlist)]]
        if name in self._replaced:
            return self._replaced[name]
        key = (name, *(fromlist or ()))
        # The first import of a package may take long.
        is_quick = key in _imported or name.startswith(("snorkel", "skweak")) or name == "lflens"
        had_numpy = "numpy.random" in sys.modules
        with contextlib.nullcontext() if is_quick else heartbeat.waiting_for_package():
            _imported.add(key)
            module = builtins.__import__(name, scope, local, fromlist, level)
            if "numpy" in sys.modules and not had_numpy:
                importlib.import_module("numpy.random").seed(0)
        if name.split(".")[0] == "dotenv":
            patch_dotenv()
        # What follows the import of an installed package often loads its model.
        if self._is_loading and "-packages" in str(vars(module).get("__file__")):
            heartbeat.allow_for_packages()
        return module

    def _build_class(self, body: Any, *arguments: Any, **named: Any) -> Any:
        """Annotations are compiled as text, since they may name a missing package. Data classes need their values."""
        made = builtins.__build_class__(body, *arguments, **named)
        number = self.numbers.get(id(body.__globals__))
        is_as_text = number is None or self.plan.namespaces[number].has_text_annotations
        annotations = {} if is_as_text or not isinstance(made, type) else vars(made).get("__annotations__", {})
        for name, text in annotations.items():
            # One that can't be worked out stays text.
            with contextlib.suppress(Exception, Lost):
                annotations[name] = eval(text, body.__globals__)
        return made

    def steps(self, reusable: Reusable, reads: list[str]) -> Iterator[Step]:
        """Runs the steps, and gives each once it has run. The guards add to `reads` as files are read."""
        seed_random()
        earlier_runs = itertools.takewhile(lambda run: run is not self.run, self.plan.runs)
        for number, step in enumerate(self.run.steps, sum(len(run.steps) for run in earlier_runs)):
            heartbeat.at_statement(number)
            self._inherit(step.namespace)
            reads.clear()
            first = len(self.made)
            labeling.listeners[:] = [partial(self._note_lf, step, first)]
            try:
                self._execute(step, reusable, reads)
            except BaseException as error:
                self._fail(step, error)
            self._name_lfs(step, [each.lf for each in self.made[first:]])
            for variable in [*step.binds, *((number, path[0]) for number, path in step.changes)] if reads else []:
                self.files[variable] = [*self.files.get(variable, []), *reads]
            yield step
        heartbeat.at_statement(-1)
        labeling.listeners.clear()
        self._is_loading = False
        for number in range(len(self.modules)):
            self._inherit(number)

    def _execute(self, step: Step, reusable: Reusable, reads: list[str]) -> None:
        scope = vars(self.modules[step.namespace])
        names = [name for _, name in step.binds]
        paths = [os.path.join(folder, f"{step.stored_as}.pickle") for folder in self._stores if step.stored_as]
        if step.kind is StepKind.CHANGES_PACKAGE and step.digest in _package_changes:
            reads += _package_changes[step.digest]
        elif stored := next(filter(os.path.isfile, paths), None):
            with open(stored, "rb") as file, heartbeat.waiting_for_package():
                scope.update(zip(names, pickle.load(file)))
        elif step.is_reusable and step.digest in reusable:
            values, files = reusable[step.digest]
            scope.update(zip(names, map(_shallow_copy, values)))
            reads += files
        else:
            # Loading a table or a model takes as long as it takes.
            with heartbeat.waiting_for_package() if step.is_reusable else contextlib.nullcontext():
                exec(marshal.loads(step.code), scope)
            if step.kind is StepKind.CHANGES_PACKAGE:
                _package_changes[step.digest] = reads[:]
            if step.is_reusable and not any(hasattr(type(scope[name]), "__next__") for name in names):
                reusable[step.digest] = ([_shallow_copy(scope[name]) for name in names], reads[:])
        for number, name in step.binds:
            if number != step.namespace and name in scope:
                vars(self.modules[number])[name] = scope[name]
        if step.passes_to:
            vars(self.modules[step.passes_to[0]])[step.passes_to[1]] = scope.pop(VALUE)
        elif step.kind is StepKind.APPLIER_LIST:
            self.applier_list = list(scope.pop(VALUE))

    def _name_lfs(self, step: Step, lfs: list[Any]) -> None:
        """An LF without a name takes its variable's. A function's variable may hold another LF at each call."""
        unnamed = [lf for lf in lfs if type(vars(lf).get("name")) is Stem]
        names = (vars(each.lf).get("name") for each in self.made) if unnamed else ()
        taken = {name for name in names if type(name) is str}
        for lf in unnamed:
            name = str(lf.name)
            for number, variable in step.binds if len(step.binds) == 1 else []:
                if vars(self.modules[number]).get(variable) is lf:
                    name = variable
                    taken -= {name} if self.module_of(number) == number else set()
            numbered = (f"{name}_{suffix}" for suffix in itertools.count(2))
            lf.name = next(each for each in itertools.chain([name], numbered) if each not in taken)
            taken.add(lf.name)

    def _inherit(self, number: int) -> None:
        """An inlined function's statements run with globals of their own, which must show the variables around them."""
        namespace = self.plan.namespaces[number]
        if namespace.parent is not None:
            self._inherit(namespace.parent)
            outer = vars(self.modules[namespace.parent])
            vars(self.modules[number]).update({name: outer[name] for name in outer.keys() - namespace.own_names})

    def _note_lf(self, step: Step, first: int, lf: Any) -> None:
        if isinstance(lf, slicing.SlicingFunction) != self.plan.runs_slices:
            return
        stack = [(frame.f_code, line) for frame, line in traceback.walk_stack(sys._getframe())]
        frames = [CallFrame(code.co_filename, line or 0, code.co_firstlineno) for code, line in reversed(stack)]
        self.made.append(
            MadeLf(lf, step, len(self.made) - first, [each for each in frames if each.file in self.plan.files])
        )

    def _fail(self, step: Step, error: BaseException) -> None:
        """Marks as missing what the step would have set or changed, so that only the LFs that use it are lost."""
        failure = error.failure if isinstance(error, Lost) else Failure(error)
        if isinstance(error, NameError):
            failure = self.failed_imports.get(self.module_of(step.namespace), failure)
        if failure not in self.failures:
            self.failures.append(failure)
        failure.steps.append(step)
        if step.kind is StepKind.STAR_IMPORT:
            self.failed_imports[self.module_of(step.namespace)] = failure
        missing = Missing(failure)
        for number, name in step.binds + ([step.passes_to] if step.passes_to else []):
            scope = vars(self.modules[number])
            if step.kind is not StepKind.MAKES_LFS or (number, (name,)) not in step.changes or name not in scope:
                scope[name] = missing
        for number, (name, *attribute) in step.changes if step.kind in (StepKind.VALUE, StepKind.MAKES_LFS) else []:
            scope = vars(self.modules[number])
            # A function that was stopped from downloading or writing may not have been going to change it.
            if is_refusal(error) and name in scope and name not in step.surely_changes:
                continue
            if attribute and hasattr(type(scope.get(name)), "__weakref__"):
                scope, name = vars(scope[name]), attribute[0][1:]
            if step.kind is StepKind.VALUE or name not in scope:
                scope[name] = missing

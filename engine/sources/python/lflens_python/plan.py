"""The plan that the analyser hands to the worker: which statements to run, and what is known about them."""

from __future__ import annotations

import hashlib
from enum import Enum
from typing import NamedTuple

from .channel import Message

#: A name and what is taken from it. `a.b["c"][i]` is ("a", ".b", "[c", "["), since the last key isn't known.
Path = tuple[str, ...]

#: The variable in which a step leaves a value for another namespace, or the applier's list.
VALUE = "__lflens_value__"
#: The function that is called, with the reason, in place of a statement that can't run.
REFUSE = "__lflens_refuse__"
#: Starts the reason for refusing a statement that uses a parameter which nothing in the file supplies.
NEEDS_ARGUMENT = "it needs the argument"
#: The context manager around a statement that no LF is shown to need.
OPTIONAL = "__lflens_optional__"
NEEDS_VOTES = "it needs the votes of an applier, and LF Lens applies the LFs itself"


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:24]


class Position(NamedTuple):
    """The line numbers of a plan's code are indexes into its file's positions, so they tell cell and column too."""

    file: str
    cell: int | None = None
    line: int = 1
    column: int = 0
    #: The digest of the function or top-level statement around it, and its rank there. Edits elsewhere keep both.
    fragment: str = ""
    offset: int = 0
    #: The index of the position of its statement, or of that statement's first decorator.
    statement: int = 0

    def location(self) -> Message:
        location = {"file": self.file, "line": self.line, "column": self.column}
        return {**location, "cell": self.cell} if self.cell else location


class Search(NamedTuple):
    #: The code that gives its compiled expression.
    pattern: str
    column: str


class Searches(NamedTuple):
    """All that a function does, if it only searches its row's columns and picks among fixed values."""

    searches: list[Search]
    #: The dotted names that it reads. Only the worker can tell whether they stand for fixed values.
    values: list[list[str]]


class FunctionInfo(NamedTuple):
    digest: str
    #: What it reads from outside itself.
    paths: list[Path]
    #: The modules that it imports in its body, as level and name, each with the paths that it takes from it.
    imports: list[tuple[int, str, list[Path]]]
    attributes: frozenset[str]
    #: The regular expressions and the paths of files that it has as literals.
    patterns: list[str]
    files: list[str]
    changes_globals: bool
    #: Whether it may keep something from one call to the next: in a global, a closure, a resource or its object.
    keeps_state: bool
    has_parameters: bool
    #: How many of its calls make LFs.
    lf_sites: int
    searches: Searches | None = None


class FileInfo(NamedTuple):
    path: str
    positions: list[Position]
    #: The functions that may run, by the index of their position.
    functions: dict[int, FunctionInfo]


class Namespace(NamedTuple):
    """A module, or the variables of an inlined function."""

    name: str
    file: str
    parent: int | None
    own_names: frozenset[str]
    docstring: str | None
    #: Whether its file has `from __future__ import annotations`.
    has_text_annotations: bool
    submodules: dict[str, int]
    #: For each import of a project module, by level and name: the namespace that it binds, and the one that it names.
    imports: dict[tuple[int, str], tuple[int, int]]


class StepKind(Enum):
    """Why a step runs, which decides what the user is told when it fails."""

    MAKES_LFS = "makes LFs"
    APPLIER_LIST = "gives the list of LFs that the script hands to its applier"
    GATHERS_LFS = "imports or lists LFs that other files make"
    STAR_IMPORT = "imports names that aren't known before it runs"
    SETS_UP = "surely changes something that LFs use"
    MAY_CHANGE = "may change something that LFs use"
    CHANGES_PACKAGE = "changes an installed package, which stays changed for as long as the worker lives"
    OPTIONAL = "may fail unnoticed"
    VALUE = "works out any other value"


class Step(NamedTuple):
    namespace: int
    code: bytes
    position: Position
    #: The variables that it sets, and the variables or attributes that it changes, each with its namespace.
    binds: list[tuple[int, str]]
    changes: list[tuple[int, Path]]
    #: The names that it changes itself. The functions that it calls may not get to change the others.
    surely_changes: frozenset[str]
    #: The variable that takes what it leaves in `VALUE`.
    passes_to: tuple[int, str] | None
    kind: StepKind
    #: For a step that may download or write: the name under which its values are stored with the script's rows.
    stored_as: str
    #: Whether the LFs that it makes are the LF file's own, and whether the applier's list needs it.
    in_lf_file: bool = False
    is_listed: bool = False
    #: The digest of all the statements that it depends on, if it makes LFs, changes a package or is reusable.
    digest: str = ""
    #: Whether its values can serve the next load too.
    is_reusable: bool = False
    reads_environment: bool = False
    #: What its LFs may read of a row, if the script applies them.
    column_use: Message | None = None


class Run(NamedTuple):
    """LFs see the file as it is at the applier, so those that come after it are made in a run of their own."""

    steps: list[Step]
    #: For each variable that LFs read: a digest of the statements behind it, and whether it may vary by machine.
    variables: dict[tuple[int, str], tuple[str, bool]]
    #: Whether a step imports through `importlib` or the like, which must then find the plan's modules.
    imports_dynamically: bool


class Caveat(NamedTuple):
    """A warning that a statement may make the script's votes differ from those here."""

    position: Position
    message: str


class Plan(NamedTuple):
    #: The keys are the file names that the compiled code has.
    files: dict[str, FileInfo]
    #: The first is the LF file.
    namespaces: list[Namespace]
    runs: list[Run]
    #: Where the file's imports are looked for, and the folders that it may have been written to run in.
    search_path: list[str]
    working_folders: list[str]
    #: The names of classes that make or apply LFs. An LF depends only on those of their members that it names.
    script_classes: frozenset[str]
    caveats: list[Caveat]
    #: Whether the plan is for the file's slicing functions. They then take the place of LFs, and LFs are left out.
    runs_slices: bool
    #: For paid LFs beside slices: the code that earlier releases ran for them, which their stored answers refer to.
    former_codes: list[bytes] | None = None

    @property
    def lf_file(self) -> FileInfo:
        return self.files[self.namespaces[0].file]

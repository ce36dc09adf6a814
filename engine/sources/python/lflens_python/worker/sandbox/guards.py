"""Audit hooks that refuse writes, programs and connections, and report reads.

They guard against accidents in half-typed code, not against an attacker.
"""

from __future__ import annotations

import contextlib
import os
import pathlib
import sys
import threading
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any, NoReturn

from ...origins import IMPORT_SYSTEM, OWN_FOLDER, callers, is_installed, is_plan_code, is_standard, is_within
from . import heartbeat, landlock

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
#: Audit events that change files, with the indexes of their paths among the arguments.
WRITES: dict[str, tuple[int, ...]] = {
    f"os.{name}": (0,) for name in ("remove", "rmdir", "mkdir", "chmod", "chown", "truncate", "utime")
}
WRITES |= {"os.rename": (0, 1), "os.link": (1,), "os.symlink": (1,), "shutil.rmtree": (0,), "shutil.copyfile": (1,)}
PROGRAMS = {"subprocess.Popen", "webbrowser.open", "_winapi.CreateProcess"}
PROGRAMS |= {f"os.{name}" for name in ("system", "exec", "spawn", "posix_spawn", "fork", "forkpty", "startfile")}
CONNECTIONS = {f"socket.{name}" for name in ("connect", "sendto", "sendmsg", "getaddrinfo", "gethostbyname")}
CONNECTIONS |= {"socket.gethostbyaddr", "socket.bind"}
#: Functions that ask about a file, and raise no audit event.
LOOK_UPS = [
    (os.path, "exists lexists isfile isdir getsize"),
    (pathlib.Path, "exists is_file is_dir"),
    (os, "access readlink"),
]
ON_DEMAND = (
    '. To call a service, do so inside an LF whose file "onDemand" names in lflens.json. That runs only when you ask'
)
WORKER_FOLDER = os.path.join(OWN_FOLDER, "worker")


class Refused(PermissionError):
    pass


def _refuse(action: str, advice: str = "") -> NoReturn:
    raise Refused(f"An LF may not {action}: it runs on every row at every edit{advice}")


def is_refusal(error: BaseException | None) -> bool:
    """Whether a guard caused the error. Client libraries wrap a refusal in errors of their own."""
    while error is not None and not isinstance(error, Refused):
        error = error.__context__
    return error is not None


def _path_of_descriptor(descriptor: int) -> str | None:
    """Gives None on systems other than Linux, which don't tell it."""
    try:
        return os.readlink(f"/proc/self/fd/{descriptor}")
    except OSError:
        return None


def _lacks_wal_file(database: str) -> bool:
    """To read a database in WAL mode, SQLite would first have to make files beside it."""
    with open(database, "rb") as file:
        return file.read(19)[18:] == b"\x02" and not os.access(f"{database}-wal", os.F_OK)


class Guards:
    def __init__(self, root: str, scratch: str, on_read: Callable[[str, bool], None], on_send: Callable[[], None]):
        """`on_read` gets a path, and whether it is uncertain that votes depend on it. `on_send` precedes a request."""
        self.root, self.scratch = os.path.realpath(root), os.path.realpath(scratch)
        self.on_read, self.on_send = on_read, on_send
        #: Where a link leads to the project, paths may start with either of these.
        self._roots = (self.root, os.path.abspath(root))
        #: The data files that packages have read, and the code that they have run as they were imported.
        self.package_files: list[str] = []
        self.package_codes: list[CodeType] = []
        self._written: set[str] = set()
        self._unreported_thread: int | None = None
        self.is_network_open = False
        self._opened: set[str] = set()
        home = os.path.expanduser("~")
        caches = [os.environ.get(name) for name in ("XDG_CACHE_HOME", "LOCALAPPDATA", "HF_HOME", "TORCH_HOME")]
        self.caches = [os.path.join(home, ".cache"), os.path.join(home, "Library", "Caches"), *filter(None, caches)]
        checks: dict[str, Callable[[str, tuple[Any, ...]], None]] = {
            "open": self._on_open,
            "import": lambda _, arguments: self._note_progress(arguments[0]),
            "exec": self._on_exec,
            "http.client.send": lambda *_: self.on_send(),
            "os.listdir": self._on_listing,
            "os.scandir": self._on_listing,
            "os.kill": self._on_signal,
            "os.killpg": self._on_signal,
            **dict.fromkeys(WRITES, self._on_write),
            **dict.fromkeys(PROGRAMS, self._on_program),
            **dict.fromkeys(CONNECTIONS, self._on_connection),
        }
        packages = [entry for entry in sys.path if "-packages" in entry]
        writable = [each for each in self.caches if not is_within(self.root, os.path.realpath(each))]
        landlock.protect(self.root, [self.scratch, *packages, *writable])
        self._report_look_ups()
        self._guard_databases()
        sys.addaudithook(lambda event, arguments: checks[event](event, arguments) if event in checks else None)

    @contextlib.contextmanager
    def unreported(self) -> Iterator[None]:
        """What the worker reads for its own ends is no input of an LF."""
        before, self._unreported_thread = self._unreported_thread, threading.get_ident()
        try:
            yield
        finally:
            self._unreported_thread = before

    def take_package_files(self) -> list[str]:
        """Leaves out the files that a package writes as it loads, which would outdate the votes at every load."""
        files, self.package_files = self.package_files, []
        return [file for file in dict.fromkeys(files) if file not in self._written]

    def _caller(self) -> str:
        """Who is at work: "import" for a package that is being imported, else "package" or "user"."""
        caller = "user"
        for file in (code.co_filename for code in callers()):
            if file.startswith(IMPORT_SYSTEM):
                return "import"
            if "-packages" in file and not is_within(file, OWN_FOLDER):
                caller = "package"
            elif self._is_users(file):
                break
        return caller

    def _is_users(self, file: str) -> bool:
        if file.startswith("<"):
            return is_plan_code(file)
        return is_within(os.path.abspath(file), *self._roots) and not is_installed(file)

    def _check_write(self, target: Any) -> None:
        """Anyone may write to the scratch folder. A package may fill its caches, and more while it is imported."""
        if isinstance(target, int) or os.fsdecode(target) in (os.devnull, "/dev/stdout", "/dev/stderr"):
            return
        path = os.path.abspath(os.fsdecode(target))
        real = os.path.realpath(path)
        if is_within(real, self.scratch):
            return
        caller = self._caller()
        is_outside = not is_within(real, self.root) and not is_within(path, self.root)
        if "__pycache__" in path and not (is_outside and "-packages" in path and not is_within(path, OWN_FOLDER)):
            _refuse("write or delete files")
        if caller == "import" and (is_outside or is_installed(real)):
            self._written.add(path)
            return
        if not (caller == "package" and is_outside and is_within(path, *self.caches)):
            _refuse("write or delete files")

    def _on_write(self, event: str, arguments: tuple[Any, ...]) -> None:
        # The files within a tree that is being removed are named relative to it, and the tree has been checked.
        if event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1):
            return
        if event == "os.mkdir" and os.path.isdir(arguments[0]):
            return
        for index in WRITES[event]:
            self._check_write(arguments[index])

    def _on_open(self, event: str, arguments: tuple[Any, ...]) -> None:
        if arguments[2] & WRITE_FLAGS:
            self._check_write(arguments[0])
        elif not isinstance(arguments[0], int):
            self._note_progress(os.fsdecode(arguments[0]))
            self._note_read(arguments[0])

    def _note_progress(self, name: str) -> None:
        """A package that loads its parts and its data on first use isn't stuck."""
        if name not in self._opened and self._caller() != "user":
            self._opened.add(name)
            heartbeat.beat()

    def _on_listing(self, event: str, arguments: tuple[Any, ...]) -> None:
        listed = _path_of_descriptor(arguments[0]) if isinstance(arguments[0], int) else arguments[0] or "."
        if listed is None:
            return
        folder, caller = os.path.abspath(os.fsdecode(listed)), self._caller()
        # Packages list the folders of modules to find their plugins, and their caches change as they work.
        is_routine = folder in sys.path or (not self._is_in_project(folder) and is_within(folder, *self.caches))
        if caller == "user" or (caller == "package" and not is_routine):
            self._note_read(folder)

    def _on_exec(self, event: str, arguments: tuple[Any, ...]) -> None:
        if "-packages" in getattr(arguments[0], "co_filename", ""):
            self.package_codes.append(arguments[0])

    def _is_in_project(self, path: str) -> bool:
        return is_within(path, *self._roots) or is_within(os.path.realpath(path), self.root)

    def _note_read(self, target: Any, is_uncertain: bool = False) -> None:
        path = os.path.abspath(os.fsdecode(target))
        if self._unreported_thread == threading.get_ident() or "__pycache__" in path or path.endswith((".pyc", ">")):
            return
        if is_standard(path) or is_within(path, self.scratch, "/proc", "/sys", "/dev"):
            return
        if is_installed(path):
            self.package_files.append(path)
        elif self._is_in_project(path):
            self.on_read(path, is_uncertain)
        elif (caller := self._caller()) != "import":
            # Outside the project, a package mostly reads certificates and its own settings.
            self.on_read(path, is_uncertain or caller == "package")
        elif not path.endswith(".py") and _is_read_by_own_package():
            self.on_read(path, True)

    def _on_program(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._caller() != "import":
            _refuse("start a program")

    def _on_signal(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._caller() == "user":
            _refuse("end a process")

    def _on_connection(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.is_network_open:
            self.on_send()
            return
        # On Windows, an event loop connects to itself.
        if sys._getframe(2).f_code.co_name.endswith("socketpair"):
            return
        if event != "socket.bind" or self._caller() != "import":
            _refuse("open a network connection", ON_DEMAND)

    def _report_look_ups(self) -> None:
        """Asking whether a file exists raises no event, and yet its answer can change votes."""
        inside = tuple(os.path.join(root, "") for root in self._roots)

        def followed(ask: Callable[..., Any], only_if_direct: bool) -> Callable[..., Any]:
            def follow(path: Any, *arguments: Any, **options: Any) -> Any:
                asker = sys._getframe(1).f_code.co_filename
                counts = self._is_users(asker) if only_if_direct else not asker.startswith(WORKER_FOLDER)
                if counts and isinstance(path, (str, os.PathLike)) and (caller := self._caller()) != "import":
                    # A name that no file can have is left for `ask` to refuse.
                    with contextlib.suppress(ValueError):
                        if caller == "user":
                            self._note_read(path, is_uncertain=os.access(path, os.F_OK))
                        elif os.path.abspath(path).startswith(inside) and not is_installed(os.path.abspath(path)):
                            self._note_read(path, is_uncertain=True)
                return ask(path, *arguments, **options)

            return follow

        # Python's own functions call those of `os` on every folder above a file.
        for owner, names in LOOK_UPS:
            for name in names.split():
                setattr(owner, name, followed(getattr(owner, name), only_if_direct=owner is os))

    def _guard_databases(self) -> None:
        """SQLite opens its files without Python, so a database that may not be written is opened read-only."""
        try:
            import _sqlite3
        except ImportError:  # Python can be built without it.
            return
        connect = _sqlite3.connect

        def read_only(database: Any, *arguments: Any, **options: Any) -> Any:
            name = os.fsdecode(database).removeprefix("file:").split("?")[0]
            try:
                if name not in ("", ":memory:"):
                    self._check_write(name)
            except Refused:
                self._note_read(name)
                if not os.path.isfile(name):
                    raise
                if _lacks_wal_file(name):
                    database, options["uri"] = f"{pathlib.Path(name).resolve().as_uri()}?immutable=1", True
                connection = connect(database, *arguments, **options)
                connection.execute("PRAGMA query_only = ON")
                return connection
            return connect(database, *arguments, **options)

        _sqlite3.connect = read_only


def _is_read_by_own_package() -> bool:
    """Whether the module that is being imported is the user's own, as in an editable install outside the project."""
    importing = next((code for code in callers() if code.co_name == "<module>"), None)
    return importing is not None and not is_installed(importing.co_filename)

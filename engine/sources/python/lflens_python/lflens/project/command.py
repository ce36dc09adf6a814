"""Finds the `lflens` command and runs it, never through a shell."""

from __future__ import annotations

import json
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Union

from ..frames import Line
from ..problem import CommandError, CommandNotFoundError

StrPath = Union[str, "os.PathLike[str]"]

SETTING = "LFLENS_COMMAND"
INSTALL = f"Install it with `npm install --global .` in a clone of LF Lens, or set {SETTING} to its path."
#: The script that a batch file of npm, pnpm or Yarn starts, relative to that file.
SCRIPT_IN_BATCH_FILE = re.compile(r'"%~?dp0%?\\([^"]+\.js)"')
#: These options are given once for each value. Other lists have commas between their values.
REPEATED = ("lf", "allow_host", "spark_conf")
#: These options of `init` have a form with --no-.
NEGATABLE = ("lfs", "text", "label", "meaning", "header", "quote")

log = logging.getLogger("lflens")


class Command:
    def __init__(self, given: StrPath | None = None, project: Path | None = None) -> None:
        """Takes `given`, or else the setting, a node_modules above the project or the current folder, or PATH."""
        named = given or os.environ.get(SETTING)
        if named:
            found = shutil.which(os.path.expanduser(named)) or os.path.expanduser(named)
            if not os.path.isfile(found):
                raise CommandNotFoundError(f"The lflens command is not at {named}. Give the path of the file itself.")
        else:
            found = next(_installed(project), "")
            if not found:
                raise CommandNotFoundError(f"The lflens command is neither on PATH nor in node_modules. {INSTALL}")
        self.file = Path(found).absolute()
        self._start = _start_of(self.file)

    def json(self, words: Sequence[str], options: Mapping[str, Any], given: bytes = b"") -> Any:
        """Runs it with `--json`, and gives what it prints. `given` is its standard input."""
        arguments = [*self._start, *words, *_flags_of(options), "--json"]
        # Where a project names no interpreter, its Python LFs then get the packages of the program that asks.
        path = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
        done = subprocess.run(arguments, input=given, capture_output=True, env={**os.environ, "PATH": path})
        messages = done.stderr.decode(errors="replace").strip()
        try:
            result = json.loads(done.stdout)
        except ValueError:
            message = messages or f"{self._start[-1]} ended with status {done.returncode}, and gave no result."
            crash = {"code": "internal-error", "severity": "error", "message": message, "file": None, "line": None}
            raise CommandError([crash], done.returncode) from None
        # A failed check is a result, though its exit status is 1.
        errors = [problem for problem in result.get("problems", []) if problem["severity"] == "error"]
        if done.returncode != 0 and errors:
            raise CommandError(errors, done.returncode)
        for line in messages.splitlines():
            if line.startswith("warning: "):
                warnings.warn(line.removeprefix("warning: "), stacklevel=2)
            else:
                log.info(line)
        return result

    def lines(self, words: Sequence[str], options: Mapping[str, Any], given: bytes = b"") -> list[Line]:
        """Gives the lines that it writes to `--out`."""
        with tempfile.TemporaryDirectory(prefix="lflens-") as folder:
            out = Path(folder, "out.jsonl")
            self.json(words, {**options, "out": out}, given)
            with out.open("rb") as file:
                return [json.loads(line) for line in file]


def _installed(project: Path | None) -> Iterator[str]:
    starts = [*([project] if project else []), Path.cwd()]
    folders = [str(folder / "node_modules" / ".bin") for start in starts for folder in (start, *start.parents)]
    # On Windows, `shutil.which` would also take a file of this name in the current folder.
    for folder in [*folders, *filter(os.path.isabs, os.get_exec_path())]:
        file = os.path.join(folder, "lflens.cmd" if sys.platform == "win32" else "lflens")
        if os.path.isfile(file):
            yield file


def _start_of(file: Path) -> list[str]:
    """cmd.exe would read a batch file's arguments as code, so Node is started on the script that the file names."""
    script = file.resolve()
    if file.suffix.lower() in (".cmd", ".bat"):
        named = SCRIPT_IN_BATCH_FILE.search(file.read_text(errors="replace"))
        if not named:
            raise CommandNotFoundError(f"{file} names no script. Set {SETTING} to the path of dist/lflens.js.")
        script = file.parent / named[1].replace("\\", "/")
    if script.suffix != ".js":
        return [str(file)]
    # npm installs a global command beside the Node that it belongs to, which a notebook's PATH may lack.
    node = shutil.which("node", path=os.pathsep.join([*os.get_exec_path(), str(file.parent)]))
    if not node:
        raise CommandNotFoundError("The lflens command runs on Node.js 20.10 or later, and there is no node on PATH.")
    return [node, str(script)]


def _flags_of(options: Mapping[str, Any]) -> Iterator[str]:
    """`with_columns=True` is `--with-columns`. A value is joined to its flag, so it may start with a dash."""
    for name, value in options.items():
        flag = name.rstrip("_").replace("_", "-")
        if isinstance(value, Mapping):
            value = [f"{key}={str(each).lower() if isinstance(each, bool) else each}" for key, each in value.items()]
        if value is True:
            yield f"--{flag}"
        elif value is False and name in NEGATABLE:
            yield f"--no-{flag}"
        elif isinstance(value, (list, tuple)):
            values = value if name in REPEATED else [",".join(map(str, value))]
            yield from (f"--{flag}={each}" for each in values)
        elif value is not None and value is not False:
            yield f"--{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"

from __future__ import annotations

from typing import Any


class InputError(ValueError):
    """A mistake in the user's input. It is shown by its message alone."""

    def __init__(self, reason: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(_located(reason, file, line))


class NeedsCommand(Exception):
    """Python can't be sure to give the engine's answer, so the `lflens` command is asked. The message says why."""


class CommandNotFoundError(RuntimeError):
    """The work needs the `lflens` command, or the Node.js that it runs on, and that is not installed."""


class CommandError(RuntimeError):
    """The `lflens` command has failed."""

    def __init__(self, problems: list[dict[str, Any]], status: int) -> None:
        super().__init__(problems, status)
        #: Each has a `code`, a `severity`, a `message`, a `file` and a `line`, as with `--json`.
        self.problems = problems
        #: The exit status: 1 if an LF is broken, and 2 for a fault in the config, the data or the arguments.
        self.status = status

    def __str__(self) -> str:
        return "\n".join(_located(each["message"], each.get("file"), each.get("line")) for each in self.problems)


def _located(reason: str, file: str | None, line: int | None) -> str:
    place = f"{file}:{line}" if line else file
    return f"{place}: {reason}" if place else reason

"""Reads the files that the helpers for LFs are given."""

from __future__ import annotations

from .problem import InputError

FILE_ERRORS = {
    FileNotFoundError: "there is no such file or folder",
    NotADirectoryError: "a part of the path is not a folder",
    IsADirectoryError: "it is a folder",
    PermissionError: "permission is denied",
}


def read_bytes(path: str, file: str) -> bytes:
    """`file` is the path as the user wrote it, for messages."""
    try:
        with open(path, "rb") as opened:
            return opened.read()
    except OSError as error:
        cause = FILE_ERRORS.get(type(error), error.strerror)
        raise InputError(f"{file} can't be read: {cause}. Its path is relative to the project.") from None

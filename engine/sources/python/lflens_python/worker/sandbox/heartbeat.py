"""Tells the watchdog, through shared memory, that the worker is making progress and how long it may go without."""

from __future__ import annotations

import mmap
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ...channel import Channel
from . import watchdog
from .watchdog import ALLOWED_MEGABYTES, ALLOWED_MS, BEATS, IS_PAUSED, ROW, SLOTS

#: Big packages and their models are slow to load, and that is no fault of the user's code.
PACKAGE_SECONDS = 120
LONGEST_MS = 2**31 - 1

#: Until `start` is called, nobody watches this memory.
slots = memoryview(bytearray(4 * SLOTS)).cast("i")
_channel: Channel | None = None
_watchdog: subprocess.Popen[bytes]
_is_waiting = False


def start(channel: Channel, scratch: str) -> None:
    """Starts the watchdog, and has the engine's requests pass through it."""
    global slots, _channel, _watchdog
    with open(os.path.join(scratch, watchdog.HEARTBEAT_FILE), "w+b", buffering=0) as file:
        file.write(bytes(4 * SLOTS))
        slots = memoryview(mmap.mmap(file.fileno(), 0)).cast("i")
    command = [sys.executable, "-I", "-S", "-B", watchdog.__file__, str(os.getpid()), scratch]
    _watchdog = subprocess.Popen(
        command, stdin=channel.requests, stdout=subprocess.PIPE, stderr=channel.replies, start_new_session=True
    )
    channel.requests = _watchdog.stdout  # type: ignore[assignment]
    _channel = channel


def _send(kind: str) -> None:
    if _channel:
        _channel.send({"type": kind})


def beat() -> None:
    slots[BEATS] = (slots[BEATS] + 1) % LONGEST_MS


def at_statement(number: int) -> None:
    """The watchdog reports this number, in place of a row's, if the file's load stalls. -1 stands for none."""
    slots[ROW] = number
    beat()


def limit_time(seconds: float) -> None:
    """From now on, the process is killed if this long passes without a beat or a new row."""
    slots[ROW] = -1
    beat()
    slots[ALLOWED_MS] = min(LONGEST_MS, max(1, round(1000 * seconds)))


def limit_memory(megabytes: int) -> None:
    slots[ALLOWED_MEGABYTES] = megabytes


def begin(seconds: float) -> None:
    limit_time(seconds)
    _send("begun")


def lift_time_limit() -> None:
    slots[ALLOWED_MS] = 0


def allow_for_packages() -> None:
    slots[ALLOWED_MS] = max(slots[ALLOWED_MS], 1000 * PACKAGE_SECONDS)


@contextmanager
def paused() -> Iterator[None]:
    """The time that the worker waits for the engine doesn't count."""
    slots[IS_PAUSED] = 1
    try:
        yield
    finally:
        slots[IS_PAUSED] = 0


@contextmanager
def waiting_for_package() -> Iterator[None]:
    """Allows more time for a while, and tells the engine that it isn't the user's code that takes it."""
    global _is_waiting
    if _is_waiting:
        yield
        return
    allowed, _is_waiting = slots[ALLOWED_MS], True
    allow_for_packages()
    _send("waiting")
    try:
        yield
    finally:
        beat()
        slots[ALLOWED_MS], _is_waiting = allowed, False
        _send("begun")

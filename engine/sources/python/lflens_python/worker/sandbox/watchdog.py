"""Ends a worker that has stalled, takes too much memory, or has lost the engine.

It is a process of its own, since code that holds the interpreter's lock would stop a thread too. The engine's
requests pass through it, so it sees them end.
"""

from __future__ import annotations

import contextlib
import mmap
import os
import queue
import shutil
import signal
import sys
import threading
import time

# The layout of the memory that it shares with the worker.
BEATS, ROW, ALLOWED_MS, ALLOWED_MEGABYTES, IS_PAUSED, SLOTS = range(6)
HEARTBEAT_FILE = "heartbeat"
TICK_MS = 50
# Constants of Windows and of macOS.
QUERY_LIMITED_INFORMATION, PROC_PIDTASKINFO = 0x1000, 4


def resident_megabytes(process: int) -> float:
    """Gives 0 where the process has ended or the system won't say."""
    size = 0
    with contextlib.suppress(OSError, ImportError, AttributeError):
        if sys.platform == "linux":
            with open(f"/proc/{process}/statm", "rb") as file:
                size = int(file.read().split()[1]) * mmap.PAGESIZE
        else:
            import ctypes

            if sys.platform == "win32":
                kernel, counters = ctypes.windll.kernel32, (ctypes.c_size_t * 9)()
                handle = kernel.OpenProcess(QUERY_LIMITED_INFORMATION, False, process)
                kernel.K32GetProcessMemoryInfo(handle, counters, ctypes.sizeof(counters))
                kernel.CloseHandle(handle)
                size = counters[2]
            else:
                task = (ctypes.c_uint64 * 12)()
                ctypes.CDLL(None).proc_pidinfo(process, PROC_PIDTASKINFO, ctypes.c_uint64(0), task, ctypes.sizeof(task))
                size = task[1]
    return size / 2**20


def watch(worker: int, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with open(os.path.join(scratch, HEARTBEAT_FILE), "r+b") as file:
        memory = mmap.mmap(file.fileno(), 0)
    slots = memoryview(memory).cast("i")
    has_ended = threading.Event()
    chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def read_requests() -> None:
        try:
            while chunk := os.read(0, 1 << 16):
                chunks.put(chunk)
        finally:
            has_ended.set()

    def pass_on_requests() -> None:
        try:
            while True:
                sys.stdout.buffer.write(chunks.get())
                sys.stdout.buffer.flush()
        except OSError:
            has_ended.set()

    for work in (read_requests, pass_on_requests):
        threading.Thread(target=work, daemon=True).start()
    # Time is counted in ticks rather than by the clock, so that a laptop's sleep is no stall.
    last, silent_ms = (0, 0), 0
    while not has_ended.wait(TICK_MS / 1000):
        beat = (slots[BEATS], slots[ROW])
        last, silent_ms = beat, silent_ms + (0 if slots[IS_PAUSED] else TICK_MS) if beat == last else 0
        if 0 < (megabytes := slots[ALLOWED_MEGABYTES]) < resident_megabytes(worker):
            os.write(2, b'\n\x1e{"type": "overflowed", "megabytes": %d}\n' % megabytes)
            break
        if 0 < slots[ALLOWED_MS] <= silent_ms:
            os.write(2, b'\n\x1e{"type": "stalled", "row": %d, "seconds": %g}\n' % (slots[ROW], silent_ms // 1000))
            break
    try:
        if os.name == "nt" or os.getppid() == worker:
            os.kill(worker, getattr(signal, "SIGKILL", signal.SIGTERM))
    finally:
        slots.release()
        memory.close()
        # Windows keeps the files of a process for a moment after its end.
        time.sleep(0.2 if os.name == "nt" else 0)
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


if __name__ == "__main__":
    watch(int(sys.argv[1]), sys.argv[2])

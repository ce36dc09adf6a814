"""Spark's driver. It takes the engine's requests on standard input, and stops Spark when that closes."""

from __future__ import annotations

import atexit
import contextlib
import importlib.util
import json
import os
import queue
import re
import shutil
import sys
import tempfile
import threading
import time
import traceback
from typing import Any

MARK = "\x1e"
PROGRESS_SECONDS = 0.5

requests: queue.Queue[dict[str, Any]] = queue.Queue()
scratch = tempfile.mkdtemp(prefix="lflens-spark-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)
# Java inherits standard output, and must not write among the replies. It gets the pipe that tells when all has ended.
replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(3, 1)
sending = threading.Lock()
application: Any = None


def send(reply: dict[str, Any]) -> None:
    # Writing fails only once the engine has gone.
    with sending, contextlib.suppress(OSError):
        replies.write(f"{MARK}{json.dumps(reply)}\n")
        if "item" not in reply:
            replies.flush()


def listen() -> None:
    """Queues requests until the input closes, and then ends this process. Java ends with it."""
    try:
        # Not `sys.stdin`, whose lock would hang a process that is forked meanwhile.
        for line in os.fdopen(os.dup(0), encoding="utf-8"):
            requests.put(json.loads(line))
        if application:
            application.stop()
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


def report_progress() -> None:
    # Asking fails once Spark has stopped, and progress no longer matters then.
    with contextlib.suppress(Exception):
        while True:
            time.sleep(PROGRESS_SECONDS)
            fraction = application.progress()
            if fraction is not None:
                send({"progress": fraction})


def what_is_missing() -> str | None:
    if sys.platform == "win32":
        return "A run on Spark needs Linux or macOS. Run lflens in WSL."
    if importlib.util.find_spec("pyspark") is None:
        return (
            f"A run on Spark needs PySpark, which {sys.executable} lacks. Install it with "
            f'"{sys.executable} -m pip install pyspark", or set PYSPARK_PYTHON to a Python that has it.'
        )
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(os.path.join(home, "bin", "java") if home else "java"):
        where = f"JAVA_HOME ({home}) has none" if home else "there is none on PATH"
        return f"A run on Spark needs Java 17 or later, and {where}. Install it, and set JAVA_HOME to its folder."
    return None


def describe(error: Exception) -> str:
    """Shortens Spark's report of a failure, which runs to pages. Its last named error is nearest to the cause."""
    from lflens_application import VOTED_OTHERWISE

    account = str(error)
    if VOTED_OTHERWISE in account:
        return VOTED_OTHERWISE
    if "JAVA_GATEWAY_EXITED" in account:
        return "Spark didn't start. Check that the master is one that it knows, and that Java is 17 or later."
    causes = re.findall(r"^[^\t\n]*?\w(?:Error|Exception): (.+)", account, re.MULTILINE)
    reason = causes[-1] if causes else account.strip().partition("\n")[0]
    return f"Spark failed: {reason}"


def answer(request: dict[str, Any]) -> dict[str, Any]:
    global application
    if application is None:
        missing = what_is_missing()
        if missing:
            return {"failure": missing}
        from lflens_application import Application
    try:
        if application is None:
            application = Application(request, scratch, send)
            threading.Thread(target=report_progress, daemon=True).start()
        return {"done": getattr(application, request["do"])(request)}
    except Exception as error:
        from lflens_storage import StorageError

        if isinstance(error, StorageError):
            return {"storageError": str(error)}
        traceback.print_exc()
        return {"failure": describe(error), "log": True}


threading.Thread(target=listen, daemon=True).start()
while True:
    send(answer(requests.get()))

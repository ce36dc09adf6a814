"""Runs on executors. It hands each task to the engine in Node, and gives Spark the lines that come back."""

from __future__ import annotations

import functools
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator

from pyspark import SparkFiles

ARCHIVE = "lflens.tar.gz"
OLDEST_NODE = (20, 10)


@functools.cache
def find_node(on_driver: str) -> str | None:
    named = os.environ.get("LFLENS_NODE")
    for node in map(shutil.which, [named] if named else [on_driver, "node"]):
        printed = subprocess.run([node, "--version"], capture_output=True).stdout if node else b""
        if tuple(map(int, re.findall(rb"\d+", printed))) >= OLDEST_NODE:
            return node
    return None


def error_message(reason: str) -> tuple[str, str]:
    return "error", json.dumps({"reason": reason})


def perform(step: str, plan: str, task: str, driver: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Runs one task in Node, and yields the kind and JSON body of each message. `plan` is JSON."""
    # LflensFiles.java has put a line before the task's inputs.
    pipes, _, inputs = task.rpartition("\n")
    node = find_node(driver["node"])
    if node is None:
        yield error_message(
            f"An executor has no Node {OLDEST_NODE[0]}.{OLDEST_NODE[1]} or later. Install it on every machine, and put "
            "it on PATH or name it with --spark-conf spark.executorEnv.LFLENS_NODE=/path/to/node."
        )
        return
    home = os.path.realpath(SparkFiles.get(ARCHIVE))
    has_esbuild = os.path.isdir(os.path.join(home, "lflens/node_modules"))
    if has_esbuild and platform() != driver["platform"] and "ESBUILD_BINARY_PATH" not in os.environ:
        yield error_message(
            f"An executor runs {platform()}, but the compiler for TypeScript LFs is for {driver['platform']}. "
            "Run lflens on a machine like the executors."
        )
        return
    if os.path.isdir(os.path.join(home, "lflens/dist/onnxruntime")) and platform() != driver["platform"]:
        yield error_message(
            f"An executor runs {platform()}, but the runtime of the model's encoder is for {driver['platform']}. "
            "Run lflens on a machine like the executors."
        )
        return
    folders = {name: os.path.join(home, name) for name in ("copy", "model")}
    paths = json.dumps({**folders, "pipes": pipes, "python": sys.executable})
    command = [node, os.path.join(home, "lflens/dist/spark-executor.js")]
    # Node ends when its input closes, which also happens if this process is killed.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        assert engine.stdin and engine.stdout
        engine.stdin.write(f'{{"step":"{step}","plan":{plan},"inputs":{inputs},"paths":{paths}}}\n'.encode())
        engine.stdin.flush()
        for line in engine.stdout:
            kind, _, body = line.decode().partition("\t")
            yield kind, body
        if engine.wait() != 0:
            raise RuntimeError(f"Node ended with status {engine.returncode}. The executor's log may say why")


def platform() -> str:
    return f"{sys.platform}-{os.uname().machine}"

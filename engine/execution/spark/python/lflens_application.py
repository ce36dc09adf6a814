"""The Spark jobs that the engine asks for. Rows stay on the executors, and the driver gets only counts."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import re
import shlex
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import lflens_tasks
from lflens_storage import Storage
from pyspark import RDD, SparkConf, SparkContext, StorageLevel
from pyspark.find_spark_home import _find_spark_home
from pyspark.serializers import UTF8Deserializer
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as sql

DEFAULTS = {
    "spark.app.name": "LF Lens",
    "spark.ui.showConsoleProgress": "false",
    # Node holds a task's rows all at once.
    "spark.sql.files.maxPartitionBytes": "32m",
}
ON_ONE_MACHINE = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}
SHOWN_CLASHES = 3
ANSWER = "a string"
#: driver.py looks for this text in Spark's report of a failure.
VOTED_OTHERWISE = "An LF voted differently when Spark ran a lost task again. Run stats to find the unstable LF."

Send = Callable[[dict[str, Any]], None]


class Application:
    def __init__(self, request: dict[str, Any], scratch: str, send: Send) -> None:
        master = request["master"]
        settings = {**DEFAULTS, "spark.master": master}
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        if master.startswith("local"):
            settings.update(ON_ONE_MACHINE)
            os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        if master.startswith("local-cluster"):
            # The workers of a local cluster can't find the Scala version of a PySpark from pip by themselves.
            for jar in glob.glob(os.path.join(glob.escape(_find_spark_home()), "jars", "spark-core_*.jar")):
                os.environ.setdefault("SPARK_SCALA_VERSION", os.path.basename(jar).split("_")[1].split("-")[0])
        settings.update(request["settings"])

        archive = os.path.join(scratch, lflens_tasks.ARCHIVE)
        with tarfile.open(archive, "w:gz", compresslevel=1, dereference=True) as packed:
            for file, name in request["files"]:
                packed.add(file, name)
        launch_java(settings, scratch, send)
        self.spark = SparkSession.builder.config(conf=SparkConf().setAll(list(settings.items()))).getOrCreate()
        self.context = self.spark.sparkContext
        self.context.addArchive(archive)
        self.context.addPyFile(lflens_tasks.__file__)
        self.storage = Storage(self.context, scratch)
        self.pipes = scratch
        self.driver = {"node": request["node"], "platform": lflens_tasks.platform()}
        self.send = send
        self.rows: Any = None

    def start(self, _: dict[str, Any]) -> dict[str, Any]:
        task_bytes = self.spark._jsparkSession.sessionState().conf().filesMaxPartitionBytes()
        return {"cores": self.context.defaultParallelism, "taskBytes": task_bytes, "pipes": self.pipes}

    def stop(self) -> None:
        try:
            # A folder that is being published gets there first.
            with self.storage.moving:
                self.context.stop()
        finally:
            self.storage.discard()

    def entries(self, request: dict[str, Any]) -> Any:
        return self.storage.entries(request["url"])

    def reserve(self, request: dict[str, Any]) -> None:
        self.storage.reserve(request["draft"])

    def publish(self, request: dict[str, Any]) -> None:
        self.storage.publish(request["folder"], request["mark"], request["summary"])

    def run(self, request: dict[str, Any]) -> None:
        for line in self._lines(request["step"], request).collect():
            self.send({"item": line})

    def vote(self, request: dict[str, Any]) -> dict[str, Any]:
        if not self.context.getConf().contains("spark.sql.shuffle.partitions"):
            self.spark.conf.set("spark.sql.shuffle.partitions", len(request["tasks"]))
        lines = self._keep_rows("vote", request, "k string, c string, r long, l long")
        counts = records(lines, "counts", "stratum string, key string, count long").groupBy("key", "stratum")
        for key, stratum, count in counts.sum("count").limit(request["maxCounts"] + 1).collect():
            self.send({"item": ["counts", json.dumps([{"key": key, "stratum": stratum, "count": count}])]})
        return self._clashes() if request["hasIds"] else {"count": 0, "first": []}

    def predict(self, request: dict[str, Any]) -> None:
        self._keep_rows("predict", request, ANSWER)

    def write(self, request: dict[str, Any]) -> int:
        rows = self._with_answers(request["answers"]) if "answers" in request else self.rows
        own = [f"x{index}" for index in range(len(request["ownNames"]))]
        schema = ", ".join(f"{name} {kind}" for name, kind in request["columns"])
        names = [name for name, _ in request["columns"]]
        parsed = rows.withColumn("a", sql.from_json("a", schema, {"mode": "FAILFAST"}))
        labels = parsed.select("i", *[f"a.{name}" for name in names], *own)
        folder = request["draft"]
        labels.toDF("id", *names, *request["ownNames"]).write.parquet(folder)
        # Counting what the driver can see reveals a folder that the executors don't share.
        written = [entry["name"] for entry in self.storage.entries(folder)]
        files = [glob_escaped(f"{folder}/{name}") for name in written if name.startswith("part-")]
        return int(self.spark.read.schema("id string").parquet(*files).count()) if files else 0

    def progress(self) -> float | None:
        tracker = self.context.statusTracker()
        stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
        total = sum(stage.numTasks for stage in stages)
        return sum(stage.numCompletedTasks for stage in stages) / total if total else None

    def _lines(self, step: str, request: dict[str, Any]) -> Any:
        plan, driver = self.context.broadcast(json.dumps(request["plan"])), self.driver
        inputs = self.context._jsc.parallelize(list(map(json.dumps, request["tasks"])), len(request["tasks"]) or 1)
        tasks = RDD(inputs.map(self.storage.files), self.context, UTF8Deserializer())
        return tasks.flatMap(lambda task: lflens_tasks.perform(step, plan.value, task, driver))

    def _keep_rows(self, step: str, request: dict[str, Any], fields: str) -> Any:
        """Runs a step whose rows stay on the executors, hands on its other messages, and returns all its lines."""
        lines = self.spark.createDataFrame(self._lines(step, request), "kind string, body string", verifySchema=False)
        # The lines are kept on the executors' disks, so that later queries don't run the step again.
        lines.persist(StorageLevel.DISK_ONLY)
        for line in lines.where(~lines.kind.isin("rows", "counts")).distinct().sort("kind", "body").collect():
            self.send({"item": line})
        # The short field names are those of `Messages["rows"]` in protocol.ts.
        own = "".join(f", x{index} {kind}" for index, kind in enumerate(request["types"]))
        self.rows = records(lines, "rows", f"i string, {fields}{own}")
        return lines

    def _with_answers(self, answers: list[Any]) -> Any:
        # A broadcast moves no row, so the files keep the corpus's order.
        joined = self.rows.join(sql.broadcast(self.spark.createDataFrame(answers, f"k string, {ANSWER}")), "k", "left")
        return joined.withColumn("a", sql.when(joined.a.isNull(), sql.raise_error(VOTED_OTHERWISE)).otherwise(joined.a))

    def _clashes(self) -> dict[str, Any]:
        """Finds the ids that rows of different content share, each with the first row that differs."""
        rows = self.rows.select("i", "c", "r", "l")
        firsts = rows.withColumn("first", sql.first("c").over(Window.partitionBy("i").orderBy("r")))
        clashes = firsts.where("c != first").groupBy("i").agg(sql.min(sql.struct("r", "l")).alias("at"))
        count = clashes.count()
        shown = clashes.sort("at").take(SHOWN_CLASHES) if count else []
        return {"count": count, "first": [{"id": each.i, "row": each.at.r, "line": each.at.l} for each in shown]}


def launch_java(settings: dict[str, str], scratch: str, send: Send) -> None:
    """Hands Java the settings in a private file. PySpark would put them on its command line, for all users to see."""
    # Spark reads such a file in place of its own, so ours starts with that one's lines.
    own = Path(os.environ.get("SPARK_CONF_DIR") or Path(_find_spark_home(), "conf"), "spark-defaults.conf")
    defaults = own.read_bytes() if own.is_file() else b""
    send({"defaults": defaults.decode(errors="replace")})
    # The escapes of JSON are also those of Java's properties.
    keys = [re.sub("[ :]", r"\\\g<0>", json.dumps(key)[1:-1]) for key in settings]
    lines = "".join(f"\n\n{key}={json.dumps(value)[1:-1]}" for key, value in zip(keys, settings.values()))
    with private_file(scratch) as file:
        file.write_bytes(defaults + lines.encode())
        others = os.environ.get("PYSPARK_SUBMIT_ARGS", "pyspark-shell")
        os.environ["PYSPARK_SUBMIT_ARGS"] = f"--properties-file {shlex.quote(str(file))} {others}"
        SparkContext._ensure_initialized()


@contextlib.contextmanager
def private_file(scratch: str) -> Iterator[Path]:
    """A file that only this user can open. On Linux it is in memory, so that no secret reaches a disk."""
    if hasattr(os, "memfd_create"):
        with open(os.memfd_create("spark.conf"), "rb") as in_memory:
            yield Path(f"/proc/{os.getpid()}/fd/{in_memory.fileno()}")
    else:
        with tempfile.NamedTemporaryFile(dir=scratch) as on_disk:
            yield Path(on_disk.name)


def records(lines: Any, kind: str, fields: str) -> Any:
    parsed = sql.from_json("body", f"array<struct<{fields}>>", {"mode": "FAILFAST"})
    return lines.where(lines.kind == kind).select(sql.inline(parsed))


def glob_escaped(file: str) -> str:
    """Escapes a path, which Spark would read as a glob."""
    return "".join(f"\\{character}" if character in "{}[]*?\\" else character for character in file)

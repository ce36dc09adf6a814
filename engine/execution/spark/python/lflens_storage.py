"""The driver's work on files, through Hadoop's FileSystem. A local disk is one such file system among the others."""

from __future__ import annotations

import contextlib
import json
import os
import threading
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError

#: Readers of Spark's output take a folder with this file for a whole one.
SUCCESS = "_SUCCESS"


class StorageError(Exception):
    """Holds the account of `LflensFiles`, which the engine puts into words."""


class Storage:
    def __init__(self, context: Any, scratch: str) -> None:
        java = context._jvm
        self.path = java.org.apache.hadoop.fs.Path
        compiler = java.org.codehaus.janino.SimpleCompiler()
        compiler.cook(Path(__file__).with_name("LflensFiles.java").read_text(encoding="utf-8"))
        jar = os.path.join(scratch, "lflens.jar")
        with zipfile.ZipFile(jar, "w") as packed:
            for name, code in compiler.getBytecodes().items():
                packed.writestr(f"{name}.class", bytes(code))
        context._jsc.addJar(jar)
        arguments = context._gateway.new_array(java.java.lang.Object, 1)
        arguments[0] = context._jsc.hadoopConfiguration()
        self.files = compiler.getClassLoader().loadClass("LflensFiles").getConstructors()[0].newInstance(arguments)
        self.files.serve(scratch)
        self.draft: Any = None
        #: Held while folders move, so that an interruption waits for that.
        self.moving = threading.Lock()

    def entries(self, url: str) -> list[dict[str, Any]]:
        with self._explained():
            return list(json.loads(self.files.list(url)))

    def reserve(self, draft: str) -> None:
        """Checks that the draft can be written. From now on, `discard` removes it."""
        with self._explained():
            path = self.path(draft)
            system = self.files.fileSystemOf(path)
            if not (system.mkdirs(path) and system.delete(path, True)):
                raise StorageError("\nits parent folder can't be written")
            self.draft = path

    def publish(self, folder: str, mark: str, summary: str) -> None:
        """Puts the draft in the folder's place or, if that fails, leaves the folder as it was."""
        with self.moving, self._explained():
            system, target = self.files.fileSystemOf(self.draft), self.path(folder)
            earlier = self.draft.suffix(".earlier")
            self._write(self.path(self.draft, mark), summary)
            # An object store moves one file at a time, so this one must come last.
            system.delete(self.path(self.draft, SUCCESS), False)
            names = [entry["name"] for entry in self.entries(self.draft.toString())]
            if system.exists(target):
                self._move(target, earlier)
            try:
                self._move(self.draft, target)
                self._write(self.path(target, SUCCESS), "")
            except (Py4JJavaError, StorageError):
                for name in names:
                    system.delete(self.path(target, name), False)
                system.delete(target, False)
                if system.exists(earlier):
                    self._move(earlier, target)
                raise
            system.delete(earlier, True)

    def discard(self) -> None:
        with self.moving:
            if self.draft is not None:
                self.files.fileSystemOf(self.draft).delete(self.draft, True)

    def _move(self, source: Any, target: Any) -> None:
        if not self.files.fileSystemOf(source).rename(source, target):
            raise StorageError(f"\n{source.getName()} can't be renamed to {target.getName()}")

    def _write(self, path: Any, text: str) -> None:
        with contextlib.closing(self.files.fileSystemOf(path).create(path)) as stream:
            stream.write(bytearray(text.encode()))

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Py4JJavaError as error:
            raise StorageError(self.files.account(error.java_exception)) from error

"""A project, with a method for each command."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..config import CONFIG_FILE, IS_SUPPLIED
from ..frames import (
    LIBRARIES,
    Frame,
    Library,
    Line,
    flattened,
    frame_of,
    frame_of_labels,
    installed_library,
    library_of,
)
from ..model import load_model
from ..problem import CommandError, InputError
from .command import Command, StrPath

if TYPE_CHECKING:
    from ..model.model import Model

#: The columns that a command's frame has even without rows, or where all its rows have null.
COLUMNS = {
    "lfs": "name file line inUse polarity votes errors coverage overlap conflict learnedAccuracy.value "
    "learnedAccuracy.low learnedAccuracy.high goldAccuracy.value goldAccuracy.rows",
    "classes": "name votes claims coverage conflict labelled threshold",
    "lfs_by_class": "name class votes claims against coverage learnedAccuracy.value learnedAccuracy.low "
    "learnedAccuracy.high goldAccuracy.value goldAccuracy.rows",
    "slices": "name file line rows share coverage errors",
    "problems": "code severity message file line lfs",
    "pairs": "a b rows gold.rows gold.a gold.b",
    "rows": "id text likeliest reason picked",
    "suggestions": "name label precision.value precision.low precision.high rows coverage newRows settles code",
}


def open_project(folder: StrPath = ".", *, frames: Library | None = None, command: StrPath | None = None) -> Project:
    """Opens the project whose lflens.json is in the folder.

    `frames` chooses "pandas" or "polars", and is by default the first that is installed. `command` is the path of the
    `lflens` command, where that isn't found by itself.
    """
    project = Project(folder, frames, command)
    if not (project.folder / CONFIG_FILE).is_file():
        raise InputError(f"There is no {CONFIG_FILE} in {project.folder}. Start a project with lflens.init_project.")
    return project


def init_project(
    folder: StrPath = ".", *, frames: Library | None = None, command: StrPath | None = None, **options: Any
) -> Project:
    """Starts a project as `lflens init` does, with its options, such as `data="rows.csv", classes=["HAM", "SPAM"]`."""
    project = Project(folder, frames, command)
    project.run("init", **options)
    return project


class Project:
    """Each call runs the `lflens` command, so it sees the files as they are then.

    `options` are the command's: `with_columns=True` is `--with-columns`, and `from_="model"` is `--from model`. A
    failure raises a `CommandError`, which has the problems.
    """

    def __init__(self, folder: StrPath, frames: Library | None = None, command: StrPath | None = None) -> None:
        """Use `open_project`."""
        if IS_SUPPLIED:
            # The command would run the same script again, without end.
            raise InputError("A project can't be opened by code that LF Lens runs, such as LFs and what makes the rows")
        if frames not in (None, *LIBRARIES):
            raise InputError('"frames" must be "pandas" or "polars".')
        self.folder = Path(folder).expanduser().absolute()
        self._frames, self._command = frames, Command(command, self.folder)

    def run(self, command: str, /, **options: Any) -> dict[str, Any]:
        """Runs any command, and gives what it prints with `--json`."""
        result: dict[str, Any] = self._command.json([command, str(self.folder)], options)
        return result

    def stats(self, **options: Any) -> Frame:
        """Each LF's coverage, overlap, conflict and accuracy. `run("stats")` also has the totals."""
        return self._table("stats", "lfs", options)

    def classes(self, **options: Any) -> Frame:
        """The figures of each tag, or of each class of spans. With gold, it has the label model's scores too."""
        stats = self.run("stats", **options)
        scores = {each["name"]: each for each in (stats["labelModel"]["gold"] or {}).get("classes", [])}
        lines = [
            {key: value for key, value in {**each, **scores.get(each["name"], {})}.items() if key != "lfs"}
            for each in stats.get("classes", [])
        ]
        return frame_of(lines, self._library(), COLUMNS["classes"].split())

    def lfs_by_class(self, **options: Any) -> Frame:
        """Each LF's figures on each tag, or on each class of spans, that it votes on."""
        classes = self.run("stats", **options).get("classes", [])
        lines = [flattened({"class": each["name"], **lf}) for each in classes for lf in each["lfs"]]
        return frame_of(lines, self._library(), COLUMNS["lfs_by_class"].split())

    def slices(self, **options: Any) -> Frame:
        """Each slice's size and coverage, and how good its labels are."""
        return self._table("stats", "slices", options)

    def problems(self) -> Frame:
        """The warnings and hints about the LFs and the data."""
        return self._table("stats", "problems", {})

    def conflicts(self) -> Frame:
        """The pairs of LFs that disagree, most rows first."""
        return self._table("conflicts", "pairs", {})

    def explain(self, id: str | int) -> dict[str, Any]:
        """Why one row got its label."""
        return self.run("explain", id=id)

    def next(self, count: int | None = None, *, by: str | None = None) -> Frame:
        """The rows most worth labelling by hand."""
        return self._table("next", "rows", {"count": count, "by": by})

    def suggest(self, count: int | None = None, *, groups: bool = False) -> Frame:
        """New LFs with their code or, with `groups`, groups of uncovered rows."""
        return self._table("suggest", "groups" if groups else "suggestions", {"count": count, "groups": groups})

    def check(self, **options: Any) -> dict[str, Any]:
        """Tests the figures against the "checks" in lflens.json. A check that fails is a result, and raises nothing."""
        return self.run("check", **options)

    def label(self, *, with_columns: bool = False, fill: bool = False, **options: Any) -> Frame:
        """Each corpus row's label and probabilities, in the corpus's order."""
        lines = self._lines("label", {"with_columns": with_columns, "fill": fill, **options})
        return frame_of_labels(lines, self._library())

    def votes(self, **options: Any) -> Frame:
        """The vote matrix: an `id`, and for each LF a column of class indexes in which -1 abstains.

        A coarse vote is its name, and a vote for tags or spans is a list, which abstains if it is empty.
        """
        lines = self._lines("votes", options)
        names = [lf["name"] for lf in self.run("stats")["lfs"] if lf["inUse"]]
        columns = ["id_2" if "id" in names else "id", *names]
        return frame_of([dict(zip(columns, [line["id"], *line["votes"]])) for line in lines], self._library(), columns)

    def facts(self, **options: Any) -> Frame:
        """The related pairs of entities."""
        return frame_of(self._lines("facts", options), self._library())

    def train(self, *, model: str | None = None, **options: Any) -> dict[str, Any]:
        """Fits the label model and the end model, and saves them as a run. Gives its scores and its report."""
        return self.run("train", model=model, **options)

    def predict(self, rows: Any, *, run: int | None = None, with_columns: bool = False) -> Frame:
        """Classifies the file at a path, or rows as `Model.predict` takes them. For many calls, use `model`."""
        options = {"run": run, "with_columns": with_columns}
        if isinstance(rows, (str, os.PathLike)):
            return frame_of_labels(self._lines("predict", {**options, "input": rows}), self._library())
        lines = self._lines("predict", {**options, "input": "-"}, _json_lines_of(rows))
        library = library_of(rows)
        keeps_index = library == "pandas" and len(lines) == len(rows)
        return frame_of_labels(lines, library or self._library(), rows.index if keeps_index else None)

    def drift(self, rows: Any, **options: Any) -> dict[str, Any]:
        """Whether the file at a path, or rows as `Model.predict` takes them, differ from the corpus, and in what."""
        if isinstance(rows, (str, os.PathLike)):
            return self.run("drift", input=rows, **options)
        with tempfile.TemporaryDirectory(prefix="lflens-") as folder:
            file = Path(folder, "rows.jsonl")
            file.write_bytes(_json_lines_of(rows))
            try:
                return self.run("drift", input=file, **options)
            except CommandError as error:
                for problem in error.problems:
                    # The user has never seen this file, whose lines are the rows.
                    if Path(folder).name in (problem.get("file") or ""):
                        problem["file"] = "rows"
                raise

    def export(self, out: StrPath, *, run: int | None = None) -> dict[str, Any]:
        """Writes a run's model as a folder for `load_model`. Gives the `folder` and the model's `card`."""
        return self.run("export", out=out, run=run)

    def model(self, *, run: int | None = None) -> Model:
        """The model of the latest run, or of the one that is named."""
        with tempfile.TemporaryDirectory(prefix="lflens-") as folder:
            self.export(folder, run=run)
            return load_model(folder, command=self._command.file)

    def report(self, out: StrPath) -> None:
        """Writes the figures and their plots as one HTML page."""
        self.run("report", out=out)

    def load(self) -> None:
        """Runs the Python script that makes the rows again."""
        self.run("load")

    def download(self) -> None:
        """Fetches the project's sentence encoder."""
        self.run("download")

    def _library(self) -> Library:
        return self._frames or installed_library()

    def _table(self, command: str, key: str, options: dict[str, Any]) -> Frame:
        lines: Sequence[Line] = self.run(command, **options).get(key, [])
        return frame_of(list(map(flattened, lines)), self._library(), COLUMNS.get(key, "").split())

    def _lines(self, command: str, options: dict[str, Any], given: bytes = b"") -> list[Line]:
        if "out" in options:
            raise InputError(f'This gives a frame. To write a file, use run("{command}", out=…).')
        return self._command.lines([command, str(self.folder)], options, given)

    def __repr__(self) -> str:
        return f"<lflens.Project {self.folder}>"


def _json_lines_of(rows: Any) -> bytes:
    from ..model.records import as_json_lines, records_of

    return as_json_lines(records_of(rows, ["text"]))

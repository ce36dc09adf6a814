"""An exported model, as users call it."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..frames import Line, frame_of_labels, library_of
from ..problem import CommandError, CommandNotFoundError, InputError, NeedsCommand
from ..project.command import Command, StrPath
from .classifier import Classifier
from .records import Record, as_json_lines, has_document, records_of
from .rows import RowReader
from .tags import TagClassifier

if TYPE_CHECKING:
    from .estimator import Estimator, TagEstimator

FORMAT_NAME, FORMAT_VERSION = "lflens-model", 1
#: The key of the input that is a picture.
PICTURE_KEY = "#picture"
#: The key under which a line has its label, by task.
LABEL_KEYS = {"single-label": "label", "multi-label": "labels", "spans": "spans"}


class Model:
    """A trained end model. It holds all of its folder, so it can be pickled and sent to another machine."""

    def __init__(self, files: dict[str, bytes], name: str, command: StrPath | None = None) -> None:
        """Use `load_model`. `files` are an export's by their paths, and `name` is what messages call it."""
        self._files, self._command = files, command
        try:
            stored = _parse(files["model.json"], name)
            #: The model card: the classes, inputs and scores, the LFs' commit, and what the model holds of the corpus.
            self.card: dict[str, Any] = _parse(files["card.json"], name)
            #: The classes, in the project's order, which is that of the probabilities.
            self.classes_: NDArray[np.object_] = np.array(stored["classes"], object)
            #: The columns that the model reads.
            self.feature_names_in_: NDArray[np.object_] = np.array(
                [column["name"] or "text" for column in stored["inputs"]], object
            )
            self._label_key = LABEL_KEYS.get(stored["task"], "label")
            self._makes_rows = "candidates" in stored["settings"]
            pictures = [column["name"] for column in stored["inputs"] if column["key"] == PICTURE_KEY]
            self._of_pictures: str | None = pictures[0] if pictures else stored["settings"]["fields"].get("image")
            self._reader = RowReader(stored["inputs"], stored["settings"]["fields"])
            self._classifier = self._load(stored)
        except InputError:
            raise
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError("The exported model is damaged. Copy the whole folder again.", name) from error

    def _load(self, stored: dict[str, Any]) -> Classifier | TagClassifier | NeedsCommand:
        try:
            if stored["task"] not in ("single-label", "multi-label"):
                raise NeedsCommand(f'The model\'s task is "{stored["task"]}"')
            if self._makes_rows or any("pairing" in column for column in stored["inputs"]):
                raise NeedsCommand("The model reads pairs of entities")
            # Another library would resize a picture a little differently.
            if any(column["key"] == PICTURE_KEY or column.get("isMeasure") for column in stored["inputs"]):
                raise NeedsCommand("The model reads pictures")
            prefix = stored["settings"].get("encoderPrefix")
            kind = TagClassifier if self._label_key == "labels" else Classifier
            return kind(stored["saved"], len(self.classes_), lambda f: self._files.get(f"encoder/{f}"), prefix)
        except NeedsCommand as reason:
            # A service should learn of a missing command as it starts, and not at its first row.
            self._find_command(reason)
            return reason

    def predict(self, rows: Any) -> Any:
        """Gives each row's `id`, `label`, `source` and `probabilities`, as `lflens predict` writes them.

        A list of dictionaries or of texts gives a list of dictionaries. A pandas or Polars frame or series gives a
        frame. The label is None on a tie, and where the model knows nothing of the row. A model of tags gives a list,
        `labels`, in place of `label`. One of spans gives `spans`, each with its own probability.
        """
        lines, library = self._lines_of(rows), library_of(rows)
        if library is None:
            return lines
        index = rows.index if library == "pandas" and not self._makes_rows else None
        return frame_of_labels(lines, library, index, self._label_key)

    def predict_proba(self, rows: Any) -> NDArray[np.float64]:
        """Gives a line for each row, with a column for each of `classes_`. Those of tags need not add up to 1."""
        self._require_classes()
        return np.array([line["probabilities"] for line in self._lines_of(rows)], float).reshape(-1, len(self.classes_))

    def to_sklearn(self) -> Estimator | TagEstimator:
        """Gives a fitted scikit-learn classifier, whose `predict` gives bare labels and whose classes are sorted.

        For tags it gives a matrix of 0 and 1, with a column for each of this model's `classes_`.
        """
        from .estimator import Estimator, TagEstimator

        self._require_classes()
        if self._makes_rows:
            raise InputError(
                "This model gives a line for each pair in a document, and scikit-learn needs one for a row."
            )
        return TagEstimator(self) if self._label_key == "labels" else Estimator(self)

    def _require_classes(self) -> None:
        if self._label_key == "spans":
            raise InputError("This model finds spans, so a row has no class. `predict` gives each span's probability.")

    def _lines_of(self, rows: Any) -> list[Line]:
        records = records_of(rows, self.feature_names_in_.tolist())
        if not records:
            return []
        if isinstance(self._classifier, NeedsCommand):
            return self._ask_command(dict(enumerate(records, 1)), self._classifier)
        if any(map(has_document, records)):
            return self._ask_command(dict(enumerate(records, 1)), NeedsCommand("The rows hold documents"))
        lines: dict[int, Line] = {}
        reasons: dict[int, NeedsCommand] = {}
        self._reader.require_columns(records)
        for number, record in enumerate(records, 1):
            try:
                lines[number] = self._line_of(record, self._classifier)
            except NeedsCommand as reason:
                reasons[number] = NeedsCommand(f"Row {number}: {reason}")
            except InputError as error:
                raise InputError(f"Row {number}: {error}") from None
        if reasons:
            rest = {number: self._reader.padded(records[number - 1]) for number in reasons}
            lines.update(zip(rest, self._ask_command(rest, reasons[min(reasons)])))
        return [lines[number] for number in sorted(lines)]

    def _line_of(self, record: Record, classifier: Classifier | TagClassifier) -> Line:
        row_id, row = self._reader.read(record)
        label, probabilities, has_evidence = classifier.predict(row)
        names = None if label is None else self.classes_[label]
        return {
            "id": row_id,
            self._label_key: names.tolist() if isinstance(names, np.ndarray) else names,
            "source": "model" if has_evidence else None,
            "probabilities": probabilities.tolist(),
        }

    def _find_command(self, reason: NeedsCommand) -> Command:
        try:
            return Command(self._command)
        except CommandNotFoundError as error:
            raise CommandNotFoundError(f"{reason}, so this needs the lflens command. {error}") from None

    def _ask_command(self, records: dict[int, Record], reason: NeedsCommand) -> list[Line]:
        """`records` are by their numbers in the user's batch."""
        command = self._find_command(reason)
        # The model's own folder may be on another machine, or hold a newer export by now.
        with tempfile.TemporaryDirectory(prefix="lflens-model-") as folder:
            for name, content in self._files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(content)
            given = as_json_lines(records.values(), self._of_pictures)
            try:
                return command.lines(["predict"], {"from": folder, "input": "-"}, given)
            except CommandError as error:
                problem = error.problems[0]
                if problem["code"] != "bad-data":
                    raise
                row = f"Row {list(records)[problem['line'] - 1]}: " if problem["line"] else ""
                raise InputError(row + problem["message"]) from None

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._files, "the pickle", self._command)

    def __repr__(self) -> str:
        return f"<lflens.Model: {self.card['model']} of run {self.card['run']}, {len(self.classes_)} classes>"


def _parse(content: bytes, name: str) -> dict[str, Any]:
    stored: dict[str, Any] = json.loads(content)
    if stored["format"] != FORMAT_NAME:
        raise ValueError("It is another program's file")
    if stored["version"] > FORMAT_VERSION:
        raise InputError("A newer LF Lens exported this model. Update the lflens package to use it.", name)
    return stored

import base64
import json
import pickle
import shutil
import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import lflens
import numpy as np
import pandas as pd
import polars as pl
import pytest
from lflens.frames import frame_of_labels
from PIL import Image
from sklearn.calibration import CalibratedClassifierCV
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.metrics import get_scorer

EXPORTS = Path(__file__).parent.parent / "fixtures/exported"
Lines = list[dict[str, Any]]


def vectors_of(name: str) -> tuple[Lines, Lines]:
    vectors = [json.loads(line) for line in (EXPORTS / f"{name}.jsonl").read_bytes().splitlines()]
    return [each["row"] for each in vectors], [each["line"] for each in vectors]


def same(lines: Lines) -> Lines:
    return [{**line, "probabilities": pytest.approx(line["probabilities"], abs=1e-6)} for line in lines]


@pytest.fixture(scope="module")
def text() -> lflens.Model:
    return lflens.load_model(EXPORTS / "text")


@pytest.fixture(scope="module")
def table() -> lflens.Model:
    return lflens.load_model(EXPORTS / "table")


@pytest.mark.parametrize("name", ["text", "table", "embedding", "tags", "tags-embedding"])
def test_the_shared_vectors_without_node_and_after_a_pickle(name: str, tmp_path: Path) -> None:
    rows, lines = vectors_of(name)
    model = lflens.load_model(shutil.copytree(EXPORTS / name, tmp_path / "model"))
    assert model.predict(rows) == same(lines)
    pickled = pickle.dumps(model)
    shutil.rmtree(tmp_path / "model")
    assert pickle.loads(pickled).predict(rows) == same(lines)


def test_tags_as_frames_and_in_scikit_learn() -> None:
    rows, lines = vectors_of("tags-embedding")
    texts, lines = [row["text"] for row in rows[:9]], lines[:9]
    model = lflens.load_model(EXPORTS / "tags-embedding")
    for library in (pd, pl):
        for count in (9, 0):
            frame = model.predict(library.DataFrame({"text": texts})[:count])
            assert list(frame.columns) == ["id", "labels", "source", "probabilities"]
            assert frame["labels"].to_list() == [line["labels"] for line in lines[:count]]
    estimator = model.to_sklearn()
    indicators = np.array([[tag in line["labels"] for tag in model.classes_] for line in lines], int)
    assert estimator.predict_proba(texts) == pytest.approx(
        np.array([line["probabilities"] for line in lines]), abs=1e-6
    )
    assert get_scorer("f1_micro")(estimator, texts, indicators) == 1
    assert get_scorer("average_precision")(estimator, texts, indicators) > 0


def test_a_model_of_spans_needs_the_command(tmp_path: Path) -> None:
    shutil.copytree(EXPORTS / "text", tmp_path, dirs_exist_ok=True)
    stored = json.loads((tmp_path / "model.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps({**stored, "task": "spans"}))
    with pytest.raises(lflens.CommandNotFoundError, match='"spans".*needs the lflens command'):
        lflens.load_model(tmp_path)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_spans_in_a_frame(library: Any) -> None:
    span = {"start": 0, "end": 3, "label": "Drug", "probability": 1}
    lines: Lines = [{"id": "a", "spans": [], "source": None}, {"id": "b", "spans": [span], "source": "model"}]
    frame = frame_of_labels(lines, library)
    assert list(frame.columns) == ["id", "spans", "source"]
    assert frame["spans"].to_list() == [[], [span]]


def test_another_model_says_that_it_needs_the_command() -> None:
    with pytest.raises(lflens.CommandNotFoundError, match='"lstm".*needs the lflens command.*npm install'):
        lflens.load_model(EXPORTS / "lstm")


@pytest.mark.usefixtures("with_command")
def test_another_model_runs_through_the_command() -> None:
    rows, lines = vectors_of("lstm")
    model = lflens.load_model(EXPORTS / "lstm")
    assert model.predict(rows) == same(lines)
    with pytest.raises(lflens.InputError, match="Row 2: .*is the text"):
        model.predict([{"text": "a"}, {"text": ["b"]}])


def test_a_rare_spelling_is_refused_or_handed_over(table: lflens.Model, request: pytest.FixtureRequest) -> None:
    usual = vectors_of("table")[0][0]
    with pytest.raises(lflens.CommandNotFoundError, match='Row 2: "1 février 2026" may be a date'):
        table.predict([usual, {"id": "b", "day": "1 février 2026"}])
    request.getfixturevalue("with_command")
    expected = table.predict([usual, {"id": "b", "day": "2026-02-01"}, usual])
    assert table.predict([usual, {"id": "b", "day": "1 février 2026"}, usual]) == same(expected)


def test_the_default_model_imports_no_optional_package() -> None:
    script = "import lflens, sys; lflens.load_model(sys.argv[1]).predict(['free']); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script, EXPORTS / "text"], text=True).split()
    assert "numpy" in imported
    assert {"pandas", "polars", "sklearn", "onnxruntime"}.isdisjoint(imported)


def test_texts_in_any_container(text: lflens.Model) -> None:
    texts = ["free money", None, "很好吃 😀"]
    lines = text.predict([{"text": each} for each in texts])
    assert lines[1]["label"] is None
    for rows in (texts, iter(texts), np.array(texts), np.array(texts)[:, None], [texts[0], float("nan"), texts[2]]):
        assert text.predict(rows) == lines
    for series in (pd.Series(texts), pd.Series(texts, dtype="string"), pd.Series(texts, dtype="category")):
        assert text.predict(series).to_dict("records") == lines
    for rows in (pl.Series(texts), pl.DataFrame({"body": texts}), pl.LazyFrame({"text": texts})):
        assert text.predict(rows).to_dicts() == lines
    assert text.predict_proba(texts).tolist() == [line["probabilities"] for line in lines]
    assert text.classes_.tolist() == text.card["classes"] == ["SPAM", "HAM"]


def test_a_frame_keeps_its_index_and_may_be_empty(text: lflens.Model) -> None:
    frame = pd.DataFrame({"key": [7, 8], "body": ["free", "song"]}).set_index("key")
    assert text.predict(frame)["id"].to_dict() == {7: "7", 8: "8"}
    assert list(text.predict(frame[:0])) == ["id", "label", "source", "probabilities"]
    assert text.predict(pl.Series([""])).schema == text.predict(pl.Series(["free"])).schema
    assert text.predict_proba([]).shape == (0, 2)


def test_typed_cells_read_as_their_spellings_do(table: lflens.Model) -> None:
    blank = dict.fromkeys(table.feature_names_in_)
    spelled = {"price": "$1,200", "share": "50%", "code": "007", "age": "3", "Colour": "红", "tags": '["a", "b"]'}
    spelled |= {"id": "1", "day": "30.12.2025", "at": "2026-01-05T10:00:00Z"}
    lines = table.predict([blank | spelled, blank | {"id": "2"}])
    at = pd.Timestamp("2026-01-05 11:00", tz="Europe/Berlin")
    typed = {"price": Decimal(1200), "share": np.float32(0.5), "code": np.int8(7), "age": 3, "Colour": np.str_("红")}
    typed |= {"id": 1, "tags": np.array(["a", "b"]), "day": np.datetime64("2025-12-30", "ns"), "at": at}
    empty = {"id": 2.0, "price": np.nan, "age": pd.NA, "day": np.datetime64("NaT", "ns"), "at": pd.NaT}
    assert table.predict([blank | typed, blank | empty]) == lines

    frame = pd.DataFrame([blank | typed, blank | empty]).astype({"age": "Int64", "Colour": "category"})
    assert table.predict(frame).to_dict("records") == lines
    plain = {"id": 1, "price": 1200, "share": 0.5, "code": 7, "age": 3, "Colour": "红", "tags": ["a", "b"]}
    polars = pl.DataFrame([blank | plain | {"day": date(2025, 12, 30), "at": at.to_pydatetime()}, blank | {"id": 2}])
    assert table.predict(polars.cast({"Colour": pl.Categorical})).to_dicts() == lines


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"age": "old"}, 'Row 1: Column "age" has "old", and the end model learned from numbers'),
        ({"price": "€5"}, r"learned from numbers in \$"),
        ({"day": "01/02/2026"}, "day and month can't be told apart"),
    ],
)
def test_a_cell_that_would_be_misread_is_refused(table: lflens.Model, change: dict[str, str], message: str) -> None:
    with pytest.raises(lflens.InputError, match=message):
        table.predict([vectors_of("table")[0][0] | change])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("free", "single row in a list"),
        ({"text": "free"}, "single row in a list"),
        ([{"message": "free"}], 'no column "body".*"message"'),
        (["free", ("a", "b")], "Row 2: A row must be"),
        ([object()], "Row 1: A row must be"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), "two columns"),
    ],
)
def test_what_is_no_batch_of_rows_is_refused(text: lflens.Model, rows: Any, message: str) -> None:
    with pytest.raises(lflens.InputError, match=message):
        text.predict(rows)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("model.json", '"version":1', '"version":2', "newer LF Lens"),
        ("model.json", '"weights":[', '"weights":[1,', "damaged"),
        ("model.json", "{", "", "damaged"),
        ("encoder/tokenizer.json", '"lowercase":true', '"lowercase":false', "not the one"),
    ],
)
def test_a_changed_export_is_refused(tmp_path: Path, file: str, old: str, new: str, message: str) -> None:
    with pytest.raises(lflens.InputError, match="no exported model"):
        lflens.load_model(tmp_path)
    shutil.copytree(EXPORTS / "embedding", tmp_path, dirs_exist_ok=True)
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes().replace(old.encode(), new.encode(), 1))
    with pytest.raises(lflens.InputError, match=message):
        lflens.load_model(tmp_path)


def test_scikit_learn_scores_and_inspects_it(table: lflens.Model) -> None:
    usual = vectors_of("table")[0][0]
    rows = pd.DataFrame(
        [usual | {"age": float(age), "Colour": each} for age in range(8) for each in ("red", "grün", "红")]
    )
    lines = table.predict(rows)
    gold, estimator = lines["label"], table.to_sklearn()
    assert estimator.classes_.tolist() == ["HAM", "SPAM", "垃圾"] == sorted(set(gold))
    assert estimator.score(rows, gold) == 1
    loss = -np.mean(np.log(lines["probabilities"].map(max)))
    assert get_scorer("neg_log_loss")(estimator, rows, gold) == pytest.approx(-loss)

    importances = dict(zip(rows, permutation_importance(estimator, rows, gold, random_state=0).importances_mean))
    assert importances["age"] > 0 == importances["price"]
    assert partial_dependence(estimator, rows, ["age"]).average.shape == (3, 8)
    calibrated = CalibratedClassifierCV(estimator, cv=2).fit(rows, np.tile(estimator.classes_, 8))
    assert calibrated.predict_proba(rows).shape == (24, 3)


@pytest.mark.usefixtures("with_command")
def test_documents_are_given_as_bytes(text: lflens.Model) -> None:
    rows = [{"id": "a", "document": {"name": "a.html", "bytes": b"<p>free <b>pills</b>"}}, {"id": "b", "text": "song"}]
    assert text.predict(rows) == same(text.predict([{"id": "a", "text": "free pills"}, rows[1]]))
    with pytest.raises(lflens.InputError, match="Row 2: The PDF is damaged"):
        text.predict([rows[0], {"document": b"%PDF-1.4"}])


@pytest.mark.usefixtures("with_command")
def test_pictures_as_bytes_and_as_paths(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    model = lflens.load_model(EXPORTS.with_name("exported-pictures"))
    blue = base64.b64decode("UklGRjoAAABXRUJQVlA4IC4AAACQAQCdASoBAAEAAUAmJaACdLoAA5gA/vtV4/+lwf/S4P/pcH/pcH8bss4bpAAA")
    (tmp_path / "blue.webp").write_bytes(blue)
    monkeypatch.chdir(tmp_path)
    opened = Image.open("blue.webp")
    rows = [{"photo": blue}, {"image": blue}, {"photo": "blue.webp"}, blue, {"photo": opened}, opened.convert("CMYK")]
    assert [line["label"] for line in model.predict(rows)] == ["blue"] * 6
    with pytest.raises(lflens.InputError, match="Row 2: .*no JPEG"):
        model.predict([blue, b"text"])

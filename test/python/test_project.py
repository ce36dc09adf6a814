import json
import os
import shutil
from pathlib import Path
from typing import Any

import lflens
import pandas as pd
import polars as pl
import pytest

pytestmark = pytest.mark.usefixtures("with_command")

ROWS = """id,text,label
007,buy now,SPAM
-b,buy this song for free,SPAM
=c,nice song 😀,HAM
d,free hugs,HAM
e,hello,
"""
RULES = """rule buy: SPAM if text has "buy"
rule free: SPAM if text has "free"
rule song: HAM if text has "song"
"""
CONFIG = {"corpus": "rows.csv", "classes": ["HAM", "SPAM"], "checks": {"coverage": 0.9}}


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    root = tmp_path / "my mail & 100% (é)"
    (root / "lfs").mkdir(parents=True)
    for name, content in {"rows.csv": ROWS, "lfs/spam.lfr": RULES, "lflens.json": json.dumps(CONFIG)}.items():
        (root / name).write_text(content, "utf-8")
    return root


def test_figures_and_labels_come_as_frames(folder: Path) -> None:
    project = lflens.open_project(folder)
    stats = project.stats().set_index("name")
    assert stats["coverage"].to_dict() == {"buy": 0.4, "free": 0.4, "song": 0.4}
    assert stats["goldAccuracy.value"].to_dict() == {"buy": 1, "free": 0.5, "song": 0.5}
    assert project.conflicts()["rows"].tolist() == [1, 1]
    assert project.votes().set_index("id").loc["-b"].to_dict() == {"buy": 1, "free": 1, "song": 0}
    labels = project.label(with_columns=True).set_index("id")
    assert labels.loc["007", ["label", "text"]].tolist() == ["SPAM", "buy now"]
    assert labels["label"]["e"] is None
    assert project.explain("-b")["gold"] == "SPAM"
    assert project.next(1)["id"].tolist() == ["e"]


def test_a_failed_check_and_drift_are_results(folder: Path) -> None:
    project = lflens.open_project(folder)
    assert [(each["value"], each["passed"]) for each in project.check()["checks"]] == [(0.8, False)]
    with pytest.warns(UserWarning):
        assert project.drift(pl.Series(["buy now", "hello"]))["input"]["rows"] == 2
    with pytest.raises(lflens.CommandError, match="^rows: "):
        project.drift([])


def test_training_predicting_and_exporting(folder: Path, tmp_path: Path) -> None:
    project = lflens.open_project(folder)
    assert project.train()["model"] == "logistic"
    rows = pd.DataFrame({"text": ["buy now", "nice 😀"]}, index=[5, 3])
    predicted = project.predict(rows)
    assert predicted["label"].to_dict() == {5: "SPAM", 3: "HAM"}
    pd.testing.assert_frame_equal(project.model(run=1).predict(rows), predicted, atol=1e-6)
    assert project.predict(folder / "rows.csv")["id"][0] == "007"
    assert project.export(tmp_path / "model")["card"]["run"] == 1
    assert lflens.load_model(tmp_path / "model").predict(pl.Series(["buy now"]))["label"].to_list() == ["SPAM"]


def test_a_failure_has_its_problems(folder: Path) -> None:
    project = lflens.open_project(folder)
    with pytest.raises(lflens.CommandError) as usage:
        project.stats(no_such_option=1)
    assert (usage.value.status, usage.value.problems[0]["code"]) == (2, "bad-usage")
    (folder / "lfs/spam.lfr").write_text(f"{RULES}rule broken: SPAM if text has\n")
    with pytest.raises(lflens.CommandError, match="^lfs/spam.lfr:4: ") as broken:
        project.stats()
    assert broken.value.status == 1


def test_starting_a_project(folder: Path) -> None:
    (folder / "lflens.json").unlink()
    with pytest.raises(lflens.InputError, match="no lflens.json"):
        lflens.open_project(folder)
    lflens.init_project(folder, data=folder / "rows.csv", classes=["SPAM", "HAM"], meaning=False)
    assert json.loads((folder / "lflens.json").read_bytes())["classes"] == ["SPAM", "HAM"]


def test_where_the_command_is_found(folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    script, node = os.environ["LFLENS_COMMAND"], shutil.which("node")
    monkeypatch.delenv("LFLENS_COMMAND")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(lflens.CommandNotFoundError, match="neither on PATH nor in node_modules"):
        lflens.open_project(folder)
    with pytest.raises(lflens.CommandNotFoundError, match="no node on PATH"):
        lflens.open_project(folder, command=script)

    programs = folder.parent / "node_modules/.bin"
    programs.mkdir(parents=True)
    (programs / "lflens").symlink_to(script)
    monkeypatch.setenv("PATH", os.path.dirname(str(node)))
    assert lflens.open_project(folder).run("stats")["rows"] == 5

    # The last line of what npm writes on Windows. It is read and never run, so this works on any system.
    relative = os.path.relpath(script, programs).replace("/", "\\")
    (programs / "lflens.cmd").write_text(f'endLocal & goto #_undefined_# 2>NUL || "%_prog%"  "%dp0%\\{relative}" %*')
    assert lflens.open_project(folder, command=programs / "lflens.cmd").run("stats")["rows"] == 5


@pytest.mark.parametrize("frames", ["pandas", "polars"])
@pytest.mark.parametrize(
    ("task", "key", "cell"),
    [("multi-label", "labels", ["A"]), ("spans", "spans", [{"start": 0, "end": 3, "label": "A"}])],
)
def test_tags_and_spans_are_lists_in_frames(tmp_path: Path, frames: Any, task: str, key: str, cell: Any) -> None:
    rows = [{"id": "a", "text": "one", "lf": []}, {"id": "b", "text": "two", "lf": cell, "label": cell}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    config = {"corpus": "rows.jsonl", "task": task, "classes": ["A", "B"], "voteColumns": ["lf"]}
    (tmp_path / "lflens.json").write_text(json.dumps(config))
    project = lflens.open_project(tmp_path, frames=frames)
    labels = project.label()
    assert list(labels.columns)[:3] == ["id", key, "source"]
    assert [len(each) for each in labels[key]] == [0, 1]
    assert [list(each) for each in project.votes()["lf"]] == [[], cell]
    assert list(project.classes()["gold"]) == [1, 0]
    assert list(project.lfs_by_class()["goldAccuracy.value"]) == [1]

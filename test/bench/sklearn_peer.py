"""The scikit-learn side of the benchmark: TF-IDF of words and word pairs, and logistic regression.

sklearn_peer.py train ROWS LABELS MODEL
sklearn_peer.py predict ROWS MODEL OUT
"""

import json
import pickle
import sys
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def read(path: str) -> list[dict[str, Any]]:
    with open(path, encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def train(rows: str, labels: str, model: str) -> None:
    """The labels are ready-made, so this runs no LF and no label model."""
    labelled = [(row["text"], line["label"]) for row, line in zip(read(rows), read(labels)) if line["label"]]
    pipeline = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), LogisticRegression(max_iter=1000)
    )
    pipeline.fit(*zip(*labelled))
    with open(model, "wb") as file:
        pickle.dump(pipeline, file)


def predict(rows: str, model: str, out: str) -> None:
    with open(model, "rb") as file:
        pipeline = pickle.load(file)
    records = read(rows)
    probabilities = pipeline.predict_proba([record["text"] for record in records])
    labels = pipeline.classes_[probabilities.argmax(axis=1)].tolist()
    with open(out, "w", encoding="utf-8") as lines:
        for record, label, shares in zip(records, labels, probabilities.round(6).tolist()):
            lines.write(json.dumps({"id": record["id"], "label": label, "probabilities": shares}) + "\n")


if __name__ == "__main__":
    {"train": train, "predict": predict}[sys.argv[1]](*sys.argv[2:])

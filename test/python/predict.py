"""Reads a list of batches of rows as JSON, and prints what a model gives or raises for each."""

import json
import sys
from typing import Any

import lflens


def outcome(model: lflens.Model, rows: list[Any]) -> Any:
    try:
        return model.predict(rows)
    except (lflens.InputError, lflens.CommandNotFoundError) as error:
        return {"error": type(error).__name__, "message": str(error)}


model = lflens.load_model(sys.argv[1])
json.dump([outcome(model, rows) for rows in json.load(sys.stdin.buffer)], sys.stdout)

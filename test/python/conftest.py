"""wheel.slow.test.ts runs these tests on the installed wheel. PATH is empty, so only `with_command` gives them Node."""

import os

import pytest


@pytest.fixture
def with_command(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", os.environ["TEST_PATH"])
    monkeypatch.setenv("LFLENS_COMMAND", os.environ["TEST_COMMAND"])

"""Compares texts by meaning without the engine, with the encoder that `lflens download` has fetched for the project."""

from __future__ import annotations

import os
import unicodedata
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from .. import javascript as js
from ..config import nearest_config
from ..meaning import names_pictures
from ..model.records import value_of
from ..names import SPACES
from ..problem import InputError, NeedsCommand
from .encoder import Encoder

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
#: About 150 MB of the default encoder's vectors, so that several LFs encode a corpus once.
KEPT_VECTORS = 100_000
#: These three are explained in the engine's likeness.ts.
ROUNDING = 2e-4
DEFAULT_SHARE = 0.53
UNRELATED_TEXTS = (
    "the kettle has started to leak",
    "who won the match on Sunday?",
    "glaciers carve deep valleys",
    "please sign the lease by noon",
    "my cat hates the violin",
    "compile errors after the upgrade",
    "two tickets to Lisbon",
    "inflation slowed in March",
)


def compare(subject: Any, phrases: tuple[str, ...], threshold: float | str | None) -> float:
    if names_pictures(phrases) and _has_pictures(phrases):
        raise InputError('Only LF Lens itself can compare pictures. Get the votes of this LF with "lflens votes".')
    try:
        return _comparer_in(os.getcwd()).compare(subject, phrases, threshold)
    except NeedsCommand as reason:
        raise InputError(f"{reason}. Until then, only LF Lens itself can run this LF.") from None


def _has_pictures(phrases: tuple[str, ...]) -> bool:
    """A folder of pictures needs no `fields.image`, so an example's file shows it too."""
    root, config = nearest_config(Path.cwd())
    return "image" in config.get("fields", {}) or any((root / phrase).is_file() for phrase in phrases)


class Comparer:
    def __init__(self, start: str) -> None:
        root, config = nearest_config(Path(start))
        settings = config.get("endModel", {})
        usual = DEFAULT_ENCODER if "image" in config.get("fields", {}) else settings.get("encoder", DEFAULT_ENCODER)
        folder = _folder_of(settings.get("textEncoder", usual), root)

        def read(name: str) -> bytes | None:
            return (folder / name).read_bytes() if (folder / name).is_file() else None

        self._embed = lru_cache(KEPT_VECTORS)(Encoder(read, settings.get("encoderPrefix")).embed)
        self._text_names = [config.get("fields", {}).get("text", "text"), "text"]

    def compare(self, subject: Any, phrases: tuple[str, ...], threshold: float | str | None) -> float:
        """Gives the similarity or, with a threshold, whether it is reached."""
        text = unicodedata.normalize("NFC", self._text_of(subject))
        if not text.strip(SPACES):
            return 0.0
        similarity = max(float(self._embed(text) @ self._embed(phrase)) for phrase in phrases)
        if threshold is None:
            return similarity
        return similarity >= (self._default_threshold if isinstance(threshold, str) else threshold) - ROUNDING

    def _text_of(self, subject: Any) -> str:
        for name in [] if isinstance(subject, str) else self._text_names:
            if name in subject if isinstance(subject, dict) else hasattr(subject, name):
                return js.string_of(value_of(subject[name] if isinstance(subject, dict) else getattr(subject, name)))
        if not isinstance(subject, str) and value_of(subject) is not None:
            raise InputError('Only a row or a text can be compared by meaning, as in is_like(x.subject, "a late card")')
        return js.string_of(value_of(subject))

    @cached_property
    def _default_threshold(self) -> float:
        vectors = np.array([self._embed(text) for text in UNRELATED_TEXTS])
        unrelated = max(0.0, float((vectors @ vectors.T)[np.tril_indices(len(vectors), -1)].mean()))
        return round(unrelated + DEFAULT_SHARE * (1 - unrelated), 2)


_comparer_in = lru_cache(1)(Comparer)


def _folder_of(name: str, root: Path) -> Path:
    """As in the engine's `locateEncoder`, a folder wins over a name on the hub."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "huggingface")
    downloaded = Path(os.environ.get("HF_HUB_CACHE") or home, "lflens", name)
    for folder in filter(Path.is_dir, (root / Path(name).expanduser(), downloaded)):
        return folder
    raise InputError(f'The encoder "{name}" is not on this machine. Run "lflens download" in the project\'s folder.')

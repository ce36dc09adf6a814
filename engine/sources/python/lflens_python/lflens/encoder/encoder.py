"""Runs a sentence encoder in ONNX, with the settings that its files state."""

from __future__ import annotations

import hashlib
import json
import math
import os
from typing import Any, Callable, NamedTuple, Optional

import numpy as np
from numpy.typing import NDArray

from .. import javascript as js
from ..names import SPACES
from ..problem import InputError, NeedsCommand
from .tokenizer import Tokenizer

#: Gives the content of an encoder's file by its path in the encoder's folder, or None if there is none.
ReadFile = Callable[[str], Optional[bytes]]

USUAL_TOKENS, MOST_TOKENS = 256, 512
MOST_CHARACTERS = 8192

#: Each mode of pooling, with its flag in older config files. `skipped` tokens of a prefix came before `states`.
POOLINGS: dict[str, tuple[str, Callable[[Any, int], Any]]] = {
    "cls": ("cls_token", lambda states, skipped: states[0]),
    "max": ("max_tokens", lambda states, skipped: states.max(axis=0)),
    "mean": ("mean_tokens", lambda states, skipped: states.mean(axis=0)),
    "mean_sqrt_len_tokens": ("mean_sqrt_len_tokens", lambda states, _: states.sum(axis=0) / math.sqrt(len(states))),
    "weightedmean": (
        "weightedmean_tokens",
        lambda states, skipped: np.average(states, axis=0, weights=skipped + 1 + np.arange(len(states))),
    ),
    "lasttoken": ("lasttoken", lambda states, skipped: states[-1]),
}


class Settings(NamedTuple):
    most_tokens: int
    pooling: list[str]
    prefix: str = ""
    pools_prefix: bool = True
    lowercases: bool = False
    width: int | None = None

    def as_hashed(self) -> bytes:
        """Their spelling in a fingerprint, as in the engine's files.ts."""
        modes = ",".join(self.pooling)
        is_basic = modes in ("mean", "cls") and not (self.prefix or self.lowercases or self.width)
        rest = [modes, self.prefix, self.pools_prefix, self.lowercases, self.width and float(self.width)]
        return js.utf8(f"{self.most_tokens},{js.stringify(modes == 'cls' if is_basic else rest)}]")


def _possible_settings(config_of: Callable[[str], Any], prefix: str | None) -> tuple[Settings, Settings]:
    """The settings that the files state, and the basic ones that older models were trained with."""
    pooling, transformer = config_of("1_Pooling/config.json"), config_of("sentence_bert_config.json")
    prompts = config_of("config_sentence_transformers.json")
    usual = int(min(USUAL_TOKENS, config_of("tokenizer_config.json").get("model_max_length") or USUAL_TOKENS))
    flagged = [mode for mode, (flag, _) in POOLINGS.items() if pooling.get(f"pooling_mode_{flag}") is True]
    modes = pooling.get("pooling_mode") or flagged or "mean"
    if prefix is None:
        prefix = (prompts.get("prompts") or {}).get(prompts.get("default_prompt_name")) or ""
    stated = Settings(
        most_tokens=min(MOST_TOKENS, transformer.get("max_seq_length") or usual),
        pooling=[modes] if isinstance(modes, str) else modes,
        prefix=prefix,
        pools_prefix=not prefix or pooling.get("include_prompt") is not False,
        lowercases=bool(transformer.get("do_lower_case")),
        width=prompts.get("truncate_dim"),
    )
    return stated, Settings(usual, ["cls" if "cls" in flagged else "mean"])


class Encoder:
    def __init__(self, read: ReadFile, prefix: str | None, fingerprint: str | None = None) -> None:
        """`prefix` wins over the one that the files state. `fingerprint` is that of the encoder that a model needs."""

        def config_of(file: str) -> Any:
            return json.loads(read(file) or "{}")

        network, vocabulary = read("onnx/model.onnx") or read("model.onnx"), read("tokenizer.json")
        if not network or not vocabulary:
            raise InputError("The encoder's model.onnx or tokenizer.json is missing.")
        self._settings, basic = _possible_settings(config_of, prefix)
        if fingerprint:
            files = hashlib.sha256(network)
            files.update(js.utf8(f"[{js.stringify(js.parse(vocabulary))},"))
            matching = [each for each in (basic, self._settings) if _digest(files.copy(), each) == fingerprint]
            if not matching:
                raise InputError("The encoder is not the one that the model was trained with.")
            self._settings = matching[0]
        self._tokenizer = Tokenizer(json.loads(vocabulary), config_of("tokenizer_config.json"))
        self._session = _start_session(network)
        self._input_names = [each.name for each in self._session.get_inputs()]
        self._output_name = self._session.get_outputs()[0].name
        alone = self._tokens_of("")
        # A token that marks the end comes after the text, and is the same whatever that is.
        self._skipped = 0 if self._settings.pools_prefix else len(alone) - (alone[-1] == self._tokens_of("a")[-1])

    def embed(self, text: str) -> NDArray[np.float32]:
        """Gives a vector of length 1, or of zeros for a blank text."""
        start = js.head(text, MOST_CHARACTERS)
        tokens = self._tokens_of(start) if start.strip(SPACES) else []
        ids = np.array([tokens or [0]], np.int64)
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        [[states]] = self._session.run([self._output_name], {name: offered[name] for name in self._input_names})
        kept = states[min(self._skipped, len(states) - 1) :].astype(float)
        parts = [POOLINGS[mode][1](kept, self._skipped) for mode in self._settings.pooling]
        vector = np.concatenate(parts)[: self._settings.width] * bool(tokens)
        return (vector / (np.linalg.norm(vector) or 1)).astype(np.float32)

    def _tokens_of(self, text: str) -> list[int]:
        whole, most = self._settings.prefix + text, self._settings.most_tokens
        ids = self._tokenizer.encode(js.lower(whole) if self._settings.lowercases else whole)
        # The last token marks the end of the text, and the network expects it.
        return [*ids[: most - 1], ids[-1]] if len(ids) > most else ids


def _digest(files: hashlib._Hash, settings: Settings) -> str:
    files.update(settings.as_hashed())
    return files.hexdigest()


def _start_session(network: bytes) -> Any:
    # Newer versions of ONNX Runtime report to Microsoft unless this is set.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    except ImportError:
        raise NeedsCommand("The encoder runs on onnxruntime, which `pip install onnxruntime` would add") from None
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # Idle threads would otherwise use the processor while they wait.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])

"""Splits a text into tokens as the engine's tokenizer does, for WordPiece (BERT) and Unigram (XLM-R) vocabularies.

The `tokenizers` package would not do. It gives other tokens than its JavaScript namesake for a final sigma, for rare
Chinese characters and for much else, and a model must see the tokens that it was trained on.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial, reduce
from itertools import groupby
from typing import Any, Callable

import regex

from .. import javascript as js
from ..names import SPACES, WORD
from ..problem import NeedsCommand

Config = dict[str, Any]

CONTROL = regex.compile(r"(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\ufffd]")
SPACE = re.compile(f"[{SPACES}]")
CHINESE = re.compile("[\u4e00-\u9fff\u3400-\u4dbf\uf900-\ufaff]")
ACCENT = regex.compile(r"\p{Mn}")
PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"
BERT_WORD = regex.compile(f"[^{SPACES}{PUNCTUATION}]+|[{PUNCTUATION}]")
SENTENCEPIECE_CONTROL = re.compile("[\x01-\x08\x0b\x0e-\x1f\x7f\x8f\x9f]")
SENTENCEPIECE_SPACE = re.compile("[\t\n\f\r\xa0\u1680\u2000-\u200f\u2028\u2029\u202f\u205f\u2581\u3000\ufeff\ufffd]")
UNKNOWN_PENALTY = 10


class Tokenizer:
    def __init__(self, saved: Config, config: Config) -> None:
        """These are the contents of tokenizer.json and tokenizer_config.json."""
        model = saved["model"]
        if model.get("type") not in MODELS:
            raise _unknown(model.get("type"))
        for option in filter(config.get, ("remove_space", "do_lowercase_and_remove_accent")):
            raise _unknown(option)
        self._model = MODELS[model["type"]](model)
        self._normalize = _normalizer(saved["normalizer"])
        self._words_of = _pre_tokenizer(saved["pre_tokenizer"])
        added = saved["added_tokens"]
        self._model.ids.update({token["content"]: token["id"] for token in added})
        late = [token for token in added if token.get("normalized", not token.get("special")) and saved["normalizer"]]
        self._raw = AddedTokens({token["content"]: token for token in added if token not in late})
        self._normalized = AddedTokens({self._normalize(token["content"]): token for token in late})
        self._before, self._after = (
            [self._model.ids[name] for name in each] for each in _frame(saved["post_processor"])
        )

    def encode(self, text: str) -> list[int]:
        ids = []
        for section in self._raw.split(text):
            for part in [section] if isinstance(section, int) else self._normalized.split(self._normalize(section)):
                ids += [part] if isinstance(part, int) else self._model.encode(self._words_of(part))
        return [*self._before, *ids, *self._after]


class AddedTokens:
    """Tokens such as [MASK], which are found in a text before it is split into words."""

    def __init__(self, tokens: dict[str, Config]) -> None:
        self._tokens = tokens
        self._pattern = re.compile(f"({'|'.join(map(re.escape, sorted(tokens, key=len, reverse=True))) or '(?!)'})")

    def split(self, text: str) -> Iterator[str | int]:
        """Gives the ids of those tokens, and the texts between them."""
        parts = self._pattern.split(text)
        tokens = [{}, *(self._tokens[name] for name in parts[1::2]), {}]
        for before, between, after in zip(tokens, parts[::2], tokens[1:]):
            kept = between.lstrip(SPACES if before.get("rstrip") else "").rstrip(SPACES if after.get("lstrip") else "")
            yield from [kept] if kept else []
            yield from [after["id"]] if after else []


class WordPiece:
    """Takes the longest token that the rest of a word starts with."""

    def __init__(self, saved: Config) -> None:
        self.ids: dict[str, int] = saved["vocab"]
        self._unknown, self._prefix = saved["unk_token"], saved["continuing_subword_prefix"]
        self._longest_word = saved.get("max_input_chars_per_word", 100)

    def encode(self, words: list[str]) -> list[int]:
        return [token for word in words for token in self._tokens_of(word) or [self.ids[self._unknown]]]

    def _tokens_of(self, word: str) -> list[int]:
        tokens: list[int] = []
        while 0 < len(word) <= self._longest_word:
            prefix = self._prefix if tokens else ""
            end = next((end for end in range(len(word), 0, -1) if prefix + word[:end] in self.ids), 0)
            if end == 0:
                return []
            tokens.append(self.ids[prefix + word[:end]])
            word = word[end:]
        return tokens


class Unigram:
    """Takes the likeliest series of tokens, by Viterbi's algorithm."""

    def __init__(self, saved: Config) -> None:
        self.ids = {token: index for index, (token, _) in enumerate(saved["vocab"])}
        self._scores: dict[str, float] = dict(saved["vocab"])
        self._unknown: int = saved["unk_id"]
        self._longest = max(map(len, self.ids))
        self._unknown_score = min(self._scores.values()) - UNKNOWN_PENALTY
        self._scores[saved["vocab"][self._unknown][0]] = self._unknown_score

    def encode(self, words: list[str]) -> list[int]:
        ids = [self.ids.get(token, self._unknown) for word in words for token in self._tokens_of(word)]
        return [each for token, run in groupby(ids) for each in ([token] if token == self._unknown else run)]

    def _tokens_of(self, word: str) -> list[str]:
        #: For each start of the word: the score of its best series, and that series' last token.
        best = [(0.0, "")]
        for end in range(1, len(word) + 1):
            endings = [word[start:end] for start in range(max(0, end - self._longest), end)]
            known = [token for token in endings if token in self._scores or len(token) == 1]
            series = [(best[-len(token)][0] + self._scores.get(token, self._unknown_score), token) for token in known]
            best.append(max(series, key=lambda each: each[0]))
        tokens, end = [], len(word)
        while end > 0:
            tokens.append(best[end][1])
            end -= len(best[end][1])
        return tokens[::-1]


MODELS: dict[str, Callable[[Config], WordPiece | Unigram]] = {"WordPiece": WordPiece, "Unigram": Unigram}


def _unknown(part: Any) -> NeedsCommand:
    return NeedsCommand(f'The encoder\'s tokenizer uses "{part}"')


def _normalizer(config: Config | None) -> Callable[[str], str]:
    if config is None:
        return str
    kind = config["type"]
    if kind == "Sequence":
        steps = list(map(_normalizer, config["normalizers"]))
        return lambda text: reduce(lambda done, step: step(done), steps, text)
    if kind in ("NFC", "NFD", "NFKC", "NFKD"):
        return partial(js.normalize, kind)
    if kind == "Lowercase":
        return js.lower
    if kind == "BertNormalizer":
        return partial(_as_for_bert, config)
    if kind == "Precompiled":
        return _as_for_sentencepiece
    if kind == "Replace" and config["pattern"] == {"Regex": " {2,}"}:
        return partial(re.compile(" {2,}").sub, config["content"])
    raise _unknown(kind)


def _as_for_bert(config: Config, text: str) -> str:
    if config.get("clean_text"):
        text = SPACE.sub(" ", CONTROL.sub("", text))
    if config.get("handle_chinese_chars"):
        text = CHINESE.sub(r" \g<0> ", text)
    if config.get("lowercase"):
        text = js.lower(text)
    strips = config.get("lowercase") if config.get("strip_accents") is None else config["strip_accents"]
    return ACCENT.sub("", js.normalize("NFD", text)) if strips else text


def _as_for_sentencepiece(text: str) -> str:
    plain = SENTENCEPIECE_SPACE.sub(" ", SENTENCEPIECE_CONTROL.sub("", text))
    return "\uff5e".join(js.normalize("NFKC", part) for part in plain.split("\uff5e"))


def _pre_tokenizer(config: Config | None) -> Callable[[str], list[str]]:
    if config is None:
        return lambda text: [text]
    kind = config["type"]
    if kind == "Sequence":
        steps = list(map(_pre_tokenizer, config["pretokenizers"]))
        return lambda text: reduce(lambda words, step: [part for word in words for part in step(word)], steps, [text])
    if kind in ("BertPreTokenizer", "WhitespaceSplit"):
        return BERT_WORD.findall if kind == "BertPreTokenizer" else WORD.findall
    if kind == "Metaspace" and config.get("prepend_scheme", "always") == "always":
        mark = config.get("replacement", "\u2581")
        return lambda text: [mark + text.replace(" ", mark).removeprefix(mark)]
    raise _unknown(kind)


def _frame(config: Config | None) -> tuple[list[str], list[str]]:
    """The tokens that go before and after a text's own."""
    if config is None:
        return [], []
    if config["type"] in ("BertProcessing", "RobertaProcessing"):
        return [config["cls"][0]], [config["sep"][0]]
    if config["type"] != "TemplateProcessing":
        raise _unknown(config["type"])
    names = [item.get("SpecialToken", {}).get("id") for item in config["single"]]
    return names[: names.index(None)], names[names.index(None) + 1 :]

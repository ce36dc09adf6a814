"""skweak's tests of a token. What only a model of spaCy's can tell counts as unknown without one."""

from __future__ import annotations

from typing import Any

#: A capital after one of these may only start a quotation or a line.
OPENERS = {"'", '"', "‘", "’", "“", "”", "\n", "|"}


def is_compound(token: Any) -> bool:
    return getattr(token, "dep_", "") == "compound"


def in_compound(tok: Any) -> bool:
    return any(map(is_compound, tok.doc[max(0, tok.i - 1) : tok.i + 1]))


def is_likely_proper(tok: Any, min_rank: int = 200) -> bool:
    """Whether a token looks like a proper name, by its letter case, its place and its part of speech."""
    text, lemma = tok.text, getattr(tok, "lemma_", "")
    if len(text) < 2:
        return False
    has_capital_lemma = len(lemma) > 2 and (lemma.istitle() or lemma.isupper()) if lemma else tok.is_upper
    is_common = lemma.islower() and tok.lemma in tok.vocab.strings and tok.vocab[tok.lemma].rank < min_rank
    return bool(has_capital_lemma) or (not is_common and _has_sign_of_name(tok))


def _has_sign_of_name(token: Any) -> bool:
    text = token.text
    first, rest = text[0], text[1:]
    has_both_cases = any(map(str.islower, rest)) and any(map(str.isupper, rest))
    is_camel_case = len(text) > 2 and (rest[0].isupper() if first.islower() else first.isupper() and has_both_cases)
    before = "." if token.i == 0 or token.is_sent_start else token.nbor(-1).text
    is_capitalised = token.is_title and before not in OPENERS and not before.endswith(".")
    has_vectors = hasattr(token, "vocab") and len(token.vocab.vectors) > 0
    is_unknown = has_vectors and token.is_oov and len(text) > 3 and (token.is_lower or token.is_upper)
    return bool(is_camel_case or is_capitalised or is_unknown or getattr(token, "pos_", "") == "PROPN")

"""What a word is to the helpers that find spans."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from itertools import chain, groupby

from ..names import SPACES

#: The letters and digits of the scripts that put no spaces between words, as the engine's unspaced-scripts.ts has them.
UNSPACED = (
    "\u0e01-\u0edf\u1000-\u1099\u1780-\u17f9\u3005\u3007-\u3029\u3038-\u303b\u3041-\u30fa\u30fd-\u30ff\u31f0-\u31ff"
    "\u3400-\u9fff\ua9e0-\ua9fe\uaa60-\uaa7f\uf900-\ufad9\uff66-\uff6f\uff71-\uff9d\U000116d0-\U000116e3"
    "\U00016fe3-\U00016ff6\U0001aff0-\U0001b167\U00020000-\U00033479"
)
ASCII_TOKEN = re.compile(r"\w+|\S", re.ASCII)

#: A span that was found. Its third number is the index of the name that a dictionary gives it as its type.
Found = tuple[int, int, int]


@cache
def _token() -> re.Pattern[str]:
    """A word, or any other character but a space, with its accents. In scripts without spaces, each is a word."""
    # `re` has no class for marks, and Unicode has them only in these planes.
    points = chain(range(0x300, 0x20000), range(0xE0100, 0xE01F0))
    runs = groupby(map(chr, points), lambda character: unicodedata.category(character).startswith("M"))
    marks = "".join(f"{run[0]}-{run[-1]}" for run in (list(each) for is_mark, each in runs if is_mark))
    letter = rf"[^\W{UNSPACED}]"
    return re.compile(f"{letter}+(?:[{marks}]+{letter}*)*|[^{SPACES}][{marks}]*")


def tokeniser_for(text: str) -> re.Pattern[str]:
    return ASCII_TOKEN if text.isascii() else _token()


def tokens_of(text: str) -> list[re.Match[str]]:
    return list(tokeniser_for(text).finditer(text))


def fold(text: str, ignores_case: bool) -> str:
    """The form in which two spellings of a word are the same."""
    if text.isascii():
        return text.lower() if ignores_case else text
    plain = unicodedata.normalize("NFC", text).replace("\u2019", "'")
    return plain.replace("\u0130", "i").lower().replace("\u03c2", "\u03c3") if ignores_case else plain

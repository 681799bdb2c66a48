"""Write a text with the capitals that were asked for: "with a capital R", "all lower case", "in camel case"."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from voice.language.lexicon import Spelling, read_data
from voice.language.spelling import squash, words_of


@cache
def _patterns() -> Any:
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in read_data("casing.yaml").items()}


def parted(said: str) -> tuple[str, str]:
    """A text, and any words at its end about its capitals."""
    found = _patterns()["ending"].search(said)
    return (said[: found.start()], found[0]) if found else (said, "")


def recased(text: str, casing: str, spelling: Spelling) -> str | None:
    """None if the words name no case, or a letter that the text lacks."""
    patterns = _patterns()
    for said, style in spelling.styles.items():
        if squash(said) in squash(casing):
            return style.joined(words_of(text))
    if patterns["lower"].search(casing):
        return text.lower()
    letters = patterns["letter"].findall(casing)
    for letter in letters:
        # The "s" of "JavaScript" starts no word.
        found = re.search(rf"(?i)\b{letter}", text) or re.search(f"(?i){letter}", text)
        if found is None:
            return None
        text = text[: found.start()] + letter.upper() + text[found.end() :]
    if letters:
        return text
    if patterns["upper"].search(casing):
        return text.upper()
    return text[:1].upper() + text[1:] if patterns["first"].search(casing) else None

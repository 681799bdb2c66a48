"""From how a name is said to how it is written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product

from rapidfuzz import fuzz

from voice.language.lexicon import Spelling
from voice.language.tokens import Token
from voice.language.years import with_years

_EXTENSION = re.compile(r"\.[^\W\d]\w{0,11}$|.\.\d[a-z]\w*$", re.IGNORECASE)
_WORD, _HUMP = re.compile(r"[^\W_]+"), re.compile(r"(?<=[a-z])(?=[A-Z])")
_ECHOED_EXTENSION = re.compile(r"(\.([a-z]([a-z]{2})))(\.\2|\.?\3)+$")
"""Whisper may write three letters, or the last two of them, twice."""
_MOST_KEYS, _LIKE_ITS_LETTERS = 32, 45


@lru_cache(maxsize=4096)
def squash(name: str) -> str:
    """What is left of a name when capitals, accents and separators don't count."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name)
    return "".join(filter(str.isalnum, name)).casefold()


def looks_like_file(name: str) -> bool:
    return _EXTENSION.search(name) is not None


def written(tokens: Sequence[Token], spelling: Spelling, spoken: bool) -> str:
    """ "config dot jason" is config.json. Whisper's capitals mean nothing, so spoken names are in lower case."""
    # The answer to a question is written into a spoken sentence too, as such a path.
    if len(tokens) == 1 and tokens[0].quoted and (not spoken or tokens[0].text.startswith(("./", "../"))):
        return tokens[0].text
    if exact := exactly_written(tokens, spelling):
        return exact
    name = _join([token.text.lower() if spoken else token.text for token in tokens], spelling, options=False)
    name = with_years(name, spelling.centuries)
    if spoken and (echo := _ECHOED_EXTENSION.search(name)) and echo[4].lstrip(".") not in spelling.short_extensions:
        name = name[: echo.end(1)]
    stem, dot, extension = name.rpartition(".")
    if dot and "/" not in extension and (spoken or len(tokens) > 1):
        if all(len(letter) == 1 for letter in re.split("[ -]", extension)):
            extension = re.sub("[ -]", "", extension).lower()
        by_ear = spoken or not tokens[-1].text.endswith(f".{extension}")
        name = f"{stem}.{spelling.extensions.get(extension.lower(), extension) if by_ear else extension}"
    if spoken:
        return next((known for known in spelling.conventional if known.lower() == name.replace(" ", "")), name)
    return name


def exactly_written(tokens: Sequence[Token], spelling: Spelling) -> str | None:
    """A name whose style is said, or that is spelled out."""
    words = [token.word for token in tokens]
    if len(words) < 2 or "" in words or spelling.exact_cues.isdisjoint(words):
        return None
    if cue := next((at + 1 for at, word in enumerate(words[:-1]) if word in spelling.spelled), None):
        name, said = _spelled(words[cue:], spelling), squash("".join(words[: cue - 1]))
        # Any words before the letters must be the name as it is said.
        return name if name and (not said or fuzz.partial_ratio(said, squash(name)) >= _LIKE_ITS_LETTERS) else None
    for said, style in spelling.styles.items():
        for size in (1, 2):  # "Snake-case" is one word.
            at = next((at for at in range(len(words)) if squash("".join(words[at : at + size])) == squash(said)), None)
            if at is None:
                continue
            lead = at - (at > 0 and words[at - 1] in spelling.style_leads)
            rest = [*tokens[:lead], *tokens[at + size :]]
            if (
                not rest
                or 0 < lead == at
                or (style.only_after and not lead)
                or any(token.word in spelling.style_leads for token in rest)
            ):
                return None
            stem, dot, extension = written(rest, spelling, spoken=True).partition(".")
            return style.joined(words_of(stem)) + dot + extension if words_of(stem) and "/" not in stem else None
    return None


def _spelled(words: Sequence[str], spelling: Spelling) -> str | None:
    """Whisper writes letters as "K-A-T", or apart. After a dot, an extension may be said whole."""
    name, capital = "", False
    for word in words:
        if word == spelling.capital:
            capital = True
            continue
        digit = next((alias for alias in spelling.aliases.get(word, ()) if alias.isdecimal()), None)
        letters, dot, extension = word.partition(".")
        if word in spelling.symbols or digit:
            name += digit or spelling.symbols[word]
        elif name.endswith("."):
            name += spelling.extensions.get(word, word.replace("-", "")) if word is words[-1] else word
        elif all(len(letter) == 1 or letter.isdecimal() for letter in letters.split("-")):
            letters = letters.replace("-", "")
            name += (letters.capitalize() if capital else letters) + dot + extension
        else:
            return None
        capital = False
    return name or None


def command_line(tokens: Sequence[Token], spelling: Spelling) -> str:
    """A dictated program line, in which "dash" starts an option."""
    words = [f'"{token.text}"' if token.quoted else token.text.lower() for token in tokens]
    return _join(words, spelling, options=True)


def alias_keys(name: str, spelling: Spelling) -> list[str]:
    """The squashed forms of the name, with each word also taken for what it may stand for."""
    choices = [[word, *spelling.aliases.get(word, ())] for word in words_of(name)]
    return [squash("".join(choice)) for choice in islice(product(*choices), _MOST_KEYS)]


def words_of(name: str) -> list[str]:
    return _WORD.findall(_HUMP.sub(" ", name).casefold())


def _join(words: list[str], spelling: Spelling, options: bool) -> str:
    text, glued, wrapper = "", True, ""
    for position, word in enumerate(words):
        symbol, last = spelling.symbols.get(word.lower()), position == len(words) - 1
        if word.lower() in spelling.wrappers and not last:
            wrapper = spelling.wrappers[word.lower()]
        elif symbol and (not last or (glued and position > 0) or (options and position > 0)):
            apart = options and not glued and (symbol in "-*" or last)
            text, glued = text + " " * apart + symbol, True
        else:
            attached = glued or (not options and word.startswith(".") and looks_like_file(word))
            text += " " * (not attached) + wrapper + word + wrapper
            glued, wrapper = False, ""
    return text

"""From how a name is said to how it is written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice, product

from voice.language.lexicon import Spelling
from voice.language.tokens import Token

_EXTENSION = re.compile(r"\.[^\W\d]\w{0,11}$|.\.\d[a-z]\w*$", re.IGNORECASE)
_MOST_KEYS = 32


def squash(name: str) -> str:
    """What is left of a name when capitals, accents and separators don't count."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name)
    return "".join(filter(str.isalnum, name)).casefold()


def looks_like_file(name: str) -> bool:
    return _EXTENSION.search(name) is not None


def written(tokens: Sequence[Token], spelling: Spelling, spoken: bool) -> str:
    """ "config dot jason" is config.json. Whisper's capitals mean nothing, so spoken names are in lower case."""
    if len(tokens) == 1 and tokens[0].quoted and not spoken:
        return tokens[0].text
    name = _join([token.text.lower() if spoken else token.text for token in tokens], spelling, options=False)
    stem, dot, extension = name.rpartition(".")
    if dot and "/" not in extension and (spoken or len(tokens) > 1):
        if all(len(letter) == 1 for letter in re.split("[ -]", extension)):
            extension = re.sub("[ -]", "", extension).lower()
        by_ear = spoken or not tokens[-1].text.endswith(f".{extension}")
        name = f"{stem}.{spelling.extensions.get(extension.lower(), extension) if by_ear else extension}"
    if spoken:
        return next((known for known in spelling.conventional if known.lower() == name.replace(" ", "")), name)
    return name


def command_line(tokens: Sequence[Token], spelling: Spelling) -> str:
    """A dictated program line, in which "dash" starts an option."""
    words = [f'"{token.text}"' if token.quoted else token.text.lower() for token in tokens]
    return _join(words, spelling, options=True)


def alias_keys(name: str, spelling: Spelling) -> list[str]:
    """The squashed forms of the name, with each word also taken for what it may stand for."""
    choices = [[word, *spelling.aliases.get(word, ())] for word in words_of(name)]
    return [squash("".join(choice)) for choice in islice(product(*choices), _MOST_KEYS)]


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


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

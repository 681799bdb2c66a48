"""The prompt that tells Whisper which words to expect."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from itertools import islice

from chains.footprint import is_within
from voice.language.names import NameIndex
from voice.language.phrasebook import Phrasebook
from voice.language.replies import reply

_NAME_CHARACTERS = 170
"""Every token of the prompt adds to the wait, so only the likeliest names go in."""
_LONGEST_NAME, _MOST_SORTED = 32, 2000


def vocabulary_prompt(phrasebook: Phrasebook, names: NameIndex, cwd: str, forbidden: Callable[[str], bool]) -> str:
    """A sentence, since a bare list makes Whisper put commas everywhere. `forbidden` keeps pass-phrases out of it."""
    words = [word for pack in phrasebook.packs for word in pack.vocabulary]
    words += [
        spec.name.replace("_", " ")
        for spec in phrasebook.catalog
        if (spec.server, spec.name) not in phrasebook.wordings
    ]

    chosen: dict[str, None] = {}
    room = _NAME_CHARACTERS
    for path in nearest_paths(names, cwd):
        name = posixpath.basename(path)
        if room < len(name):
            break
        if name not in chosen and len(name) <= _LONGEST_NAME and name.isprintable() and not forbidden(name):
            chosen[name], room = None, room - len(name) - 2
    return reply("vocabulary", words=words[:40], names=list(chosen))


def nearest_paths(names: NameIndex, cwd: str) -> list[str]:
    """Nearest first. In a large workspace, only those at the top of it or of the working directory."""

    def remoteness(path: str) -> tuple[bool, int, bool]:
        return not is_within(path, cwd), path.count("/"), posixpath.basename(path).startswith(".")

    if len(names.kinds) <= _MOST_SORTED:
        return sorted(names.kinds, key=remoteness)
    inside = f"{cwd}/"
    shallow = (path for path in names.kinds if "/" not in path.removeprefix(inside))
    return sorted(islice(shallow, _MOST_SORTED), key=remoteness)

"""Read the words that pick files out by name, each as a list of shell patterns or of parts of names."""

from __future__ import annotations

import mimetypes
import re
from functools import cache

from chains.plan.references import Constant, join_path
from voice.language.grammar import Slot
from voice.language.lexicon import english
from voice.language.spelling import looks_like_file, squash
from voice.nlu import costs
from voice.nlu.grounding.discourse import Discourse, Meaning, Thing
from voice.nlu.grounding.texts import Reader, constant
from voice.nlu.sentence import Sentence

TYPES = ("file_type", "plural_type", "any_type")
_SHORTEST_KIND = 4
_WRAPPING = "()`'\"“”‘’"


@cache
def _known_extensions() -> frozenset[str]:
    """Python's own table, and not the machine's, so that a sentence means the same everywhere."""
    lexicon, common = english(), mimetypes.MimeTypes().types_map[True]
    listed = (one for extensions in lexicon.file_types.values() for one in extensions)
    return frozenset([*lexicon.extensions, *listed, *(one[1:] for one in common if len(one) > 3)])


def type_name(sentence: Sentence, start: int, end: int, slot_type: str) -> str:
    """ "Log", for "logs" or "*.log"."""
    said = sentence.name(start, end).strip(_WRAPPING).lstrip("*.")
    plural = slot_type == "plural_type" or (slot_type == "any_type" and said.lower() not in _known_extensions())
    return said.removesuffix("s").removesuffix("'") if plural else said


def read_file_type(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """ "Python", ".log", "dot jason" or "PNG and JPEG". A `plural_type` is "logs" or "PDFs", and `any_type` either."""
    extensions = list[str]()
    cuts = [at for at in range(slot.start, slot.end) if sentence.words[at] in sentence.lexicon.list_joiners]
    for start, end in zip([slot.start, *(cut + 1 for cut in cuts)], [*cuts, slot.end], strict=True):
        said = sentence.name(start, end).lower() if start < end else ""
        if slot.type == "plural_type":
            found = _extensions(_singular(said, discourse), discourse)
        else:
            bare = said.strip(_WRAPPING) if slot.type == "any_type" else said
            found = _extensions(bare, discourse)
            if not found and slot.type == "any_type":
                found = _extensions(bare.removesuffix("s").removesuffix("'"), discourse)
        if not found:
            return _by_name(said, discourse) if slot.type == "any_type" and not cuts else None
        extensions += found
    return constant([f"*.{extension}" for extension in dict.fromkeys(extensions)])


def read_extension(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """A new one: ".md", "md" or "Markdown". The letters count before a kind's name, so "jpeg" isn't jpg."""
    said = sentence.name(slot.start, slot.end).lower().strip(_WRAPPING).lstrip("*.")
    kinds = sentence.lexicon.file_types.get(said, [said])
    return constant(f".{said if said in kinds else kinds[0]}") if kinds[0].isalnum() else None


def _by_name(said: str, discourse: Discourse) -> Meaning | None:
    """ "The screenshots" are the files with that word in their names, if there are any, and no folder is so called."""
    index, word = discourse.tree.snapshot, said.removesuffix("s")
    if word == said or not word.isalpha() or len(word) < _SHORTEST_KIND or said in index.by_name:
        return None
    if not any(word in name for name in index.by_stem):
        return None
    return Meaning((Thing(Constant(value=[f"*{word}*"]), role="type", loose=True),), costs.NEW_NAME_WORD)


def _singular(said: str, discourse: Discourse) -> str:
    present = discourse.tree.snapshot.extensions
    if said.startswith("*") or (said.startswith(".") and said[1:] in _known_extensions() | present):
        return ""  # "*.js" is no plural of "*.j".
    if discourse.tree.kind(join_path(discourse.cwd, said)) == "folder" and said[:-1] not in present:
        return ""  # "Docs" is the folder.
    return said[:-1].removesuffix("'") if said.endswith("s") else ""


def _extensions(said: str, discourse: Discourse) -> list[str]:
    """None for a kind that no extension shows, such as "invoice": to find none of those would be a false answer."""
    lexicon = english()
    letters = squash(said) if all(len(part) == 1 for part in re.split("[ -]", said)) else said
    if re.fullmatch(r"\*?(\.\w+)+", said):
        return [said.lstrip("*")[1:]]
    if said in lexicon.file_types:
        return lexicon.file_types[said]
    present = letters in discourse.tree.snapshot.extensions and letters not in lexicon.determiners
    return [letters] if present or letters in _known_extensions() else []


def read_pattern(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """A name to look for: a shell pattern, a whole name, or its start, its end or any part of it."""
    quoted, words = sentence.is_quoted(slot.start, slot.end), sentence.words[slot.start : slot.end]
    if not quoted and sentence.lexicon.barriers & set(words):
        return None
    name = sentence.name(slot.start, slot.end)
    name = name if quoted else name.strip(_WRAPPING)
    if slot.type == "glob":
        return constant([name]) if "*" in name and " " not in name and "/" not in name else None
    if not name or "/" in name or (slot.type == "file_name" and not looks_like_file(name)):
        return None
    # "None found" is no answer if some of the words were never meant as a name.
    if " " in name and not quoted and not any(squash(name) in known for known in discourse.tree.snapshot.by_name):
        return None
    literal, cost = name.replace("[", "[[]").replace(" ", "*"), costs.NEW_NAME_WORD * len(words)
    if slot.type == "name_part":
        return None if "*" in name.strip("*") else constant([name.strip("*")], cost)
    if slot.type == "prefix":
        return constant([f"{literal}*"], cost)
    if "*" in name or looks_like_file(name):
        return constant([literal], cost)
    if slot.type != "whole_name":
        return constant([f"*{literal}*"], cost)
    # "Budget" is budget.xlsx, unless something has exactly that name.
    exists = quoted or squash(name) in discourse.tree.snapshot.by_name
    return constant([literal] if exists else [f"*{literal}*"], cost)


READERS: dict[str, Reader] = {
    **dict.fromkeys(TYPES, read_file_type),
    **dict.fromkeys(["pattern", "glob", "file_name", "whole_name", "prefix", "name_part"], read_pattern),
}

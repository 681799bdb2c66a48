"""The language that a file is in, by its name."""

from __future__ import annotations

import posixpath
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

import tree_sitter
import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic.alias_generators import to_camel

Words = Annotated[frozenset[str], BeforeValidator(str.split)]


class Language(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")

    name: str
    files: Words = frozenset()
    family: str = ""
    """Languages of one family import each other."""
    grammar: str = ""
    definitions: str = ""
    own: str = ""
    """More `definitions`, which the rest of its family lacks."""
    wrappers: Words = frozenset()
    imports: Words = frozenset()
    shares_folder: bool = False
    """Files in one folder see each other's names with no import."""
    comment: str = ""
    other_comment: str = ""
    comment_end: str = ""
    style: Literal["snake", "camel"] = "snake"
    indent: int = 4
    """In spaces. 0 is a tab."""
    semicolons: bool = False
    equality: str = "=="
    literals: dict[str, str] = {}
    keywords: Words = frozenset({"true", "false", "return"})
    builtins: Words = frozenset()
    blocks: Words = frozenset()
    """A line that opens with one of these ends in a colon."""
    settings: bool = False
    bare: bool = False
    tight: bool = False
    """An assignment has no spaces."""
    prose: bool = False

    @cached_property
    def syntax(self) -> tree_sitter.Language:
        module, _, function = self.grammar.partition(".")
        return tree_sitter.Language(getattr(import_module(module), function)())

    @cached_property
    def query(self) -> tree_sitter.Query:
        return tree_sitter.Query(self.syntax, self.definitions + self.own)

    def is_kin(self, other: Language) -> bool:
        return (self.family or self.name) == (other.family or other.name)


PROSE = Language(name="prose", prose=True)


@cache
def _by_file() -> dict[str, Language]:
    entries = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    languages = (Language.model_validate(entry | {"name": name}) for name, entry in entries.items())
    return {file: language for language in languages for file in language.files}


def language_of(path: str) -> Language:
    name, known = posixpath.basename(path).casefold(), _by_file()
    _, dot, extension = name.rpartition(".")
    is_whole = name.startswith(".") or name.endswith(("file", ".txt"))
    found = (known.get(name) if is_whole else None) or (known.get(extension) if dot else None)
    return found or (known[".env"] if name.startswith(".env.") else PROSE)

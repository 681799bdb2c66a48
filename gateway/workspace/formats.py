"""What a file's name says of its format. The lists are in formats.yaml."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from gateway.workspace.sandbox import Refused
from gateway.workspace.text import Text, carried, sample


@cache
def _lists() -> dict[str, Any]:
    data = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    return {name: set(words.split()) if isinstance(words, str) else words for name, words in data.items()}


def _is_in(suffix: str, *lists: str) -> bool:
    return any(suffix[1:].casefold() in _lists()[name] for name in lists)


def is_media(path: Path) -> bool:
    return _is_in(path.suffix, "media")


def is_binary_format(path: Path) -> bool:
    return _is_in(path.suffix, "media", "documents")


def is_source(path: Path, text: Text) -> bool:
    named = _is_in(path.suffix, "source") or path.name.casefold() in _lists()["sourceNames"]
    return named or text.content.startswith("#!")


def check_takes_text(path: Path) -> None:
    if is_binary_format(path):
        name, suffix = carried(path.name), path.suffix[1:].casefold()
        raise Refused(f"{name} is a name for the {suffix} format, and I can only write plain text.")


def check_new_name(file: Path, old_name: str, target: Path) -> None:
    """A new name converts nothing. What already bore such a name, as report.pdf.backup does, may have one again."""
    if not is_binary_format(target) or file.is_symlink() or not file.is_file():
        return
    if any(_is_in(suffix, "media", "documents") for suffix in Path(old_name).suffixes):
        return
    text = sample(file)
    if text and text.content and not text.is_legacy and not text.content.startswith(tuple(_lists()["signatures"])):
        suffix = target.suffix[1:].casefold()
        raise Refused(f"{old_name} is plain text, and a new name wouldn't turn it into the {suffix} format.")

"""Words that say how to route a request: "on the work server", "using the add note tool", `title = "Plan"`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from voice.language.spelling import squash
from voice.nlu.intent import Hint
from voice.nlu.parsers.router.profiles import ToolIndex
from voice.nlu.parsers.router.words import Text


@dataclass(frozen=True)
class Directive:
    kind: Literal["server", "tool", "value"]
    name: str
    span: tuple[int, int]
    value: str = ""
    answered: bool = False
    """The user chose it when asked, or put its name in quotation marks."""


def answered(hint: Hint) -> Directive:
    name, value = (hint.name, hint.value) if hint.kind == "value" else (hint.value, "")
    return Directive(hint.kind, name, (hint.at, hint.at), value, answered=hint.kind == "tool")


def extract(said: str, index: ToolIndex) -> tuple[str, list[Directive]]:
    """The directives, and the text with spaces in their place."""
    found = list(_directives(Text(said), index))
    for start, end in (one.span for one in found):
        said = said[:start] + " " * (end - start) + said[end:]
    return said, found


def _directives(text: Text, index: ToolIndex) -> Iterator[Directive]:
    for at, word in enumerate(text.words[:-1]):
        following = text.words[at + 1]
        if word.mark == "=" and following.quoted and word.text in index.parameter_names:
            yield Directive("value", word.text, (word.start, following.end), following.text)
        for match in text.matches("servers", at):
            if server := index.servers.get(squash(text.value(*match.slots[0][2:]))):
                yield Directive("server", server, (word.start, text.words[match.end - 1].end))
        for match in text.matches("tools", at):
            if tool := index.names.get(squash(text.value(*match.slots[0][2:]))):
                answered = text.words[match.slots[0].start].quoted
                yield Directive("tool", tool, (word.start, text.words[match.end - 1].end), answered=answered)

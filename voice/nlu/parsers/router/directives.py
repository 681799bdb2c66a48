"""Words that say how to route a request: "on the work server", "using the add note tool", `title = "Plan"`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from voice.language.spelling import squash
from voice.nlu.intent import Hint
from voice.nlu.parsers.router.profiles import ToolIndex
from voice.nlu.parsers.router.wordlists import requests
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
    text = Text(said)
    found = [*_directives(text, index), *_command_line(text, index)]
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


def _command_line(text: Text, index: ToolIndex) -> Iterator[Directive]:
    """In "see what is running, using the command ps aux", the first words only say what the command is for."""
    known = requests()
    for at in range(1, len(text)) if len(index.shells) == 1 else ():
        start, end = text.past("means", at), len(text) - (text.lowers[-1] in known.command_names)
        if not at < start < end:
            continue
        words = text.words[start:end]
        line = text.text[words[0].start : text.words[end].start if end < len(text) else None].strip()
        # A full stop that touches a word ends the sentence. That of "git add ." is part of the command.
        line = words[0].text if len(words) == 1 and words[0].quoted else re.sub(r"(?<=[^\s./])[.?]$", "", line)
        labelled = end < len(text) or text.lowers[start - 1] in known.command_names
        # Ordinary words after it may be a condition or a second request, which must not be taken for arguments.
        whole = not any(word.ends_sentence or "," in word.mark for word in words[:-1])
        whole = whole and all(word.content for word in words[1:])
        # "Using git" names a program, and leaves the command to be worked out.
        spelled = words[0].lower in known.programs and (len(words) > 1 or text.lowers[start - 1] in known.command_names)
        if whole and (spelled or (labelled and (words[0].quoted or not line.replace(" ", "").isalpha()))):
            (tool, name), span = index.shells[0], (text.words[at].start, len(text.text))
            yield from (Directive("tool", tool, span), Directive("value", name, span, line))
            return

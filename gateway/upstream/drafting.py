"""Draft a pack from a server's tools. It lowers no risk: that is for its author, who knows what each tool does."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence

import yaml
from mcp.types import Tool

from chains.model import Json
from voice.language.spelling import words_of

SCHEMA_FILE = "pack.schema.json"
_SLOTS = {"string": ("text", '"example"'), "integer": ("number", "2"), "number": ("number", "2")}


def draft(server: str, tools: Sequence[Tool]) -> str:
    head = [
        f"# yaml-language-server: $schema={SCHEMA_FILE}",
        _dumped({"server": server}),
        "tools:" + " {}" * (not tools),
    ]
    return "\n".join([*head, *(textwrap.indent("\n".join(_entry(tool)), "  ") + "\n" for tool in tools)])


def _entry(tool: Tool) -> Iterator[str]:
    schema, said = tool.input_schema, " ".join(words_of(tool.name)) or "use it"
    fields = {name: one if isinstance(one, dict) else {} for name, one in schema.get("properties", {}).items()}
    required = {name: _SLOTS.get(str(fields.get(name, {}).get("type"))) for name in schema.get("required", ())}
    listed = ", ".join(
        f"{name}{'' if name in required else '?'}: {one.get('type', 'any')}" for name, one in fields.items()
    )
    for note in (textwrap.shorten(tool.description or "", 300), listed and f"Takes {listed}."):
        yield from (f"# {line}" for line in textwrap.wrap("".join(filter(str.isprintable, note)), 110))
    entry: Json = {"risk": "high", "asks": said}
    if all(slot and re.fullmatch(r"\w+", name) and "enum" not in fields[name] for name, slot in required.items()):
        cues = [(" ".join(words_of(name)), name, slot) for name, slot in required.items() if slot]
        entry["phrases"] = [" ".join([said, *(f"[with|and] {cue} {{{slot[0]}:{name}}}" for cue, name, slot in cues)])]
        entry["examples"] = [" ".join([said, *(f"with {cue} {slot[1]}" for cue, _, slot in cues)])]
    if required:
        del entry["asks"]  # The general wording names the arguments.
    yield _dumped({tool.name: entry})
    if tool.annotations and tool.annotations.read_only_hint:
        yield "  # The server says that it only reads. If that is so, make its risk low, and add:\n  # readOnly: true"


def _dumped(data: Json) -> str:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=110).rstrip()

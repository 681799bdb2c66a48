"""A pack: one YAML file about one server."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, ValidationError
from yaml.constructor import SafeConstructor
from yaml.resolver import Resolver

from chains.model import Frozen, Json
from chains.plan.catalog import Traits
from gateway.settings import describe
from gateway.textfiles import FileFault, line_at, read_text
from gateway.upstream.signatures import Signature
from voice.nlu.phrasebook import ServerWording, Wording

SUFFIXES = (".yaml", ".yml")
_ODD_SPACE = re.compile(r"^ *[\t\xa0][ \t\xa0]*\S|^[ -]*\w+:\xa0", re.MULTILINE)


class ToolEntry(Traits, Wording):
    """All that a pack says about one tool."""

    overwrites: bool = False
    """Its server calls it destructive only because it replaces what was there, which `undo` puts back."""


class ExpectedCall(Frozen):
    tool: str
    arguments: Json = Field(default_factory=dict)
    """Any that are left out may be anything."""


class PackTest(Frozen):
    say: str
    calls: tuple[ExpectedCall, ...]
    """With none, the sentence must not become a plan."""


class Pack(Frozen):
    server: str
    """The server's name in the MCP config."""
    launches: tuple[str, ...] = ()
    """It also serves any server whose command has one of these as a word: a package, a program or an image."""
    needs_naming: bool | str = False
    """Its phrases only count when the server is named, since the workspace has the same ones.

    With the name of a live list, that is only so while the workspace has the list.
    """
    claims: tuple[str, ...] = ()
    """For a built-in server: the tools whose bare names no other server takes over. The rest give way."""
    heard_as: tuple[str, ...] = ()
    """Other ways in which the server's name is said, or transcribed."""
    defaults: Json = Field(default_factory=dict)
    """For every tool that has such an argument. Values are templates over `workspace` and the command's `options`."""
    names: str | None = None
    """The tool that lists what can be named."""
    versions: str | None = None
    """The tool that tells whether a target has changed."""
    measure: str | None = None
    """The tool that tells how many files some paths hold, and where they really lead."""
    prune: str | None = None
    """The tool that clears old things out of the server's trash."""
    routed: bool = True
    """Whether the router may call its tools, when no phrase fits."""
    second_opinion: bool = False
    """The tagger knows these tools so well that it checks what a phrase took for a text or a new name."""
    vocabulary: tuple[str, ...] = ()
    """A few phrases for Whisper's prompt, to follow "I can". Each adds to the wait."""
    rules: dict[str, str] = Field(default_factory=dict)
    lists: dict[str, dict[str, Json]] = Field(default_factory=dict)
    tools: dict[str, ToolEntry] = Field(default_factory=dict)
    signatures: dict[str, Signature] = Field(default_factory=dict)
    """By tool. An entry isn't used for a tool that doesn't match its signature."""
    tests: tuple[PackTest, ...] = ()

    @property
    def wording(self) -> ServerWording:
        return ServerWording(
            server=self.server,
            routed=self.routed,
            second_opinion=self.second_opinion,
            rules=self.rules,
            lists=self.lists,
            vocabulary=self.vocabulary,
            tools=dict(self.tools),
        )


class _Reading(SafeConstructor, Resolver):
    """Only true and false are booleans, so that "no" and "on" stay words, and 12:30 stays a time."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is there twice", problem_mark=key.start_mark)
            if node.flow_style and len(node.value) == 1 and value.value == "" and value.tag.endswith(":null"):
                raise yaml.MarkedYAMLError(
                    problem=f"Put {{{key.value}}} in quotation marks", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)  # type: ignore[no-untyped-call]
        sort = tag.rpartition(":")[2]
        surprising = sort == "timestamp" or (sort == "bool" and value.lower() not in ("true", "false"))
        surprising |= sort in ("int", "float") and re.search(r":|^0\d", value) is not None
        return self.DEFAULT_SCALAR_TAG if surprising else tag


class _Loader(_Reading, yaml.SafeLoader):
    pass


class _QuickLoader(_Reading, yaml.CSafeLoader):
    """Ten times as fast, but it tells less of what is wrong. So it is for the packs that ship."""


def read_pack(file: Path) -> Pack:
    """Raises FileFault."""
    text = read_text(file)
    if (odd := _ODD_SPACE.search(text)) and "\xa0" in odd[0]:
        raise FileFault(file, line_at(text, odd.start()), "It has a no-break space. Use plain spaces.")
    try:
        return Pack.model_validate(yaml.load(text, _Loader))
    except yaml.MarkedYAMLError as error:
        hint = " Indent with spaces, not tabs." if odd else ""
        raise FileFault(
            file, error.problem_mark.line + 1 if error.problem_mark else None, f"{error.problem}.{hint}"
        ) from None
    except yaml.YAMLError as error:
        raise FileFault(file, None, str(error).splitlines()[0]) from None
    except ValidationError as error:
        raise FileFault(
            file, _line_of(error.errors()[0]["loc"], yaml.compose(text, _Loader)), describe(error)
        ) from None
    except Exception as error:  # YAML has odd corners, and no file may stop the gateway.
        raise FileFault(file, None, f"It can't be read: {error}") from None


def _line_of(place: tuple[int | str, ...], node: yaml.Node | None) -> int:
    line = 0
    for step in place:
        if isinstance(node, yaml.MappingNode) and (pair := next((p for p in node.value if p[0].value == step), None)):
            line, node = pair[0].start_mark.line, pair[1]
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
            line = node.start_mark.line if node else line
    return line + 1


def pack_files(folder: Path) -> list[Path]:
    found = folder.iterdir() if folder.is_dir() else ()
    return sorted(file for file in found if file.suffix.lower() in SUFFIXES and not file.name.startswith("."))


@cache
def built_in_packs() -> dict[str, Pack]:
    folder = Path(__file__).with_name("packs")
    names = [*(file.stem for file in pack_files(folder)), "workspace"]
    return {pack.server: pack for pack in map(built_in_pack, names)}


@cache
def built_in_pack(name: str) -> Pack:
    place = Path(__file__).with_name("packs") / name
    files = pack_files(place) or [place.with_suffix(".yaml")]
    return _joined([Pack.model_validate(yaml.load(file.read_bytes(), _QuickLoader)) for file in files])


def _joined(parts: list[Pack]) -> Pack:
    """The workspace's pack is too long for one file. The first part has the settings of the whole."""
    tables = {
        field: {name: entry for part in parts for name, entry in getattr(part, field).items()}
        for field in ("rules", "lists", "tools")
    }
    return parts[0].model_copy(update=tables | {"vocabulary": tuple(word for one in parts for word in one.vocabulary)})

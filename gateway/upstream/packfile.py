"""A pack: one YAML file about one server."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

import yaml
from pydantic import Field

from chains.catalog import Traits
from chains.model import Frozen, Json
from voice.language.phrasebook import ServerWording, Wording


class ToolEntry(Traits, Wording):
    """All that a pack says about one tool."""


class Pack(Frozen):
    server: str
    names: str | None = None
    """The tool that lists what can be named."""
    versions: str | None = None
    """The tool that tells whether a target has changed."""
    prune: str | None = None
    """The tool that clears old things out of the server's trash."""
    routed: bool = True
    """Whether the router may call its tools, when no phrase fits."""
    vocabulary: tuple[str, ...] = ()
    rules: dict[str, str] = Field(default_factory=dict)
    lists: dict[str, dict[str, Json]] = Field(default_factory=dict)
    tools: dict[str, ToolEntry] = Field(default_factory=dict)

    @property
    def wording(self) -> ServerWording:
        return ServerWording(
            server=self.server,
            routed=self.routed,
            rules=self.rules,
            lists=self.lists,
            vocabulary=self.vocabulary,
            tools=dict(self.tools),
        )


@cache
def built_in_packs() -> dict[str, Pack]:
    found = (file for file in files("gateway.upstream").joinpath("packs").iterdir() if file.name.endswith(".yaml"))
    packs = (
        Pack.model_validate(yaml.safe_load(file.read_bytes())) for file in sorted(found, key=lambda file: file.name)
    )
    return {pack.server: pack for pack in packs}

"""The tools on offer: Saychain's own, and each server's under its prefix."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from mcp.types import Tool, ToolAnnotations

from chains.plan.catalog import ToolSpec, Traits

_LONGEST_NAME = 60 - len("mcp_saychain_")
"""Cursor allows 60 characters, with what it puts in front."""
_LONGEST_ALIAS, _SHORTEST_PREFIX = 64, 10


@cache
def texts() -> dict[str, Any]:
    found: dict[str, Any] = yaml.load(files(__package__).joinpath("offer.yaml").read_bytes(), yaml.CSafeLoader)
    return found


@cache
def own_tools() -> dict[str, ToolSpec]:
    return {
        name: ToolSpec(
            server="saychain",
            name=name,
            description=tool["description"],
            input_schema={
                "type": "object",
                "properties": tool["arguments"],
                "required": tool.get("required", []),
                "additionalProperties": False,
            },
            traits=Traits(read_only=tool.get("readOnly", False)),
        )
        for name, tool in texts()["tools"].items()
    }


def prefixed(specs: Iterable[ToolSpec]) -> dict[str, ToolSpec]:
    """By `server__tool`. One that is too long for a client, or is taken, gets a mark of its own."""
    return _named(specs, _LONGEST_NAME, _shortened)


def aliases(specs: Iterable[ToolSpec]) -> dict[str, ToolSpec]:
    """Names that aren't listed, but can be called: `server.tool`, and the prefixed name within 64 characters."""
    longer = _named(specs, _LONGEST_ALIAS, lambda spec, room: spec.prefixed_name[:room])
    return longer | {f"{spec.server}.{spec.name}": spec for spec in longer.values()}


def _named(specs: Iterable[ToolSpec], longest: int, cut: Callable[[ToolSpec, int], str]) -> dict[str, ToolSpec]:
    offered = [spec for spec in specs if spec.traits.assigns is None]
    counts, named = Counter(spec.prefixed_name for spec in offered), {}
    for spec in offered:
        name = spec.prefixed_name
        if counts[name] > 1 or len(name) > longest:
            mark = hashlib.sha256(repr((spec.server, spec.name)).encode()).hexdigest()[:6]
            name = f"{cut(spec, longest - len(mark) - 1)}_{mark}"
        named[name] = spec
    return named


def _shortened(spec: ToolSpec, room: int) -> str:
    """The server's name gives way first, as the tool's tells a model more."""
    kept = max(_SHORTEST_PREFIX, len(spec.server) - max(0, len(spec.prefixed_name) - room))
    return ToolSpec(server=spec.server[:kept], name=spec.name).prefixed_name[:room]


def described(name: str, spec: ToolSpec) -> Tool:
    hints = ToolAnnotations(
        read_only_hint=spec.traits.read_only, destructive_hint=spec.irreversible or spec.traits.destructive
    )
    return Tool(
        name=name,
        description=spec.description or f"{spec.server}: {spec.name}",
        input_schema=spec.input_schema,
        annotations=hints,
    )

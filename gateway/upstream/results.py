"""Output schemas for the workspace's tools, which declare none themselves."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import yaml

from chains.model import Json


@cache
def output_schemas() -> dict[tuple[str, str], Json]:
    """By server and tool."""
    known = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    schemas = {tool: {name: dict[str, str]() for name in fields} for tool, fields in known["fields"].items()}
    for tool in known["plainText"]:
        schemas[tool]["content"] = {"contentMediaType": "text/plain"}
    return {("workspace", tool): {"type": "object", "properties": fields} for tool, fields in schemas.items()}

"""List a server's tools: every page, and without letting one malformed tool spoil the rest."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from mcp import Client
from mcp.types import Tool
from pydantic import ValidationError

from chains.model import Json
from gateway.settings import describe

_MOST_PAGES = 1000


class ToolLister:
    def __init__(self) -> None:
        self.dropped: list[str] = []

    async def middleware(self, message: Any, call_next: Callable[[Any], Awaitable[Json]]) -> Json:
        """The client would refuse the whole page."""
        result = await call_next(message)
        if message.method != "tools/list" or not isinstance(result.get("tools"), list):
            return result
        faults = [(tool, _fault(tool)) for tool in result["tools"]]
        self.dropped += [f"The tool {_name(tool)} is left out. {fault}" for tool, fault in faults if fault]
        return result | {"tools": [_trimmed(tool) for tool, fault in faults if not fault]}

    async def all_tools(self, client: Client) -> list[Tool]:
        self.dropped, tools, cursors = [], dict[str, Tool](), list[str | None]([None])
        while True:
            page = await client.list_tools(cursor=cursors[-1])
            tools |= {tool.name: tool for tool in page.tools}
            if not page.next_cursor or page.next_cursor in cursors or len(cursors) == _MOST_PAGES:
                break
            cursors.append(page.next_cursor)
        return list(tools.values())


def _trimmed(tool: Any) -> Any:
    """Results aren't checked against an output schema, so a fault in one is no reason to lose the tool."""
    return {key: value for key, value in tool.items() if key != "outputSchema"} if isinstance(tool, dict) else tool


def _fault(tool: Any) -> str | None:
    try:
        parsed = Tool.model_validate(_trimmed(tool))
        if parsed.input_schema.get("type") != "object":
            return "Its input schema isn't of an object."
        # Formats aren't checked: a pattern may be sound in JavaScript, and not in Python.
        kind = validator_for(parsed.input_schema, Draft202012Validator)
        kind.check_schema(parsed.input_schema, format_checker=None)  # type: ignore[call-arg]
    except ValidationError as error:
        return describe(error)
    except (SchemaError, TypeError, RecursionError) as error:
        return f"Its input schema is unsound: {getattr(error, 'message', error)}."
    return None if parsed.name.strip() else "It has no name."


def _name(tool: Any) -> str:
    return str(tool.get("name"))[:100] if isinstance(tool, dict) else "?"

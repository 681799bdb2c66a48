"""Leave out of a result what its pack knows for a secret, such as the text of a password field."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from chains.execution.ports import ToolResult
from chains.plan.references import HIDDEN


def without_hidden(result: ToolResult, pattern: re.Pattern[str]) -> ToolResult:
    def masked(match: re.Match[str]) -> str:
        start, end = match.span(min(1, pattern.groups))
        return match.string[match.start() : start] + HIDDEN + match.string[end : match.end()]

    def hidden(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: hidden(inner) for name, inner in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(hidden, value))
        return pattern.sub(masked, value) if isinstance(value, str) else value

    return replace(result, output=hidden(result.output), error=hidden(result.error), blocks=hidden(result.blocks))

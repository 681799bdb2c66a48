"""Put a chain's answer, or its one step's result, as MCP wants it."""

from __future__ import annotations

import json

from mcp.types import CallToolResult, TextContent

from chains.execution.chain import Chain
from chains.model import Json
from chains.plan.references import NOT_KEPT
from gateway.api.mcp.offer import texts
from gateway.runs.answers import Answer

_SOUND = ("completed", "running", "paused", "needs_confirmation", "needs_input")


def error_result(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=message)], is_error=True)


def data_result(data: Json, is_error: bool = False, note: str = "") -> CallToolResult:
    content = [TextContent(text=text) for text in (json.dumps(data, ensure_ascii=False), note) if text]
    return CallToolResult(content=list(content), structured_content=data, is_error=is_error)


def chain_result(answer: Answer, judged: bool = True) -> CallToolResult:
    """Unless it is `judged`, how the chain went is only news, and no error of this call."""
    note = texts()["waiting"].format(chain=answer.chain_id) if answer.confirmation else ""
    return data_result(answer.to_json(), judged and answer.status not in _SOUND, note)


def direct_result(answer: Answer, chain: Chain) -> CallToolResult:
    """What the tool itself gave, as it gave it."""
    step, meta = next(iter(chain.steps.values()), None), {"saychain/chainId": chain.id}
    if step is None or step.status not in ("completed", "failed"):
        said = [answer.speech, texts()["waiting"].format(chain=chain.id) if answer.confirmation else ""]
        content = [TextContent(text=text) for text in said if text]
        return CallToolResult(content=list(content), structured_content=answer.to_json(), is_error=True, _meta=meta)
    if step.forgotten:  # Only the replica that made the call has its secret, and that one gave the answer.
        if answer.steps[0].result is None:
            return error_result(NOT_KEPT)
        step = step.model_copy(update={"output": answer.steps[0].result})
    output = step.output or {}
    text = json.dumps(output, ensure_ascii=False) if step.structured else output.get("content", "")
    plain = [one for one in (step.error, text if step.output is not None else None) if one is not None]
    blocks = list(step.blocks) or [{"type": "text", "text": one} for one in plain]
    structured = step.output if step.structured else None
    if chain.compensation_available:
        hint = texts()["undoable"].format(chain=chain.id)
        blocks.append({"type": "text", "text": hint})
        if structured is not None:  # Some clients show their model nothing else.
            structured = structured | {"saychain/undo": hint}
    return CallToolResult.model_validate(
        {
            "content": blocks,
            "structuredContent": structured,
            "isError": step.status == "failed",
            "_meta": meta,
        }
    )

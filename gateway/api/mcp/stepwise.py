"""One step for the client's model: the prompt itself, with as little around it as will do."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mcp.types import CallToolResult, TextContent

from chains.execution.chain import Chain
from chains.execution.verdicts import Handover
from chains.model import Json
from chains.plan.catalog import Catalog
from chains.plan.conditions import values_in
from chains.plan.nodes import Gate, Parallel, calls_in, walk
from chains.plan.outputs import last_calls
from chains.plan.references import Output, Value, sources
from gateway.api.mcp.offer import texts
from gateway.conversation.prompt_answers import Delivery
from gateway.runs.answers import Answer


def delivery_in(arguments: Json) -> Delivery:
    given = arguments.get("verdict", [])
    verdicts = tuple(one in (True, "pass") for one in (given if isinstance(given, list) else [given]))
    return Delivery(arguments.get("output"), verdicts, arguments.get("reason", ""), arguments.get("reply_to"))


def step_result(answer: Answer, chain: Chain, handover: Handover, catalog: Catalog) -> CallToolResult:
    words, criteria = texts()["steps"], "\n".join(f"{n}. {one}" for n, one in enumerate(handover.criteria, 1))
    if handover.judging:
        parts = [handover.guidance, words["judge"].format(criteria=criteria, text=handover.text)]
    else:
        parts = [_reminder(chain, handover.index, catalog), handover.text]
        if criteria:
            parts.append(_lead_to_criteria(chain, handover.index).format(criteria=criteria))
    place = words["place"].format(place=handover.index + 1, total=len(chain.plan.calls))
    text = "\n\n".join(filter(None, [*parts, _call_to_action(handover, words), _footer(answer, place)]))
    step = {"kind": "judgement" if handover.judging else "prompt", "number": handover.number, "text": text}
    return CallToolResult(content=[TextContent(text=text)], structured_content=answer.to_json() | {"step": step})


def closing_result(answer: Answer, chain: Chain) -> CallToolResult | None:
    """For a chain in which no step could be given as the last, since a gate or a sibling came after it."""
    words, last, gates = texts()["steps"], last_calls(chain.plan.root), answer.gate_validation
    if not chain.handovers:
        return None
    if answer.status == "failed" and gates and not gates.passed:
        parts, place = [answer.speech, words["refused"]], words["stopped"]
    elif answer.status == "completed" and not any(s.index in last and s.attempts for s in chain.steps.values()):
        parts, place = [answer.output and words["result"].format(text=answer.output), words["final"]], words["done"]
    else:
        return None
    if answer.compensation_available:
        parts.insert(-1, texts()["undoable"].format(chain=chain.id))
    text = "\n\n".join(filter(None, [*parts, _footer(answer, place)]))
    data = answer.to_json() | {"step": {"kind": "closing", "number": chain.handovers + 1, "text": text}}
    return CallToolResult(content=[TextContent(text=text)], structured_content=data, is_error=answer.status == "failed")


def _reminder(chain: Chain, index: int, catalog: Catalog) -> str:
    """Of the client's own answers that the step is given, and of those beside it that it isn't."""
    words, calls = texts()["steps"], chain.plan.calls
    done = {step.index for step in chain.steps.values() if step.status == "completed"}
    answered = {one for one in done if one < index and catalog[calls[one].server, calls[one].tool].kind == "prompt"}
    used = _steps_in(calls[index].arguments.values()) & answered
    sides = (
        {call.index for call in calls_in(side)}
        for node in walk(chain.plan.root)
        if isinstance(node, Parallel) and calls[index] in calls_in(node)
        for side in node.steps
    )
    beside = {one for side in sides if index not in side for one in side} & answered
    said = []
    if used:
        said.append(words["reminder"] if used == {index - 1} else words["buildOn"].format(steps=_numbers(used)))
    if beside:
        said.append(words["apart"].format(steps=_numbers(beside)))
    return " ".join(said)


def _lead_to_criteria(chain: Chain, index: int) -> str:
    gates = (node for node in walk(chain.plan.root) if isinstance(node, Gate) and last_calls(node.body) == {index})
    earlier = {one for gate in gates for one in _steps_in(values_in(gate.condition))} - {index}
    words = texts()["steps"]
    return str(words["together"].replace("{steps}", _numbers(earlier)) if earlier else words["criteria"])


def _steps_in(values: Iterable[Value]) -> set[int]:
    return {one.index for value in values for one in sources(value) if isinstance(one, Output)}


def _numbers(indexes: set[int]) -> str:
    return str(texts()["steps"]["several" if len(indexes) > 1 else "one"]).format(
        numbers=", ".join(str(index + 1) for index in sorted(indexes))
    )


def _call_to_action(handover: Handover, words: Any) -> str:
    if handover.final:
        return str(words["final"])
    wanted = [] if handover.judging else [words["neededOutput" if handover.needs_output else "output"]]
    if handover.criteria:
        wanted.append(words["verdict"])
    return str(words["next"].format(number=handover.number, wanted=", ".join(wanted)))


def _footer(answer: Answer, place: str) -> str:
    words, gates = texts()["steps"], answer.gate_validation
    notes = [place, words["ids"].format(session=answer.session_id, chain=answer.chain_id)]
    if answer.framework_used:
        notes.append(words["framework"].format(name=answer.framework_used))
    notes += [words["passed" if gates.passed else "failed"]] if gates else []
    return "---\n" + " | ".join([*notes, *answer.warnings])

"""Take what a caller may not see out of an event, an answer, a question or an audit record."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, TypeVar

from chains.execution.approval import Actor
from chains.model import Frozen, Json
from chains.plan.catalog import Catalog
from chains.plan.references import HIDDEN
from gateway.runs.answers import Answer
from gateway.runs.hub import Event
from security.permissions import Caller
from security.visibility import Hidden, Origin, hidden_from

Shape = TypeVar("Shape", bound=Frozen)
_CONTENTS: Json = {
    **dict.fromkeys(("speech", "error", "errorMessage", "message"), HIDDEN),
    **dict.fromkeys(("result", "intermediateResult", "gateValidation", "readBack")),
    "warnings": [],
    "options": [],
    "requestedSchema": {},
}
_WORDS: Json = {
    **dict.fromkeys(("transcript", "text", "currentCommand", "label"), HIDDEN),
    "words": [{"text": HIDDEN, "step": None}],
}
_A_TOOLS_OWN = ("arguments", "result", "intermediateResult", "requestedSchema")
"""What is inside these may have any name, so it isn't gone through."""


@dataclass(frozen=True)
class Screen:
    caller: Caller
    catalog: Catalog

    def event(self, event: Event) -> Event:
        hidden = hidden_from(self.caller, event.origin, self.catalog) if event.origin else None
        if not hidden:
            return event
        if event.type == "narration":  # With no text, a voice socket says nothing.
            return replace(event, body=event.body | {"text": ""}) if hidden.contents else event
        return replace(event, body=self._without(hidden, event.body))

    def answer(self, answer: Answer) -> Answer:
        """To the caller's own turn, which may have steered a chain that another token began."""
        given = (step for step in answer.steps if step.attempts and (step.result or step.error not in (None, HIDDEN)))
        tools = frozenset((step.server, step.tool) for step in given)
        return self.shape(answer, Origin(by=self.caller.actor, tools=tools))

    def record(self, record: Json) -> Json:
        """A chain's record never has what was dictated into a secret, but a sentence that was refused may."""
        by = Actor(token_id=record.get("tokenId", ""), channel=record.get("channel", "rest"))
        steps = record.get("individualCommandResults", ())
        tools = frozenset((step["server"], step["tool"]) for step in steps if step["attempts"])
        hidden = hidden_from(self.caller, Origin(by=by, tools=tools, dictated="transcript" in record), self.catalog)
        shown: Json = self._without(hidden, record) if hidden else record
        return shown

    def shape(self, whole: Shape, origin: Origin) -> Shape:
        hidden = hidden_from(self.caller, origin, self.catalog)
        return whole.model_validate(self._without(hidden, whole.to_json())) if hidden else whole

    def _without(self, hidden: Hidden, value: Any) -> Any:
        if isinstance(value, list):
            return [self._without(hidden, one) for one in value]
        if not isinstance(value, dict):
            return value
        call = value.get("step") if "intermediateResult" in value else value
        tool = (call["server"], call["tool"]) if call and {"server", "tool"} <= call.keys() else None
        blanks: Json = {"output": None} | (_CONTENTS if hidden.contents else {}) | (_WORDS if hidden.words else {})
        if tool is None or tool in hidden.tools:
            blanks |= {"result": None, "intermediateResult": None}
        if tool and hidden.contents and "arguments" in value:
            paths = self.catalog[tool].traits.path_arguments
            blanks["arguments"] = {name: one if name in paths else HIDDEN for name, one in value["arguments"].items()}
        if tool and hidden.words:
            blanks |= dict.fromkeys(("text", "currentCommand"), tool[1].replace("_", " "))
        kept = {name: value[name] for name in _A_TOOLS_OWN if name in value} | blanks
        return {name: kept[name] if one and name in kept else self._without(hidden, one) for name, one in value.items()}

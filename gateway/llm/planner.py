"""The optional LLM planner. It proposes an Intent, and has no other power."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from datetime import datetime

import anyio

from chains.execution.ports import ModelFailed
from chains.model import Json
from gateway.llm.endpoint import Endpoint
from gateway.settings import Limits, PlannerOptions
from voice.asr.biasing import nearest_paths
from voice.language.spelling import words_of
from voice.nlu.grounding.index import NameIndex
from voice.nlu.guards.weighty import listed
from voice.nlu.intent import Intent
from voice.nlu.mapper import TurnReader
from voice.nlu.parsers.llm.parser import LlmParser
from voice.nlu.result import MultiCommandResult

log = logging.getLogger("saychain.language")
_PATHS_SHOWN = 60
_OF_A_CONDITION = ("qualifier", "unknown")


@dataclass(frozen=True)
class Opinion:
    result: MultiCommandResult | None
    """None unless the model gave a plan that passes every check."""
    failure: str | None = None
    """Why the endpoint gave no answer."""


class Planner:
    def __init__(self, options: PlannerOptions, limits: Limits) -> None:
        self._options, self._limits, self._endpoint = options, limits, Endpoint(options)

    def could_improve(self, offline: MultiCommandResult) -> bool:
        """It couldn't be read, it may have a condition that no pack can test, or the router isn't sure of the tool."""
        if self._options.url is None or offline.status == "ready":
            return False
        if offline.question:
            return offline.question.doubt.hint is not None and offline.question.doubt.hint.kind == "tool"
        has_a_condition = not set(words_of(offline.transcript)).isdisjoint(listed("condition"))
        return offline.unread or (has_a_condition and not offline.reasons.isdisjoint(_OF_A_CONDITION))

    def opinion(self, reader: TurnReader, intent: Intent, spoken: bool, names: NameIndex, now: datetime) -> Opinion:
        """For a worker thread."""
        failures = list[str]()

        def ask(body: Json) -> str | None:
            try:
                return anyio.from_thread.run(self._endpoint.complete, body, self._options.seconds).text
            except ModelFailed as failure:
                log.warning("%s", failure)
                failures.append(str(failure))
                return None

        paths = nearest_paths(names, reader.opening.cwd)[:_PATHS_SHOWN]
        result = reader.consult(LlmParser(ask, paths, now, self._options.tools, self._limits.commands), intent, spoken)
        return Opinion(result if result.plan else None, next(iter(failures), None))

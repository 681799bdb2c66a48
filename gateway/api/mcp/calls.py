"""Carry out one tools/call. Whatever it runs is a chain like any other."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import replace
from itertools import count

import anyio
from mcp.types import CallToolRequestParams, CallToolResult, ElicitResult
from pydantic import ValidationError

from chains.execution.chain import Chain
from chains.execution.ports import Denied
from chains.model import Json
from chains.plan.catalog import ToolSpec
from chains.plan.nodes import Call, Plan
from chains.plan.references import Constant
from chains.symbolic.notation import literal
from gateway.api.mcp import speech
from gateway.api.mcp.elicitation import Context, Reply, can_ask, phrase_in, question_for
from gateway.api.mcp.offer import own_tools, texts
from gateway.api.mcp.results import chain_result, data_result, direct_result, error_result
from gateway.api.mcp.stepwise import closing_result, delivery_in, step_result
from gateway.api.refusals import recorded
from gateway.api.requests import check_text, new_session_id
from gateway.api.routes.previews import preview
from gateway.conversation.frameworks import Control
from gateway.conversation.outcomes import Outcome
from gateway.conversation.prompt_answers import Delivery
from gateway.conversation.prompt_steps import Handovers
from gateway.conversation.steering import NotNow
from gateway.conversation.turn import Turn
from gateway.core import Core
from gateway.runs.answers import Answer, confirmation_of
from gateway.runs.hub import Subscription
from gateway.settings import describe
from security.permissions import Caller
from voice.language.replies import reply

log = logging.getLogger("saychain.mcp")
_ENDINGS = ("chain_completed", "chain_failed", "chain_cancelled", "chain_undone")
_MOST_SEARCHED = 200


class ToolCall:
    def __init__(self, core: Core, context: Context, caller: Caller, spec: ToolSpec, may_ask: bool = True) -> None:
        self._can_ask = may_ask and can_ask(context)
        self._core, self._conversation = core, core.conversation
        self._context, self._caller, self._spec = context, caller, spec
        self._is_direct = spec is not own_tools().get(spec.name) and spec.kind == "tool"
        self._handovers, self._screen = Handovers(core.conversation), core.screen(caller)

    async def __call__(self, params: CallToolRequestParams) -> Reply:
        try:
            if params.request_state:
                return await self._follow(await self._answered(params.request_state, params.input_responses or {}))
            arguments = params.arguments or {}
            if faults := self._spec.argument_faults(arguments):
                return error_result(" ".join(faults))
            if not self._is_direct and self._spec.kind == "tool" and self._spec.name in speech.TOOLS:
                return await speech.Speech(self._core, self._caller).call(self._spec, arguments)
            if self._spec.kind == "workflow":
                given = "".join(f" {name}={literal(value)}" for name, value in arguments.items())
                return await self._own("run_chain", {"text": f">>{self._spec.server}.{self._spec.name}{given}"})
            return await (self._direct(arguments) if self._is_direct else self._own(self._spec.name, arguments))
        except Exception as error:
            known = await recorded(self._core, self._caller, error, tool=self._spec.name)
            if known.status == 500:
                log.exception("A call of %s failed", self._spec.name)
            return error_result(str(known))

    async def _direct(self, arguments: Json) -> Reply:
        spec, words = self._spec, f"{self._spec.server}.{self._spec.name}"
        values = {name: Constant(value=value) for name, value in (spec.traits.defaults | arguments).items()}
        call = Call(index=0, command=0, server=spec.server, tool=spec.name, arguments=dict(values), text=words)
        # A session of its own, since a session has one open question and an agent makes many calls at once.
        turn = self._turn(words)
        async with self._core.queued(self._caller, turn.session_id):
            outcome = await self._conversation.run_plan(turn, Plan(root=call), alone=True)
        return await self._follow(outcome)

    async def _own(self, name: str, arguments: Json) -> Reply:
        conversation, caller, chain_id = self._conversation, self._caller, arguments.get("chainId", "")
        check_text(arguments.get("text", ""), self._core.settings.limits)
        turn = self._turn(arguments.get("text", ""), _session_in(arguments))
        turn = replace(turn, variables=arguments.get("variables"))
        match name:
            case "plan_chain":
                session = await conversation.sessions.preview(caller, turn.session_id)
                result = await conversation.understanding.read(turn, session, turn.began_at)
                return data_result(await preview(result, self._core, caller))
            case "run_chain":
                return await self._run(turn, arguments)
            case "system_control":
                return await self._control(arguments)
            case "get_chain":
                answer = await self._ended(chain_id, arguments.get("waitSeconds", 0))
                return await self._step_of(answer) or chain_result(answer, judged=False)
            case "list_chains":
                return await self._listing(int(arguments.get("limit", 10)))
            case "cancel_chain":
                return chain_result(await (await conversation.steer(caller, chain_id, "cancel")).answer(), judged=False)
        return chain_result(await (await conversation.steer(caller, chain_id, "undo")).answer())

    async def _run(self, turn: Turn, arguments: Json) -> Reply:
        """Start a chain, or go on with the one that waits for this client."""
        delivery, named = delivery_in(arguments), _session_in(arguments) is not None
        if restarts := arguments.get("force_restart"):
            turn = await self._handovers.restarted(turn, named)
        elif (named or turn.text.strip()) and (chain := await self._handovers.meant(turn, named)):
            return await self._follow(await self._delivered(turn, chain, delivery))
        if not (turn.text or "text" in arguments) or (delivery != Delivery() and not restarts):
            return error_result(texts()["nothingWaits"])  # An answer that comes late must not run it all again.
        queued = nullcontext() if self._core.is_cancel(turn.text) else self._core.queued(self._caller, turn.session_id)
        async with queued as place:
            if place and place.dropped:
                return error_result(reply("cancelled"))
            outcome = await self._conversation.take(turn)
        return await self._follow(outcome)

    async def _delivered(self, turn: Turn, chain: Chain, delivery: Delivery) -> Outcome:
        """A verdict that comes with a prompt's output serves for the gate that the prompt announced."""
        asked, turn = chain.handover, replace(turn, text=chain.transcript, session_id=chain.session_id)
        if asked and asked.criteria and delivery.verdicts:
            delivery.on(asked.criteria)
        outcome = await self._conversation.deliver(turn, chain.id, delivery)
        was_a_prompt = asked is not None and asked.answered and not asked.judging
        if not (outcome.run and asked and was_a_prompt and asked.criteria and delivery.verdicts):
            return outcome
        await outcome.answer()
        now = outcome.run.chain.handover
        if now and now.judging and (now.index, now.criteria) == (asked.index, asked.criteria):
            now.shown = True
            return await self._conversation.deliver(turn, chain.id, replace(delivery, number=now.number))
        return outcome

    async def _step_of(self, answer: Answer) -> CallToolResult | None:
        if not answer.chain_id or answer.status not in ("needs_input", "completed"):
            return None
        chain = await self._conversation.find(self._caller.user, answer.chain_id)
        if not chain.handover or chain.handover.answered or chain.started_by != self._caller.actor or chain.undone_at:
            return None
        result = step_result(answer, chain, chain.handover, self._core.servers.catalog)
        await self._handovers.shown(chain)
        return result

    async def _last_word(self, answer: Answer) -> CallToolResult:
        scripted = answer.output is not None or answer.gate_validation is not None
        chain = await self._conversation.find(self._caller.user, answer.chain_id or "") if scripted else None
        closing = closing_result(answer, chain) if chain and chain.started_by == self._caller.actor else None
        return closing or chain_result(answer)

    async def _control(self, arguments: Json) -> CallToolResult:
        try:
            control = Control.model_validate(arguments)
        except ValidationError as error:
            return error_result(describe(error))
        return data_result((await self._conversation.understanding.frameworks.control(self._caller, control)).to_json())

    async def _listing(self, most: int) -> CallToolResult:
        latest = await self._conversation.runner.journal.history(self._caller.user, None, None, _MOST_SEARCHED)
        chains = [chain for chain in latest if self._caller.may_steer(chain.started_by)][:most]
        shown = {"chain_id", "session_id", "transcript", "status", "compensation_available", "created_at"}
        return data_result(
            {"chains": [self._conversation.view(c).model_dump(mode="json", include=shown) for c in chains]}
        )

    async def _answered(self, chain_id: str, responses: Json) -> Outcome:
        """The client program sets these, from what its user entered. A model only chooses a tool's arguments."""
        conversation, caller = self._conversation, self._caller
        chain, run = await conversation.find(caller.user, chain_id), conversation.runner.runs.get(chain_id)
        if chain.started_by != caller.actor:
            raise Denied(reply("notYours"))
        inquiry = (await conversation.look_at(caller.user, chain_id)).so_far.inquiry
        if inquiry and isinstance(given := responses.get(inquiry.id), ElicitResult):
            values = dict(given.content or {}) if given.action == "accept" else None
            return await conversation.fill_in(caller, chain_id, inquiry.id, values)
        confirmation = None if run else confirmation_of(chain)
        if confirmation and isinstance(given := responses.get(confirmation.id), ElicitResult):
            return await conversation.settle(caller, chain_id, confirmation.id, phrase_in(given, confirmation))
        return Outcome(await conversation.view_anywhere(chain, True), run)  # It was answered on the page meanwhile.

    async def _follow(self, outcome: Outcome) -> Reply:
        async with self._passing_on_progress(outcome.so_far.session_id):
            try:
                answer = await outcome.answer()
            except anyio.get_cancelled_exc_class():
                if outcome.run and not outcome.run.undoing:
                    outcome.run.controls.cancel()
                elif outcome.later and outcome.so_far.chain_id:
                    with anyio.CancelScope(shield=True), suppress(NotNow):
                        await self._conversation.steer(self._caller, outcome.so_far.chain_id, "cancel")
                raise
            while answer.inquiry and not self._can_ask:
                declined = await self._conversation.fill_in(
                    self._caller, answer.chain_id or "", answer.inquiry.id, None
                )
                answer = await declined.answer()
        if answer.inquiry or (answer.confirmation and answer.chain_id and self._caller.has_a_say and self._can_ask):
            return question_for(answer)
        if not self._is_direct:
            return await self._step_of(answer) or await self._last_word(self._screen.answer(answer))
        chain = (
            outcome.run.chain
            if outcome.run
            else await self._conversation.find(self._caller.user, answer.chain_id or "")
        )
        return direct_result(answer, chain)

    @asynccontextmanager
    async def _passing_on_progress(self, session_id: str) -> AsyncIterator[None]:
        if "progress_token" not in (self._context.meta or {}):
            yield
            return
        with self._conversation.hub.subscribe(self._caller.user, session_id, self._screen.event) as events:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._report, events)
                yield
                with anyio.move_on_after(1):
                    await events.drained()
                tasks.cancel_scope.cancel()

    async def _report(self, events: Subscription) -> None:
        """A chain's steps each count from nothing, but progress must only rise, so there it counts the news."""
        news = count(1)
        async for event in events:
            body = event.body
            if event.type == "step_progress" and self._is_direct:
                await self._context.session.report_progress(body["progress"], body["total"], body["message"])
            elif event.type in ("step_progress", "chain_progress") and not self._is_direct:
                await self._context.session.report_progress(
                    next(news), None, body.get("message") or body.get("currentCommand")
                )

    async def _ended(self, chain_id: str, seconds: float) -> Answer:
        conversation, user = self._conversation, self._caller.user
        with conversation.hub.subscribe(user, None) as events:
            chain = await conversation.find(user, chain_id)
            if not self._caller.may_steer(chain.started_by):  # What the user has read is not for the model.
                raise Denied(reply("notYours"))
            if not (chain.ended or chain.awaits_client):
                with anyio.move_on_after(seconds):
                    async for event in events:
                        if event.body.get("chainId") != chain_id:
                            continue
                        if event.type in _ENDINGS:
                            break
                        if event.type == "chain_paused" and (await conversation.find(user, chain_id)).awaits_client:
                            break
        return (await conversation.shown_to(self._caller, chain_id))[1]

    def _turn(self, text: str, session_id: str | None = None) -> Turn:
        return Turn(self._caller, session_id or new_session_id(), text, self._conversation.clock())


def _session_in(arguments: Json) -> str | None:
    return arguments.get("session_id") or arguments.get("sessionId")

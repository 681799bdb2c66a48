"""The REST routes for health, commands and plans."""

from __future__ import annotations

from contextlib import AsyncExitStack, nullcontext, suppress
from typing import Annotated

import anyio
from fastapi import APIRouter, Header, Request
from fastapi.responses import JSONResponse

from chains.execution.ports import JournalFailed
from chains.model import Json
from gateway.api.dependencies import TheCaller, TheCore, Unmetered
from gateway.api.errors import ApiError
from gateway.api.requests import TURN_BODY, TurnRequest, new_session_id, read_turn
from gateway.api.routes.previews import mapper_for, preview
from gateway.api.shapes import GatewayStatus, Health, PlanAnswer, documented
from gateway.audio.transcriber import Heard, Transcriber
from gateway.conversation.outcomes import Outcome
from gateway.conversation.service import NoSuchChain
from gateway.conversation.turn import Turn
from gateway.core import Core
from gateway.runs.answers import Answer, chain_answer, without_secrets
from gateway.runs.details import abridged, unabridged
from gateway.store.idempotency import EarlierRequest
from security.permissions import Caller
from voice.language.replies import reply
from voice.nlu.mapper import VoiceCommandMapper
from voice.nlu.result import MultiCommandResult
from voice.speech.audio import decode

router = APIRouter()


@router.get("/healthz", **documented(Health))
async def healthy(core: TheCore) -> Json:
    """Typed commands work."""
    if core.health().get("postgresql") is False:
        raise ApiError(503, "database_unavailable", "The database can't be reached.")
    return {"status": "ok"}


@router.get("/readyz", **documented(Health))
async def ready(core: TheCore) -> Json:
    """Speech is warm too."""
    await healthy(core)
    for model in (core.speech.hearing, core.speech.voice):
        if model.state != "ready":
            # This route takes no token, so it keeps paths and causes to itself.
            raise ApiError(503, f"speech_{model.state}", f"Speech is not ready: {model.state}. See /v1/status.")
    return {"status": "ok"}


@router.get("/v1/status", **documented(GatewayStatus))
async def status(core: TheCore, caller: TheCaller) -> Json:
    """The caller, the workspace, the state of speech, and what needs the user's attention."""
    speech = {"hearing": core.speech.hearing.status, "voice": core.speech.voice.status}
    paused = [core.conversation.seen_by(caller, one) for one in await core.conversation.runner.paused_of(caller.user)]
    sessions = core.conversation.sessions
    session = await sessions.read(caller.user, sessions.page_id(caller))
    return {
        "user": caller.user,
        "role": caller.role,
        "tokenId": caller.token,
        "readOnly": core.settings.tools.read_only,
        "workspace": str(core.settings.workspace),
        "page": {"sessionId": session.id, "workingDirectory": session.context.working_directory},
        "speech": speech,
        "speechQueue": core.speech.queue.waiting,
        "interrupted": [chain_answer(chain).to_json() for chain in paused if chain.interrupted],
        "trash": {"bytes": core.upkeep.trash_bytes, "large": core.upkeep.trash_is_large},
    }


@router.post("/v1/commands", response_model=Answer, openapi_extra=TURN_BODY)
async def command(
    request: Request,
    core: TheCore,
    caller: Unmetered,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Answer:
    """One turn of a conversation."""
    user, began_at = caller.user, core.conversation.clock()
    body = await read_turn(request, core.settings.limits, takes_tools=False)
    cancels = core.is_cancel(body.fields.text or "")
    if not cancels:
        core.admission.spend(caller)
    session_id = body.fields.session_id or new_session_id()
    heard = await _heard(body, core, caller, session_id)
    turn = Turn(
        caller,
        session_id,
        heard.text,
        began_at,
        spoken=body.audio is not None,
        on_failure=body.fields.on_failure,
        confirmation_id=body.fields.confirmation_id,
        variables=body.fields.variables,
        rival=heard.rival,
        runner_up=heard.runner_up,
        read_back=heard.read_back,
        reading=heard.sense.reading,
        unprompted=body.fields.unprompted,
    )

    # Before the key is claimed, so that a turn which is refused can be sent again.
    queued = AsyncExitStack()
    place = None if cancels or turn.spoken else await queued.enter_async_context(core.queued(caller, session_id))

    async def take() -> Outcome:
        async with queued:
            if heard.complaint:
                return core.conversation.tell(turn, "not_understood", heard.complaint)
            if place and place.dropped:
                return Outcome(
                    Answer(session_id=session_id, transcript=turn.text, status="cancelled", speech=reply("cancelled"))
                )
            return await core.conversation.take(turn)

    shown = core.screen(caller).answer
    if not idempotency_key:
        outcome = await take()
        return shown(await outcome.answer() if body.fields.wait else outcome.so_far)
    async with queued, core.locks.hold("request", user, idempotency_key):
        if earlier := await core.idempotency.claim(user, idempotency_key, body.digest, began_at):
            if earlier.digest != body.digest:
                raise ApiError(422, "idempotency_key_reused", "That Idempotency-Key was used for a different request.")
            return shown(await _repeat(earlier, core, caller))
        outcome = await take()
        await _keep(outcome.so_far, core, user, idempotency_key)
        if not body.fields.wait:
            return shown(outcome.so_far)
        answer = await outcome.answer()
        await _keep(without_secrets(answer), core, user, idempotency_key)
        return shown(answer)


async def _keep(answer: Answer, core: Core, user: str, key: str) -> None:
    short = abridged(answer, core.settings.limits.stored_result_bytes)
    with suppress(JournalFailed):  # The turn has been taken, so its caller must not be told that it failed.
        await core.idempotency.settle(user, key, short.model_dump_json(), answer.chain_id)


async def _repeat(earlier: EarlierRequest, core: Core, caller: Caller) -> Answer:
    if earlier.answer is None and earlier.chain_id:
        raise ApiError(409, "deleted", "That request was taken, and its chain has since been deleted.")
    if earlier.answer is None:
        raise ApiError(409, "interrupted", "That request was interrupted. See /v1/chains for what it did.")
    answer = Answer.model_validate_json(earlier.answer)
    lacking = answer.status == "running" or any(step.withheld for step in answer.steps)
    truncated = any(step.truncated for step in answer.steps)
    if not (answer.chain_id and (lacking or truncated)):
        return answer
    try:
        _, now = await core.conversation.shown_to(caller, answer.chain_id)
    except NoSuchChain:
        return answer
    if lacking and answer.status in ("running", now.status):
        return now.model_copy(update={"transcript": answer.transcript})
    return unabridged(answer, now) if truncated else answer


@router.post("/v1/plans", openapi_extra=TURN_BODY, **documented(PlanAnswer))
async def plan(request: Request, core: TheCore, caller: TheCaller) -> JSONResponse:
    """How a turn would be understood. Nothing changes."""
    body = await read_turn(request, core.settings.limits, takes_tools=True)
    tools, usual = body.fields.tools, await core.conversation.understanding.current()
    mapper = None if tools is None else await anyio.to_thread.run_sync(mapper_for, tools, usual)
    conversation, session_id = core.conversation, body.fields.session_id or new_session_id()
    heard = await _heard(body, core, caller, session_id, mapper)
    if heard.complaint:
        result = MultiCommandResult(transcript="", status="not_understood", speech=heard.complaint)
    else:
        session = await conversation.sessions.preview(caller, session_id)
        turn = Turn(
            caller,
            session_id,
            heard.text,
            conversation.clock(),
            body.audio is not None,
            body.fields.on_failure,
            variables=body.fields.variables,
            rival=heard.rival,
            reading=heard.sense.reading,
        )
        session.dialogue.begin_turn(turn.began_at, body.fields.unprompted)
        async with nullcontext() if turn.spoken else core.queued(caller, ""):  # It has nothing for "abort" to drop.
            result = await conversation.understanding.read(turn, session, turn.began_at, mapper)
    return JSONResponse(await preview(result, core, caller, mapper))


async def _heard(
    body: TurnRequest, core: Core, caller: Caller, session_id: str, mapper: VoiceCommandMapper | None = None
) -> Heard:
    if body.audio is None:
        return Heard(body.fields.text or "")
    samples = await anyio.to_thread.run_sync(decode, body.audio, core.settings.limits.audio_seconds)
    transcriber = Transcriber.of(core)
    return await transcriber.hear(samples, await transcriber.scene(caller, session_id, mapper), live=False)

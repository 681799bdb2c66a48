"""The REST routes for chains that exist, and for the trash."""

from __future__ import annotations

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from chains.model import Frozen, Json
from chains.plan.nodes import Call, Plan
from chains.plan.references import Constant
from gateway.api.dependencies import TheCaller, TheCore, Unmetered
from gateway.api.errors import ApiError
from gateway.api.requests import SessionId, new_session_id
from gateway.api.shapes import Trash, documented
from gateway.conversation.turn import Turn
from gateway.runs.answers import Answer, chain_answer
from gateway.runs.details import ChainDetail, detail_of, without_results
from voice.language.lexicon import Request

Action = Literal["pause", "resume", "skip", "abort", "undo", "redo", "ask"]
REQUESTS: dict[str, Request] = {
    "pause": "pause",
    "resume": "resume",
    "skip": "skip",
    "abort": "cancel",
    "undo": "undo",
    "redo": "redo",
    "ask": "askAgain",
    "status": "status",
}
Detail = Annotated[bool, Query(description="Add the plan's outline, and whether it can be undone or redone.")]
router = APIRouter()


class History(Frozen):
    chains: list[ChainDetail | Answer]


class Age(Frozen):
    older_than_days: float = Field(ge=0, le=1_000_000, description="Since the chain last stopped. 0 is every one.")
    session_id: SessionId | None = None


class Deletion(Frozen):
    deleted: int


class Restoration(Frozen):
    destination: str | None = None
    session_id: SessionId | None = None


@router.get("/v1/chains")
async def history(
    core: TheCore,
    caller: TheCaller,
    session_id: Annotated[str | None, Query(alias="sessionId")] = None,
    before: Annotated[str | None, Query(description="A chain's id: only older ones.")] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    detail: Detail = False,
    results: Annotated[bool, Query(description="False leaves out the steps' results.")] = True,
) -> History:
    """The user's chains, newest first. Of a large result, there is only the start."""
    stored = await core.conversation.runner.journal.history(caller.user, session_id, before, limit)
    chains = [core.conversation.seen_by(caller, chain) for chain in stored]
    pausing = {chain_id for chain_id, run in core.conversation.runner.runs.items() if run.pausing}
    answers = [chain_answer(chain, pausing=chain.id in pausing) for chain in chains]
    if detail:
        agents = await core.conversation.agents.names_for(chains)
        answers = [detail_of(chain, answer, agents) for chain, answer in zip(chains, answers, strict=True)]
    return History(chains=answers if results else list(map(without_results, answers)))


@router.get("/v1/chains/{chain_id}")
async def one_chain(chain_id: str, core: TheCore, caller: TheCaller, detail: Detail = False) -> ChainDetail | Answer:
    """One chain, as it stands now."""
    chain, answer = await core.conversation.shown_to(caller, chain_id)
    return detail_of(chain, answer, await core.conversation.agents.names_for([chain])) if detail else answer


@router.delete("/v1/chains")
async def delete_older(age: Annotated[Age, Query()], core: TheCore, caller: TheCaller) -> Deletion:
    """Delete the user's chains that ended at least so long ago. They can no longer be undone."""
    return Deletion(deleted=await core.deleter.delete_older(caller, age.older_than_days, age.session_id))


@router.delete("/v1/chains/{chain_id}", status_code=204)
async def delete_chain(chain_id: str, core: TheCore, caller: TheCaller) -> None:
    """Delete a chain, which can then no longer be undone. 409 if it hasn't ended."""
    if not await core.deleter.delete_chain(caller, chain_id):
        await core.conversation.find(caller.user, chain_id)
        raise ApiError(409, "conflict", "That chain hasn't ended. Let it end, or abort it, and then delete it.")


@router.get("/v1/chains/{chain_id}/undo")
async def preview_undo(chain_id: str, core: TheCore, caller: TheCaller) -> Answer:
    """What undo would do. The answer tells it in `speech`, and nothing changes."""
    return (await core.conversation.steer(caller, chain_id, "previewUndo")).so_far


@router.post("/v1/chains/{chain_id}/{action}")
async def steer(chain_id: str, action: Action, core: TheCore, caller: Unmetered, wait: bool = True) -> Answer:
    """Pause, resume, skip the next command of, abort, undo or redo a chain, or ask its question again.

    409 if that doesn't apply now.
    """
    if action != "abort":
        core.admission.spend(caller)
    outcome = await core.conversation.steer(caller, chain_id, REQUESTS[action])
    return core.screen(caller).answer(await outcome.answer() if wait else outcome.so_far)


@router.get("/v1/trash", **documented(Trash))
async def trash(core: TheCore, caller: TheCaller) -> Json:
    """What was deleted, overwritten or undone, newest first."""
    core.settings.tools.check(caller, core.servers.catalog["workspace", "list_trash"])
    listing = await core.servers.call("workspace", "list_trash", {})
    if listing.output is None:
        raise ApiError(500, "internal_error", f"The trash can't be read. {listing.error}")
    return listing.output


@router.post("/v1/trash/{item}/restore")
async def restore(item: str, core: TheCore, caller: TheCaller, body: Restoration | None = None) -> Answer:
    """Bring something back from the trash. It runs as a chain, so it can be undone."""
    body, words = body or Restoration(), "restore from the trash"
    arguments = {
        name: Constant(value=value) for name, value in (("item", item), ("destination", body.destination)) if value
    }
    call = Call(index=0, command=0, server="workspace", tool="restore_file", arguments=dict(arguments), text=words)
    turn = Turn(caller, body.session_id or new_session_id(), words, core.conversation.clock())
    core.settings.tools.check(caller, core.servers.catalog[call.server, call.tool])
    return await (await core.conversation.run_plan(turn, Plan(root=call))).answer()

"""The REST routes for approving and declining, and for what is always allowed."""

from __future__ import annotations

from datetime import UTC, datetime

from fastapi import APIRouter
from pydantic import Field

from chains.execution.ports import Denied
from chains.model import Frozen, Json
from gateway.api.dependencies import TheCaller, TheCore, Unmetered
from gateway.api.errors import ApiError
from gateway.runs.answers import Answer, chain_answer
from voice.language.replies import reply

router = APIRouter()


class Approval(Frozen):
    confirmation_id: str
    phrase: str = Field("confirm", max_length=200, description='The question\'s own, "confirm all" or "always allow".')


class Filling(Frozen):
    inquiry_id: str
    values: dict[str, str | bool | int | float | list[str]] | None = Field(description="Null declines.")


class Waiting(Frozen):
    chains: list[Answer]


class AllowanceView(Frozen):
    id: str
    line: str
    workspace: str
    server: str
    tool: str
    arguments: Json
    whole_tool: bool
    """It covers any arguments, and `line` is the tool's name."""
    created_at: datetime
    agent: str | None = Field(description="The id of the token whose agent it covers, in place of the user.")
    expires_at: datetime | None


class Allowances(Frozen):
    allowances: list[AllowanceView]


@router.get("/v1/confirmations")
async def waiting(core: TheCore, caller: TheCaller) -> Waiting:
    """The user's chains whose questions are open, from every session, newest first."""
    now, chains = core.conversation.clock(), await core.conversation.runner.journal.waiting_for_consent(caller.user)
    here = (
        core.conversation.seen_by(caller, chain) for chain in chains if chain.workspace == str(core.settings.workspace)
    )
    asking = [chain for chain in here if chain.consent.pending and now <= chain.consent.pending.expires_at]
    agents = await core.conversation.agents.names_for(asking)
    return Waiting(chains=[chain_answer(chain, agent=agents.get(chain.started_by)) for chain in asking])


@router.post("/v1/chains/{chain_id}/confirm")
async def confirm(chain_id: str, body: Approval, core: TheCore, caller: TheCaller, wait: bool = True) -> Answer:
    """Approve a chain's open question. 409 if that question is no longer open."""
    outcome = await core.conversation.settle(caller, chain_id, body.confirmation_id, body.phrase)
    return core.screen(caller).answer(await outcome.answer() if wait else outcome.so_far)


@router.post("/v1/chains/{chain_id}/decline")
async def decline(chain_id: str, core: TheCore, caller: Unmetered) -> Answer:
    """Say no to a chain's open question, which ends the chain."""
    return core.screen(caller).answer((await core.conversation.settle(caller, chain_id, None, None)).so_far)


@router.post("/v1/chains/{chain_id}/answer")
async def answer(chain_id: str, body: Filling, core: TheCore, caller: TheCaller, wait: bool = True) -> Answer:
    """Fill in the form that one of the chain's tools is asking for."""
    outcome = await core.conversation.fill_in(caller, chain_id, body.inquiry_id, body.values)
    return core.screen(caller).answer(await outcome.answer() if wait else outcome.so_far)


@router.get("/v1/allowances")
async def allowances(core: TheCore, caller: TheCaller) -> Allowances:
    """The program lines that run without a question for this user."""
    found = await core.conversation.allowances.all(caller.user)
    return Allowances(
        allowances=[
            AllowanceView(
                created_at=datetime.fromtimestamp(one.created_at, UTC),
                expires_at=datetime.fromtimestamp(one.expires_at, UTC) if one.expires_at else None,
                **one.model_dump(by_alias=False, exclude={"user", "created_at", "expires_at"}),
            )
            for one in found
        ]
    )


@router.delete("/v1/allowances/{allowance_id}", status_code=204)
async def revoke_allowance(allowance_id: str, core: TheCore, caller: TheCaller) -> None:
    """Have Saychain ask again before it runs that line."""
    if not caller.has_a_say:
        raise Denied(reply("noSay"))
    store = core.conversation.allowances
    allowance = next((one for one in await store.all(caller.user) if one.id == allowance_id), None)
    if allowance is None:
        raise ApiError(404, "not_found", "Nothing with that id is always allowed.")
    await store.revoke(allowance, core.conversation.clock())

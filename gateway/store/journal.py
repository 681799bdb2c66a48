"""Chains and their steps in the database."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, select, true

from chains.execution.chain import Chain, Step
from chains.model import Frozen
from chains.plan.references import NOT_KEPT
from gateway.store import audit
from gateway.store.database import Database
from gateway.store.results import Results
from gateway.store.rows import upsert
from gateway.store.schema import chains, steps
from gateway.store.withheld import Withheld
from security.audit import AuditEntry, stage_of

_UNFINISHED = chains.c.status.in_(["running", "needs_confirmation", "paused"])
_WHOLE_STEPS, _BRIEF_STEPS = (
    select(record, steps.c.brief.is_not(None)).where(steps.c.chain_id == bindparam("chain")).order_by(steps.c.position)
    for record in (steps.c.record, func.coalesce(steps.c.brief, steps.c.record))
)


class Owner(Frozen):
    """The process that has a chain at work, where several share the database."""

    number: int
    address: str
    key: str
    """What another replica shows to pass it a turn. Only the database tells it."""


class SqlJournal:
    def __init__(self, database: Database, audited: Callable[[Chain], AuditEntry], results: Results) -> None:
        self._database, self._audited, self.results = database, audited, results
        self.withheld = Withheld()

    async def save_chain(self, chain: Chain) -> None:
        row, stage = row_of(chain), stage_of(chain)
        self.withheld.keep_chain(chain)

        def save(connection: Connection) -> None:
            self._write_chain(connection, chain, row)
            if stage and not audit.has_stage(connection, stage):
                audit.append(connection, self._audited(chain), stage)

        await self._database.transact(save, "chain")

    async def save_step(self, chain: Chain, step: Step, flush: bool = True) -> None:
        chain_row, row = None if chain.steps else row_of(chain), await self.results.row_of(chain, step)
        self.withheld.keep_step(chain, step)

        def save(connection: Connection) -> None:
            self._before_step(connection, chain, chain_row)
            upsert(connection, steps, {"chain_id": chain.id, "key": step.key}, row)

        await self._database.transact(save, "step", flush)

    async def forget_step(self, chain: Chain, step: Step) -> None:
        await self._forget(chain, steps.c.key == step.key)

    async def save_whole(self, chain: Chain) -> None:
        """For a chain whose records may lag behind it, after the journal failed."""
        await self.save_chain(chain)
        for step in chain.steps.values():
            await self.save_step(chain, step)
        # A "sent" whose commit broke off may have landed, though its call was never made.
        await self._forget(chain, steps.c.key.not_in(chain.steps))

    async def get(self, user: str, chain_id: str) -> Chain | None:
        return next(iter(await self._load([chains.c.user == user, chains.c.id == chain_id], 1)), None)

    async def history(self, user: str, session_id: str | None, before: str | None, most: int) -> list[Chain]:
        """Newest first, with only the start of whatever is large, so not to be run. `before` is a chain's id."""
        conditions = [chains.c.user == user]
        if session_id is not None:
            conditions.append(chains.c.session_id == session_id)
        if before is not None:
            conditions.append(chains.c.number < select(chains.c.number).where(chains.c.id == before).scalar_subquery())
        return await self._load(conditions, most, whole=False)

    async def last_in_effect(self, user: str, session_id: str) -> Chain | None:
        return await self._last(user, session_id, chains.c.in_effect.is_(True), chains.c.stopped_at)

    async def last_left_over(self, user: str, session_id: str) -> Chain | None:
        return await self._last(user, session_id, chains.c.left_over.is_(True), chains.c.stopped_at)

    async def last_undone(self, user: str, session_id: str) -> Chain | None:
        return await self._last(user, session_id, chains.c.undone_at.is_not(None), chains.c.undone_at)

    async def _last(self, user: str, session_id: str, condition: ColumnElement[bool], order: Any) -> Chain | None:
        return next(
            iter(await self._load([chains.c.user == user, chains.c.session_id == session_id, condition], 1, order)),
            None,
        )

    async def waiting_for_consent(self, user: str) -> list[Chain]:
        return await self._load([chains.c.user == user, chains.c.status == "needs_confirmation"], None)

    async def unfinished_in(self, user: str, session_id: str) -> list[Chain]:
        return await self._load([chains.c.user == user, chains.c.session_id == session_id, _UNFINISHED], None)

    async def of_agents(
        self,
        user: str,
        workspace: str,
        most: int | None,
        which: Literal["all", "changes", "unfinished"],
        since: float = 0,
    ) -> list[Chain]:
        """The chains that a user's agents started, by when they last stopped, newest first. As short as `history`'s."""
        record, changed = chains.c.record, chains.c.in_effect.is_(True) | chains.c.left_over.is_(True)
        # Only to load fewer: a chain that a person has taken over has these words too.
        likely = record.contains('"channel":"mcp"') | record.contains('"agent":true')
        wanted = {"all": true(), "changes": changed, "unfinished": _UNFINISHED}[which]
        conditions = [chains.c.user == user, chains.c.stopped_at >= since, likely, wanted]
        found = await self._load(conditions, most, chains.c.stopped_at, whole=False)
        return [chain for chain in found if chain.started_by.is_agent and chain.workspace == workspace]

    async def unfinished(self, whole: bool = True) -> list[Chain]:
        return await self._load([_UNFINISHED], None, whole=whole)

    async def activity(self, since: float, most: int) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]:
        """Every user's busy sessions, and their unfinished chains, each newest first."""
        place, latest = (chains.c.user, chains.c.session_id), func.max(chains.c.stopped_at)
        busy = select(*place, func.count(), latest).where(_UNFINISHED | (chains.c.stopped_at > since))
        unfinished = select(*place, chains.c.id, chains.c.status, chains.c.stopped_at, chains.c.owner)
        queries = (
            busy.group_by(*place).order_by(latest.desc()),
            unfinished.where(_UNFINISHED).order_by(-chains.c.number),
        )
        sessions, open_ = await self._database.transact(
            lambda connection: [connection.execute(query.limit(most)).all() for query in queries]
        )
        return list(map(tuple, sessions)), [(*row[:-1], owner_in(row.owner)) for row in open_]

    def _write_chain(self, connection: Connection, chain: Chain, row: dict[str, Any]) -> None:
        upsert(connection, chains, {"id": chain.id}, row)

    def _before_step(self, connection: Connection, chain: Chain, first: dict[str, Any] | None) -> None:
        """`first` is the chain's row, if this is its first step."""
        if first:
            self._write_chain(connection, chain, first)

    async def _forget(self, chain: Chain, which: ColumnElement[bool]) -> None:
        def forget(connection: Connection) -> None:
            self._before_step(connection, chain, None)
            connection.execute(delete(steps).where(steps.c.chain_id == chain.id, which))

        await self._database.transact(forget, "step")

    async def _load(
        self,
        conditions: Sequence[ColumnElement[bool]],
        most: int | None,
        order: Any = chains.c.number,
        whole: bool = True,
    ) -> list[Chain]:
        def load(connection: Connection) -> list[Chain]:
            query = select(chains.c.record, chains.c.epoch).where(*conditions).order_by(order.desc()).limit(most)
            found = []
            for record, epoch in connection.execute(query).all():
                found.append(chain := Chain.model_validate_json(record))
                chain.epoch = epoch
                chain.steps = {step.key: step for step in _steps_of(connection, chain, whole)}
            return found

        found = await self._database.transact(load)
        for chain in found:
            if whole:
                await self.results.restore(chain)
            self.withheld.restore(chain)
        return found


def _steps_of(connection: Connection, chain: Chain, whole: bool) -> Iterator[Step]:
    for record, is_large in connection.execute(_WHOLE_STEPS if whole else _BRIEF_STEPS, {"chain": chain.id}).all():
        step = Step.model_validate_json(record)
        step.stored_whole = bool(is_large)
        yield step


def owner_in(column: str | None) -> Owner | None:
    return Owner.model_validate_json(column) if column else None


def row_of(chain: Chain) -> dict[str, Any]:
    if chain.handover and chain.consent.secret_steps:
        handover = chain.handover.model_copy(update={"text": NOT_KEPT, "output": chain.handover.output and NOT_KEPT})
        chain = chain.model_copy(update={"handover": handover})
    return {
        "user": chain.user,
        "session_id": chain.session_id,
        "status": "running" if chain.undoing and chain.status != "paused" else chain.status,
        "in_effect": chain.in_effect,
        "left_over": chain.undone_at is not None and chain.compensation_available,
        "stopped_at": chain.stopped_at or chain.created_at,
        "undone_at": chain.undone_at if chain.redoable else None,
        "record": chain.model_dump_json(exclude={"steps"}),
    }

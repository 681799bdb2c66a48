"""The journal for a database that several processes use.

A chain has an epoch, which rises when it is claimed, let go, or changed with no owner. Every write checks it. So a
process that has lost a chain, or holds an old copy of one, writes nothing; and with no `sent`, it sends nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, bindparam, or_, select, update
from sqlalchemy.dialects.postgresql import insert

from chains.execution.chain import Chain
from chains.execution.ports import Superseded
from gateway.store.database import Database
from gateway.store.journal import Owner, SqlJournal, owner_in, row_of
from gateway.store.results import Results
from gateway.store.schema import chains
from security.audit import AuditEntry

_AT_EPOCH = chains.c.id == bindparam("chain"), chains.c.epoch == bindparam("known")
_STILL_AT_EPOCH = select(chains.c.id).where(*_AT_EPOCH).with_for_update(read=True)
_DISOWN = update(chains).where(*_AT_EPOCH).values(owner=None, epoch=chains.c.epoch + 1)
_STANDINGS = select(chains.c.id, chains.c.user, chains.c.session_id, chains.c.epoch, chains.c.owner)
_OWNED = chains.c.owner.is_not(None)
_OF_A_TURN = _STANDINGS.where(
    chains.c.user == bindparam("user"),
    or_(~_OWNED & (chains.c.status == "paused"), _OWNED & (chains.c.session_id == bindparam("session"))),
).order_by(chains.c.stopped_at)


@dataclass(frozen=True)
class Standing:
    id: str
    user: str
    session_id: str
    epoch: int
    owner: Owner | None


class FencedJournal(SqlJournal):
    def __init__(self, database: Database, audited: Callable[[Chain], AuditEntry], results: Results, me: Owner) -> None:
        super().__init__(database, audited, results)
        self.me, self._signature = me, me.model_dump_json()
        self.owned: dict[str, Chain] = {}

    async def claim(self, chain: Chain) -> None:
        """For the holder of its lock. Raises Superseded if the copy is old."""
        row = row_of(chain) | {"id": chain.id, "epoch": chain.epoch + 1, "owner": self._signature}
        await self._database.transact(lambda connection: _put(connection, chain, row, False), "claim", flush=False)
        chain.epoch += 1
        self.owned[chain.id] = chain

    async def seize(self, chain: Standing) -> bool:
        """For the holder of its lock. False if it was let go in good order. Only the owner and the epoch change."""
        left = or_(_OWNED, chains.c.status == "running")
        statement = update(chains).where(*_AT_EPOCH, left).values(owner=self._signature, epoch=chains.c.epoch + 1)
        return bool(
            await self._database.transact(lambda connection: connection.execute(statement, _at(chain)).rowcount)
        )

    async def release(self, chain: Chain) -> None:
        """A copy that another process read in mid-run has the owner's epoch, so that must not outlast the run."""
        if self.owned.pop(chain.id, None):
            chain.epoch += await self._database.transact(
                lambda connection: connection.execute(_DISOWN, _at(chain)).rowcount, flush=False
            )

    async def is_current(self, chain: Chain) -> bool:
        return (
            await self._database.transact(lambda connection: connection.scalar(_STILL_AT_EPOCH, _at(chain))) is not None
        )

    async def save_chain(self, chain: Chain) -> None:
        idle = chain.id not in self.owned
        if any(step.withheld and not step.forgotten for step in chain.steps.values()):
            chain.secrets_at = self._signature
        await super().save_chain(chain)
        chain.epoch += idle

    async def standings(self, user: str, session_id: str | None) -> list[Standing]:
        """Of the user's paused chains, and of the session's that are at work."""
        return await self._standings(_OF_A_TURN, {"user": user, "session": session_id})

    async def all_owned(self) -> list[Standing]:
        return await self._standings(_STANDINGS.where(_OWNED), {})

    async def _standings(self, query: Executable, values: dict[str, Any]) -> list[Standing]:
        rows = await self._database.look_up(query, values)
        return [Standing(row.id, row.user, row.session_id, row.epoch, owner_in(row.owner)) for row in rows]

    def _write_chain(self, connection: Connection, chain: Chain, row: dict[str, Any]) -> None:
        idle = chain.id not in self.owned
        _put(connection, chain, row | {"id": chain.id, "epoch": chain.epoch + idle}, idle)

    def _before_step(self, connection: Connection, chain: Chain, first: dict[str, Any] | None) -> None:
        """The row stays locked until the commit, so a takeover comes wholly before this step, or sees it."""
        if connection.scalar(_STILL_AT_EPOCH, _at(chain)) is None:
            raise Superseded


def _at(chain: Chain | Standing) -> dict[str, Any]:
    return {"chain": chain.id, "known": chain.epoch}


def _put(connection: Connection, chain: Chain, row: dict[str, Any], if_unowned: bool) -> None:
    if connection.scalar(_put_statement(tuple(row), if_unowned), row | {"known": chain.epoch}) is None:
        raise Superseded


@cache
def _put_statement(columns: tuple[str, ...], if_unowned: bool) -> Executable:
    statement, at_epoch = insert(chains), chains.c.epoch == bindparam("known")
    return statement.on_conflict_do_update(
        index_elements=["id"],
        set_={name: statement.excluded[name] for name in columns if name != "id"},
        where=at_epoch & ~_OWNED if if_unowned else at_epoch,
    ).returning(chains.c.id)

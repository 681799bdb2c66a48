"""Settle the chains that an earlier process left unfinished. Nothing resumes unasked."""

from __future__ import annotations

from chains.chain import Failure
from gateway.store.journal import SqlJournal
from voice.language.replies import reply


async def settle_interrupted(journal: SqlJournal) -> None:
    for chain in await journal.unfinished():
        for step in chain.steps.values():
            if step.status == "sent":
                step.status, step.error = "unknown", reply("interrupted")
                await journal.save_step(chain, step)
        if chain.status == "running":
            index = max((step.index for step in chain.steps.values()), default=0)
            chain.failure = Failure(index=index, message=reply("interrupted"))
        chain.status = "failed" if chain.failure else "cancelled"
        chain.consent.pending, chain.consent.grants, chain.speech = None, {}, reply("interrupted")
        await journal.save_chain(chain)

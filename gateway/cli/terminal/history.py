"""Go through the user's chains: a running server's, or with none, the database's."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing

from chains.model import Json
from gateway.cli.terminal.link import Link, Trouble, open_link
from gateway.runfiles import find_running
from gateway.settings import Settings

_PAGE = 50


def latest_chains(settings: Settings, most: int) -> list[Json]:
    if find_running(settings) is None:
        return _stored(settings, most)
    with open_link(settings) as link:
        return [chain for chain, _ in zip(_all_chains(link), range(most), strict=False)]


def chain_to_undo(link: Link, start: str | None) -> Json | None:
    """The one whose id begins so, or else the latest in the workspace that changed something."""
    if start is None:
        here = (chain for chain in _all_chains(link) if chain["workspace"] == str(link.running.workspace))
        return next((chain for chain in here if chain["inEffect"]), None)
    return chains_named(link, [start])[0]


def chains_named(link: Link, starts: list[str]) -> list[Json]:
    """The ones whose ids begin so. Raises Trouble unless each names exactly one."""
    chains = [chain for chain in _all_chains(link) if chain["chainId"].startswith(tuple(starts))]
    for start in starts:
        if (count := sum(chain["chainId"].startswith(start) for chain in chains) if start else 0) != 1:
            raise Trouble("not_found", f"{count or 'No'} chains have the id {start}. See `saychain history`.")
    return chains


def state_of(chain: Json) -> str:
    if chain["undone"]:
        done = "rolled back" if chain["status"] == "failed" else "undone"
        return f"partly {done}" if chain["compensationAvailable"] else done
    return "interrupted" if chain["interrupted"] else str(chain["status"]).replace("_", " ")


def _all_chains(link: Link) -> Iterator[Json]:
    before = None
    while chains := link.get("/v1/chains", detail=True, results=False, limit=_PAGE, before=before)["chains"]:
        yield from chains
        before = chains[-1]["chainId"]


def _stored(settings: Settings, most: int) -> list[Json]:
    """Starting a server would take seconds, and would start every MCP server too."""
    import anyio

    from chains.plan.catalog import Catalog
    from gateway.runs.answers import chain_answer
    from gateway.runs.details import detail_of, without_results
    from gateway.store.journal import SqlJournal
    from gateway.store.opening import open_store
    from gateway.store.results import Results
    from security.audit import chain_entry
    from security.permissions import OWNER
    from security.redaction import Redactor

    if not (settings.database_url or settings.database_file.exists()):
        return []
    with closing(open_store(settings)) as database:
        journal = SqlJournal(database, lambda chain: chain_entry(chain, Catalog(()), Redactor()), Results(settings))
        chains = anyio.run(journal.history, OWNER, None, None, most)
    for chain in chains:
        if chain.status == "running" and not settings.is_replica:  # Nothing is running it.
            chain.status, chain.interrupted = "paused", True
    return [without_results(detail_of(chain, chain_answer(chain), agents={})).to_json() for chain in chains]

"""What Saychain asks servers for its own needs, with the tools that their packs name."""

from __future__ import annotations

from contextlib import suppress

import anyio
from pydantic import ValidationError

from chains.execution.ports import OutcomeUnknown
from chains.model import Json
from chains.plan.catalog import RiskLevel
from gateway.upstream.servers import WORKSPACE, Servers
from security.permissions import Caller, ToolPolicy
from security.weighing import Measure
from voice.nlu.grounding.index import NameIndex
from voice.nlu.grounding.symbols import SymbolTable
from voice.nlu.intent import Kind

_NAMES_PATIENCE_SECONDS = 1
_UNSEEN = "unseen"
"""With no version at all, an approval asked for while the server was away would hold whatever its targets became."""


class Surveys:
    def __init__(self, servers: Servers, seconds: float) -> None:
        self._servers, self._seconds = servers, seconds
        self._names, self._version, self._listing = NameIndex({}), None, anyio.Lock()
        self._begun, self._latest = 0, (0, "")
        """How many listings have begun; and the number and the place of the one that `_names` came from."""

    async def names(self, working_directory: str) -> NameIndex:
        """What exists now. The workspace server only tells what has changed."""
        servers, lists = self._servers, dict[str, Json]()
        for server, supervisor in list(servers.supervisors.items()):
            if supervisor.state == "ready" and (pack := servers.packs.get(server)) and pack.names:
                lists |= _sound((await self._ask(server, pack.names, {}, _NAMES_PATIENCE_SECONDS) or {}).get("lists"))
        begun_before = self._begun
        async with self._listing:
            # Those who waited together share one listing, which began after they had all asked.
            if self._latest[0] > begun_before and self._latest[1] == working_directory:
                return self._names
            self._begun += 1
            # Until the changes have been taken in, there is no version to go on from.
            asked, self._version = {"near": working_directory, "since": self._version}, None
            news = await self._ask("workspace", servers.packs["workspace"].names, asked)
            if news is None:
                return NameIndex({}, ["."], lists)
            added: dict[str, Kind] = dict.fromkeys(news["folders"], "folder")
            added.update(dict.fromkeys(news["files"], "file"))
            symbols = SymbolTable() if news["whole"] else self._names.symbols
            symbols = symbols.changed(news["symbols"], news["allSymbols"])
            rest = news["unexplored"], lists | news["lists"], news.get("problem"), symbols
            if news["whole"]:
                self._names = await anyio.to_thread.run_sync(NameIndex(added, *rest).indexed)
            else:
                self._names = self._names.changed(added, news["gone"], *rest)
            self._version, self._latest = news["version"], (self._begun, working_directory)
            return self._names

    async def words_in(self, paths: list[str], policy: ToolPolicy, caller: Caller) -> tuple[str, ...]:
        spec = self._servers.catalog.get((WORKSPACE, "read_file"))
        if not (paths and spec and policy.permits(caller, spec) and spec.risk({}) is RiskLevel.LOW):
            return ()
        return tuple((await self._ask(WORKSPACE, "list_words", {"paths": paths}) or {}).get("words", ()))

    async def versions(self, server: str, targets: tuple[str, ...]) -> str | None:
        pack = self._servers.packs.get(server)
        answer = await self._ask(server, pack.versions if pack else None, {"paths": list(targets)})
        if answer is None and server == WORKSPACE and self._servers.is_far(server):
            return _UNSEEN
        return str(answer.get("version")) if answer else None

    async def measure(self, server: str, paths: list[str]) -> Measure:
        pack = self._servers.packs.get(server)
        with suppress(ValidationError):
            return Measure.model_validate(
                await self._ask(server, pack.measure if pack else None, {"paths": paths}) or {}
            )
        return Measure()

    async def secrets_among(self, paths: list[str]) -> list[str]:
        return list((await self._ask(WORKSPACE, "find_secrets", {"paths": paths}) or {}).get("paths", ()))

    async def mark_secrets(self, paths: list[str]) -> bool:
        return await self._ask(WORKSPACE, "mark_secrets", {"paths": paths}) is not None

    async def prune(self, kept_days: float) -> int:
        """Returns the bytes that the servers' trash still holds."""
        packs = list(self._servers.packs.items())
        answers = [await self._ask(server, pack.prune, {"kept_days": kept_days}) for server, pack in packs]
        return sum(answer["bytes"] for answer in answers if answer and isinstance(answer.get("bytes"), int))

    async def _ask(self, server: str, tool: str | None, arguments: Json, seconds: float | None = None) -> Json | None:
        patience = (seconds or self._seconds) if self._servers.is_far(server) else None
        with anyio.move_on_after(patience), suppress(OutcomeUnknown):
            result = await self._servers.call(server, tool, arguments) if tool else None
            return result.output if result and result.error is None else None
        return None


def _sound(lists: object) -> Json:
    """Only the built-in server's paths are the workspace's, so another gives lists of names and nothing more."""
    if not isinstance(lists, dict):
        return {}
    tables = {kind: names for kind, names in lists.items() if isinstance(names, dict)}
    return {kind: {name: one for name, one in names.items() if isinstance(one, dict)} for kind, names in tables.items()}

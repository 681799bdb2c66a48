"""What Saychain asks servers for its own needs, with the tools that their packs name."""

from __future__ import annotations

from contextlib import suppress

import anyio
from pydantic import ValidationError

from chains.model import Json
from chains.ports import OutcomeUnknown
from gateway.upstream.servers import Servers
from security.weighing import Measure
from voice.language.names import Kind, NameIndex

_NAMES_PATIENCE_SECONDS = 1


class Surveys:
    def __init__(self, servers: Servers, seconds: float) -> None:
        self._servers, self._seconds = servers, seconds
        self._last_names: tuple[list[Json], NameIndex] = [], NameIndex({})

    async def names(self, working_directory: str) -> NameIndex:
        """What exists now. The index is only built again when that has changed."""
        listings = []
        for server, pack in list(self._servers.packs.items()):
            if pack.names and server not in self._servers.supervisors:
                listing = await self._ask(server, pack.names, {"near": working_directory})
                listings.append(listing or {"files": [], "folders": [], "unexplored": ["."]})
            elif pack.names and self._servers.supervisors[server].state == "ready":
                lists = (await self._ask(server, pack.names, {}, _NAMES_PATIENCE_SECONDS) or {}).get("lists")
                listings.append({"files": [], "folders": [], "unexplored": [], "lists": _sound(lists)})
        if listings != self._last_names[0]:
            kinds: dict[str, Kind] = {}
            for listing in listings:
                kinds |= dict.fromkeys(listing["folders"], "folder") | dict.fromkeys(listing["files"], "file")
            unexplored = (path for one in listings for path in one["unexplored"])
            lists = {kind: names for one in reversed(listings) for kind, names in one.get("lists", {}).items()}
            problem = next((one["problem"] for one in listings if "problem" in one), None)
            self._last_names = listings, NameIndex(kinds, unexplored, lists, problem)
        return self._last_names[1]

    async def versions(self, server: str, targets: tuple[str, ...]) -> str | None:
        pack = self._servers.packs.get(server)
        answer = await self._ask(server, pack.versions if pack else None, {"paths": list(targets)})
        return str(answer.get("version")) if answer else None

    async def measure(self, server: str, paths: list[str]) -> Measure:
        pack = self._servers.packs.get(server)
        with suppress(ValidationError):
            return Measure.model_validate(
                await self._ask(server, pack.measure if pack else None, {"paths": paths}) or {}
            )
        return Measure()

    async def prune(self, kept_days: float) -> int:
        """Returns the bytes that the servers' trash still holds."""
        packs = list(self._servers.packs.items())
        answers = [await self._ask(server, pack.prune, {"kept_days": kept_days}) for server, pack in packs]
        return sum(answer["bytes"] for answer in answers if answer and isinstance(answer.get("bytes"), int))

    async def _ask(self, server: str, tool: str | None, arguments: Json, seconds: float | None = None) -> Json | None:
        patience = (seconds or self._seconds) if server in self._servers.supervisors else None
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

"""Build the gateway from its parts, and take it down in order."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager

import anyio
from filelock import FileLock, Timeout

from chains.executor import ChainExecutor
from gateway.conversation.core import Core
from gateway.conversation.hub import EventHub
from gateway.conversation.runner import Runner
from gateway.conversation.service import Conversation
from gateway.conversation.session import Sessions
from gateway.conversation.understanding import Understanding
from gateway.conversation.upkeep import Upkeep
from gateway.settings import Settings, SettingsError, owner_token
from gateway.store.database import Database
from gateway.store.idempotency import IdempotencyStore
from gateway.store.journal import SqlJournal
from gateway.store.sessions import SessionStore
from gateway.upstream.packfile import built_in_packs
from gateway.upstream.servers import connect
from gateway.upstream.session_server import build_session_server
from gateway.workspace.sandbox import Bounds, Sandbox
from gateway.workspace.server import build_server
from security.gatekeeper import Gatekeeper
from security.tokens import Tokens, new_token
from voice.language.lexicon import english
from voice.language.mapper import VoiceCommandMapper
from voice.language.phrasebook import Idioms, Phrasebook
from voice.language.routing.model import EmbeddingModel
from voice.speech.engine import SpeechEngine
from voice.speech.synthesizer import pronounce


def sandbox_for(settings: Settings) -> Sandbox:
    limits = settings.limits
    bounds = Bounds(limits.output_bytes, limits.walk_entries, limits.walk_seconds)
    return Sandbox(settings.workspace, [settings.home], bounds)


@contextmanager
def _only_user_of_home(settings: Settings) -> Iterator[None]:
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        held = FileLock(settings.home / "lock").acquire(blocking=False)
    except Timeout:
        raise SettingsError(
            f"Another Saychain is using {settings.home}. Stop it, or give this one its own SAYCHAIN_HOME."
        ) from None
    with held:
        yield


@asynccontextmanager
async def open_core(settings: Settings, clock: Callable[[], float] = time.time) -> AsyncIterator[Core]:
    limits, packs = settings.limits, built_in_packs()
    with _only_user_of_home(settings), closing(Database(settings.home / "saychain.db")) as database:
        tokens = Tokens(owner_token(settings, new_token()))
        built_in = {
            "workspace": build_server(sandbox_for(settings), settings.home),
            "session": build_session_server(),
        }
        async with connect(built_in, packs, limits.tool_seconds) as servers, anyio.create_task_group() as tasks:
            catalog, journal = servers.catalog, SqlJournal(database)
            gatekeeper = Gatekeeper(catalog, servers.versions, limits.approval_seconds, clock)
            executor = ChainExecutor(catalog, servers, journal, gatekeeper, limits, clock)
            phrasebook = Phrasebook((pack.wording for pack in packs.values()), catalog, english())
            model = EmbeddingModel(settings.router)
            mapper = VoiceCommandMapper(phrasebook, Idioms(english()), pronounce, limits, model)
            understanding = Understanding(mapper, servers)
            sessions = Sessions(SessionStore(database), str(settings.workspace))
            hub = EventHub(limits.event_bytes, limits.unsent_event_bytes, clock())
            runner = Runner(executor, journal, sessions, hub, phrasebook, limits.spoken_characters, tasks)
            conversation = Conversation(sessions, understanding, runner, hub, limits.approval_seconds, clock)
            upkeep = Upkeep(runner, servers, settings)
            await upkeep.recover()
            try:
                yield Core(
                    settings,
                    tokens,
                    servers,
                    conversation,
                    SpeechEngine(settings.speech),
                    IdempotencyStore(database),
                    upkeep,
                )
            finally:
                with anyio.CancelScope(shield=True):
                    await runner.stop_all()

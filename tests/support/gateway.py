import os
import tempfile
import time
import uuid
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import anyio
from mcp.server.mcpserver.tools import Tool

from chains.plan.nodes import Call, Plan, in_sequence
from chains.plan.references import Constant
from gateway import assembly
from gateway.conversation.turn import Turn
from gateway.library import library
from gateway.settings import Settings
from gateway.store.audit import AuditFilter
from gateway.store.sqlite import SqliteDatabase
from gateway.workspace import server as workspace_server
from security.permissions import THE_OWNER
from security.tokens import Token, new_token
from tests.support import trees
from voice.nlu.phrasebook import Phrasebook

_PHRASEBOOKS, _TOOLS = [], {}


def _phrasebook(wordings, catalog, lexicon):
    """Hundreds of gateways have the same tools, and each would compile the same templates again."""
    key = list(catalog), wordings
    for known, phrasebook in _PHRASEBOOKS:
        if known == key:
            return phrasebook
    _PHRASEBOOKS.append((key, phrasebook := Phrasebook(wordings, catalog, lexicon)))
    return phrasebook


def _tool(method, **options):
    """Describing the workspace's tools is most of the time that a gateway takes to open."""
    if method.__func__ not in _TOOLS:
        _TOOLS[method.__func__] = Tool.from_function(method, **options).model_copy(update={"fn": None})
    return _TOOLS[method.__func__].model_copy(update={"fn": method})


@cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        SqliteDatabase(file := Path(folder, "db")).close()
        return file.read_bytes()


assembly.Phrasebook, workspace_server.Tool = _phrasebook, SimpleNamespace(from_function=_tool)
library.read_template, library.read_workflow = cache(library.read_template), cache(library.read_workflow)


class Clock:
    """Real time, which a test can move on."""

    def __init__(self):
        self.ahead = 0

    def __call__(self):
        return time.time() + self.ahead


class Gateway:
    def __init__(self, core, clock):
        self.core, self.clock, self.workspace = core, clock, core.settings.workspace
        self.session = "one"

    def start_over(self, files):
        """For a gateway that tests share, in any order: a question that one left open must not meet the next."""
        self.session = uuid.uuid4().hex
        self.lay(files)

    def lay(self, files):
        trees.lay(self.workspace, files)

    @property
    def files(self):
        return trees.read(self.workspace)

    async def token(self, role="operator", user="owner", **lists):
        """A caller with a token of their own, to pass as `caller`."""
        token = Token(id=uuid.uuid4().hex, user=user, role=role, created_at=self.clock(), **lists)
        await self.core.admission.tokens.add(token, new_token())
        return token.caller

    async def audit(self, **wanted):
        return await self.core.auditor.store.page(AuditFilter(**wanted), 1000)

    async def begin(self, text, session=None, user=None, caller=THE_OWNER, **more):
        caller = await self.token(user=user) if user else caller
        turn = Turn(caller, session or self.session, text, more.pop("began_at", self.clock()), **more)
        return await self.core.conversation.take(turn)

    async def say(self, text, **more):
        with anyio.fail_after(30):
            return await (await self.begin(text, **more)).answer()

    async def do(self, text, **more):
        """Say it, and confirm whatever is asked."""
        answer = await self.say(text, **more)
        while answer.status == "needs_confirmation":
            answer = await self.say(answer.confirmation.phrase, **more)
        return answer

    async def call(self, *calls, session=None, confirm=True):
        """Run a chain of (server, tool, arguments), without words."""
        nodes = [
            Call(
                index=n, command=n, server=server, tool=tool, arguments={k: Constant(value=v) for k, v in given.items()}
            )
            for n, (server, tool, given) in enumerate(calls)
        ]
        turn = Turn(THE_OWNER, session or self.session, "", self.clock())
        with anyio.fail_after(60):
            answer = await (await self.core.conversation.run_plan(turn, Plan(root=in_sequence(nodes)))).answer()
        while confirm and answer.status == "needs_confirmation":
            answer = await self.say(answer.confirmation.phrase, session=session)
        return answer

    def events(self, session=None, user="owner"):
        return self.core.conversation.hub.subscribe(user, session or self.session)


class Chat:
    """One session of a gateway."""

    def __init__(self, gateway):
        self.gateway, self.session, self.lay = gateway, uuid.uuid4().hex, gateway.lay

    @property
    def files(self):
        return self.gateway.files

    async def say(self, text, **more):
        return await self.gateway.say(text, session=self.session, **more)


class Gate:
    """A program that runs until the test lets it go. `command` is what to say."""

    def __init__(self, folder):
        self._pipe = folder / "gate"
        os.mkfifo(self._pipe)
        self.command = f'run "cat {self._pipe}"'

    async def open(self):
        with anyio.fail_after(30):
            await anyio.to_thread.run_sync(self._pipe.write_text, "", abandon_on_cancel=True)


async def next_event(subscription, kind, **fields):
    with anyio.fail_after(30):
        async for event in subscription:
            if event.type == kind and fields.items() <= event.body.items():
                return event.body
    raise AssertionError(f"the events ended before {kind}")


@asynccontextmanager
async def open_gateway(folder, home=None, **settings):
    (folder / "workspace").mkdir(exist_ok=True)
    clock = Clock()
    chosen = Settings(
        home=home or folder / "home", workspace=folder / "workspace", speech={"enabled": False}, **settings
    )
    if not chosen.database_url and not chosen.home.exists():
        chosen.home.mkdir(parents=True, mode=0o700)
        chosen.database_file.write_bytes(_empty_database())  # It is quicker than migrating.
    async with assembly.open_core(chosen, clock) as core:
        yield Gateway(core, clock)

"""What a conversation remembers between turns."""

from __future__ import annotations

import hashlib
import json
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from pydantic import Field

from chains.execution.approval import Actor
from chains.execution.chain import Chain
from chains.execution.locks import Locks
from chains.execution.ports import Denied, JournalFailed
from chains.model import Record
from chains.plan.nodes import Plan
from chains.plan.references import Context
from gateway.store.sessions import SessionStore
from security.permissions import OWNER, Caller
from voice.dialogue.state import DialogueState
from voice.language.replies import reply
from voice.nlu.grounding.aliases import aliases_in, with_aliases
from voice.nlu.result import Focus

SESSION = "session"


class Session(Record):
    id: str
    user: str
    workspace: str
    opened_by: Actor | None = None
    alias_token: str | None = None
    """The viewer's or agent's token that opened it. Aliases that are made in it are kept for that token alone."""
    user_aliases: dict[str, str] = Field(default_factory=dict, exclude=True)
    context: Context = Context()
    dialogue: DialogueState = Field(default_factory=DialogueState)
    heard_of: list[str] = Field(default_factory=list)
    """The interrupted chains that it has been told about."""
    told: tuple[str, int] | None = None
    """A chain, and how far "more" has read its result."""

    def new_chain(self, transcript: str, plan: Plan, now: float, actor: Actor) -> Chain:
        return Chain(
            id=uuid.uuid4().hex,
            user=self.user,
            session_id=self.id,
            workspace=self.workspace,
            transcript=transcript,
            plan=plan,
            created_at=now,
            started_by=actor,
            actor=actor,
            start_context=self.context,
            context=self.context,
        )

    def admit(self, caller: Caller) -> None:
        """Raises Denied. An agent could otherwise read a person's open question, or swap it before their yes."""
        if self.opened_by and not caller.may_steer(self.opened_by):
            raise Denied(reply("notYourSession"))

    def seen_by(self, caller: Caller) -> Session:
        """A person who speaks in a token's session doesn't mean that token's aliases."""
        if not (self.alias_token and caller.speaks_for_user):
            return self
        return self.model_copy(update={"context": with_aliases(self.context, self.user_aliases)})

    def absorb(self, chain: Chain, focus: Focus) -> None:
        """Take on what a stopped chain did to the working directory, the variables, and what "it" means."""
        if chain.ended and chain.context != chain.start_context:
            # Only what it set itself: other chains may have run while it did.
            start, end = chain.start_context, chain.context
            moved = end.working_directory != start.working_directory
            variables = {name: value for name, value in end.variables.items() if start.variables.get(name) != value}
            directory = (end if moved else self.context).working_directory
            self.move_to(Context(working_directory=directory, variables=self.context.variables | variables))
        self.dialogue.stop_chain(chain, focus)

    def move_to(self, context: Context) -> None:
        if context.working_directory != self.context.working_directory:
            self.dialogue.leave_directory(self.context.working_directory)
        self.context = context


class Sessions:
    def __init__(self, store: SessionStore, workspace: str, locks: Locks) -> None:
        self._store, self._workspace, self._locks = store, workspace, locks
        self._unsaved: dict[tuple[str, str], tuple[str | None, str]] = {}
        """Records that couldn't be saved, each after the one that it was to replace."""
        # They outlast sessions, in a record whose id no session can have.
        self._aliases_id = f"aliases in {workspace}"
        self._page_id = f"page.{hashlib.sha256(workspace.encode(errors='replace')).hexdigest()[:16]}"

    def page_id(self, caller: Caller) -> str:
        """The session that all of a user's tabs share. A token that can't speak for the user has one to itself."""
        return self._page_id if caller.speaks_for_user else f"{self._page_id}:{caller.token}"

    async def read(self, user: str, session_id: str) -> Session:
        return await self._session_in(await self._store.get_both(user, session_id, self._aliases_id), user, session_id)

    async def preview(self, caller: Caller, session_id: str) -> Session:
        """As the caller's next turn would find it. Raises Denied."""
        session = await self.read(caller.user, session_id)
        session.admit(caller)
        await self.open_aliases(session, caller)
        return session

    async def open_aliases(self, session: Session, caller: Caller) -> None:
        """One who doesn't speak for the user can use the user's aliases, but not change them."""
        if not (caller.speaks_for_user or session.alias_token == caller.token):
            session.alias_token = caller.token
            await self._load_aliases(session)

    def blank(self, user: str, session_id: str) -> Session:
        # A page's id is no secret, so its session mustn't go to whichever token speaks in it first.
        stem, _, token = session_id.partition(":")
        opener = Actor(token_id=token or OWNER) if stem == self._page_id else None
        return Session(id=session_id, user=user, workspace=self._workspace, opened_by=opener)

    @asynccontextmanager
    async def edit(self, user: str, session_id: str) -> AsyncIterator[Session]:
        """One editor at a time. Changes are saved on the way out."""
        async with self._locks.hold(SESSION, user, session_id):
            stored = await self._store.get_both(user, session_id, self._aliases_id)
            session = await self._session_in(stored, user, session_id)
            before, aliases = session.model_dump_json(), aliases_in(session.context)
            yield session
            # By now the turn may have set a chain going, so its caller must not be told that it failed.
            with suppress(JournalFailed):
                await self._keep_aliases(session, aliases, aliases_in(session.context))
            if (after := session.model_dump_json()) != before or (user, session_id) in self._unsaved:
                await self._keep(user, session_id, stored.get(session_id), after)

    async def _session_in(self, stored: dict[str, str], user: str, session_id: str) -> Session:
        record = self._latest(user, session_id, stored.get(session_id))
        session = Session.model_validate_json(record) if record else None
        # What a session remembers means nothing in another workspace.
        if session is None or session.workspace != self._workspace:
            session = self.blank(user, session_id)
        session.user_aliases = self._aliases_in(user, self._aliases_id, stored.get(self._aliases_id))
        await self._load_aliases(session)
        return session

    async def _load_aliases(self, session: Session) -> None:
        user, record_id = session.user, self._aliases_id_of(session)
        own = self._aliases_in(user, record_id, await self._store.get(user, record_id)) if session.alias_token else {}
        session.context = with_aliases(session.context, session.user_aliases | own)

    def _aliases_id_of(self, session: Session) -> str:
        return f"{session.alias_token}'s {self._aliases_id}" if session.alias_token else self._aliases_id

    def _latest(self, user: str, record_id: str, stored: str | None) -> str | None:
        """An unsaved record counts until another replica saves a later one."""
        base, unsaved = self._unsaved.get((user, record_id), (stored, stored))
        return unsaved if base == stored else stored

    async def _keep(self, user: str, record_id: str, stored: str | None, record: str) -> None:
        self._unsaved[user, record_id] = stored, record
        with suppress(JournalFailed):
            await self._store.replace(user, record_id, stored, record)
            del self._unsaved[user, record_id]

    def _aliases_in(self, user: str, record_id: str, stored: str | None) -> dict[str, str]:
        return dict(json.loads(self._latest(user, record_id, stored) or "{}"))

    async def _keep_aliases(self, session: Session, old: dict[str, str], new: dict[str, str]) -> None:
        """Only what this session changed: another may have changed others meanwhile."""
        if old != new:
            changed = {name: new.get(name, "") for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
            user, record_id = session.user, self._aliases_id_of(session)
            # A token forgets one of its user's aliases by keeping an empty one over it.
            hidden = session.user_aliases if session.alias_token else {}
            async with self._locks.hold("aliases", user):
                stored = await self._store.get(user, record_id)
                merged = self._aliases_in(user, record_id, stored) | changed
                aliases = {name: path for name, path in merged.items() if path or name in hidden}
                await self._keep(user, record_id, stored, json.dumps(aliases))

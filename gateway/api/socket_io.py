"""Socket.IO: every event of a user, or of one of their sessions."""

from __future__ import annotations

from functools import partial
from typing import Any

import anyio
import socketio
from anyio.abc import TaskGroup, TaskStatus
from starlette.requests import HTTPConnection

from chains.model import Json
from chains.ports import JournalFailed
from gateway.api.access import UNAUTHORIZED, user_of
from gateway.api.errors import ApiError, as_api_error
from gateway.api.history import REQUESTS
from gateway.conversation.core import Core
from gateway.conversation.service import NoSuchChain
from gateway.conversation.steering import NotNow
from voice.language.lexicon import Request


class EventServer:
    def __init__(self, core: Core, tasks: TaskGroup) -> None:
        self._core, self._tasks = core, tasks
        self._forwarding: dict[str, anyio.CancelScope] = {}
        # Origins are checked before a request gets here, for every route alike.
        self._server = socketio.AsyncServer(
            async_mode="asgi", cors_allowed_origins=[], max_http_buffer_size=core.settings.limits.message_bytes
        )
        self._server.on("connect", self._connect)
        self._server.on("disconnect", self._disconnect)
        for name in REQUESTS:
            self._server.on(name, partial(self._steer, REQUESTS[name]))
        self.app = socketio.ASGIApp(self._server)

    async def close(self) -> None:
        for sid in list(self._server.eio.sockets):
            with anyio.move_on_after(1):
                await self._server.eio.disconnect(sid)
        await self._server.shutdown()

    async def _connect(self, sid: str, environ: dict[str, Any], auth: Any = None) -> None:
        auth = auth if isinstance(auth, dict) else {}
        core, connection = self._core, HTTPConnection(environ["asgi.scope"])
        if "token" in auth:
            user = core.tokens.user_of_token(str(auth["token"]))
        else:
            user = user_of(connection.headers, connection.cookies, core.tokens, core.settings.port)
        if user is None:
            raise socketio.exceptions.ConnectionRefusedError(UNAUTHORIZED, {"code": "unauthorized"})
        session_id = str(auth["sessionId"]) if auth.get("sessionId") else None
        after = auth["after"] if isinstance(auth.get("after"), int) else None
        await self._server.save_session(sid, {"user": user})
        self._forwarding[sid] = await self._tasks.start(self._forward, sid, user, session_id, after)

    async def _steer(self, request: Request, sid: str, data: Any = None, *_: Any) -> Json:
        """What this returns is the client's acknowledgement. It doesn't wait for the chain: events tell the rest."""
        caller, conversation = await self._server.get_session(sid), self._core.conversation
        try:
            if not isinstance(data, dict) or not isinstance(data.get("chainId"), str):
                raise ApiError(422, "invalid_request", "Send {chainId}.")
            return (await conversation.steer(caller["user"], data["chainId"], request)).so_far.to_json()
        except (ApiError, NoSuchChain, NotNow, JournalFailed) as error:
            return as_api_error(error).body

    async def _disconnect(self, sid: str, _reason: object = None) -> None:
        if scope := self._forwarding.pop(sid, None):
            scope.cancel()

    async def _forward(
        self, sid: str, user: str, session_id: str | None, after: int | None, task_status: TaskStatus[anyio.CancelScope]
    ) -> None:
        with anyio.CancelScope() as scope, self._core.conversation.hub.subscribe(user, session_id) as subscription:
            if after is not None:
                self._core.conversation.hub.replay(user, subscription, after)
            task_status.started(scope)
            async for event in subscription:
                await self._server.emit(event.type, event.body, to=sid)
            self._forwarding.pop(sid, None)
            await self._server.disconnect(sid)

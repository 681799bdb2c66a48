"""The compose file's team, as plain processes on loopback."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2

from benchmarks.cluster import Daemon, Nginx, Postgres, Redis

PROGRAMS = "initdb", "redis-server", "nginx"
_WORKSPACE_TOKEN = "only-for-the-workspace-server"


class Saychain(Daemon):
    def __init__(self, *arguments: str, **settings: str) -> None:
        super().__init__()
        self.url, self._arguments = f"http://127.0.0.1:{self.port}", arguments
        self.variables = {f"SAYCHAIN_{name.upper()}": value for name, value in settings.items()}
        self.variables.setdefault("SAYCHAIN_HOME", str(self.folder / "home"))

    def _command(self) -> list[str]:
        return [str(Path(sys.executable).with_name("saychain")), *self._arguments, "--port", str(self.port)]

    def _answers(self) -> bool:
        """It listens before it is ready, and answers only then."""
        try:
            return httpx2.get(f"{self.url}/healthz", trust_env=False, verify=False, timeout=1).status_code in (200, 401)
        except httpx2.TransportError:
            return False


@dataclass(frozen=True)
class Layout:
    postgres: Postgres
    redis: Redis
    workspace_server: Saychain
    replicas: list[Saychain]
    nginx: Nginx
    settings: dict[str, str]
    """The replicas'."""

    @property
    def workspace(self) -> Path:
        return self.workspace_server.folder / "workspace"


@contextmanager
def team_layout(postgres: Postgres, token: str, **more: str) -> Iterator[Layout]:
    with ExitStack() as stack:
        redis = stack.enter_context(Redis())
        far = Saychain("workspace-server", "--http", "--workspace", "workspace", token=_WORKSPACE_TOKEN)
        (far.folder / "workspace").mkdir()
        settings = more | {
            "home": str(redis.folder / "home"),
            "token": token,
            "database_url": postgres.new_database(),
            "team__redis_url": redis.url,
            "workspace_server__url": far.url,
            "workspace_server__token": _WORKSPACE_TOKEN,
        }
        replicas = [Saychain("serve", "--no-browser", "--no-speech", **settings) for _ in range(2)]
        for one in (far, *replicas):  # Together, as compose starts them.
            one.launch()
            stack.callback(shutil.rmtree, one.folder)
            stack.callback(one.stop)
        for one in (far, *replicas):
            one.wait()
        nginx = stack.enter_context(Nginx([one.port for one in replicas]))
        yield Layout(postgres, redis, far, replicas, nginx, settings)

"""Real PostgreSQL, Redis and nginx on loopback, each of its user's own, so that it can be stopped and started."""

from __future__ import annotations

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path
from typing import ClassVar, Self

_NGINX_CONFIG = Path(__file__).parent.parent / "deploy" / "nginx.conf"
_SECONDS = 60


def find(program: str) -> str | None:
    """Debian keeps PostgreSQL's programs, and nginx, off a user's path."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1])]
    return shutil.which(program, path=os.pathsep.join(folders))


def has(*programs: str) -> bool:
    return all(map(find, programs))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Daemon:
    stop_signal: ClassVar[int] = signal.SIGTERM

    def __init__(self, user: str | None = None) -> None:
        self.port, self.folder, self._user = free_port(), Path(tempfile.mkdtemp(prefix="saychain-")), user
        if user:
            shutil.chown(self.folder, user)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        deadline, log = time.monotonic() + _SECONDS, self.folder / "log"
        with log.open("a") as output:
            self._process = subprocess.Popen(
                self._command(), cwd=self.folder, user=self._user, stdout=output, stderr=output
            )
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self._process.kill()
                raise RuntimeError(log.read_text())
            time.sleep(0.02)

    def stop(self) -> None:
        self._process.send_signal(self.stop_signal)
        self._process.wait(_SECONDS)

    def _command(self) -> list[str]:
        raise NotImplementedError

    def _answers(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Daemon):
    stop_signal = signal.SIGINT

    def __init__(self, durable: bool = True) -> None:
        super().__init__("nobody" if os.geteuid() == 0 else None)  # It refuses to run as root.
        self._durable = durable
        command = [
            str(find("initdb")),
            "--no-sync",
            "--auth=trust",
            "--username=saychain",
            "--encoding=UTF8",
            "--no-locale",
            "data",
        ]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, capture_output=True)

    def url(self, database: str) -> str:
        return f"postgresql://saychain@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := f'saychain_{uuid.uuid4().hex}')}")
        return self.url(name)

    def _command(self) -> list[str]:
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [str(Path(str(find("initdb"))).with_name("postgres")), *place, *["-F"] * (not self._durable)]

    def _answers(self) -> bool:
        import psycopg

        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Daemon):
    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"

    def _command(self) -> list[str]:
        return [str(find("redis-server")), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class Nginx(Daemon):
    """With the config that is shipped. Only its addresses differ."""

    def __init__(self, ports: list[int]) -> None:
        super().__init__()
        self.url, shipped = f"http://127.0.0.1:{self.port}", _NGINX_CONFIG.read_text()
        for number, port in enumerate(ports, 1):
            shipped = shipped.replace(f"replica-{number}:8765", f"127.0.0.1:{port}")
        shipped = shipped.replace("listen 8765", f"listen 127.0.0.1:{self.port}")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = "daemon off; master_process off; pid pid; events { worker_connections 4096; }"
        (self.folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch}\n{shipped} }}")

    def _command(self) -> list[str]:
        return [str(find("nginx")), "-p", str(self.folder), "-e", "stderr", "-c", "nginx.conf"]

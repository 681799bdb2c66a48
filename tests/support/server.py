import logging
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil
from typer.testing import CliRunner
from websockets.sync.client import connect

from gateway.cli.app import app

TOKEN = "test-token"
AUTH = {"Authorization": f"Bearer {TOKEN}"}
_NO_SEARCH = {"SAYCHAIN_LLM__SEARCH": "[]"}
"""Or the doctor would try whatever model this machine runs."""
PROGRAM = str(Path(sys.executable).with_name("saychain"))


def wait_until(condition, seconds=60):
    """For a state in another process that announces no event."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, "waited too long"
        threading.Event().wait(min(0.02 + waited / 10, 0.25))  # Asking costs both sides processor time.
    return value


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@dataclass
class Server:
    url: str
    http: httpx2.Client
    workspace: Path
    process: subprocess.Popen
    log: Path

    def say(self, text, session=None, **more):
        response = self.http.post("/v1/commands", json={"text": text, "sessionId": session, **more})
        assert response.status_code == 200, response.text
        return response.json()

    def cli(self, *arguments, **options):
        return cli(self.workspace.parent, *arguments, **options)

    def token(self, *options):
        """The headers for a new token."""
        return {"Authorization": f"Bearer {self.cli('token', 'create', *options).stdout.strip()}"}

    def upload(self, audio, path="/v1/commands", **fields):
        return self.http.post(path, files={"audio": ("clip", audio)}, data=fields)

    def socket(self, **options):
        options.setdefault("additional_headers", AUTH)
        return connect(f"ws{self.url[4:]}/v1/voice", max_size=None, proxy=None, **options)


def environment(folder, **more):
    return os.environ | {"SAYCHAIN_HOME": str(folder / "home"), "SAYCHAIN_TOKEN": TOKEN} | _NO_SEARCH | more


def cli(folder, *arguments, input=None, env=None):
    """In this process, to save the time that a new one takes to start."""
    variables = {"SAYCHAIN_HOME": str(folder / "home"), "SAYCHAIN_TOKEN": TOKEN} | _NO_SEARCH | (env or {})
    handlers = logging.root.handlers[:]
    levels = {name: logging.getLogger(name).level for name in ("saychain", "saychain.library")}
    try:
        with ThreadPoolExecutor(1) as pool:  # Commands start an event loop of their own.
            invoke = CliRunner().invoke
            return pool.submit(invoke, app, list(map(str, arguments)), input, variables, False).result(120)
    finally:
        logging.root.handlers[:] = handlers
        for name, level in levels.items():
            logging.getLogger(name).setLevel(level)


@contextmanager
def running_server(folder, speech=False, env=None, program=(PROGRAM,), flags=()):
    workspace, log = folder / "workspace", folder / "log"
    workspace.mkdir(exist_ok=True)
    command = [*program, "serve", "--no-browser", "--port", "0", "--workspace", str(workspace), *map(str, flags)]
    threads = (
        "1" if "PYTEST_XDIST_WORKER" in os.environ else "0"
    )  # On busy cores, Whisper's threads wait for each other.
    variables = environment(folder, SAYCHAIN_SPEECH__ENABLED=str(speech), SAYCHAIN_SPEECH__THREADS=threads) | (
        env or {}
    )
    with (
        log.open("w") as errors,
        subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            url = next((line.split()[-1] for line in process.stdout if line.startswith("Open ")), None)
            assert url, log.read_text()
            with httpx2.Client(base_url=url, headers=AUTH, timeout=60, trust_env=False, verify=False) as http:
                wait_until(
                    lambda: all(m["state"] != "loading" for m in http.get("/v1/status").json()["speech"].values())
                )
                yield Server(url, http, workspace, process, log)
        finally:
            process.terminate()
            try:
                process.wait(20)
            finally:
                process.kill()

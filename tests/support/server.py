import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil
from websockets.sync.client import connect

TOKEN = "test-token"
AUTH = {"Authorization": f"Bearer {TOKEN}"}
PROGRAM = str(Path(sys.executable).with_name("saychain"))


def wait_until(condition, seconds=60):
    """For a state in another process that announces no event."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited too long"
        threading.Event().wait(0.02)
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

    def upload(self, audio, path="/v1/commands", **fields):
        return self.http.post(path, files={"audio": ("clip", audio)}, data=fields)

    def socket(self, **options):
        options.setdefault("additional_headers", AUTH)
        return connect(f"ws{self.url[4:]}/v1/voice", max_size=None, proxy=None, **options)


def environment(folder, **more):
    return os.environ | {"SAYCHAIN_HOME": str(folder / "home"), "SAYCHAIN_TOKEN": TOKEN} | more


@contextmanager
def running_server(folder, speech=False, env=None, program=(PROGRAM,)):
    workspace, log = folder / "workspace", folder / "log"
    workspace.mkdir(exist_ok=True)
    command = [*program, "serve", "--no-browser", "--port", "0", "--workspace", str(workspace)]
    variables = environment(folder, SAYCHAIN_SPEECH__ENABLED=str(speech)) | (env or {})
    with (
        log.open("w") as errors,
        subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            url = next((line.split()[-1] for line in process.stdout if line.startswith("Open ")), None)
            assert url, log.read_text()
            with httpx2.Client(base_url=url, headers=AUTH, timeout=60, trust_env=False) as http:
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

"""A real server on a copy of the demo workspace."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2

TOKEN = "benchmark"
_DEMO = Path(__file__).parent.parent / "examples" / "demo-workspace"
_START_SECONDS = 600


@dataclass(frozen=True)
class Server:
    http: httpx2.Client
    workspace: Path
    pid: int


@contextmanager
def running_server(speech: bool, *flags: str, **variables: str) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(shutil.copytree(_DEMO, Path(scratch, "workspace")))
        settings = {
            "SAYCHAIN_HOME": f"{scratch}/home",
            "SAYCHAIN_TOKEN": TOKEN,
            "SAYCHAIN_SPEECH__ENABLED": str(speech),
            "SAYCHAIN_LIMITS__REQUESTS_PER_SECOND": "100000",
        }
        command = [str(Path(sys.executable).with_name("saychain")), "serve", "--no-browser", "--port", "0", *flags]
        with subprocess.Popen(
            command, cwd=workspace, env=os.environ | settings | variables, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                assert process.stdout
                address = next(line.split()[-1] for line in process.stdout if line.startswith("Open "))
                with httpx2.Client(
                    base_url=address, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=300, trust_env=False
                ) as http:
                    _await_speech(http)
                    yield Server(http, workspace, process.pid)
            finally:
                process.terminate()


def _await_speech(http: httpx2.Client) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while any(model["state"] == "loading" for model in http.get("/v1/status").json()["speech"].values()):
        if time.monotonic() > deadline:
            raise SystemExit("The speech models didn't load in time.")
        time.sleep(0.1)

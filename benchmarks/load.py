"""Typed three-step chains a second, from many clients at once: on one process, and on the team layout."""

from __future__ import annotations

import json
import statistics
import time
from pathlib import Path
from urllib.parse import urlsplit

import anyio
from anyio.streams.buffered import BufferedByteReceiveStream

from benchmarks import cluster
from benchmarks.harness import TOKEN, running_server
from benchmarks.layout import PROGRAMS, team_layout

CLIENTS, SECONDS = (5, 50, 500), 15
_WORDS = "read notes.txt, list the files in docs and then create out/{client}-{turn}.txt"
_UNMETERED = {"limits__requests_per_second": "100000", "limits__request_burst": "100000"}


async def _post(address: str, body: bytes) -> bytes:
    """A client library would take much of one of the cores that are being measured."""
    place = urlsplit(address)
    head = f"POST /v1/commands HTTP/1.0\r\nHost: {place.netloc}\r\nAuthorization: Bearer {TOKEN}\r\n"
    async with await anyio.connect_tcp(str(place.hostname), int(place.port or 80)) as stream:
        await stream.send(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        return b"".join([part async for part in BufferedByteReceiveStream(stream)]).partition(b"\r\n\r\n")[2]


async def _load(address: str, clients: int, seconds: float) -> tuple[list[float], int, float]:
    """Each chain's time, how many didn't complete, and the time for all."""
    times, failures, began = list[float](), list[bytes](), time.perf_counter()

    async def client(number: int) -> None:
        turn = 0
        while (start := time.perf_counter()) < began + seconds:
            words = _WORDS.format(client=f"c{clients}n{number}", turn=(turn := turn + 1))
            reply = await _post(address, json.dumps({"text": words, "sessionId": f"{clients}-{number}"}).encode())
            if reply.startswith(b"{") and json.loads(reply).get("status") == "completed":
                times.append(time.perf_counter() - start)
            else:
                failures.append(reply)

    with anyio.fail_after(seconds + 300):
        async with anyio.create_task_group() as tasks:
            for number in range(clients):
                tasks.start_soon(client, number)
    if failures:
        print("  The first failure:", failures[0][:300].decode(errors="replace"))
    return times, len(failures), time.perf_counter() - began


def measure(name: str, address: str, workspace: Path) -> None:
    for folder in ("docs", "out"):
        (workspace / folder).mkdir(exist_ok=True)
    for file in ("notes.txt", "docs/plan.md"):
        (workspace / file).write_text("Water the plants.\n")
    anyio.run(_load, address, 2, 2)
    for clients in CLIENTS:
        for made in (workspace / "out").iterdir():
            made.unlink()
        times, failed, seconds = anyio.run(_load, address, clients, SECONDS)
        median, p95 = statistics.median(times) * 1000, statistics.quantiles(times, n=20)[-1] * 1000
        print(f"{name:<14}{clients:>8}{len(times) / seconds:>10.1f}{median:>10.0f} ms{p95:>8.0f} ms{failed:>8}")


def main() -> None:
    print(f"\n{'Typed chains':<14}{'clients':>8}{'a second':>10}{'median':>13}{'p95':>11}{'failed':>8}")
    with running_server(False, **{f"SAYCHAIN_{name.upper()}": value for name, value in _UNMETERED.items()}) as server:
        measure("One process", str(server.http.base_url), server.workspace)
    if not cluster.has(*PROGRAMS):
        print("The team layout needs PostgreSQL, Redis and nginx.")
        return
    with cluster.Postgres() as postgres, team_layout(postgres, TOKEN, **_UNMETERED) as layout:
        measure("Two replicas", layout.nginx.url, layout.workspace)

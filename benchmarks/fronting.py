"""What a call costs through /mcp, beside the same call made straight to its server."""

from __future__ import annotations

import json
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.server.mcpserver import MCPServer

from benchmarks.harness import running_server

CALLS, WARM_UP = 300, 30
_SETTINGS = {"SAYCHAIN_TOOLS": json.dumps({"risk": {"quick.echo": "low"}})}


def main() -> None:
    print("\nA call through /mcp, with the journal and the audit trail on")
    launch = StdioServerParameters(command=sys.executable, args=["-m", __name__], cwd=str(Path(__file__).parent.parent))
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "mcp.json")
        config.write_text(json.dumps({"mcpServers": {"quick": launch.model_dump(include={"command", "args", "cwd"})}}))
        with running_server(False, "--mcp-config", str(config), **_SETTINGS) as server:
            times = anyio.run(_measure, launch, server.http)
    direct = statistics.median(times["straight to the server, over stdio"])
    for name, taken in times.items():
        median, slow = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        extra = f"  {median - direct:+.1f} ms (goal: +10 ms), {median / direct:.1f} times" if median != direct else ""
        print(f"{name:44}{median:7.1f} ms, 95% {slow:.1f} ms{extra}")


async def _measure(launch: StdioServerParameters, gateway: httpx2.Client) -> dict[str, list[float]]:
    """In turns, so that the machine's mood is the same for each."""
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=gateway.headers, trust_env=False))
        ways = {"straight to the server, over stdio": (Client(launch), "echo")} | {
            f"through /mcp, {era}": (
                Client(streamable_http_client(str(gateway.base_url.join("/mcp")), http_client=http), mode=mode),
                "quick__echo",
            )
            for era, mode in (("newest protocol", "auto"), ("handshake protocol", "legacy"))
        }
        for client, _ in ways.values():
            await (await stack.enter_async_context(client)).list_tools()
        times: dict[str, list[float]] = {name: [] for name in ways}
        for _ in range(WARM_UP + CALLS):
            for name, (client, tool) in ways.items():
                started = time.perf_counter()
                result = await client.call_tool(tool, {"message": "hello"})
                times[name].append((time.perf_counter() - started) * 1000)
                assert not result.is_error, result
    return {name: taken[WARM_UP:] for name, taken in times.items()}


if __name__ == "__main__":
    quick = MCPServer[None]("quick", log_level="ERROR")

    @quick.tool()
    async def echo(message: str) -> str:
        return message

    quick.run()

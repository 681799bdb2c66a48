"""`saychain pack`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.commands.common import McpConfig, Workspace, fail, group, plain_errors, print_lines

if TYPE_CHECKING:
    from mcp.types import Tool

    from gateway.settings import Settings
    from gateway.upstream.roster import ServerStatus
    from gateway.upstream.servers import Servers
    from security.redaction import Redactor

app = group("Draft and test packs: the files that give a server its phrases, risks and undo.")


@app.command()
def new(
    server: Annotated[str, typer.Argument(metavar="SERVER", help="Its name in your MCP config.")],
    output: Annotated[Path | None, typer.Option(metavar="FILE", show_default="in the home's packs folder")] = None,
    workspace: Workspace = None,
    mcp_config: McpConfig = None,
) -> None:
    """Draft a pack from a live server's tools."""
    with plain_errors() as redactor:
        import json
        import re

        import anyio

        from gateway.upstream.drafting import SCHEMA_FILE, draft
        from gateway.upstream.pack_schema import pack_schema

        settings = _settings(workspace, mcp_config)
        file = output or settings.packs_folder / f"{re.sub(r'[^A-Za-z0-9_-]+', '-', server)}.yaml"
        if file.exists():
            raise fail(f"{file} already exists. Name another with --output.")
        tools = anyio.run(_tools_of, settings, redactor, server)
        if isinstance(tools, str):
            raise fail(tools)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(draft(server, tools), encoding="utf-8")
        file.with_name(SCHEMA_FILE).write_text(json.dumps(pack_schema(), indent=1), encoding="utf-8")
    print_lines(f"Wrote {file}, with {len(tools)} tools. Edit it, then run `saychain pack test`.")


@app.command()
def test(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE|SERVER]...", show_default="every pack in use")
    ] = None,
    workspace: Workspace = None,
    mcp_config: McpConfig = None,
) -> None:
    """Check packs against their live servers, and plan their example sentences. Nothing is run."""
    with plain_errors() as redactor:
        import anyio

        if not anyio.run(_passes, _settings(workspace, mcp_config), redactor, names or []):
            raise typer.Exit(1)


@app.command()
def schema() -> None:
    """Print the JSON Schema of a pack."""
    import json

    from gateway.upstream.pack_schema import pack_schema

    typer.echo(json.dumps(pack_schema(), indent=1))


def _settings(workspace: Path | None, mcp_config: list[Path] | None) -> Settings:
    """With no config named, that of the Saychain that is running."""
    import logging

    from gateway.runfiles import find_running
    from gateway.settings import load

    logging.getLogger("saychain").setLevel(logging.ERROR)
    settings = load(workspace=workspace, mcp_config=mcp_config or None)
    running = None if settings.mcp_config else find_running(settings)
    return settings.model_copy(update={"mcp_config": running.mcp_config}) if running else settings


async def _tools_of(settings: Settings, redactor: Redactor, name: str) -> list[Tool] | str:
    """Or why there are none."""
    from gateway.cli.pack_trial import open_trial

    async with open_trial(settings, redactor, settings.limits.connect_seconds + 5, only=[name]) as (servers, roster):
        status, supervisor = roster.status(), servers.supervisors.get(name)
    own = next((one for one in status.servers if one.name == name and one.file), None)
    if own is None:
        return " ".join([f"No server called {name} is configured. See `saychain servers`.", *status.problems])
    return (
        supervisor.tools
        if supervisor and own.state == "ready"
        else " ".join([f"{name} is {own.state}.", *own.problems])
    )


async def _passes(settings: Settings, redactor: Redactor, names: list[str]) -> bool:
    from gateway.cli.pack_trial import open_trial, try_sentences

    files = [Path(name) for name in names if Path(name).suffix.lower() in (".yaml", ".yml")]
    async with open_trial(settings, redactor, settings.limits.connect_seconds + 5, packs=files) as (servers, roster):
        status, named = (
            roster.status(),
            {*names, *(roster.packs[file].server for file in files if file in roster.packs)},
        )
        chosen = [one for one in status.servers if one.file and (named & {one.name, one.pack} if names else one.pack)]
        faults = [
            *status.problems,
            *(f"{one.name}: {problem}" for one in chosen for problem in _faults_of(one, servers)),
        ]
        tested = [one for one in chosen if one.name in servers.packs]
        faults += [] if tested else ["No configured server that could be reached has such a pack."]
        verdicts = []
        for one in tested:
            pack = servers.packs[one.name]
            # A shipped pack covers several versions of its server.
            absent = pack.tools.keys() - set(one.tools) if pack in roster.packs.values() else ()
            faults += [f"{one.name}: The server has no tool called {tool}." for tool in sorted(absent)]
            verdicts += await try_sentences(settings, servers, one.name, pack)
    for verdict in verdicts:
        print_lines(
            f"{'FAIL' if verdict.fault else 'ok  '}  {verdict.sentence}",
            *[f"      {verdict.fault}"] * bool(verdict.fault),
        )
    passed = sum(verdict.fault is None for verdict in verdicts)
    print_lines(*faults, f"{passed} of {len(verdicts)} sentences passed.")
    return passed == len(verdicts) and not faults


def _faults_of(server: ServerStatus, servers: Servers) -> Sequence[str]:
    """A tool that the server lists wrongly is no fault of its pack."""
    return (
        servers.bindings[server.name].faults
        if server.state == "ready" and server.name in servers.bindings
        else server.problems
    )

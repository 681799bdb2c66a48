"""The `saychain` command. Heavy imports wait until a command runs, so that --help answers at once."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Say several things in one breath, hear them run, and take them back.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Workspace = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder to work in.", show_default="the current one")
]
Host = Annotated[str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")]


@app.command()
def serve(
    workspace: Workspace = None,
    host: Host = None,
    port: Annotated[int | None, typer.Option(help="0 picks a free one.", show_default="8765")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Serve the page, REST, the voice WebSocket and Socket.IO."""
    with _plain_errors():
        import anyio

        from gateway import serve, settings

        anyio.run(serve.serve, settings.load(workspace=workspace, host=host, port=port), browser, typer.echo)


@app.command("workspace-server")
def workspace_server(
    workspace: Workspace = None,
    http: Annotated[bool, typer.Option("--http", help="Serve Streamable HTTP at /mcp, with the token.")] = False,
    host: Host = None,
    port: int = 8766,
) -> None:
    """Run the built-in MCP server alone, over stdio. It asks for no confirmation: that is its client's job."""
    with _plain_errors():
        import anyio

        from gateway import serve, settings

        anyio.run(serve.serve_workspace, settings.load(workspace=workspace, host=host, port=port), http, typer.echo)


@contextmanager
def _plain_errors() -> Iterator[None]:
    from gateway.settings import SettingsError
    from gateway.store.database import StoreError

    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("saychain").setLevel(logging.INFO)
    try:
        yield
    except (SettingsError, StoreError, OSError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


@app.command("eval")
def evaluate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Plan cases, one JSON object a line.")],
    workspace: Workspace = None,
    show: Annotated[int, typer.Option(min=0, help="How many failures to print for each file.")] = 10,
) -> None:
    """Score how sentences are understood. Nothing is run."""
    with _plain_errors():
        import anyio

        from gateway import evaluation, settings

        typer.echo("\n".join(anyio.run(evaluation.evaluate, files, settings.load(workspace=workspace), show)))

"""What the subcommands share: options, plain errors, the database and tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from gateway.store.database import Database
    from security.redaction import Redactor

Workspace = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder to work in.", show_default="the current one")
]
McpConfig = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="An MCP config of Claude, Cursor, Windsurf or VS Code. It can be repeated."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def group(description: str) -> typer.Typer:
    return typer.Typer(help=description, no_args_is_help=True)


@contextmanager
def plain_errors() -> Iterator[Redactor]:
    """Gives what hides secrets in the log."""
    from chains.ports import JournalFailed
    from gateway.logs import start_logging
    from gateway.settings import SettingsError
    from gateway.store.database import StoreError
    from security.redaction import Redactor

    start_logging(redactor := Redactor())
    try:
        yield redactor
    except (SettingsError, StoreError, JournalFailed, OSError) as error:
        raise fail(str(error)) from None


def fail(message: str) -> typer.Exit:
    from gateway.logs import printable

    typer.echo("\n".join(map(printable, message.splitlines())), err=True)
    return typer.Exit(1)


@contextmanager
def open_database() -> Iterator[Database]:
    """It can be used while a server runs."""
    from gateway.settings import load
    from gateway.store.database import Database

    with plain_errors():
        settings = load(needs_workspace=False)
        settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with closing(Database(settings.database_file)) as database:
            yield database


def print_lines(*lines: str) -> None:
    from gateway.logs import printable

    for line in lines:
        typer.echo(printable(line))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], if_empty: str) -> None:
    """Cells are only ever text: nothing in one can start a line, or steer the terminal."""
    from gateway.logs import printable

    cells = [[printable(str(cell)) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    typer.echo("\n".join(lines) if cells[1:] else if_empty)


def local_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).strftime("%Y-%m-%d %H:%M")

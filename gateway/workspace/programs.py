"""Run a program: no shell, no standard input, and in a process group that ends with it."""

from __future__ import annotations

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Annotated, Any

import anyio
import psutil
from anyio.abc import Process
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from gateway.workspace.orphans import Strays
from gateway.workspace.runs import Run, Runs
from gateway.workspace.sandbox import Refused, Sandbox
from gateway.workspace.streams import Stream
from gateway.workspace.testing.capture import Capture, capture
from gateway.workspace.testing.failures import Failures, failed
from gateway.workspace.windows import batch_hazard, find_program

ProgramLine = Annotated[str, Field(min_length=1, description="The program and its arguments. No shell reads it.")]
_SHELL_SIGNS = "|&;<>"
_CHECK_SECONDS = 0.1
_GRACE_SECONDS = 2
_OWN_SECRETS = tuple(
    f"SAYCHAIN_{name}"
    for name in (
        "TOKEN",
        "LLM__API_KEY",
        "SPEECH__API_KEY",
        "DATABASE_URL",
        "TEAM__REDIS_URL",
        "WORKSPACE_SERVER__TOKEN",
    )
)
_MAKES_OWN = {"MAKEFLAGS", "GNUMAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "MAKE_TERMOUT", "MAKE_TERMERR"}
_ISSUED_TOKEN = re.compile(r"saychain_[\w-]{43}")


class Programs:
    def __init__(self, sandbox: Sandbox, strays: Strays, runs: Runs, failures: Failures) -> None:
        self._sandbox, self._strays, self._runs, self._failures = sandbox, strays, runs, failures

    async def execute_command(self, context: Context, command: ProgramLine, directory: str = ".") -> CallToolResult:
        """Run a program and wait for it. It starts in the workspace, but isn't confined to it.

        For a test run, `tests` has the counts and the failures. find_tests gives the command for one.
        """
        folder, most, words = self._sandbox.folder(directory), self._sandbox.bounds.output_bytes, split(command)
        with tempfile.TemporaryDirectory(prefix="saychain-", ignore_cleanup_errors=True) as scratch:
            tests = await anyio.to_thread.run_sync(capture, words, folder, Path(scratch), environment())
            plan = tests or Capture(words)
            # Files, not pipes: a child that outlives the program would hold a pipe open.
            out, err = Stream(Path(scratch, "out"), plan.readable), Stream(Path(scratch, "err"))
            with out.file.open("wb") as to_out, err.file.open("wb") as to_err:
                process = await start(plan.words, folder, to_out, to_err, self._strays, plan.variables)
            try:
                await _follow(process, (out, err), most, context)
            finally:
                stopped = process.returncode is None
                # Now, since whoever stopped it may ask for its output while it is still being ended.
                run = (
                    self._runs.keep(Run(command, folder, plan.readable(out.text(most)) + err.text(most)))
                    if stopped
                    else ""
                )
                await end(process, self._strays)
            code = await process.wait()
            if out.size + err.size > most:
                self._runs.forget(run)
                told = TextContent(text=f"The program printed more than the limit of {most:,} bytes for one step.")
                result: dict[str, Any] = {"exitCode": code, "untested": True} if tests else {"exitCode": code}
                return CallToolResult(content=[told], structured_content=result, is_error=True)
            printed, stderr = out.text(most), err.text(most)
            outcomes = await anyio.to_thread.run_sync(plan.outcomes, printed, folder)
        stdout = plan.readable(printed)
        run = self._runs.keep(Run(command, folder, stdout + stderr, code, outcomes))
        result = {"exitCode": code, "stdout": stdout, "stderr": stderr, "content": stdout + stderr, "run": run}
        if tests:
            result |= {"testRun": run, "failedRun": run} if failed(outcomes or ()) else {"testRun": run}
        if tests and tests.is_untested(code, outcomes):
            result["untested"] = True
        if outcomes is not None:
            result |= await anyio.to_thread.run_sync(self._failures.summary, outcomes)
        return CallToolResult(
            content=[TextContent(text=f"It exited with code {code}." if code else stdout + stderr)],
            structured_content=result,
            is_error=code != 0,
        )


async def _follow(process: Process, streams: Sequence[Stream], most: int, context: Context) -> None:
    """Wait until it ends or has printed too much. Meanwhile, each report of progress has what it has just printed."""
    while True:
        with anyio.move_on_after(_CHECK_SECONDS):
            await process.wait()
        size = sum(stream.size for stream in streams)
        if process.returncode is not None or size > most:
            return
        if news := "".join(stream.news() for stream in streams):
            await context.report_progress(size, message=news)


async def start(
    words: Sequence[str],
    folder: Path,
    out: IO[bytes],
    err: IO[bytes],
    strays: Strays,
    variables: Mapping[str, str] | None = None,
) -> Process:
    program, *arguments = words
    found = find_program(str(folder / program) if os.path.dirname(program) else program, os.environ)
    if found is None:
        raise Refused(f"There is no program called {program}.")
    if sign := batch_hazard(found, arguments):
        raise Refused(f"Windows runs {program} through its shell, which would act on the {sign!r} in that command.")
    with anyio.CancelScope(shield=True):  # A program that has started must reach a caller who will end it.
        process = await anyio.open_process(
            [found, *arguments],
            cwd=folder,
            # Python would hold back what it prints to a file until it ends.
            env={"PYTHONUNBUFFERED": "1", **environment(), **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
    strays.note(process.pid)
    return process


async def end(process: Process, strays: Strays, known_family: Sequence[psutil.Process] = ()) -> None:
    """End the program and its children: politely, then by force."""
    with anyio.CancelScope(shield=True):
        family: list[psutil.Process] = []
        if process.returncode is None:
            with suppress(psutil.Error):  # Children that left the group can only be found while it lives.
                family = psutil.Process(process.pid).children(recursive=True)
            _signal_group(process, force=False)
            with anyio.move_on_after(_GRACE_SECONDS):
                await process.wait()
        _signal_group(process, force=True)
        for child in (*known_family, *family):
            with suppress(psutil.Error):
                child.kill()
        await process.wait()
        strays.forget(process.pid)


def environment() -> dict[str, str]:
    """Without Saychain's token, under its own name or any other: with it, a program could approve its own commands."""
    own = {value.strip() for name, value in os.environ.items() if name.upper() in _OWN_SECRETS} - {""}
    from_make = _from_make()
    return {
        name: value
        for name, value in os.environ.items()
        if not (name in from_make or own.intersection([value.strip(), *value.split()]) or _ISSUED_TOKEN.search(value))
    }


def _from_make() -> set[str]:
    """What a make that started Saychain has exported. With these, a project's make would act as a part of that one."""
    if "MAKELEVEL" not in os.environ:
        return set()
    given = f" {os.environ.get('MAKEFLAGS', '')}".partition(" -- ")[2]
    return _MAKES_OWN | set(re.findall(r"(?:^|(?<!\\) )(\w+):*=", given)) - {"PATH", "HOME"}


def _signal_group(process: Process, force: bool) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL if force else signal.SIGTERM)


def split(command: str) -> list[str]:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError:
        raise Refused("That command has a quotation mark that is never closed.") from None
    if not words:
        raise Refused("No program was named.")
    if sign := _unquoted_sign(command):
        raise Refused(f"Programs run without a shell, so {sign} has no meaning. Put it in quotes to pass it on.")
    return words


def _unquoted_sign(command: str) -> str | None:
    quote, escaped = "", False
    for character in command:
        if escaped or (character == "\\" and quote != "'"):
            escaped = not escaped
        elif character in "'\"" and quote in ("", character):
            quote = "" if quote else character
        elif not quote and character in _SHELL_SIGNS:
            return character
    return None

"""From one entry of an MCP config to how its server is reached."""

from __future__ import annotations

import difflib
import io
import os
import re
import shlex
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator, model_validator

from chains.model import Json
from gateway.textfiles import FileFault, read_text
from gateway.upstream.variables import Variables
from security.signs import is_secret_name

Transport = Literal["stdio", "http", "sse"]
_TRANSPORTS: dict[str, Transport] = {"stdio": "stdio", "http": "http", "streamablehttp": "http", "sse": "sse"}
_KEYS = ("type", "command", "args", "env", "envFile", "cwd", "url", "serverUrl", "headers", "disabled", "disabledTools")
_CLIENTS_OWN = ("dev", "enabled", "headersHelper", "secrets", "transport")


def is_a_server(value: Any) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(("command", "url", "serverUrl"))


class Entry(BaseModel):
    """Keys that only matter to another client are passed over, unless one looks like a slip for ours."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: str | None = Field(None, validation_alias=AliasChoices("type", "transport"))
    command: str = ""
    args: list[str] = []
    env: dict[str, str | None] = {}
    env_file: str | None = Field(None, alias="envFile")
    cwd: str | None = None
    url: str = Field("", validation_alias=AliasChoices("url", "serverUrl"))
    headers: dict[str, str] = {}
    disabled: bool = False
    enabled: bool = True
    disabled_tools: list[str] = Field([], alias="disabledTools")

    secrets: list[str] = []
    """Ours: values to hide wherever they stand. An import puts passwords here."""

    @model_validator(mode="before")
    @classmethod
    def _without_slips(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError("A server is an object, with a command or a url")
        for key in data.keys() - {*_KEYS, *_CLIENTS_OWN}:
            if is_a_server(data[key]):
                raise ValueError(f"The server {key} is inside it. A closing brace is missing before that")
            spelled = {known.casefold(): known for known in _KEYS} | {"arguments": "args", "environment": "env"}
            if close := difflib.get_close_matches(key.casefold(), spelled, 1, 0.8):
                raise ValueError(f"There is no key called {key}. Did you mean {spelled[close[0]]}?")
        return {key: value for key, value in data.items() if value is not None}

    @field_validator("env", mode="before")
    @classmethod
    def _flags_as_text(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        return {name: str(value).lower() if isinstance(value, bool) else value for name, value in table.items()}

    @property
    def is_off(self) -> bool:
        return self.disabled or not self.enabled


@dataclass(frozen=True)
class Launch:
    """Two that are equal need no restart."""

    transport: Transport | None
    """None for an address that may speak either kind of HTTP."""
    command: tuple[str, ...] = ()
    env: dict[str, str | None] = field(default_factory=dict, repr=False)
    """None takes a variable away."""
    cwd: str = "."
    url: str = ""
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    hidden_tools: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    """Other files that it was read from."""
    known_secrets: tuple[str, ...] = field(default=(), repr=False)

    @property
    def shown(self) -> str:
        return self.url or shlex.join(self.command)

    @property
    def secrets(self) -> list[str]:
        named = (value for name, value in (self.env | self.headers).items() if value and is_secret_name(name))
        return [*self.known_secrets, *(value.removeprefix("Bearer ") for value in named)]

    @property
    def given(self) -> Json:
        """What a pack can know of it: `options.repository` is the value of --repository."""
        words = [part for word in self.command[1:] for part in (word.split("=", 1) if word[:1] == "-" else [word])]
        pairs = pairwise(words)
        return {"options": {name.lstrip("-").replace("-", "_"): value for name, value in pairs if name[:1] == "-"}}


def launch_of(entry: Entry, variables: Variables) -> Launch:
    """Raises ValueError, Unset and FileFault."""
    expand, project = variables.expand, variables.project
    kind = re.sub(r"[\W_]", "", entry.type or "").casefold()
    if kind and kind not in _TRANSPORTS:
        raise ValueError(f"Its type is {entry.type}, and not stdio, http or sse.")
    command, url, hidden = (
        expand(entry.command).strip(),
        expand(entry.url).strip(),
        tuple(name.strip().casefold() for name in entry.disabled_tools),
    )
    transport = _TRANSPORTS.get(kind) or ("stdio" if command else None)
    if (command and url and not kind) or not (command if transport == "stdio" else url):
        raise ValueError(
            "It needs a command, or a url, and not both."
            if not kind
            else f"Its type, {entry.type}, doesn't fit its command or url."
        )
    if transport != "stdio":
        if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname:
            raise ValueError("Its url must start with http:// or https://.")
        headers = {name: expand(value).strip() for name, value in entry.headers.items()}
        if unfit := [name for name, value in headers.items() if not (value.isascii() and value.isprintable())]:
            raise ValueError(f"Its {unfit[0]} header holds a character that a header can't.")
        return Launch(transport, url=url, headers=headers, hidden_tools=hidden)
    words = [*_program(command, project), *(os.path.expanduser(expand(word)) for word in entry.args)]
    cwd = project / os.path.expanduser(expand(entry.cwd or ".").strip())
    if any(re.match(r"[A-Za-z]:.*[\b\f\n\r\t]", word) for word in (*words, entry.cwd or "")):
        raise ValueError("A Windows path in it has a single backslash. Write each backslash twice.")
    files = (project / os.path.expanduser(expand(entry.env_file).strip()),) if entry.env_file else ()
    env = _env_file(*files) if files else {}
    env |= {name: value and expand(value) for name, value in entry.env.items()}
    return Launch("stdio", tuple(words), env, str(cwd), hidden_tools=hidden, files=files)


def _program(command: str, project: Path) -> list[str]:
    """Cursor allows a whole line as the command. A path that has spaces in it is still one word."""
    whole = os.path.expanduser(command)
    if not re.search(r"\s", command) or (project / whole).exists() or re.match(r"[A-Za-z]:", command):
        return [whole]
    return [os.path.expanduser(word) for word in shlex.split(command.replace("\xa0", " "))]


def _env_file(file: Path) -> dict[str, str | None]:
    text = read_text(file)
    if broken := next((binding for binding in parse_stream(io.StringIO(text)) if binding.error), None):
        raise FileFault(file, broken.original.line, "That isn't NAME=value.")
    return dict(dotenv_values(stream=io.StringIO(text), interpolate=False))

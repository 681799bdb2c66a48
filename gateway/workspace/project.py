"""What the project offers by name: services in saychain.toml, Makefile targets and package.json scripts."""

from __future__ import annotations

import json
import re
import shlex
import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gateway.workspace.sandbox import Refused
from gateway.workspace.text import decode

SETTINGS_FILE = "saychain.toml"
_RULE = re.compile(r"^([\w][\w .+-]*?)\s*::?(?![:=])", re.MULTILINE)
_RUNNERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}


class Service(BaseModel):
    model_config = ConfigDict(extra="forbid")

    command: str = Field(min_length=1)
    directory: str = "."
    aliases: list[str] = []


class _Project(BaseModel):
    model_config = ConfigDict(extra="forbid")

    services: dict[str, Service] = {}


def services(root: Path) -> dict[str, Service]:
    try:
        return _Project.model_validate(tomllib.loads(_text(root / SETTINGS_FILE))).services
    except tomllib.TOMLDecodeError as error:
        raise Refused(f"{SETTINGS_FILE} can't be read: {error}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refused(f"{SETTINGS_FILE} has a fault at {'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from None


def tasks(root: Path) -> dict[str, str]:
    """Each task's program line. The Makefile is only read: asking make for its targets would run parts of it."""
    runner = next((name for lock, name in _RUNNERS.items() if (root / lock).exists()), "npm")
    try:
        scripts = json.loads(_text(root / "package.json") or "{}").get("scripts")
    except (ValueError, AttributeError):
        scripts = None
    found = {
        name: f"{runner} run {shlex.quote(name)}"
        for name in (scripts if isinstance(scripts, dict) else ())
        if name[:1].isalnum()
    }
    makefile = next(filter(None, (_text(root / name) for name in ("GNUmakefile", "makefile", "Makefile"))), "")
    targets = (target for rule in _RULE.findall(makefile) for target in rule.split())
    return found | {target: f"make {target}" for target in targets if "." not in target and target[0].isalnum()}


def _text(file: Path) -> str:
    try:
        text = decode(file.read_bytes()) if file.is_file() else None
    except OSError:
        return ""
    # Text pasted from a web page brings no-break spaces, which would hide where a command's words end.
    return "\n".join(text.content.replace("\xa0", " ").splitlines()) if text else ""

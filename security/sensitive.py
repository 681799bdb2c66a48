"""Tell a secret, or a file that decides what runs, by its name. The lists are in sensitive.yaml."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class _Signs:
    files: GitIgnoreSpec
    wiring: GitIgnoreSpec
    wiring_folders: frozenset[str]
    copies: re.Pattern[str]
    name: re.Pattern[str]
    patterns: tuple[re.Pattern[str], ...]


@cache
def _signs() -> _Signs:
    import yaml  # Late, since the command line's log comes by here, and seldom has anything to hide.
    from pathspec import GitIgnoreSpec

    data = yaml.load(files("security").joinpath("sensitive.yaml").read_bytes(), yaml.CSafeLoader)
    name = data["names"].replace("| ", "|")
    return _Signs(
        GitIgnoreSpec.from_lines(data["files"].splitlines()),
        GitIgnoreSpec.from_lines(data["wiring"].splitlines()),
        frozenset(data["wiringFolders"]),
        re.compile(data["copies"]),
        re.compile(f"{name}$", re.IGNORECASE),
        tuple(re.compile(pattern.replace("NAME", name)) for pattern in data["patterns"]),
    )


def is_secret_path(path: str) -> bool:
    plain = path.replace("\\", "/").casefold()
    return any(map(_signs().files.match_file, {plain, _signs().copies.sub("", plain)}))


def is_wiring_path(path: str) -> bool:
    return _signs().wiring.match_file(path.replace("\\", "/").casefold())


def is_wiring_folder(path: str) -> bool:
    return posixpath.basename(posixpath.normpath(path.replace("\\", "/").casefold())) in _signs().wiring_folders


def is_secret_name(name: str) -> bool:
    return _signs().name.search(name) is not None


def secret_patterns() -> tuple[re.Pattern[str], ...]:
    return _signs().patterns

"""Tools that look through a tree."""

from __future__ import annotations

import time
from datetime import date, datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from gateway.workspace.sandbox import Refused, Sandbox
from gateway.workspace.text import decode
from gateway.workspace.walk import Found, walk

Patterns = Annotated[list[str] | None, Field(description="Shell patterns for the name, such as *.py. Any may match.")]
Days = Annotated[float | None, Field(ge=0, description="Days since the last change.")]
Size = Annotated[int | None, Field(ge=0, description="Bytes.")]
Spared = Annotated[
    list[str] | None, Field(description="Files to leave out, and folders to leave out with all in them.")
]
SECONDS_A_DAY = 86_400
EXCERPT_CHARACTERS = 200


class Finding:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def find_files(
        self,
        path: str = ".",
        patterns: Patterns = None,
        kind: Literal["file", "folder", "any"] = "file",
        recursive: bool = True,
        older_than_days: Days = None,
        newer_than_days: Days = None,
        larger_than: Size = None,
        smaller_than: Size = None,
        include_ignored: bool = False,
        except_paths: Spared = None,
        except_patterns: Patterns = None,
        except_today: bool = False,
    ) -> dict[str, Any]:
        """Find files or folders by name, type, age or size. Skips .git and what .gitignore lists, unless asked."""
        top, now = self._sandbox.folder(path), time.time()

        def fits(found: Found) -> bool:
            if kind == ("file" if found.is_folder else "folder") or not _named(found, patterns):
                return False
            if (older_than_days, newer_than_days, larger_than, smaller_than) == (None,) * 4:
                return True
            info = found.entry.stat(follow_symlinks=False)
            age = (now - info.st_mtime) / SECONDS_A_DAY
            return _between(age, older_than_days, newer_than_days) and _between(info.st_size, larger_than, smaller_than)

        matches = [found for found in walk(self._sandbox, top, recursive, include_ignored) if fits(found)]
        if except_paths or except_patterns or except_today:
            matches = self._sparing(matches, except_paths or [], except_patterns, except_today)
        paths = [self._sandbox.name(found.entry.path) for found in matches if include_ignored or not found.ignored]
        ignored = len(matches) - len(paths)
        return {"path": self._sandbox.name(top), "paths": paths, "count": len(paths), "ignored": ignored}

    def count_files(
        self,
        path: str = ".",
        patterns: Patterns = None,
        kind: Literal["file", "folder", "any"] = "file",
        recursive: bool = True,
        older_than_days: Days = None,
        newer_than_days: Days = None,
        larger_than: Size = None,
        smaller_than: Size = None,
        include_ignored: bool = False,
        except_paths: Spared = None,
        except_patterns: Patterns = None,
        except_today: bool = False,
    ) -> dict[str, Any]:
        """Count files or folders, chosen as for find_files."""
        filters = (older_than_days, newer_than_days, larger_than, smaller_than)
        exceptions = (except_paths, except_patterns, except_today)
        found = self.find_files(path, patterns, kind, recursive, *filters, include_ignored, *exceptions)
        del found["paths"]
        return found

    def search_text(
        self,
        text: Annotated[str, Field(min_length=1)],
        path: str = ".",
        patterns: Patterns = None,
        include_ignored: bool = False,
    ) -> dict[str, Any]:
        """Find the lines that contain some text, in any letter case, in a file or under a folder."""
        top, most = self._sandbox.content(path), self._sandbox.bounds.output_bytes
        files = [top] if top.is_file() else self._searchable(self._sandbox.folder(path), patterns, include_ignored)
        deadline = time.monotonic() + self._sandbox.bounds.walk_seconds
        matches: list[dict[str, Any]] = []
        unread: list[str] = []
        for file in files:
            name = self._sandbox.name(file)
            lines = _lines_with(text, file, most)
            if lines is None:
                unread.append(name)
            matches += ({"path": name, "line": number, "text": line} for number, line in lines or [])
            if len(matches) * EXCERPT_CHARACTERS > most or time.monotonic() > deadline:
                raise Refused("That search is past the limit for one step. Name a smaller folder, or more exact text.")
        if top.is_file() and unread:
            raise Refused(f"{path} can't be read, or is past the limit of {most:,} bytes.")
        paths = list(dict.fromkeys(match["path"] for match in matches))
        return {
            "path": self._sandbox.name(top),
            "paths": paths,
            "count": len(paths),
            "matches": matches,
            "unread": unread,
        }

    def _sparing(self, matches: list[Found], paths: list[str], patterns: list[str] | None, today: bool) -> list[Found]:
        """It errs towards sparing: any namesake of a path is left out, as is a folder that holds anything spared."""
        spared = {self._sandbox.entry(path) for path in paths}
        names = {path.name for path in spared}
        midnight = datetime.combine(date.today(), datetime.min.time()).timestamp()

        def is_spared(found: Found) -> bool:
            fresh = today and found.entry.stat(follow_symlinks=False).st_mtime >= midnight
            return fresh or found.entry.name in names or (bool(patterns) and _named(found, patterns))

        def holds_spared(found: Found) -> bool:
            return found.is_folder and any(map(is_spared, walk(self._sandbox, Path(found.entry.path), True, True)))

        outside = (found for found in matches if spared.isdisjoint(Path(found.entry.path).parents))
        return [found for found in outside if not is_spared(found) and not holds_spared(found)]

    def _searchable(self, top: Path, patterns: list[str] | None, include_ignored: bool) -> list[Path]:
        return [
            Path(found.entry.path)
            for found in walk(self._sandbox, top, enter_ignored=include_ignored)
            if found.entry.is_file(follow_symlinks=False)
            and _named(found, patterns)
            and (include_ignored or not found.ignored)
        ]


def _named(found: Found, patterns: list[str] | None) -> bool:
    return not patterns or any(fnmatchcase(found.entry.name.casefold(), pattern.casefold()) for pattern in patterns)


def _between(value: float, above: float | None, below: float | None) -> bool:
    return (above is None or value > above) and (below is None or value < below)


def _lines_with(wanted: str, file: Path, most_bytes: int) -> list[tuple[int, str]] | None:
    """None if the file couldn't be searched."""
    try:
        if file.stat().st_size > most_bytes:
            return None
        text = decode(file.read_bytes())
    except OSError:
        return None
    needle = wanted.casefold()
    if text is None or needle not in text.content.casefold():
        return []
    numbered = enumerate(text.content.splitlines(), 1)
    return [(number, line.strip()[:EXCERPT_CHARACTERS]) for number, line in numbered if needle in line.casefold()]

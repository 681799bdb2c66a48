"""Tools that pick files and folders out by name, age and size, and that measure one."""

from __future__ import annotations

import os
import time
from datetime import date, datetime, timedelta
from fnmatch import fnmatchcase
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from gateway.workspace.matching import folded
from gateway.workspace.sandbox import Refused, Sandbox, kind_of
from gateway.workspace.text import decode, released
from gateway.workspace.walk import Found, walk

Patterns = Annotated[list[str] | None, Field(description="Shell patterns for the name, such as *.py. Any may match.")]
Parts = Annotated[list[str] | None, Field(description="Texts in the name, in either case. Any may match.")]
Days = Annotated[float | None, Field(ge=0, description="Days since the last change.")]
Size = Annotated[int | None, Field(ge=0, description="Bytes. A folder's size is that of all that it holds.")]
Spared = Annotated[
    list[str] | None, Field(description="Files to leave out, and folders to leave out with all in them.")
]
Order = Literal["largest", "smallest", "newest", "oldest"]
SECONDS_A_DAY = 86_400
_MOST_LISTED = 200


class Selecting:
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
        names: Patterns = None,
        starts_with: Parts = None,
        ends_with: Parts = None,
        name_contains: Parts = None,
        empty: bool | None = None,
        since: Literal["today", "yesterday"] | None = None,
        order: Order | None = None,
        limit: Annotated[int | None, Field(ge=1)] = None,
    ) -> dict[str, Any]:
        """Find files or folders by name, type, age or size. Skips .git and what .gitignore lists, unless asked.

        Each filter that is given must hold.
        """
        top, now, size = self._sandbox.folder(path), time.time(), cache(self._size_of)
        if limit and not order:
            raise Refused(f"Say which {limit}: the biggest, the smallest, the newest or the oldest.")

        def fits(found: Found) -> bool:
            name = folded(found.entry.name)
            if kind == ("file" if found.is_folder else "folder") or not (
                is_named(found, patterns) and is_named(found, names)
            ):
                return False
            if not _has_parts(name, starts_with, ends_with, name_contains):
                return False
            if (older_than_days, newer_than_days, since) != (None,) * 3:
                age = (now - _changed(found)) / SECONDS_A_DAY
                if not _between(age, older_than_days, newer_than_days) or (
                    since and _changed(found) < _midnight(since)
                ):
                    return False
            sized = (larger_than, smaller_than) == (None, None) or _between(
                size(found.entry.path), larger_than, smaller_than
            )
            return sized and empty in (None, empty is not None and _is_empty(found))

        matches = [found for found in walk(self._sandbox, top, recursive, include_ignored) if fits(found)]
        if except_paths or except_patterns or except_today:
            matches = self._sparing(matches, except_paths or [], except_patterns, except_today)
        shown = [found for found in matches if include_ignored or not found.ignored]
        ignored = len(matches) - len(shown)
        if order:
            by_size = order in ("largest", "smallest")
            shown.sort(
                key=lambda one: size(one.entry.path) if by_size else _changed(one),
                reverse=order in ("largest", "newest"),
            )
        paths = [self._sandbox.name(found.entry.path) for found in shown[:limit]]
        return {"path": self._sandbox.name(top), "paths": paths, "count": len(paths), "ignored": ignored}

    @wraps(find_files, assigned=["__annotations__"])
    def count_files(self, *filters: Any, **named: Any) -> dict[str, Any]:
        """Count files or folders, chosen as for find_files. If they are few, it lists them too."""
        found = self.find_files(*filters, **named)
        if found["count"] > _MOST_LISTED:
            del found["paths"]
        return found

    def file_info(self, path: str, about: Literal["size", "age", "lines"] = "size") -> dict[str, Any]:
        """Tell how big a file or folder is and when it last changed, or how many lines a text file has."""
        entry = self._sandbox.file(path) if about == "lines" else self._sandbox.content(path)
        age = max(time.time() - entry.stat().st_mtime, 0)
        answer = {"path": self._sandbox.name(entry), "kind": kind_of(entry), "ageSeconds": round(age)}
        if about == "lines":
            return answer | {"lines": self._lines_in(entry, path)}
        return answer | ({"size": self._size_of(str(entry))} if about == "size" else {})

    def _lines_in(self, file: Path, path: str) -> int:
        most = self._sandbox.bounds.output_bytes
        if file.stat().st_size > most:
            raise Refused(f"{path} is past the limit of {most:,} bytes.")
        if (text := decode(file.read_bytes())) is None:
            raise Refused(f"{path} isn't a text file.")
        return text.content.count("\n") + (text.content[-1:] not in ("", "\n"))

    def _size_of(self, path: str) -> int:
        if os.path.islink(path) or not os.path.isdir(path):
            return os.lstat(path).st_size
        inside = walk(self._sandbox, Path(path), enter_ignored=True)
        return sum(one.entry.stat(follow_symlinks=False).st_size for one in inside if not one.is_folder)

    def _sparing(self, matches: list[Found], paths: list[str], patterns: list[str] | None, today: bool) -> list[Found]:
        """It errs towards sparing: any namesake of a path is left out, as is a folder that holds anything spared."""
        spared = {self._sandbox.entry(path) for path in paths}
        names, midnight = {path.name for path in spared}, _midnight("today")

        def is_spared(found: Found) -> bool:
            fresh = today and _changed(found) >= midnight
            return fresh or found.entry.name in names or (bool(patterns) and is_named(found, patterns))

        def holds_spared(found: Found) -> bool:
            return found.is_folder and any(map(is_spared, walk(self._sandbox, Path(found.entry.path), True, True)))

        outside = (found for found in matches if spared.isdisjoint(Path(found.entry.path).parents))
        return [found for found in outside if not is_spared(found) and not holds_spared(found)]


def is_named(found: Found, patterns: list[str] | None) -> bool:
    return not patterns or any(fnmatchcase(folded(found.entry.name), folded(released(one))) for one in patterns)


def _has_parts(name: str, starts: list[str] | None, ends: list[str] | None, anywhere: list[str] | None) -> bool:
    """ "Report_old.txt" ends with "old" as well as with "txt"."""
    first, last, inner = (tuple(folded(released(one)) for one in parts or [""]) for parts in (starts, ends, anywhere))
    ends_so = name.endswith(last) or os.path.splitext(name)[0].endswith(last)
    return name.startswith(first) and ends_so and any(one in name for one in inner)


def _is_empty(found: Found) -> bool:
    """Hidden and ignored files count, since the next step may delete the folder. One that can't be read isn't empty."""
    if not found.is_folder:
        return found.entry.stat(follow_symlinks=False).st_size == 0
    return os.access(found.entry.path, os.R_OK) and not os.listdir(found.entry.path)


def _changed(found: Found) -> float:
    return found.entry.stat(follow_symlinks=False).st_mtime


def _midnight(day: Literal["today", "yesterday"]) -> float:
    return datetime.combine(date.today() - timedelta(days=day == "yesterday"), datetime.min.time()).timestamp()


def _between(value: float, above: float | None, below: float | None) -> bool:
    return (above is None or value > above) and (below is None or value < below)

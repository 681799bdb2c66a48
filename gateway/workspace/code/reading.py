"""Tools that read code, and find things in it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

from gateway.workspace.code.identifiers import IDENTIFIER, key_of
from gateway.workspace.code.project import Mentions, Project
from gateway.workspace.code.selection import Anchor, Count, Edge, Line, Name, Owner, Selection, Until, listed, runs
from gateway.workspace.code.source import Source
from gateway.workspace.code.symbols import Symbol, enclosing, named, symbols_in
from gateway.workspace.code.uses import uses_in
from gateway.workspace.sandbox import Refused
from gateway.workspace.search import EXCERPT_CHARACTERS

Sought = Annotated[str, Field(min_length=1, description="A name, or its words in any letter case.")]
_KINDS = {"functions": ("function", "method"), "classes": ("class",), None: ("function", "method", "class", "variable")}


class CodeViews:
    def __init__(self, project: Project) -> None:
        self._project, self._sandbox = project, project.sandbox

    def read_lines(
        self,
        path: str,
        line: Line = None,
        until: Until = None,
        count: Count = None,
        edge: Edge = None,
        anchor: Anchor = None,
        symbol: Name = None,
        owner: Owner = None,
        context: Annotated[int, Field(ge=0, description="How many more lines, on each side.")] = 0,
    ) -> dict[str, Any]:
        """Read some lines of a text file. `places` has their numbers."""
        source = Source.open(self._sandbox, path)
        selected = Selection(line, until, count, edge, anchor, symbol, owner).of(source, lenient=True)
        widened = (
            range(len(source.lines))[max(one.start - context, 0) : one.stop + context] for one in selected.ranges
        )
        return _excerpt(
            source,
            runs(sorted({row for rows in widened for row in rows})),
            enclosing(symbols_in(source), selected.rows[0]),
        )

    def read_symbol(self, symbol: Sought, path: str = ".", owner: Owner = None) -> dict[str, Any]:
        """Read a function, a class or a method. `path` is its file, or a folder to look in."""
        found, mentions = self._project.definitions(symbol, owner, path)
        if not found:
            raise Refused(self._not_found(symbol, path, mentions))
        if len(names := dict.fromkeys(f"{one.full_name} in {source.path}" for source, one in found)) > 1:
            raise Refused(f"There is {listed(names)}. Say which.")
        source, first = found[0]  # Any others are its overloads.
        ranges = runs(sorted({row for _, one in found for row in one.rows}))
        return _excerpt(source, ranges, first) | {"symbol": first.name, "kind": first.kind}

    def outline_file(
        self,
        path: str,
        symbol: Annotated[str | None, Field(description="A class, for only what is in it.")] = None,
        only: Literal["functions", "classes"] | None = None,
    ) -> dict[str, Any]:
        """List the functions, classes and constants of a Python, JavaScript, TypeScript, Go or Rust file."""
        source = Source.open(self._sandbox, path)
        if source.tree is None:
            raise Refused(f"I can't outline {path}. I know Python, JavaScript, TypeScript, Go and Rust.")
        symbols = symbols_in(source)
        owners = {one.name for one in named(symbols, symbol)} if symbol else None
        if symbol and not owners:
            raise Refused(f"{path} doesn't define {symbol}.")
        kept = [one for one in symbols if one.kind in _KINDS[only] and not one.is_local]
        if owners:
            kept = [one for one in kept if one.owner in owners]
        else:
            kept = [one for one in kept if not (one.owner and (one.scope or one.kind == "variable"))]
        return {
            "path": source.path,
            "symbol": min(owners) if owners else None,
            "lines": len(source.lines),
            "symbols": [{"name": one.name, "kind": one.kind, "owner": one.owner, "line": one.row + 1} for one in kept],
            "content": "\n".join(f"{one.row + 1}: {one.kind} {one.full_name}" for one in kept),
            "places": [one.place(source.path) for one in kept],
        }

    def find_definition(self, symbol: Sought, path: str = ".", owner: Owner = None) -> dict[str, Any]:
        """Find where a function, class, constant or setting is defined, in a file or under a folder."""
        found, mentions = self._project.definitions(symbol, owner, path)
        places = [one.place(source.path) | {"kind": one.kind, "text": _line(source, one.row)} for source, one in found]
        unparsed = [source.path for source in mentions.sources if not (source.tree or source.language.settings)]
        name = found[0][1].name if found else symbol
        return self._answer(name, path, places, [] if found else [*unparsed, *mentions.unread])

    def find_references(self, symbol: Sought, path: str = ".", owner: Owner = None) -> dict[str, Any]:
        """Find where a name is called or used, in a file or under a folder. Comments and strings don't count."""
        mentions, bare = self._project.mentions(symbol, path), symbol.rpartition(".")[2]
        sources = [source for source in mentions.sources if not source.language.settings]
        defined = [one for source, one in mentions.definitions(symbol, owner) if source.tree]
        spelled = {one.name for one in defined} or {
            name for source in sources for name in IDENTIFIER.findall(source.plain) if key_of(name) == key_of(bare)
        }
        names = [bare] if bare in spelled else sorted(spelled)
        members = bool(defined) and all(one.owner and not one.scope for one in defined)
        places = [place for source in sources for name in names for place in _uses(source, name, members)]
        places.sort(key=lambda place: place["imported"])
        return self._answer(next(iter(names), symbol), path, places, mentions.unread) | {"defined": bool(defined)}

    def _answer(self, symbol: str, path: str, places: list[dict[str, Any]], unread: list[str]) -> dict[str, Any]:
        if len(places) * EXCERPT_CHARACTERS > self._sandbox.bounds.output_bytes:
            raise Refused("That search is past the limit for one step. Name a smaller folder.")
        return {
            "symbol": symbol,
            "path": self._sandbox.name(self._sandbox.content(path)),
            "places": places,
            "paths": list(dict.fromkeys(place["path"] for place in places)),
            "count": len(places),
            "unread": [] if places else unread,
            "nearest": [] if places else self._project.nearest(symbol),
        }

    def _not_found(self, symbol: str, path: str, mentions: Mentions) -> str:
        said = f"I found no definition of {symbol}{'' if path == '.' else f' in {path}'}."
        if unparsed := [one.path for one in mentions.sources if not (one.tree or one.language.settings)]:
            return f"{said} I don't know the language of {listed(unparsed)}."
        return f"{said} There is {listed(nearest)}." if (nearest := self._project.nearest(symbol)) else said


def _excerpt(source: Source, ranges: list[range], symbol: Symbol | None) -> dict[str, Any]:
    about = {"symbol": symbol.full_name} if symbol else {}
    return {
        "path": source.path,
        "content": "".join(f"{source.lines[row]}\n" for rows in ranges for row in rows),
        "places": [{"path": source.path, "line": rows.start + 1, "endLine": rows.stop, **about} for rows in ranges],
        "isCode": not source.language.prose,
    }


def _line(source: Source, row: int) -> str:
    return source.lines[row].strip()[:EXCERPT_CHARACTERS]


def _uses(source: Source, name: str, members: bool) -> Iterator[dict[str, Any]]:
    """One for each line."""
    symbols = symbols_in(source)
    definitions = {one.at for one in symbols if one.name == name}
    uses = (use for use in uses_in(source, name) if use.is_code and use.start not in definitions)
    for row, use in {use.row: use for use in uses if not (members and use.kind == "name")}.items():
        place = {"path": source.path, "line": row + 1, "text": _line(source, row), "imported": bool(use.statement)}
        holder = enclosing(symbols, row)
        yield place | {"symbol": holder.full_name} if holder else place

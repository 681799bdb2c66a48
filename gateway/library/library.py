"""The user's workflows, templates and frameworks, with those that are shipped."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from chains.execution.ports import ToolResult
from chains.model import Json
from chains.symbolic.names import folded
from chains.symbolic.problems import brief, did_you_mean
from chains.workflows.definition import WORKFLOWS, Workflow, identifier
from chains.workflows.reading import read_workflow
from gateway.library.prompts import Framework, Template, read_framework, read_template
from gateway.library.shelf import Broken, Shelf

_SHIPPED = Path(__file__).parent
_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{number}" for port in ("com", "lpt") for number in range(10))}
Thing = TypeVar("Thing")


class NotInLibrary(Exception):
    pass


class Library:
    def __init__(self, home: Path, most_characters: int = 2**24) -> None:
        self._most_characters = most_characters
        self._workflows = Shelf(home / "workflows", read_workflow)
        self._templates = [Shelf(folder / "templates", read_template) for folder in (_SHIPPED, home)]
        self._frameworks = [Shelf(folder / "frameworks", read_framework) for folder in (_SHIPPED, home)]
        self.listeners: list[Callable[[], None]] = []
        for shelf in (self._templates[0], self._frameworks[0]):
            shelf.refresh()
        self._own: tuple[Shelf[Any], ...] = (self._workflows, self._templates[1], self._frameworks[1])
        self._index()
        self.refresh()

    def refresh(self) -> None:
        """Take in any file that has changed. It costs a look at three folders."""
        if any([shelf.refresh() for shelf in self._own]):  # noqa: C419
            self._index()
            for listener in self.listeners:
                listener()

    @property
    def newest(self) -> list[Workflow]:
        """The highest version of each of the user's."""
        ranked = sorted(self.workflows.values(), key=lambda one: one.rank)
        return sorted({folded(one.name): one for one in ranked}.values(), key=lambda one: folded(one.name))

    @property
    def shipped_workflows(self) -> list[Workflow]:
        """Those that no file of the user's replaces. They are there to be chained to, so they aren't listed."""
        return [one for one in _shipped_workflows() if not self.files_of(one.name)]

    def workflow(self, name: str) -> Workflow:
        """Raises NotInLibrary."""
        for one in self.broken:
            if folded(one.name) == folded(name):
                raise NotInLibrary(f"That file can't be used. {one.fault}")
        known = (*self.newest, *self.shipped_workflows)
        if found := next((one for one in known if folded(one.name) == folded(name)), None):
            return found
        near = did_you_mean(name, (one.name for one in self.newest))
        raise NotInLibrary(f"There is no workflow called {brief(name)}. {near}".strip())

    def files_of(self, name: str) -> list[Path]:
        """Of every version, and broken ones too."""
        named: dict[Path, Workflow | Broken] = {**self._workflows.things, **self._workflows.broken}
        return [file for file, one in named.items() if folded(one.name) == folded(name)]

    def users_of(self, name: str) -> list[str]:
        """The other workflows that name it."""
        others = (one for one in self.workflows.values() if folded(one.name) != folded(name))
        wanted = {folded(name), folded(WORKFLOWS + name)}
        return sorted({one.name for one in others if not wanted.isdisjoint(map(folded, one.names_used))})

    def new_file(self, name: str) -> Path:
        stem = identifier(name).replace("_", "-").encode()[:200].decode(errors="ignore")
        if stem in _DEVICES or stem == "readme":
            stem += "-workflow"
        files = (self._workflows.folder / f"{stem}{f'-{number}' * (number > 1)}.md" for number in count(1))
        return next(file for file in files if not (file.exists() or file.is_symlink()))

    @property
    def workflows_folder(self) -> Path:
        return self._workflows.folder

    def framework(self, name: str) -> Framework:
        """Raises NotInLibrary."""
        if folded(name) not in self.frameworks:
            known = ", ".join(one.name for one in self.frameworks.values())
            raise NotInLibrary(f"The framework {brief(name)} was not found. There are: {known}.")
        return self.frameworks[folded(name)]

    def render(self, name: str, arguments: Json) -> ToolResult:
        template = self.templates.get(folded(name))
        if template is None:
            return ToolResult(None, f"There is no template called {name}.", answered=False)
        try:
            text = template.render(arguments)
        except Exception as error:  # A template can hold any expression.
            return ToolResult(None, f"The template {name} can't be filled in: {error}")
        if len(text) > self._most_characters:
            return ToolResult(None, f"That prompt is past the limit of {self._most_characters:,} for one step.")
        return ToolResult({"content": text}, structured=False)

    def _index(self) -> None:
        self.broken = [one for shelf in self._own[:2] for one in shelf.broken.values()]
        self.workflows = _distinct(self._workflows, lambda one: (one.name, one.version), self.broken)
        shipped, own = (_distinct(shelf, lambda one: (one.spec.name,), self.broken) for shelf in self._templates)
        self.templates: dict[str, Template] = {folded(one.spec.name): one for one in (shipped | own).values()}
        self.shipped_templates = {one.spec.name for one in shipped.values() if one in self.templates.values()}
        unusable = list(self._frameworks[1].broken.values())
        found = [one for shelf in self._frameworks for one in _distinct(shelf, lambda f: (f.name,), unusable).values()]
        spoiled = {folded(one.name) for one in unusable}
        self.frameworks = {folded(one.name): one for one in found if folded(one.name) not in spoiled}
        self.problems = [one.fault for one in (*self.broken, *unusable)]


@cache
def _shipped_workflows() -> list[Workflow]:
    """Reading them builds the parser of symbolic text, which plain words don't need."""
    shelf = Shelf(_SHIPPED / "workflows", read_workflow)
    shelf.refresh()
    return list(shelf.things.values())


def _distinct(
    shelf: Shelf[Thing], identity: Callable[[Thing], tuple[str, *tuple[Hashable, ...]]], broken: list[Broken]
) -> dict[Path, Thing]:
    """Of two files that claim to be the same thing, neither is guessed at."""
    first: dict[Hashable, Path] = {}
    for file, thing in shelf.things.items():
        name, *rest = identity(thing)
        if (twin := first.setdefault((folded(name), *rest), file)) != file:
            broken.append(Broken(name, f"{file.name}: {twin.name} has the same name. Rename one, or remove it."))
    return {file: shelf.things[file] for file in first.values()}

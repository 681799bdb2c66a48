"""Tools that edit code. Each gives the new lines as `content`, a `diff`, and a receipt for `undo_change`."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field, validate_call

from gateway.workspace.code import lines, renaming
from gateway.workspace.code.dictation import Dictation, Given
from gateway.workspace.code.drafts import Writer
from gateway.workspace.code.project import Project
from gateway.workspace.code.selection import Anchor, Count, Edge, Line, Name, Owner, Selection, Until
from gateway.workspace.code.source import Source
from gateway.workspace.ledger import Ledger
from gateway.workspace.sandbox import Refused

How = Annotated[Given, Field(description='Unless it is `exact`, words become code: "x equals five" is `x = 5`.')]
AsComment = Annotated[bool, Field(description="Write the text as a comment, in the file's language.")]
Words = Annotated[str, Field(min_length=1)]


class CodeEdits:
    def __init__(self, project: Project, ledger: Ledger | None) -> None:
        self._project, self._writer = project, Writer(project, ledger)

    def insert_lines(
        self,
        path: str,
        text: str,
        line: Line = None,
        side: Literal["before", "after"] | None = None,
        edge: Edge = None,
        anchor: Anchor = None,
        symbol: Name = None,
        owner: Owner = None,
        comment: AsComment = False,
        given: How = "exact",
    ) -> dict[str, Any]:
        """Add lines at a line, beside a line or a symbol, or at the top or bottom of a file or a function.

        They are indented as their neighbours are, unless the text starts with indentation of its own.
        """
        where = Selection(line, edge=edge, anchor=anchor, symbol=symbol, owner=owner)
        return self._writer.edit(
            path, lambda source: lines.inserted(self._dictation(source, given), where, side, text, comment)
        )

    def extend_lines(
        self,
        path: str,
        text: Words,
        line: Line = None,
        until: Until = None,
        anchor: Anchor = None,
        at_start: Annotated[bool, Field(description="After the indentation, and not at the end.")] = False,
        comment: AsComment = False,
        given: How = "exact",
    ) -> dict[str, Any]:
        """Add a text to the end of each of some lines."""
        where = Selection(line, until, anchor=anchor)
        return self._writer.edit(
            path, lambda source: lines.extended(self._dictation(source, given), where, text, at_start, comment)
        )

    def replace_lines(
        self,
        path: str,
        text: str,
        line: Line = None,
        until: Until = None,
        count: Count = None,
        edge: Edge = None,
        anchor: Anchor = None,
        symbol: Name = None,
        owner: Owner = None,
        given: How = "exact",
    ) -> dict[str, Any]:
        """Put a text in place of whole lines. It takes their indentation, unless it starts with its own."""
        where = Selection(line, until, count, edge, anchor, symbol, owner)
        return self._writer.edit(path, lambda source: lines.rewritten(self._dictation(source, given), where, text))

    def replace_in_lines(
        self,
        path: str,
        old: Words,
        new: str,
        line: Line = None,
        until: Until = None,
        anchor: Anchor = None,
        symbol: Name = None,
        owner: Owner = None,
        given: How = "exact",
    ) -> dict[str, Any]:
        """Replace a text on some lines, or inside a function or a class. Failing its spelling, its words find it."""
        where = Selection(line, until, anchor=anchor, symbol=symbol, owner=owner)
        return self._writer.edit(path, lambda source: lines.replaced(self._dictation(source, given), where, old, new))

    def delete_lines(
        self,
        path: str,
        line: Line = None,
        until: Until = None,
        count: Count = None,
        edge: Edge = None,
        anchor: Anchor = None,
        symbol: Name = None,
        owner: Owner = None,
    ) -> dict[str, Any]:
        """Delete lines, or a whole function or class."""
        where = Selection(line, until, count, edge, anchor, symbol, owner)
        return self._writer.edit(path, lambda source: lines.deleted(source, where))

    def comment_lines(
        self,
        path: str,
        line: Line = None,
        until: Until = None,
        count: Count = None,
        edge: Edge = None,
        anchor: Anchor = None,
        symbol: Name = None,
        owner: Owner = None,
        uncomment: bool = False,
    ) -> dict[str, Any]:
        """Comment out lines, or a whole function or class. With `uncomment`, take the marks off."""
        where, work = Selection(line, until, count, edge, anchor, symbol, owner), lines.commented
        return self._writer.edit(path, lambda source: (lines.uncommented if uncomment else work)(source, where))

    def indent_lines(
        self,
        path: str,
        line: Line = None,
        until: Until = None,
        count: Count = None,
        edge: Edge = None,
        anchor: Anchor = None,
        symbol: Name = None,
        owner: Owner = None,
        dedent: bool = False,
    ) -> dict[str, Any]:
        """Indent lines by one of the file's levels. With `dedent`, take one off."""
        where = Selection(line, until, count, edge, anchor, symbol, owner)
        return self._writer.edit(path, lambda source: lines.shifted(source, where, dedent))

    def set_value(
        self,
        path: str,
        value: str,
        symbol: Name = None,
        owner: Owner = None,
        line: int | None = None,
        old: Annotated[str | None, Field(description="What the value must be now.")] = None,
        given: How = "exact",
    ) -> dict[str, Any]:
        """Give a constant, a variable or a setting a new value. Where a string was, the value goes in its quotes."""
        where = Selection(line, symbol=symbol, owner=owner)
        return self._writer.edit(path, lambda source: lines.assigned(self._dictation(source, given), where, value, old))

    def rename_symbol(
        self,
        symbol: Words,
        name: Words,
        path: Annotated[str, Field(description="The file that defines it, or a folder to rename it in.")] = ".",
        owner: Owner = None,
        file_only: Annotated[bool, Field(description="Leave the files other than `path`.")] = False,
        given: Annotated[Given, Field(description="Unless it is `exact`, words take the old name's style.")] = "exact",
    ) -> dict[str, Any]:
        """Rename a function, class or variable wherever it is used, as one change."""
        drafts, facts = renaming.renamed(self._project, symbol, owner, name, path, file_only, given)
        return facts | {"receipt": self._writer.write(drafts)}

    def _dictation(self, source: Source, given: Given) -> Dictation:
        return Dictation(source, given, self._project.index.names_like)


class CodePreviews:
    def __init__(self, project: Project) -> None:
        self._edits = CodeEdits(project, None)

    def preview_edit(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Tell what an edit of code would do, and change nothing."""
        if tool.startswith("_") or tool not in vars(CodeEdits):
            raise Refused(f"{tool} is no edit of code.")
        result: dict[str, Any] = validate_call(getattr(self._edits, tool))(**arguments)
        return result

"""Work out each kind of edit of one file."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gateway.workspace.code import fragments, layout, values
from gateway.workspace.code.dictation import Dictation, as_prose
from gateway.workspace.code.drafts import Draft
from gateway.workspace.code.identifiers import whole
from gateway.workspace.code.selection import Selected, Selection, runs
from gateway.workspace.code.source import Source, Splice
from gateway.workspace.sandbox import Refused

_CONSTANT = re.compile(r"(const |export const )?[A-Z][A-Z\d_]+ ?[=:]")


def inserted(dictation: Dictation, where: Selection, side: str | None, text: str, comment: bool) -> Draft:
    source = dictation.source
    row, indent, near = _gap(source, where, side)
    neighbours = source.lines[max(row - 1, 0) : row + 1]
    new = _as_a_comment(dictation, text) if comment else _new_lines(dictation, text, row, neighbours)
    lines = layout.indented(new, indent, source, follows=True)
    return Draft(source, [Splice(range(row, row), lines)], near)


def rewritten(dictation: Dictation, where: Selection, text: str) -> Draft:
    source = dictation.source
    selected = _whole_lines(source, where)
    if selected.ranges[1:]:
        raise Refused("I can only replace lines that are next to each other.")
    rows = selected.ranges[0]
    old = source.lines[rows.start]
    indent = layout.indent_of(old) if old.strip() else layout.indent_before(source, rows.start)
    lines = layout.indented(_new_lines(dictation, text, rows.start, [old]), indent, source)
    return Draft(source, [Splice(rows, lines)], _near(source, selected))


def deleted(source: Source, where: Selection) -> Draft:
    selected = _whole_lines(source, where)
    symbol = selected.symbol if where.is_a_symbol else None
    ranges = [layout.with_surroundings(source, symbol.rows)] if symbol and symbol.is_block else selected.ranges
    facts = {"symbol": symbol and symbol.name}
    return Draft(source, [Splice(rows, []) for rows in ranges], _near(source, selected), facts)


def commented(source: Source, where: Selection) -> Draft:
    selected = _whole_lines(source, where, comments=False)
    old = [source.lines[rows.start : rows.stop] for rows in selected.ranges]
    splices = [Splice(rows, layout.commented(lines, source)) for rows, lines in zip(selected.ranges, old, strict=True)]
    if all(layout.is_comment(line, source.language) or not line.strip() for lines in old for line in lines):
        raise Refused(f"There is no code there to comment out, in {source.path}.")
    return Draft(source, splices, _near(source, selected))


def uncommented(source: Source, where: Selection) -> Draft:
    if where.is_a_symbol and where.symbol:
        selected = Selected([layout.commented_definition(source, where.symbol)])
    else:
        selected = _whole_lines(source, where, comments=True)
    splices = [
        Splice(rows, [layout.uncommented(source.lines[row], source) for row in rows]) for rows in selected.ranges
    ]
    draft = Draft(source, splices, _near(source, selected))
    if draft.changes_nothing:
        raise Refused(f"That isn't commented out, in {source.path}.")
    return draft


def shifted(source: Source, where: Selection, outwards: bool) -> Draft:
    selected = _whole_lines(source, where)
    splices = [Splice(rows, layout.shifted(source, rows, outwards)) for rows in selected.ranges]
    return Draft(source, splices, _near(source, selected))


def extended(dictation: Dictation, where: Selection, text: str, at_start: bool, comment: bool) -> Draft:
    source = dictation.source
    selected = _whole_lines(source, where)
    if comment:
        words = " ".join(_as_a_comment(dictation, text))
    else:
        words = dictation.code(text) if at_start else dictation.sequel(text)
    if comment and at_start:
        raise Refused('A comment there would hide the line. For that, say "comment it out".')
    splices = [
        Splice(rows, [layout.extended(source.lines[row], words, at_start, source) for row in rows])
        for rows in selected.ranges
    ]
    return Draft(source, splices, _near(source, selected))


def replaced(dictation: Dictation, where: Selection, old: str, new: str) -> Draft:
    """With no selection, all through the file."""
    source = dictation.source
    selected = Selected([range(len(source.lines))]) if where == Selection() else where.of(source, lenient=True)
    spoken = dictation.given == "spoken"
    found = [one for rows in selected.ranges for one in fragments.find(source, rows, old, spoken)]
    found = [one for one in found if not one.near] or found
    if not found:
        raise Refused(f"{_described(source, where, selected)} doesn't contain {old}.")
    is_a_value = dictation.given != "exact" and values.is_literal(dictation.code(new))
    if is_a_value and (name := values.name_assigned(source, found)):
        raise Refused(f'That would replace the name {name}. To change its value, say "set {name} to {new}".')
    removes = not new and dictation.given != "exact"
    changes = [
        fragments.removal(one, source) if removes else fragments.replacement(one, new, dictation) for one in found
    ]
    near = source.plain[found[0].start : found[0].end] if found[0].near else _near(source, selected)
    written = list(dict.fromkeys(text for _, _, text in changes))
    return Draft(source, source.splices(changes), near, {"count": len(found), "written": written})


def assigned(dictation: Dictation, where: Selection, value: str, old: str | None) -> Draft:
    source = dictation.source
    line = where.line if isinstance(where.line, int) else None
    if not (where.symbol or line):
        raise Refused("Say which variable.")
    assignment = values.only_assignment(source, where.symbol, where.owner, line, old)
    new = values.new_value(assignment, value, dictation)
    is_a_name = source.language.grammar and dictation.given != "exact" and re.fullmatch(r"[^\W\d][\w ]*", new)
    if is_a_name and not (new in source.language.keywords or whole(new).search(source.plain)):
        raise Refused(
            f'{source.path} has nothing called {new}. For a new name, say "rename". For that value, use quotes.'
        )
    facts = {"symbol": assignment.name}
    return Draft(source, source.splices([(assignment.start, assignment.end, new)]), facts=facts)


def _whole_lines(source: Source, where: Selection, comments: bool = False) -> Selected:
    selected = where.of(source, prefers=lambda line: layout.is_comment(line, source.language) == comments)
    if where.is_a_symbol and selected.symbol and not selected.symbol.alone:
        raise Refused(f"{selected.symbol.name} shares line {selected.symbol.row + 1} of {source.path} with other code.")
    return Selected(runs(selected.rows), selected.symbol, selected.near)


def _gap(source: Source, where: Selection, side: str | None) -> tuple[int, str, str | None]:
    """The row that new lines will have, their indentation, and the anchor's line if it is only near."""
    end = len(source.lines)
    if where == Selection(edge="top") and not side:
        return layout.first_free_row(source), "", None
    if not side and where in (Selection(edge="bottom"), Selection(line=end + 1)):
        return end, "", None
    selected = where.of(source, prefers=lambda line: not layout.is_comment(line, source.language))
    if selected.ranges[1:]:
        raise Refused("I can only insert at one place at a time.")
    rows, symbol = selected.ranges[0], selected.symbol
    if symbol and where.line is None and where.anchor is None and not (side and where.edge):
        if side:
            return rows.start if side == "before" else rows.stop, layout.indent_of(source.lines[rows.start]), None
        if not (where.edge and symbol.body is not None):
            raise Refused(f"Say where in {symbol.name}: at the top, at the bottom, or by a line's number.")
        body = symbol.body
        inner = next((line for line in source.lines[body.start : body.stop] if line.strip()), None)
        indent = layout.indent_of(inner) if inner else layout.indent_after(source, body.start - 1)
        return body.start if where.edge == "top" else body.stop, indent, None
    if side == "after" or (not side and where.anchor):
        return rows.stop, layout.indent_after(source, rows.stop - 1), _near(source, selected)
    return rows.start, layout.indent_before(source, rows.start), _near(source, selected)


def _near(source: Source, selected: Selected) -> str | None:
    return source.lines[selected.rows[0]].strip() if selected.near else None


def _new_lines(dictation: Dictation, text: str, row: int, neighbours: Sequence[str]) -> list[str]:
    source = dictation.source
    if row and source.is_prose_at(source.starts[row] - 1, source.starts[row] + 1):  # In a docstring.
        return as_prose(text, dictation.given).splitlines() or [""]
    lines = dictation.lines(text, any(map(_CONSTANT.match, neighbours)))
    said = lines[0].removesuffix(";").split()
    is_prose = said and all(map(str.isalpha, said)) and said[0] not in source.language.keywords
    if is_prose and source.language.grammar and dictation.given != "exact" and said != [dictation.known(text)]:
        raise Refused(f'"{text}" doesn\'t look like code, and I compose none. If it is, put it in quotes.')
    return lines


def _as_a_comment(dictation: Dictation, text: str) -> list[str]:
    source = dictation.source
    return layout.commented([layout.uncommented(one, source) for one in dictation.remark(text).splitlines()], source)


def _described(source: Source, where: Selection, selected: Selected) -> str:
    if where == Selection():
        return source.path
    if where.is_a_symbol and selected.symbol:
        return f"{selected.symbol.name} in {source.path}"
    return f"{'That part' if selected.rows[1:] else f'Line {selected.rows[0] + 1}'} of {source.path}"

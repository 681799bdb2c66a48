"""Find the value that a name is given, and write a new one as the old one is written."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gateway.workspace.code import fragments, layout
from gateway.workspace.code.dictation import Dictation, Token, as_prose, is_written, words
from gateway.workspace.code.identifiers import key_of
from gateway.workspace.code.selection import listed, only_symbol
from gateway.workspace.code.source import Source
from gateway.workspace.code.symbols import named, symbols_in
from gateway.workspace.sandbox import Refused

_ASSIGNMENT = re.compile(r"""(?<![\w-])["']?([^\W\d][\w.-]*)["']?[ \t]*([:?]?=(?![=>])|:(?![:/]))[ \t]*""")
_VALUE_PIECE = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\s+(?:#|//)|.""", re.DOTALL)
_STRING = re.compile(r"""([A-Za-z]{0,2})("{3}|'{3}|["'`])((?:\\.|(?!\2).)*)\2""", re.DOTALL)
_NUMBER = re.compile(r"-?\d[\d_.]*")
_NOTHING = ("none", "null", "nil")
_SWITCHES = {"on": "true", "yes": "true", "off": "false", "no": "false"}


@dataclass(frozen=True)
class Assignment:
    name: str
    start: int
    end: int
    """Of its value."""


def only_assignment(
    source: Source, name: str | None, owner: str | None, line: int | None, old: str | None
) -> Assignment:
    found = _assignments(source, name, owner, line)
    where = f"line {line} of {source.path}" if line else f"{owner} in {source.path}" if owner else source.path
    if not found:
        raise Refused(
            f"I can't find a value for {name} in {where}." if name else f"Nothing is given a value on {where}."
        )
    if old:
        rows = {one: range(source.row_at(one.start), source.row_at(one.end) + 1) for one in found}
        found = [one for one in found if any(_is_in(part, one) for part in fragments.find(source, rows[one], old))]
        if not found:
            raise Refused(f"{name or 'The value'} isn't {old} in {where}.")
    if found[1:]:
        numbers = dict.fromkeys(source.row_at(one.start) + 1 for one in found)
        if len(numbers) == 1:
            raise Refused(f"More than one value is set on that line of {source.path}. Say what to replace.")
        raise Refused(f"{source.path} sets {name} on lines {listed(numbers)}. Say which line.")
    return found[0]


def new_value(assignment: Assignment, value: str, dictation: Dictation) -> str:
    source = dictation.source
    old, language = source.plain[assignment.start : assignment.end], source.language
    string, tokens = _STRING.fullmatch(old), dictation.tokens(value)
    is_whole = _STRING.fullmatch(value) or (dictation.given != "exact" and value.lower() in _NOTHING)
    is_code = (
        dictation.given != "exact" and language.grammar and (value.endswith(")") or _is_constant(value, dictation))
    )
    if string and not (is_whole or is_code):
        text = re.sub(rf"(?<!\\)(?={string[2][0]})", r"\\", _as_text(value, tokens, dictation))
        return (
            string[1]
            + string[2]
            + (text.lower() if dictation.given == "spoken" and old.islower() else text)
            + string[2]
        )
    if is_written(value, dictation.given):
        return value
    if old.lower() in ("true", "false") and (switch := _SWITCHES.get(value.lower(), value.lower())) in (
        "true",
        "false",
    ):
        return switch.title() if old.istitle() else switch.upper() if old.isupper() else switch
    if _NUMBER.fullmatch(old) and len(tokens) == 2 and (tokens[0].kind, tokens[1].kind) == ("number", "word"):
        unit = tokens[1].text.lower().removesuffix("s")
        if unit in words()["units"] and unit in key_of(assignment.name):
            return tokens[0].text
        if tokens[1].text in value.split():
            raise Refused(f"I can't tell what {assignment.name} is counted in. Give just the number.")
    return _as_text(value, tokens, dictation) if language.bare else dictation.written(tokens)


def is_literal(code: str) -> bool:
    return bool(_NUMBER.fullmatch(code)) or code.lower() in ("true", "false", *_NOTHING)


def name_assigned(source: Source, found: list[fragments.Fragment]) -> str | None:
    """One of these that is a name being given a value."""
    matches = (_ASSIGNMENT.match(source.plain, one.start) for one in found if not source.language.prose)
    names = {match[1] for match in matches if match and (match[2] != ":" or source.language.settings)}
    return next((name for one in found if (name := source.plain[one.start : one.end]) in names), None)


def _is_in(fragment: fragments.Fragment, assignment: Assignment) -> bool:
    return not fragment.near and assignment.start <= fragment.start and fragment.end <= assignment.end


def _is_constant(value: str, dictation: Dictation) -> bool:
    return "_" in value and any(one.name == value for one in symbols_in(dictation.source))


def _as_text(value: str, tokens: list[Token], dictation: Dictation) -> str:
    """ "Local host colon three thousand" has no spaces, and "one more time" has no digit."""
    if is_written(value, dictation.given):
        return value
    if tokens and tokens[0].text == '""':
        return ""
    marks = [one for one in tokens if one.kind not in ("word", "number", "value") and one.text in "./:-_@"]
    is_said = any(one.text not in value for one in marks)
    if len(tokens) == 1 and tokens[0].kind in ("trailing", "joining", "binary"):  # A separator is set to "semicolon".
        return tokens[0].text
    is_number = all(one.kind == "number" for one in tokens)
    return "".join(one.text for one in tokens) if is_said or is_number else as_prose(value, dictation.given)


def _assignments(source: Source, name: str | None, owner: str | None, line: int | None) -> list[Assignment]:
    symbols = [one for one in symbols_in(source) if line in (None, one.row + 1)]
    if name:
        symbols = named(symbols_in(source) if owner else symbols, name, owner)
    symbols = [one for one in symbols if line in (None, one.row + 1) and not one.is_block]
    if found := [
        Assignment(one.name, *one.value) for one in symbols if one.value and (name or not one.is_local or one.alone)
    ]:
        return list(dict.fromkeys(found))
    # A setting, an argument, an entry of a table, or any name in a language with no grammar.
    if source.language.settings and symbols:
        rows = [one.row for one in symbols]
    elif line:
        rows = [line - 1] if 0 < line <= len(source.lines) else []
    else:
        rows = list(only_symbol(source, owner, None).rows if owner else range(len(source.lines)))
    wanted = {one.name for one in symbols}
    return [
        Assignment(match[1], match.end(), end)
        for row in rows
        if not layout.is_comment(source.lines[row], source.language)
        for match in _ASSIGNMENT.finditer(source.plain, source.starts[row], source.starts[row + 1] - 1)
        if match[1] in wanted or not name or key_of(name) in map(key_of, (match[1], match[1].rpartition(".")[2]))
        if _is_an_assignment(source, match) and (end := _value_end(source, match.end())) is not None
    ]


def _is_an_assignment(source: Source, match: re.Match[str]) -> bool:
    """Not a type's annotation, nor the colon of an "if", nor words in a string."""
    node = source.node_at(*match.span(2))
    if node is None or node.parent is None:
        return True
    return node.type == match[2] and (
        match[2] != ":" or node.parent.type in ("pair", "keyed_element", "field_initializer")
    )


def _value_end(source: Source, start: int) -> int | None:
    """None if the value is on the lines below, as a section of YAML is."""
    depth, end, row = 0, start, source.row_at(start)
    for piece in _VALUE_PIECE.finditer(source.plain, start):
        text = piece[0]
        closes = text in ")]}" or (text in ",;" and not source.language.bare)
        if not depth and (closes or "\n" in text or (text.strip() in ("#", "//") and len(text) > len(text.strip()))):
            break
        depth += (text in "([{") - (text in ")]}")
        end = piece.end() if text.strip() else end
    below = next((line for line in source.lines[row + 1 :] if line.strip()), "")
    goes_on = layout.indent_of(below) > layout.indent_of(source.lines[row]) or below.startswith("- ")
    return None if goes_on and source.plain[start:end] in ("", "|", ">", "|-", ">-") else end

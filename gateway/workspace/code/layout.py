"""Where a new line goes, how far it is indented, and how a line is made a comment."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from gateway.workspace.code.identifiers import key_of
from gateway.workspace.code.languages import Language
from gateway.workspace.code.source import Source
from gateway.workspace.sandbox import Refused

_CLOSES = re.compile(r"\s*([)\]}]|(else|elif|except|finally)\b)")
_LEAVES = re.compile(r"\s*(return|raise|continue|break|pass)\b")
_PREAMBLE = re.compile(r"#!(?!\[)|#.*coding[:=]|<\?(xml|php)")
_CLINGS, _HOLDS_ON = tuple(" ,;:.!?)]("), tuple(" ([@.!")
_STRING = re.compile(r""""(\\.|[^"\\])*"|'(\\.|[^'\\])*'""")
_DEFINES = re.compile(r"\b(?:def|class|function|fn|func|struct|enum|interface|type|const|let)\s+(?:\([^)]*\)\s*)?(\w+)")


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def first_free_row(source: Source) -> int:
    """A shebang and an encoding only count at the very top."""
    return next((row for row, line in enumerate(source.lines[:2]) if not _PREAMBLE.match(line)), len(source.lines[:2]))


def indent_after(source: Source, row: int) -> str:
    """For a line that is to follow this row."""
    lines = source.lines
    below = next((line for line in lines[row + 1 :] if line.strip()), "")
    if row < 0 or not lines[row].strip():
        above = next((at for at in range(row, -1, -1) if lines[at].strip()), None)
        return indent_after(source, above) if above is not None and _CLOSES.match(below) else indent_of(below)
    own = indent_of(lines[_statement_start(source, row)])
    if _opens(lines[row], source.language):
        return indent_of(below) if len(indent_of(below)) > len(own) else own + _unit(source)
    # Nothing in a block can follow its return.
    leaves = source.language.blocks and _LEAVES.match(lines[row]) and not _CLOSES.match(below)
    return indent_of(below) if leaves and "" < indent_of(below) < own else own


def indent_before(source: Source, row: int) -> str:
    line = source.lines[row]
    return indent_after(source, row - 1) if _CLOSES.match(line) or not line.strip() else indent_of(line)


def indented(lines: Sequence[str], indent: str, source: Source, follows: bool = False) -> list[str]:
    """Lines that bring indentation keep it. An "else" that `follows` a block steps out of it."""
    if indent_of(lines[0]) and lines[0].strip():
        return list(lines)
    if source.language.prose or any(map(indent_of, lines)):
        return [line and indent + line for line in lines]
    made, unit = list[str](), _unit(source)
    for line in lines:
        if _CLOSES.match(line) and (made or follows):
            indent = indent.removesuffix(unit)
        made.append(line and indent + line)
        indent += unit * _opens(line, source.language)
    return made


def shifted(source: Source, rows: range, outwards: bool) -> list[str]:
    """By one level."""
    lines, unit = source.lines[rows.start : rows.stop], _unit(source)
    if not outwards:
        return [unit + line if line.strip() else line for line in lines]
    if not all(line.startswith(unit) for line in lines if line.strip()):
        raise Refused(f"That isn't indented by a whole level, in {source.path}.")
    return [line.removeprefix(unit) for line in lines]


def extended(line: str, words: str, at_start: bool, source: Source) -> str:
    """At the end, code goes before the line's comment."""
    indent, language = indent_of(line), source.language
    if at_start:
        return f"{indent}{words}{'' if words.endswith(_HOLDS_ON) else ' '}{line[len(indent) :]}"
    if is_comment(words, language):
        return f"{line.rstrip()}{'  ' if language.blocks else ' '}{words}" if line.strip() else words
    marks = (one.start() for one in re.finditer(rf"{_STRING.pattern}|\s+{re.escape(language.comment)}", line))
    ends = (at for at in marks if line[at].isspace() and language.comment and not is_comment(line, language))
    end = next(ends, len(line.rstrip()))
    return f"{line[:end]}{'' if words.startswith(_CLINGS) or not end else ' '}{words}{line[end:]}"


def is_comment(line: str, language: Language) -> bool:
    return line.lstrip().startswith(tuple(filter(None, (language.comment, language.other_comment))))


def commented(lines: Sequence[str], source: Source) -> list[str]:
    language = _with_comments(source)
    margin = min((len(indent_of(line)) for line in lines if line.strip()), default=0)
    end = f" {language.comment_end}".rstrip()
    return [f"{line[:margin]}{language.comment} {line[margin:]}{end}" if line.strip() else line for line in lines]


def uncommented(line: str, source: Source) -> str:
    language = _with_comments(source)
    marks = "|".join(map(re.escape, filter(None, (language.comment, language.other_comment))))
    end = f" ?{re.escape(language.comment_end)}" if language.comment_end else ""
    found = re.fullmatch(rf"([ \t]*)(?:{marks}) ?(.*?){end}", line)
    return (found[2] and found[1] + found[2]) if found else line


def commented_definition(source: Source, name: str) -> range:
    """The rows of a function or a class that has been commented out."""
    language, key = source.language, key_of(name.rpartition(".")[2])
    bare = {row: uncommented(line, source) for row, line in enumerate(source.lines) if is_comment(line, language)}

    def defines(line: str) -> bool:
        found = _DEFINES.search(line) or re.match(r"\s*(\w+)\s*(?:[=:]|\(.*\{$)", line)
        return found is not None and key_of(found[1]) == key

    heads = [row for row, line in bare.items() if defines(line)]
    if len(heads) != 1:
        raise Refused(f"I can't tell which comment in {source.path} is {name}. Say which lines.")
    first = last = heads[0]
    while bare.get(first - 1, "").lstrip().startswith(("@", "#[")):
        first -= 1
    for row in range(last + 1, len(source.lines)):
        line = bare.get(row, source.lines[row])
        is_inside = indent_of(line) > indent_of(bare[heads[0]]) or _CLOSES.match(line)
        if line.strip() and not (row in bare and is_inside):
            break
        last = row if line.strip() else last
    return range(first, last + 1)


def with_surroundings(source: Source, rows: range) -> range:
    """A definition that is deleted takes its comment along, and the blank lines on one side."""
    lines, start, stop = source.lines, rows.start, rows.stop
    while start > first_free_row(source) and is_comment(lines[start - 1], source.language):
        start -= 1
    above = next((row + 1 for row in range(start - 1, -1, -1) if lines[row].strip()), 0)
    below = next((row for row in range(stop, len(lines)) if lines[row].strip()), len(lines))
    is_last = below == len(lines) or indent_of(lines[below]) < indent_of(lines[start])
    is_first = above == 0 or _opens(lines[above - 1], source.language)
    return range(above, stop) if is_last or (start - above < below - stop and not is_first) else range(start, below)


def _with_comments(source: Source) -> Language:
    if not source.language.comment:
        raise Refused(f"I don't know how a comment is written in {source.path}.")
    return source.language


def _code_of(line: str, language: Language) -> str:
    code = _STRING.sub('""', line)
    return (code.partition(language.comment)[0] if language.comment else code).rstrip()


def _opens(line: str, language: Language) -> bool:
    return not language.prose and _code_of(line, language).endswith((":", "{", "(", "["))


def _statement_start(source: Source, row: int) -> int:
    """The row that opens the brackets which this one closes."""
    depth = 0
    for at in range(row, -1, -1) if source.language.grammar else ():
        code = _code_of(source.lines[at], source.language)
        depth += sum(map(code.count, ")]")) - sum(map(code.count, "(["))
        if depth <= 0:
            return at
    return row


def _unit(source: Source) -> str:
    indents = [indent_of(line) for line in source.lines if line.strip()]
    steps = Counter(below[len(above) :] for above, below in pairwise(indents) if below > above and below != f"{above} ")
    return steps.most_common(1)[0][0] if steps else " " * source.language.indent or "\t"

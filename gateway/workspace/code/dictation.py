"""Write dictated words as code: "x equals five" is `x = 5`. The words are in dictation.yaml. Nothing is made up."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import yaml
from text_to_num import text2num

from gateway.workspace.code.identifiers import IDENTIFIER, in_style, key_of
from gateway.workspace.code.languages import Language
from gateway.workspace.code.source import Source

Given = Literal["exact", "typed", "spoken"]
_GROUPS = ("binary", "joining", "opening", "closing", "trailing", "leading", "value", "newline")
_PIECE = re.compile(r""""[^"]*"|“[^”]*”|(?<!\w)'[^']*'(?!\w)|\d+(?:\.\d+)+|[\w$]+(?:['’]\w+)?|[-+*/%<>=!&|:]+|\S""")
_STRING = re.compile(r""""[^"]*"|(?<!\w)'[^']*'(?!\w)""")
_WRITTEN = re.compile(r"[=()\[\]{};:<>+*/#@|&\\`!%\n]|(?<![a-z])-|-(?![a-z])")
_PAUSE = re.compile(r"""[,.?!]+(?=\s|$)|(?<=\d),(?=\d{3}\b)""")
_LONGEST_PHRASE, _LONGEST_NAME = 8, 6


@dataclass(frozen=True)
class Token:
    text: str
    kind: str
    """One of the groups in dictation.yaml, or word, keyword or number."""

    @property
    def ends_a_value(self) -> bool:
        return self.kind in ("word", "number", "value", "closing")


@cache
def words() -> Any:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())


@cache
def _phrases() -> dict[str, Token]:
    entries = [(group, mark, said) for group in reversed(_GROUPS) for mark, said in words()[group].items()]
    return {phrase: Token(mark, group) for group, mark, said in entries for phrase in (mark, *said)}


def is_written(text: str, given: Given) -> bool:
    """Whoever types code's own punctuation has written it as they want it."""
    return given == "exact" or (given == "typed" and _WRITTEN.search(_STRING.sub("", text)) is not None)


def tokens_of(text: str, spoken: bool = False) -> list[Token]:
    """With numbers as digits, and punctuation as itself."""
    pieces, made, at = _pieces(text, spoken), list[Token](), 0
    lower = [piece.lower() for piece in pieces]
    while at < len(pieces):
        size, token = _number(lower, at) or _mark(lower, at, made) or (1, _plain(pieces[at]))
        made.append(token)
        at += size
    return made


def as_prose(text: str, given: Given) -> str:
    if given == "exact":
        return text
    text = _with_quotes(text)
    for mark in words()["inProse"]:
        said = "|".join(phrase for phrase, token in _phrases().items() if token.text == mark != phrase)
        nouns = "".join(rf"(?<!\b{article})" for article in words()["articles"])
        spaced = {"(": " (", "\n": "\n", ",": ", "}.get(mark, f"{mark} ")
        text = re.sub(rf"(?i)(?<=[^\s,]){nouns},? (?:{said})\b,? ?", spaced, text)
    return re.sub(r"\) (?=[,.])", ")", text).rstrip(" ")


class Dictation:
    def __init__(
        self, source: Source, given: Given, project_names: Callable[[str], Sequence[str]] = lambda _: ()
    ) -> None:
        self.source, self.given, self._project_names = source, given, project_names
        self._language: Language = source.language

    def lines(self, text: str, constant: bool = False) -> list[str]:
        """Whole lines, with no indentation. `constant` says that the names beside them are in capitals."""
        if self.given != "exact" and text.lower() in words()["blankLine"]:
            return [""]
        if self._language.prose or is_written(text, self.given):
            written = as_prose(text, self.given) if self._language.prose else text
            return re.split(r"\r\n?|\n", written.removesuffix("\n").removesuffix("\r"))
        said = "|".join(words()["newline"]["\n"])
        return [self._line(line, constant) for line in re.split(rf"(?i)[,.]? (?:{said})\b[,.]? ", text)]

    def code(self, text: str) -> str:
        """A part of a line."""
        if self._language.prose:
            return as_prose(text, self.given)
        return text if is_written(text, self.given) else self.written(self.tokens(text))

    def sequel(self, text: str) -> str:
        """What follows a value, where "plus" and "comma" are marks and no names."""
        return text if self.given == "exact" else self.code(f'"" {text}').removeprefix('""').removeprefix(" ")

    def remark(self, text: str) -> str:
        """The words of a comment."""
        if self.given != "exact":
            text = re.sub(r"(?i)^to[ -]?do\b(,? colon|:|,)?", lambda to_do: "TODO" + ":" * bool(to_do[1]), text)
        return as_prose(text, self.given)

    def tokens(self, text: str) -> list[Token]:
        return tokens_of(text, self.given == "spoken")

    def written(self, tokens: Sequence[Token], constant: bool = False) -> str:
        return self._spaced(list(self._named(self._with_keywords(tokens), constant)))

    def known(self, said: str) -> str | None:
        """The identifier that has these words: in this file, or else in the project."""
        names = self._identifiers.get(key_of(said)) or (self._project_names(said) if " " in said else [])
        return said if said in names else next(iter(names), None)

    @cached_property
    def _identifiers(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        first = {match[0]: match for match in reversed(list(IDENTIFIER.finditer(self.source.plain)))}
        for name, match in reversed(first.items()):
            # A capital at the start of a comment's sentence says nothing of a name.
            if not (name.istitle() and name.isalpha() and self._is_only_prose(name, match)):
                found.setdefault(key_of(name), []).append(name)
        for name in self._language.builtins:
            found.setdefault(key_of(name), [name])
        return found

    def _is_only_prose(self, name: str, first: re.Match[str]) -> bool:
        places = re.compile(rf"\b{name}\b").finditer(self.source.plain, first.start())
        return self.source.tree is None or all(self.source.is_prose_at(*one.span()) for one in places)

    def _line(self, text: str, constant: bool) -> str:
        language = self._language
        opener = "|".join(sorted(words()["comment"], key=len, reverse=True))
        if language.comment and (comment := re.match(rf"(?i)(?:(?:{opener})[,:]? |# ?|// ?)(?!equals)(.+)", text)):
            return f"{language.comment} {self.remark(comment[1])} {language.comment_end}".rstrip()
        line = self.written(self.tokens(text), constant)
        first = line.removeprefix("async ").partition(" ")[0]
        if first in language.blocks and ":" not in line:
            return f"{line}:"
        has_semicolons = language.semicolons and any(one.endswith(";") for one in self.source.lines)
        is_statement = first not in words()["unterminated"] and re.search(r"""[\w)\]"']$|\+\+$""", line)
        return f"{line};" if has_semicolons and is_statement else line

    def _with_keywords(self, tokens: Sequence[Token]) -> list[Token]:
        language, made = self._language, list[Token]()
        for token in tokens:
            word, is_member = token.text.lower(), bool(made) and made[-1].kind == "joining"
            if made and (pair := language.literals.get(f"{made[-1].text} {word}")):
                made[-1] = Token(pair, "keyword")
            elif token.kind == "word" and not is_member and (word in language.literals or word in language.keywords):
                text = language.literals.get(word, word)
                made.append(Token(text, "keyword") if text.isalpha() else _phrases()[text])
            elif token.text == "=" and made and made[0].text in words()["comparing"] and not _depth(made[2:]):
                made.append(Token(language.equality, "binary"))
            elif token.text == "-" and made and made[-1].kind == "keyword":
                made.append(replace(token, kind="leading"))
            else:
                made.append(token)
        return made

    def _named(self, tokens: list[Token], constant: bool) -> Iterator[Token]:
        """Words that stand side by side are one name: one that exists, or else a new one."""
        is_import = bool(tokens) and tokens[0].text in words()["importing"]
        is_code = bool(self._language.grammar or self._language.tight) and any(
            one.kind in ("binary", "opening", "joining") or one.text in words()["naming"] for one in tokens
        )
        at = 0
        while at < len(tokens):
            run = _run_from(tokens, at)
            naming = words()["naming"].get(tokens[at - 1].text) if at else None
            size, name = self._longest_known(tokens, at)
            assigned = [one.text for one in tokens[at + max(size, len(run)) :][:1]] == ["="]
            if run[:1] == [words()["dunder"]] and run[1:]:
                size, name = len(run), f"__{in_style(run[1:], 'snake')}__"
            elif size == 1 and ((is_import and len(tokens) == 2) or (assigned and name.istitle())):
                size = 0
            if size < len(run) and is_code and not is_import and all(word == word.lower() for word in run):
                style = naming or ("constant" if constant and assigned and not at else self._language.style)
                size, name = len(run), in_style(run, style)
            yield Token(name, "word") if size else tokens[at]
            at += size or 1

    def _longest_known(self, tokens: list[Token], at: int) -> tuple[int, str]:
        for size in range(min(_LONGEST_NAME, len(tokens) - at), 0, -1):
            run = tokens[at : at + size]
            if any(one.kind not in ("word", "keyword", "number") for one in run) or run[0].kind == "number":
                continue
            if size == 1 and (run[0].kind != "word" or (self.given == "typed" and not run[0].text.islower())):
                break
            if name := self.known(" ".join(one.text for one in run)):
                return size, name
        return 0, ""

    def _spaced(self, tokens: list[Token]) -> str:
        text, glued = "", True
        for at, token in enumerate(tokens):
            before = tokens[at - 1] if at else None
            # An argument's name and its value, or a shell's variable.
            tight = token.text == "=" and (self._language.tight or (self._language.blocks and _depth(tokens[:at])))
            called = token.text in "([" and before is not None and before.ends_a_value
            relative = token.text == "." and before is not None and before.text == "from"
            joins = token.kind in ("joining", "closing", "trailing", "newline") and token.text != "}" and not relative
            apart = not (glued or tight or called or joins) and not (token.text == "}" and self._language.blocks)
            text += " " * apart + token.text
            glued = bool(tight) or token.kind in ("joining", "opening", "leading", "newline")
            glued &= token.text != "{" or bool(self._language.blocks)
        return text


def _with_quotes(text: str) -> str:
    opens, closes = ("|".join(words()["quotes"][side]) for side in ("open", "close"))
    return re.sub(rf"(?i)\b(?:{opens}),? (.*?),? (?:{closes})\b", r'"\1"', text)


def _pieces(text: str, spoken: bool) -> list[str]:
    """Whisper's commas, stops and capitals mean nothing, outside a string."""
    text = _with_quotes(text).replace("“", '"').replace("”", '"')
    parts = re.split(f"({_STRING.pattern})", text)
    parts[::2] = [re.sub(r"(?<=[a-z]{2})-(?=[a-z]{2})", " " if spoken else "-", part) for part in parts[::2]]
    if spoken:
        parts[::2] = [_PAUSE.sub("", part) for part in parts[::2]]
    pieces: list[str] = []
    for piece in _PIECE.finditer(joined := "".join(parts)):
        if piece[0] == "-" and joined[: piece.start()][-1:].isalpha() and joined[piece.end() :][:1].isalpha():
            pieces.append("-" if _is_number(pieces[-1].lower()) is None else "")
            pieces[-1] = pieces[-1] and words()["joining"]["-"][0]
        else:
            is_a_word = piece[0].isalpha() and (piece[0].istitle() or piece[0].isupper())
            pieces.append(piece[0].lower() if spoken and is_a_word else piece[0])
    return list(filter(None, pieces))


def _plain(piece: str) -> Token:
    if piece[0] in "\"'":
        return Token(piece, "value")
    return Token(piece, "word" if piece[0].isalnum() or piece[0] in "_$" else "binary")


def _is_number(said: str) -> str | None:
    if re.fullmatch(r"\d+(\.\d+)*", said):
        return said
    # The library would also take "os" and "ones".
    if not all(word == "and" or word in words()["numbers"].split() for word in said.removeprefix("a ").split()):
        return None
    if said.startswith("a ") and said.split()[1] not in words()["multiples"]:
        return None
    try:
        return str(text2num(said.removeprefix("a "), "en"))
    except ValueError:
        return None


def _number(lower: list[str], at: int) -> tuple[int, Token] | None:
    """ "Four seventy five" is 475, and "zero point five" is 0.5."""
    digits, end = "", at
    while end < len(lower):
        point = bool(digits) and lower[end] in words()["decimalPoint"]
        start = end + point
        phrases = (lower[start:past] for past in range(min(start + _LONGEST_PHRASE, len(lower)), start, -1))
        whole = (one for one in phrases if "and" not in (one[0], one[-1]) and (one[0] != "zero" or len(one) == 1))
        found = next(((len(one), number) for one in whole if (number := _is_number(" ".join(one)))), None)
        if found is None and digits and lower[start : start + 1] == [words()["zero"]]:
            found = 1, "0"
        if found is None:
            break
        digits, end = digits + "." * point + found[1], start + found[0]
    return (end - at, Token(digits, "number")) if digits else None


def _mark(lower: list[str], at: int, made: list[Token]) -> tuple[int, Token] | None:
    for size in range(min(_LONGEST_PHRASE, len(lower) - at), 0, -1):
        said = " ".join(lower[at : at + size])
        if (token := _phrases().get(said)) is None:
            continue
        follows, rest = bool(made) and made[-1].ends_a_value, lower[at + size :]
        if token.text == "-" and token.kind == "binary" and not follows and rest:
            return size, replace(token, kind="leading")
        leads = bool(rest) and _phrases().get(rest[0], Token("", "value")).kind not in (
            "joining",
            "closing",
            "trailing",
        )
        leads = leads and _phrases().get(rest[0]) != _phrases()["="]
        is_name = token.kind == "binary" and size == 1 and said.isalpha() and not (follows and leads)
        if not is_name or size == len(lower) or token.text == "=":
            return size, token
    return None


def _run_from(tokens: list[Token], at: int) -> list[str]:
    end = at
    while end < len(tokens) and (tokens[end].kind == "word" or (end > at and tokens[end].text.isdecimal())):
        end += 1
    return [one.text for one in tokens[at:end]]


def _depth(tokens: Sequence[Token]) -> int:
    return max(0, sum((one.text == "(") - (one.text == ")") for one in tokens))

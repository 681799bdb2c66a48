"""Find words in code as they were said, and put others in their place. "Max retries" finds `MAX_RETRIES`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz

from gateway.workspace.code.dictation import Dictation, Token, as_prose, is_written, tokens_of
from gateway.workspace.code.identifiers import IDENTIFIER, in_style_of, key_of, words_of
from gateway.workspace.code.source import Source

_OPERATORS = "=<>!+*/&|-"
_GAP = r"(?:[^\w\n]|_){0,4}?"
_ATOM = re.compile(r"\w+")
_NEAR, _SHORTEST_NEAR, _MOST_COMPARED = 78, 4, 100_000


@dataclass(frozen=True)
class Fragment:
    start: int
    end: int
    near: bool = False
    """It is only like the words, or a part of a longer one."""
    parts: tuple[tuple[str, int, int], ...] = ()
    """Each token of the words, and where it is."""


def find(source: Source, rows: range, words: str, spoken: bool = False) -> list[Fragment]:
    """The best sort that there is: as written, then by its words, and then near."""
    plain, start, end = source.plain, source.starts[rows.start], source.starts[rows.stop]
    literal = re.escape(words.replace("\r\n", "\n"))
    if found := [Fragment(*one.span()) for one in re.compile(_edged(literal, words)).finditer(plain, start, end)]:
        return found
    for tokens in _readings(words, spoken):
        matches = _pattern(tokens).finditer(plain, start, end)
        if found := [Fragment(*one.span(), parts=_parts(tokens, one)) for one in matches]:
            return found
    if any(map(str.isalpha, words)):  # The 5 in 450 is no match at all.
        inside = re.compile(literal, re.IGNORECASE).finditer(plain, start, end)
        return [Fragment(*one.span(), near=True) for one in inside] or _near(plain, start, end, words)
    return []


def spoken_pattern(words: str) -> re.Pattern[str]:
    """For a search: the words as code would have them."""
    forms = [_pattern(tokens).pattern for tokens in _readings(words, True)]
    if plural := re.fullmatch(r"([a-z]{3,})s", key_of(words)):  # "Any TODOs".
        forms.append(rf"\b(?-i:{plural[1].upper()})\b")
    return re.compile("|".join(forms) or "(?!)", re.IGNORECASE)


def replacement(fragment: Fragment, new: str, dictation: Dictation) -> tuple[int, int, str]:
    """The offsets to change, and their new text."""
    source, start, end = dictation.source, fragment.start, fragment.end
    old = source.plain[start:end]
    if is_written(new, dictation.given):
        return _absorbing(source, start, end, new)
    tokens = dictation.tokens(new)
    if source.is_prose_at(start, end):
        is_number = len(tokens) == 1 and tokens[0].kind == "number" and not any(map(str.isalpha, old))
        return start, end, tokens[0].text if is_number else _in_case_of(old, as_prose(new, dictation.given), fragment)
    start, end, tokens = _differing(fragment, tokens, source.plain)
    old, said = source.plain[start:end], " ".join(one.text for one in tokens)
    is_name = tokens[0].kind == "word" and all(one.kind in ("word", "number") for one in tokens)
    is_plain = is_name and (said.islower() or dictation.given == "spoken") and "_" not in said
    keywords = source.language.keywords | source.language.literals.keys()
    if is_plain and IDENTIFIER.fullmatch(old) and keywords.isdisjoint([old, tokens[0].text]):
        styled = in_style_of(old, words_of(said), source.language.style)
        if source.language.grammar or " " not in said:
            return start, end, styled if dictation.known(styled) == styled else dictation.known(said) or styled
    return _absorbing(source, start, end, dictation.written(tokens))


def removal(fragment: Fragment, source: Source) -> tuple[int, int, str]:
    """A word goes with one of its spaces, unless that is indentation."""
    start, end, plain = fragment.start, fragment.end, source.plain
    before, after = plain[source.starts[source.row_at(start)] : start], plain[end : end + 1]
    if after == " " and before[-1:] in " \t([\"'":
        return start, end + 1, ""
    return start - bool(before.strip() and before[-1] == " " and after in "\n,.;:)]"), end, ""


def _edged(pattern: str, words: str) -> str:
    """It can't be a part of a longer name, number or operator."""

    def guard(edge: str, look: str, decimal: str) -> str:
        if edge in _OPERATORS:
            return f"({look}[{_OPERATORS if look == '?<!' else _OPERATORS[:-1]}])"
        return rf"({look}\w)" * (edge.isalnum() or edge == "_") + f"({look}{decimal})" * edge.isdecimal()

    return guard(words[0], "?<!", r"\d\.") + pattern + guard(words[-1], "?!", r"\.\d")


def _readings(words: str, spoken: bool) -> Iterator[list[str]]:
    """As code, and as plain words: "times" may be either."""
    code = [token.text for token in tokens_of(words, spoken)]
    plain = _ATOM.findall(words) if spoken or not is_written(words, "typed") else []
    yield from filter(None, [code, plain] if plain != code else [code])


def _pattern(tokens: Sequence[str]) -> re.Pattern[str]:
    def one(token: str) -> str:
        if token[0] in "\"'":
            return f"""["'`]{re.escape(token[1:-1])}["'`]"""
        if key := key_of(token) if token[0].isalpha() else "":
            return "_?".join(map(re.escape, key))
        return (
            _edged("={1,3}" if token == "=" else re.escape(token), token)
            if token[0] in _OPERATORS
            else re.escape(token)
        )

    parts = [f"({one(token)})" for token in tokens]
    # Two numbers are never one.
    gaps = (r"[^\w\n]{1,4}?" if a[-1].isdecimal() and b[0].isdecimal() else _GAP for a, b in pairwise(tokens))
    joined = parts[0] + "".join(gap + part for gap, part in zip(gaps, parts[1:], strict=True))
    return re.compile(_edged(joined, tokens[0][0] + tokens[-1][-1]), re.IGNORECASE)


def _parts(tokens: Sequence[str], match: re.Match[str]) -> tuple[tuple[str, int, int], ...]:
    return tuple((token.casefold(), *match.span(at)) for at, token in enumerate(tokens, 1))


def _near(plain: str, start: int, end: int, words: str) -> list[Fragment]:
    key = key_of(words)
    if len(key) < _SHORTEST_NEAR or end - start > _MOST_COMPARED:
        return []
    atoms, scores = list(_ATOM.finditer(plain, start, end)), dict[tuple[int, int], float]()
    for at, first in enumerate(atoms):
        for last in atoms[at : at + len(words.split()) + 1]:
            there = plain[first.start() : last.end()]
            if "\n" not in there and re.findall(r"\d+", there) == re.findall(r"\d+", words):
                scores[first.start(), last.end()] = fuzz.ratio(key, key_of(there))
    best = max([_NEAR, *scores.values()])
    spans = [span for span, score in scores.items() if score == best]
    return [Fragment(*span, near=True) for at, span in enumerate(spans) if not at or span[0] >= spans[at - 1][1]]


def _differing(fragment: Fragment, new: list[Token], plain: str) -> tuple[int, int, list[Token]]:
    """What both texts start or end with is left as the file has it, with the punctuation that wasn't said."""
    old = list(fragment.parts)

    def are_apart(left: tuple[str, int, int], right: tuple[str, int, int]) -> bool:
        return not re.fullmatch(r"\w+", plain[left[2] - 1 : right[1] + 1])

    while old[1:] and new[1:] and old[0][0] == new[0].text.casefold() and are_apart(old[0], old[1]):
        old, new = old[1:], new[1:]
    while old[1:] and new[1:] and old[-1][0] == new[-1].text.casefold() and are_apart(old[-2], old[-1]):
        old, new = old[:-1], new[:-1]
    return (old[0][1], old[-1][2], new) if old else (fragment.start, fragment.end, new)


def _absorbing(source: Source, start: int, end: int, new: str) -> tuple[int, int, str]:
    """ "Make it x = 3 instead of 2" says the "x =" that is there already."""
    before = source.plain[source.starts[source.row_at(start)] : start]
    target = re.match(r"(.*?[^\s=!<>])\s*=(?!=)\s*", new)
    if target and re.search(rf"(?<![\w.]){re.escape(target[1])}\s*=\s*$", before):
        return start, end, new[target.end() :]
    return start, end, new


def _in_case_of(old: str, new: str, fragment: Fragment) -> str:
    if not (fragment.parts and new.islower()):
        return new
    return new.upper() if old.isupper() and len(old) > 1 else new[0].upper() + new[1:] if old[0].isupper() else new

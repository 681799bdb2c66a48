"""Read a program line, and the names of tests."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise

from chains.plan.references import Constant, join_path
from voice.language.grammar import Slot
from voice.language.lexicon import read_data
from voice.language.spelling import command_line, looks_like_file, squash
from voice.nlu import costs
from voice.nlu.grounding.discourse import Discourse, Meaning, Thing
from voice.nlu.grounding.index import Fit, Pronounce
from voice.nlu.grounding.numbers import number_in
from voice.nlu.grounding.texts import Reader, constant, dictation_cost
from voice.nlu.intent import refusal
from voice.nlu.sentence import Sentence

_WORKFLOW_WORDS, _PATH_WORDS, _NAME_WORDS = 8, 12, 16
_TEST = re.compile(r"test(_\w+)?|(?!\./)(\S*/)?(test_\w*\.py|\S+\.(test|spec)\.\w+)|\S+::\S+")
"""A test's name or file, which is no program. With "./" before it, a file is."""


@cache
def _words(kind: str) -> frozenset[str]:
    return frozenset(read_data("programs.yaml")[kind])


@cache
def _table(kind: str) -> dict[str, str]:
    return dict(read_data("programs.yaml")[kind])


def read_program(sentence: Sentence, slot: Slot, discourse: Discourse, pronounce: Pronounce) -> Meaning | None:
    _, _, start, end = slot
    if sentence.is_quoted(start, end):
        return constant(sentence.tokens[start].text)
    if not _is_one_line(sentence, start, end):
        return None
    if workflow := _workflow_in(sentence, start, end):
        return Meaning((Thing(Constant(value="")),), costs.NOT_FOUND, 0, refusal("notForWorkflow", workflow))
    line = _Line(sentence, start, end, discourse, pronounce).written()
    if line is None or line.startswith("-"):
        return None
    tokens, verbs = sentence.tokens[start:end], sentence.lexicon.verbs
    after_a_stop = any(token.mark in (".", ",") and later.word in verbs for token, later in pairwise(tokens))
    return constant(line, dictation_cost(end - start) + costs.SWALLOWED_COMMAND * after_a_stop)


def _is_one_line(sentence: Sentence, start: int, end: int) -> bool:
    lexicon, first = sentence.lexicon, sentence.words[start]
    if first in lexicon.determiners | lexicon.barriers | _words("notPrograms") or sentence.next_separator(start) < end:
        return False
    if first.endswith(lexicon.gerund) and lexicon.verb_of(first) not in (None, first):
        return False  # "Run ls followed by creating a folder".
    if sentence.has_qualifier(start, end) or lexicon.program_stops.intersection(sentence.words[start:end]):
        return False
    closings = (
        (at, match.end) for at in range(start + 1, end) for match in sentence.matches(sentence.idioms.closing, at)
    )
    # "For me" and "right now" are no part of it.
    return not any(past - at > 1 and max(sentence.closings(past)) >= end for at, past in closings)


class _Line:
    """Words that may be a program and its arguments, some of which may be spoken paths."""

    def __init__(self, sentence: Sentence, start: int, end: int, discourse: Discourse, pronounce: Pronounce) -> None:
        self._sentence, self._end, self._discourse, self._pronounce = sentence, end, discourse, pronounce
        openings = ((at, " ".join(sentence.words[start : at + 1])) for at in range(start, min(end, start + 3)))
        heard = (
            (at, _table("heardAs")[said]) for at, said in openings if sentence.spoken and said in _table("heardAs")
        )
        # With a name of several words, the line is read from the last of them.
        self._start, self._program = next(heard, (start, sentence.words[start]))
        symbols = sentence.lexicon.spelling.symbols
        self._by_ear = sentence.spoken or any(word in symbols for word in sentence.words[start:end])

    def written(self) -> str | None:
        """None if it is plain English."""
        if script := self._script():
            return script
        renamed = self._program != self._sentence.words[self._start]
        parts, free = [self._program] if renamed else [], []
        plain, at = self._start + renamed, self._start + 1
        while at < self._end:
            if found := self._path_at(at):
                parts += [self._plain(plain, at), shlex.quote(found[1])]
                plain = at = found[0]
            else:
                free.append(at)
                at += 1
        if self._is_a_sentence(free):
            return None
        line = " ".join(filter(None, [*parts, self._plain(plain, self._end)]))
        return self._unglued(line) if self._sentence.spoken and self._end - self._start == 1 else line

    def _script(self) -> str | None:
        """ "Run setup.py" needs its interpreter, and so does "run setup.py with Python"."""
        words, end = self._sentence.words, self._end
        named = words[end - 1] if end - self._start > 2 and words[end - 2] in _words("prepositions") else None
        path = self._existing(self._start, end - 2 if named else end, sure=False, anywhere=True)
        interpreter = path and _table("interpreters").get(posixpath.splitext(path)[1])
        if (
            not (path and interpreter)
            or path.startswith("./")
            or _TEST.fullmatch(path)
            or not interpreter.startswith(named or "")
        ):
            return None
        return f"{interpreter} {shlex.quote(path)}"

    def _plain(self, start: int, end: int) -> str:
        sentence = self._sentence
        if start == end:
            return ""
        return (
            command_line(sentence.tokens[start:end], sentence.lexicon.spelling)
            if self._by_ear
            else sentence.said(start, end)
        )

    def _unglued(self, line: str) -> str:
        if not looks_like_file(line) or join_path(self._discourse.cwd, line) in self._discourse.tree:
            return line
        program = next((name for name in self._sentence.lexicon.file_programs if re.match(rf"{name}\w{{2}}", line)), "")
        return f"{program} {line[len(program) :]}".strip()

    def _is_a_sentence(self, free: list[int]) -> bool:
        """`free` are the arguments that aren't paths. What follows an option may be its text."""
        words, program = self._sentence.words, self._program
        rest = words[self._start + 1 : self._end]
        if program in _words("hedges") and rest not in ([], ["test"]):
            names_a_test = not _words("testNouns").isdisjoint(_parts(" ".join(rest)))
            if names_a_test or looks_like_file(self._plain(self._start, self._end)):
                return True
        if program in _words("talkers"):
            return False
        option = next((at for at in free if self._is_option(at)), self._end)
        plain = {words[at] for at in free if at < option}
        if _TEST.fullmatch(program) and option == self._end:
            return True  # "Run test login works", or "run test_login".
        is_known = program in _words("known") or not program.isalpha()
        return bool(plain & _words("sentenceWords") or (not is_known and plain & _words("descriptions")))

    def _is_option(self, at: int) -> bool:
        word = self._sentence.tokens[at].text
        return word.startswith("-") or self._sentence.lexicon.spelling.symbols.get(word.lower()) == "-"

    def _path_at(self, at: int) -> tuple[int, str] | None:
        """Where it ends, and the path. Any "on" or "the file" before it goes with it."""
        sentence, words = self._sentence, self._sentence.words
        if self._program in _words("talkers") - _words("takePaths"):
            return None
        glued = words[at - 1] in sentence.lexicon.spelling.symbols
        after_an_option = any(map(self._is_option, range(self._start + 1, at)))
        if glued or (after_an_option and self._program in _words("talkers")):
            return None
        led = words[at] in _words("prepositions") and self._program not in _words("talkers")
        start = at + led
        while led and start < self._end - 1 and words[start] in _words("fileNouns"):
            start += 1
        if not (led or self._by_ear) or self._program in _words("makers"):
            return None
        for end in range(min(self._end, start + _PATH_WORDS), start, -1):
            whole = end == self._end or words[end] not in sentence.lexicon.spelling.symbols or self._is_option(end)
            if whole and (path := self._existing(start, end, sure=led, anywhere=led or not after_an_option)):
                return end, path
        return None

    def _existing(self, start: int, end: int, sure: bool, anywhere: bool) -> str | None:
        """`sure` that a path is meant. After an option it may be a new file, so it isn't looked for elsewhere."""
        sentence, tree, cwd = self._sentence, self._discourse.tree, self._discourse.cwd
        name = sentence.name(start, end)
        if (
            "" in sentence.words[start:end]
            or self._is_option(start)
            or not (sure or looks_like_file(name) or "/" in name)
        ):
            return None
        if join_path(cwd, name.partition("::")[0]) in tree:
            return name
        found = [(fit, path) for path, fit in tree.spelled(name, sentence.lexicon.spelling) if fit <= Fit.ALIAS]
        if not found and sure and end == self._end and looks_like_file(name) and self._by_ear:
            found = [
                (fit, path) for path, fit in tree.similar(name, lambda _: True, self._pronounce) if fit < Fit.GUESS
            ]
        paths = {posixpath.relpath(path, cwd) for fit, path in found if fit == min(found)[0]}
        near = {path for path in paths if path.count("/") == name.count("/")}
        paths = near or (paths if anywhere else set())
        return paths.pop() if len(paths) == 1 else None


def _workflow_in(sentence: Sentence, start: int, end: int) -> str | None:
    """The saved workflow whose name a program line opens with, unless it was called a command or a program."""
    if start and sentence.words[start - 1] in sentence.lexicon.program_cues:
        return None
    names = {squash(spec.name): spec.name for spec in sentence.phrasebook.catalog if spec.kind == "workflow"}
    openings = (squash(sentence.said(start, at)) for at in range(start + 1, end + 1)) if names else ()
    return next((names[opening] for opening in islice(openings, _WORKFLOW_WORDS) if opening in names), None)


def read_suite(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """Words for all the tests, which give no argument."""
    return Meaning(()) if _is_the_suite(sentence.words[slot.start : slot.end]) else None


def read_pointer(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """ "It" or "that test". The phrase's `recalls` says what that is."""
    return Meaning(()) if _points(sentence.words[slot.start : slot.end]) else None


def read_test_name(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """Passed on as it was said, in a list: the server knows which tests there are. A path that exists is no name."""
    kind, _, start, end = slot
    if sentence.is_quoted(start, end):
        return constant([sentence.tokens[start].text])
    if end - start > 2 and " ".join(sentence.words[start : start + 2]) in _table("heardAs"):
        start += 2
    while start < end - 1 and sentence.words[start] in _words("testLeads"):
        start += 1
    words = sentence.words[start:end]
    if len(words) > _NAME_WORDS or _is_the_suite(words) or _points(words) or words[0] in _words("pointers"):
        return None
    if sentence.whole(sentence.idioms.references, slot.start, end) or sentence.has_qualifier(start, end):
        return None
    if set(words) - _words("testNouns") <= _words("notNames") | _words("pointedAt"):
        return None
    if kind == "called_tests" and not any(set(_parts(word)) & _words("testNouns") for word in words):
        return None
    joining = sentence.lexicon.program_stops | _words("prepositions")
    if kind == "test_title" and (joining.intersection(words) or sentence.next_separator(start) < end):
        return None
    name = sentence.name(start, end)
    if kind == "test_name" and looks_like_file(name) and join_path(discourse.cwd, name) in discourse.tree:
        return None
    runs_on = sentence.hidden_command(start, end) or sentence.runs_into_a_command(start, end)
    return constant([name], dictation_cost(end - start) + (costs.SWALLOWED_COMMAND if runs_on else 0))


def read_ordinal(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """From 1. The last is -1."""
    words = sentence.words[slot.start : slot.end]
    if len(words) == 1 and (place := sentence.lexicon.answers.ordinals.get(words[0])) is not None:
        return constant(place + 1 if place >= 0 else place)
    number = number_in([re.sub(r"(?<=\d)(st|nd|rd|th)$", "", word) for word in words], sentence.lexicon)
    return constant(number) if isinstance(number, int) and number else None


def _parts(word: str) -> Iterator[str]:
    return filter(None, re.split(r"[\W_]", word))


def _is_the_suite(words: list[str]) -> bool:
    if _table("heardAs").get(" ".join(words), " ".join(words)) in _words("runners"):
        return True
    return not _words("suite").isdisjoint(words) and set(words) <= _words("suite") | _words("whole")


def _points(words: list[str]) -> bool:
    return words[0] in _words("pointers") and _words("pointedAt").issuperset(words[1:])


NAMES = ("test_name", "test_title", "called_tests")
"""The second is for templates, and has no word that could start a qualifier. The third has a word such as "tests"."""
READERS: dict[str, Reader] = {
    "suite": read_suite,
    "pointer": read_pointer,
    "ordinal": read_ordinal,
    **dict.fromkeys(NAMES, read_test_name),
}

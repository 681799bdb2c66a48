"""The words to expect: as Whisper's prompt, and as what a misheard word may have been."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise
from typing import Any

from rapidfuzz import fuzz, process

from chains.plan.catalog import ToolSpec
from chains.plan.footprint import is_within
from voice.asr.candidates import Terms, data
from voice.asr.features import Sense
from voice.asr.language_model import LanguageModel, ngrams
from voice.asr.word_frequency import commonness
from voice.dialogue.letters import alphabet
from voice.dialogue.vocabulary import Vocabulary
from voice.language.grammar import Grammar
from voice.language.replies import reply
from voice.language.spelling import squash, words_of
from voice.nlu.grounding.discourse import Memory
from voice.nlu.grounding.index import NameIndex, Pronounce
from voice.nlu.grounding.symbols import SymbolTable
from voice.nlu.mapper import VoiceCommandMapper
from voice.nlu.parsers.router.parameters import parameters
from voice.nlu.parsers.router.parser import offers_in
from voice.nlu.phrasebook import Idioms, Phrasebook

# Every token of the prompt adds to the wait, so only the likeliest words go in. These count characters.
_ROOM_FOR_NAMES, _ROOM_FOR_CHOICES, _ROOM_BESIDE_NAMES, _ROOM_FOR_SYMBOLS = 170, 420, 100, 110
_ROOM_FOR_LEARNED = 70
_LONGEST_NAME, _MOST_SORTED, _MOST_TERMS, _MOST_TOOLS = 32, 2000, 300, 40
_MOST_WORDS_HEARD, _LIKE_A_SYMBOL, _MOST_FILES = 30, 75, 3


class Expectations:
    def __init__(
        self,
        mapper: VoiceCommandMapper,
        names: NameIndex,
        working_directory: str,
        forbidden: Callable[[str], bool],
        options: Sequence[str] = (),
        memory: Memory | None = None,
        learned: Vocabulary | None = None,
        wake_phrase: str = "",
        file_words: Sequence[str] = (),
    ) -> None:
        """`forbidden` keeps pass-phrases out of the prompt. `options` are those of an open question."""
        self.lexicon, self.pronounce, self._mapper = mapper.idioms.lexicon, mapper.pronounce, mapper
        self._forbidden, self._phrasebook = forbidden, mapper.phrasebook
        self._index = names if self._phrasebook.wordings else NameIndex({})
        paths = nearest_paths(self._index, working_directory)
        self._names = list(map(posixpath.basename, [*options, *paths]))
        self._symbols = nearest_symbols(self._index.symbols, memory or Memory(), paths)
        self._alike: list[str] = []
        listed = (name for entries in self._index.lists.values() for name in entries if not name.startswith(":"))
        self._listed = list(islice(listed, _MOST_TERMS))
        """Branches, tasks and the like."""
        self._learned = list(reversed(learned.words)) if learned else []
        self.learned_words = frozenset(word for one in self._learned for word in words_of(one))
        self.file_words = frozenset(file_words)
        self.wake_words = frozenset(words_of(wake_phrase))
        self.mishearings = {heard: word for word, its in (learned.words if learned else {}).items() for heard in its}

    @cached_property
    def prompt(self) -> str:
        return self._prompt(self._names, _choices_in(self._phrasebook), bool(self._names))

    def narrowed(self, heard: str, sense: Sense) -> str:
        """The prompt for a second hearing: the names that are like these words, or the chosen tool's values."""
        if sense.by_alphabet:
            return str(data()["alphabetPrompt"])
        if choices := _choices(sense.routed):
            return self._prompt([], choices, False)
        keys = (key for word in heard.split() if len(key := squash(word)) > 3)
        self._alike = [
            posixpath.basename(self._index.by_name[found][0]) for key in keys for found in self._index.alike(key)[:2]
        ]
        self._alike += (listed := _like(heard, self._listed))
        fits = not listed and sum(len(name) + 2 for name in self._names) <= _ROOM_FOR_NAMES
        fits &= sum(len(name) + 2 for name in self._learned) <= _ROOM_FOR_LEARNED
        self._learned = list(dict.fromkeys([*_like(heard, self._learned), *self._learned]))
        fits &= sum(len(name) + 2 for name in self._symbols) <= _ROOM_FOR_SYMBOLS
        self._symbols = list(dict.fromkeys([*symbols_like(heard, self._index.symbols), *self._symbols]))
        return self.prompt if fits else self._prompt([*self._alike, *self._names], [], True)

    def terms(self, text: str, sense: Sense) -> Iterator[Terms]:
        if sense.by_alphabet:
            yield Terms(alphabet(), self.pronounce)
            return
        if choices := _choices(sense.routed) if sense.routed else _choices_in(self._phrasebook):
            pieces = (piece for choice in choices[:_MOST_TERMS] for piece in _runs_of(choice.split()))
            yield Terms([*pieces, *data()["beforeChoices"]], self.pronounce)
        if self._learned:
            yield Terms(self._learned, self.pronounce)
        if not sense.routed:
            yield Terms(self._listed, self.pronounce)
            # A new name that is said twice may be heard right once.
            lone = re.findall(r"(?<!\S)[a-z]{3,}(?=[.,]?(?:\s|$))", text.lower())
            yield Terms((word for word in lone if not self.expects(word)), self.pronounce)
            yield _grammar_terms(self._phrasebook, self._mapper.idioms, self.pronounce)
            yield Terms(map(self._as_said, [*self._alike, *self._names][:_MOST_TERMS]), self.pronounce)
            yield Terms(sorted(self.file_words), self.pronounce)
            if self._symbols:
                yield Terms((" ".join(words_of(name)) for name in self._symbols), self.pronounce)

    @cached_property
    def name_words(self) -> frozenset[str]:
        names = (*self._names[:_MOST_TERMS], *self._symbols, *self._listed, *self._learned)
        return self.file_words.union(*map(words_of, names))

    @property
    def common_phrases(self) -> Terms:
        return _common_phrases(self.pronounce)

    @cached_property
    def language(self) -> LanguageModel:
        return LanguageModel(self.name_words)

    def non_words(self, text: str) -> set[str]:
        words, letters = commonness(), (word for word in words_of(text) if len(word) > 2 and not word.isdecimal())
        return {one for one in letters if not (words.is_familiar(one) or words.is_extension(one) or self.expects(one))}

    def corrections(self, text: str, sense: Sense) -> Iterator[tuple[str, str]]:
        """The text with a learned word for what that has been misheard as, and those words. What exists is left."""
        for heard, word in self.mishearings.items():
            if sense.kind != "command" or sense.unchecked.issuperset(heard.split()):
                pattern = r"[\s_-]*".join(map(re.escape, heard.split()))
                parts = re.split(rf"(?i)(?<![^\W_]){pattern}(?![^\W_])", text)
                if parts[1:]:
                    yield word.join(parts), heard

    def may_be_learned(self, text: str, sense: Sense) -> bool:
        unknown = sense.coined - self.name_words
        terms = Terms(self.learned_words if unknown else (), self.pronounce)
        return any(self.corrections(text, sense)) or any(map(terms.like, unknown))

    @property
    def extensions(self) -> set[str]:
        return self._index.extensions

    def expects(self, word: str) -> bool:
        return word in self.name_words or word in _grammar_words(self._phrasebook, self._mapper.idioms)

    def _as_said(self, name: str) -> str:
        wrappers = self.lexicon.spelling.wrappers.items()
        return next((f"{word} {name.replace(mark, '')}" for word, mark in wrappers if name.startswith(mark)), name)

    def _prompt(self, names: Iterable[str], choices: Sequence[str], shared: bool) -> str:
        """A sentence, since a bare list makes Whisper put commas everywhere."""
        book = self._phrasebook
        served = {server for server, _ in book.wordings}
        words = [word for pack in book.packs if pack.server in served for word in pack.vocabulary]
        words += [spec.name.replace("_", " ") for spec in book.catalog if (spec.server, spec.name) not in book.wordings]
        chosen = self._fitted(names, _ROOM_FOR_NAMES)
        chosen += self._fitted(self._symbols, _ROOM_FOR_SYMBOLS) if chosen else []
        chosen += [word for word in self._fitted(self._learned, _ROOM_FOR_LEARNED) if word not in chosen]
        values = self._fitted(_covering(choices), _ROOM_BESIDE_NAMES if shared else _ROOM_FOR_CHOICES)
        return reply("vocabulary", words=words[:_MOST_TOOLS], names=chosen, choices=values)

    def _fitted(self, names: Iterable[str], room: int) -> list[str]:
        chosen: dict[str, None] = {}
        for name in names:
            if room < len(name):
                break
            if name not in chosen and len(name) <= _LONGEST_NAME and name.isprintable() and not self._forbidden(name):
                chosen[name], room = None, room - len(name) - 2
        return list(chosen)


def _choices(specs: Iterable[ToolSpec]) -> list[str]:
    listed = (one for spec in specs for one in parameters(spec.input_schema) if one.family == "choice")
    return list(dict.fromkeys(" ".join(words_of(choice)) for one in listed for choice in one.choices))


@lru_cache(maxsize=4)
def _choices_in(phrasebook: Phrasebook) -> list[str]:
    return _choices(offer.spec for offer in offers_in(phrasebook) if offer.routed)


def _covering(choices: Iterable[str]) -> Iterator[str]:
    """Only those that bring a new word."""
    seen: set[str] = set()
    for choice in choices:
        if not seen.issuperset(choice.split()):
            seen.update(choice.split())
            yield choice


def _runs_of(words: list[str]) -> Iterator[str]:
    return (" ".join(words[at : at + size]) for size in (1, 2) for at in range(len(words) - size + 1))


@lru_cache(maxsize=4)
def _grammar_words(phrasebook: Phrasebook, idioms: Idioms) -> frozenset[str]:
    grammars: list[Grammar[Any]] = [
        *phrasebook.grammars.values(),
        idioms.separators,
        idioms.control,
        idioms.requests,
        idioms.references,
    ]
    return frozenset(word for grammar in grammars for word in grammar.words if len(word) > 1 and word[0].isalpha())


@lru_cache(maxsize=4)
def _grammar_terms(phrasebook: Phrasebook, idioms: Idioms, pronounce: Pronounce) -> Terms:
    words = _grammar_words(phrasebook, idioms)
    examples = (words_of(example) for wording in phrasebook.wordings.values() for example in wording.examples)
    pairs = [" ".join(pair) for example in examples for pair in pairwise(example) if words.issuperset(pair)]
    files = [*commonness().usual_files, *(f".{extension}" for extension in commonness().usual_extensions)]
    return Terms([*sorted(words), *idioms.lexicon.file_types, *pairs, *files, *data()["expected"]], pronounce)


@lru_cache(maxsize=1)
def _common_phrases(pronounce: Pronounce) -> Terms:
    return Terms(ngrams().phrases, pronounce, ngrams().phrases)


def load_words(pronounce: Pronounce) -> None:
    """So that the first second hearing doesn't wait for them."""
    commonness()
    _common_phrases(pronounce)


def nearest_paths(names: NameIndex, cwd: str) -> list[str]:
    """Nearest first. In a large workspace, only those at the top of it or of the working directory."""

    def remoteness(path: str) -> tuple[bool, int, bool]:
        return not is_within(path, cwd), path.count("/"), posixpath.basename(path).startswith(".")

    if len(names.kinds) <= _MOST_SORTED:
        return sorted(names.kinds, key=remoteness)
    inside = f"{cwd}/"
    shallow = (path for path in names.kinds if "/" not in path.removeprefix(inside))
    return sorted(islice(shallow, _MOST_SORTED), key=remoteness)


def nearest_symbols(table: SymbolTable, memory: Memory, paths: Sequence[str]) -> list[str]:
    """Those around the conversation's line, then those of the files that it spoke of, then those of `paths`."""
    at = memory.trail.current
    here = sorted(table.by_file.get(at.path, ()), key=lambda one: abs(one.line - at.line)) if at else []
    files = (*(path for thing in memory.things for path in thing.paths[:1]), *paths)
    found = chain(here, (one for path in files for one in table.by_file.get(path, ())))
    names = (one.name for one in found if one.kind != "setting" and not one.name.startswith("__"))
    return list(dict.fromkeys(islice(names, _MOST_TERMS)))


def files_spoken_of(heard: str, names: NameIndex, memory: Memory) -> list[str]:
    """Those that the words name, or else the one in hand."""
    keys = sorted((*_runs_in(heard), *words_of(heard)), key=lambda key: (-len(key), key))
    named = (path for key in keys for path in (*names.by_name.get(key, ()), *names.by_stem.get(key, ())))
    in_hand = (
        [memory.trail.current.path]
        if memory.trail.current
        else [one.paths[0] for one in memory.things[:1] if one.paths]
    )
    files = [path for path in dict.fromkeys(named) if names.kinds[path] == "file"]
    return files[:_MOST_FILES] or in_hand


def _runs_in(heard: str) -> set[str]:
    words = heard.split()[:_MOST_WORDS_HEARD]
    return {squash("".join(words[at : at + size])) for size in (1, 2, 3) for at in range(len(words))}


def _like(heard: str, names: Sequence[str]) -> list[str]:
    """Those that some of the words may have been, but weren't written as."""
    runs = _runs_in(heard)
    unheard = (name for name in names if squash(name) not in runs)
    return [
        name
        for name in unheard
        if process.extractOne(squash(name), runs, scorer=fuzz.ratio, score_cutoff=_LIKE_A_SYMBOL)
    ]


def symbols_like(heard: str, table: SymbolTable) -> list[str]:
    """Those that two or three words in a row may have been, the likeliest first."""
    runs = _runs_in(heard)
    scores = {key: fuzz.ratio(key, run) for run in runs if len(run) > 5 for key in table.alike(run, 1, _LIKE_A_SYMBOL)}
    found = (table.by_key[key][0] for key in sorted(scores, key=lambda key: (-scores[key], key)))
    return [one.name for one in found if one.kind != "setting"]

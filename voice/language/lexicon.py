"""The shape of english.yaml, which explains each entry."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Literal

import yaml

from chains.model import Frozen, Json
from chains.plan.dependencies import Timing
from chains.plan.nodes import OnFailure

_SHORT_VERB = 5
"""With a letter left out, one this short is too often another word: "star", "lean"."""
Request = Literal[
    "cancel",
    "decline",
    "undo",
    "redo",
    "repeat",
    "sayAgain",
    "askAgain",
    "more",
    "previewUndo",
    "pause",
    "resume",
    "skip",
    "status",
    "listAllowed",
    "stopAllowing",
    "stopAllowingAll",
]
Control = Literal["if", "orIf", "unless", "check", "otherwise", "each", "then"]


class Separator(Frozen):
    say: str
    timing: Timing = "after"
    closes: bool = False
    """What follows is outside any open condition or loop."""
    fallback: bool = False
    """The next command runs only if the last one fails."""
    weak: bool = False
    """It is an everyday word too, so it is no sign that a command follows."""


class Reference(Frozen):
    say: str
    to: Literal["thing", "things", "member", "element", "read", "place", "here", "parent", "root"]
    role: str = ""
    far: bool = False
    """It may reach back past the last turn."""


class Outcome(Frozen):
    say: str
    about: Literal["success", "answer", "content"]
    negate: bool = False
    follows: Literal["anything", "program", "check"] = "anything"
    """After any other command, "if there are errors" or "if we do" could be about something else."""


class FailureRule(Frozen):
    say: str
    action: OnFailure | None = None
    retry: bool = False


class Answers(Frozen):
    agree: str
    padding: frozenset[str]
    lead: str
    affirm: str
    evasions: str
    existing: str
    new: str
    placing: dict[str, frozenset[str]]
    ordinals: dict[str, int]


class StandIns(Frozen):
    things: frozenset[str]
    others: frozenset[str]


class Style(Frozen):
    joiner: str
    only_after: bool = False
    capitals: tuple[bool, bool] = (False, False)

    def joined(self, words: list[str]) -> str:
        return self.joiner.join(word.capitalize() if self.capitals[bool(at)] else word for at, word in enumerate(words))


class Spelling(Frozen):
    styles: dict[str, Style]
    style_leads: frozenset[str]
    spelled: frozenset[str]
    capital: str
    symbols: dict[str, str]
    wrappers: dict[str, str]
    centuries: dict[str, int]
    extensions: dict[str, str]
    short_extensions: frozenset[str]
    aliases: dict[str, list[str]]
    conventional: list[str]

    @cached_property
    def exact_cues(self) -> frozenset[str]:
        """A name that is styled or spelled out has one of these words."""
        forms = ((said.split()[-1], said.replace(" ", "-"), said.replace(" ", "")) for said in self.styles)
        return self.spelled.union(*forms)


class Lexicon(Frozen):
    contractions: dict[str, str]
    hesitations: frozenset[str]
    glued_type: str
    line_mark: str
    spoken_quotes: dict[Literal["open", "close"], list[str]]
    separators: list[Separator]
    opening: list[str]
    leading: list[str]
    courtesy: list[str]
    trailing: list[str]
    rules: dict[str, str]
    lists: dict[str, dict[str, Json]]
    names: list[str]
    references: list[Reference]
    place_adverbs: frozenset[str]
    place_leads: frozenset[str]
    fronted_place: str
    exceptions: str
    consequences: frozenset[str]
    gerund: str
    participles: dict[str, str]
    irregulars: dict[str, str]
    program_verbs: frozenset[str]
    causatives: frozenset[str]
    pronouns: frozenset[str]
    narrowers: frozenset[str]
    stand_ins: StandIns
    content_references: list[str]
    variable_references: list[str]
    vague_texts: list[str]
    control: dict[Control, str]
    contrasts: frozenset[str]
    outcomes: list[Outcome]
    failure_rules: list[FailureRule]
    name_fillers: frozenset[str]
    requests: dict[Request, list[str]]
    several_undone: str
    further: frozenset[str]
    answers: Answers
    novelties: frozenset[str]
    barriers: frozenset[str]
    name_stops: list[str]
    vague_names: frozenset[str]
    articles: frozenset[str]
    program_cues: frozenset[str]
    program_stops: frozenset[str]
    file_programs: frozenset[str]
    determiners: frozenset[str]
    qualifiers: list[str]
    speakers: frozenset[str]
    verbs: frozenset[str]
    spelling: Spelling
    file_types: dict[str, list[str]]
    extensions: frozenset[str]
    durations: dict[str, float]
    sizes: dict[str, int]
    amounts: dict[str, float]
    half: str
    range_joiners: frozenset[str]
    list_joiners: frozenset[str]

    def is_like_a_verb(self, word: str) -> bool:
        """It is one, but perhaps for a letter that is left out or out of place: "delte", "raed"."""
        return word in self.verbs or "".join(sorted(word)) in self._mistyped_verbs.get(word[0], ())

    @cached_property
    def _mistyped_verbs(self) -> dict[str, set[str]]:
        """Their letters in order, by the first one."""
        found = defaultdict[str, set[str]](set)
        for verb in self.verbs:
            shortened = (verb[:at] + verb[at + 1 :] for at in range(1, len(verb)) if len(verb) > _SHORT_VERB)
            found[verb[0]] |= {"".join(sorted(form)) for form in (verb, *shortened)}
        return dict(found)

    def verb_of(self, word: str, passive: bool = False) -> str | None:
        """ "Delete", for "delete" or "deleting". If `passive`, for "deleted" too."""
        if passive and word in self.irregulars:
            return self.irregulars[word]
        endings = {self.gerund: "", **(self.participles if passive else {})}
        roots = (word.removesuffix(ending) + instead for ending, instead in endings.items() if word.endswith(ending))
        forms = [word, *(form for root in roots for form in (root, f"{root}e", root[:-1]))]
        return next((form for form in forms if form in self.verbs), None)


def read_data(name: str) -> Any:
    quickest = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return yaml.load(files("voice.language").joinpath("data/en", name).read_bytes(), quickest)


@cache
def english() -> Lexicon:
    return Lexicon.model_validate(read_data("english.yaml"))

"""What the router knows of each tool, all of it worked out from the tool's definition."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, takewhile

import numpy as np

from chains.plan.catalog import ToolSpec
from voice.language.lexicon import english
from voice.language.spelling import squash
from voice.nlu.parsers.router.encoder import Encoder, Matrix, Vector, unit
from voice.nlu.parsers.router.parameters import Parameter, parameters
from voice.nlu.parsers.router.wordlists import requests, stem
from voice.nlu.parsers.router.words import Text, name_words

_MOST_DESCRIBED, _MOST_CHOICES, _VERB_REACH = 300, 60, 6


@dataclass(frozen=True)
class Offer:
    """A tool, and whether the router may call it. One that it may not still draws the requests meant for it."""

    spec: ToolSpec
    routed: bool = True
    examples: tuple[str, ...] = ()


class Bag:
    """Some words, to be compared with a request's by stem and by meaning."""

    def __init__(self, words: Iterable[str], encoder: Encoder) -> None:
        self.words = list(dict.fromkeys(words))
        self.stems = [stem(word) for word in self.words]
        self.stem_array = np.array(self.stems, str)
        self.vectors = encoder.tool_vectors(self.words)


class Slot:
    """A parameter, with its words made ready for comparing."""

    def __init__(self, parameter: Parameter, siblings: Sequence[Parameter], described: Text, encoder: Encoder) -> None:
        known, self.parameter = requests(), parameter
        telling = [word for word in parameter.words if word not in known.vague_names and not word.isdecimal()]
        self.names = Bag(telling or parameter.words, encoder)
        self.gist = Bag(parameter.gist, encoder)
        self.samples = Bag((sample.casefold() for sample in parameter.samples), encoder)
        self.choices = encoder.tool_vectors(
            " ".join(name_words(one)) for one in islice(parameter.labels, _MOST_CHOICES)
        )
        others = (word for other in siblings for word in name_words(other.path[-1]) if word not in parameter.words)
        self.other_names = Bag((word for word in others if word not in known.vague_names), encoder)
        self.labels = {*parameter.words[-1:], *(known.id_names if "code" in parameter.sorts else ())}
        """The words that introduce its value, however vague: the "ID" of "with the ID 12"."""
        self.vector = encoder.tool_vectors([" ".join([*parameter.words, *parameter.gist])])[0]
        # A word that several parameters share can't tell them apart.
        shared = Counter(word for other in siblings for word in {*map(stem, [*other.words, *other.gist])})
        named = Counter(word for other in siblings for word in {*map(stem, other.words)})
        self.name_weights = np.array([named[word] ** -0.5 for word in self.names.stems], np.float32)
        self.gist_weights = np.array([1 / shared[word] for word in self.gist.stems], np.float32)
        self.role_cues = frozenset(cue for role in parameter.roles for cue in known.roles[role].cues)
        all_cues = frozenset(cue for role in known.roles.values() for cue in role.cues)
        self.other_cues = all_cues - self.role_cues if self.role_cues else frozenset()
        self.sort_cues = frozenset(cue for sort in parameter.sorts for cue in known.sorts[sort].cues)
        self.described_cues = frozenset(_described_cues(described, self.names.stems))
        roles = {word for role in known.roles.values() for word in role.names}
        self.pattern = (parameter.family, parameter.many, *(w for w in telling if w not in roles and len(w) > 1))
        """The same for twins, such as `city1` and `city2`, or `from_unit` and `to_unit`."""


def _bare_forms(word: str) -> tuple[str, ...]:
    return word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y"


def _described_cues(described: Text, names: Sequence[str]) -> Iterator[str]:
    """The preposition before a parameter in the tool's description: the "in" of "the weather in a given city"."""
    for at, word in enumerate(described.words):
        if word.stem in names:
            before = reversed(described.words[max(at - 3, 0) : at])
            yield from [one.lower for one in before if not one.content and one.lower not in requests().articles][:1]


class Profile:
    """One tool, on every server that offers it."""

    def __init__(self, offers: Sequence[Offer], encoder: Encoder) -> None:
        self.offers, self.spec, self._encoder = offers, offers[0].spec, encoder
        self.routed = any(offer.routed for offer in offers)
        self.name = name_words(self.spec.name)
        self.description = re.split(r"\n\s*\n", self.spec.description.strip())[0][:_MOST_DESCRIBED]
        self.parameters = parameters(self.spec.input_schema)
        self.described = Text(self.description)
        self.examples = [example for offer in offers for example in offer.examples]
        self.verbs = self._verbs()
        # "List, create or close a tab."
        listed = takewhile(lambda word: word in known_verbs() | requests().list_joiners, self.described.lowers)
        verbs = [*self.verbs, *(listed if self.described.words[:1] and self.described.words[0].mark == "," else ())]
        self.classes = frozenset(name for verb in verbs for name in requests().classes_of(verb))
        self.vectors = encoder.tool_vectors(self.texts)
        """Its name's, its description's, and that of both with its parameters."""
        if self.examples:
            self.vectors[1:] = unit(self.vectors[1:] + encoder.tool_vectors(self.examples).mean(axis=0))

    def _verbs(self) -> list[str]:
        """The verb of its name, and that of its description."""
        last_part = name_words(self.spec.name.rpartition(".")[2])
        # A word that opens both its name and its description is its verb, even an unknown one.
        if (
            last_part[1:]
            and last_part[0] in _bare_forms(self.described.lower(0))
            and self.described.lower(1) in requests().articles
        ):
            return last_part[:1]
        named = [word for word in last_part if word in known_verbs()]
        # "Lists the…", or "This tool lists the…".
        opening = self.described.lowers[
            : 1 if self.described.lower(0) not in requests().function_words else _VERB_REACH
        ]
        forms = [form for word in opening for form in _bare_forms(word) if form in known_verbs()]
        # "Perform a click" says no more than `browser_click` does.
        if named and forms and forms[0] in requests().hollow_verbs:
            forms = []
        # In "order_status", which "gets" something, "order" is no verb.
        if forms and requests().classes_of(forms[0]) & requests().harmless and named[:1] != last_part[:1]:
            named = []
        return list(dict.fromkeys([*named[:1], *forms[:1]]))

    @cached_property
    def acts(self) -> bool:
        """Whether it may change something. This guides understanding only: risk comes from packs."""
        traits, known = self.spec.traits, requests()
        harmless = self.spec.read_only_hint
        if harmless is None:
            harmless = any(known.classes_of(verb) & known.harmless for verb in self.verbs)
        return traits.destructive or not (traits.read_only or harmless)

    @cached_property
    def deeds(self) -> set[str]:
        """All that it says it does: "list, create or close a tab", but not the "open" of "close all open tabs"."""
        words, joiners = self.described, requests().list_joiners
        listed = (
            word.lower
            for at, word in enumerate(words.words)
            if word.mark == "," or not joiners.isdisjoint([words.lower(at - 1), words.lower(at + 1)])
        )
        chosen = (word for one in self.parameters for label in one.labels for word in name_words(label))
        return {*self.name, *self.verbs, *chosen, *(form for word in listed for form in _bare_forms(word))}

    @cached_property
    def labels(self) -> set[str]:
        return {word for slot in self.slots for word in slot.labels}

    @property
    def texts(self) -> list[str]:
        name = " ".join(self.name)
        takes = ", ".join(" ".join(parameter.words) for parameter in self.parameters)
        first_sentence = re.split(r"(?<=[a-z)]{2})[.;] ?\s(?=[A-Z`])", self.description)[0]
        return [name, first_sentence or name, f"{name}: {self.description} {takes}"]

    def warm_up(self) -> None:
        _ = self.slots, self.subject, self.own_words, self.parameter_words

    @cached_property
    def stems(self) -> set[str]:
        return {*map(stem, self.name), *(word.stem for word in self.described.words if word.content)}

    @cached_property
    def slots(self) -> list[Slot]:
        return [Slot(parameter, self.parameters, self.described, self._encoder) for parameter in self.parameters]

    @cached_property
    def subject(self) -> Bag:
        return Bag(self.subject_words, self._encoder)

    @cached_property
    def subject_words(self) -> list[str]:
        """What its name says that it is about."""
        known = requests()
        words = name_words(self.spec.name.rpartition(".")[2])
        idle = {*known.function_words, *known.fillers, *self.verbs}
        return [w for w in words if w not in idle] or [w for w in self.name if w not in idle] or words

    @cached_property
    def own_words(self) -> Bag:
        texts = [self.described, *map(Text, self.examples)]
        said = (word.lower for text in texts for word in text.words if word.content and word.lower)
        return Bag([*self.name, *said], self._encoder)

    @cached_property
    def parameter_words(self) -> Bag:
        return Bag((word for one in self.parameters for word in [*one.words, *one.gist]), self._encoder)


def profiles_of(offers: Iterable[Offer], encoder: Encoder) -> Iterator[Profile]:
    """Each takes some milliseconds, unless its embeddings have been kept."""
    same: defaultdict[tuple[str, ...], list[Offer]] = defaultdict(list)
    for offer in offers:
        same[offer.spec.name, *sorted(offer.spec.input_schema.get("properties") or ())].append(offer)
    return (Profile(group, encoder) for group in same.values())


class ToolIndex:
    def __init__(self, profiles: Iterable[Profile], encoder: Encoder) -> None:
        self.encoder, self.profiles = encoder, list(profiles)
        self.vectors = np.array([profile.vectors for profile in self.profiles])
        self.centres = dict(zip(self.profiles, self.vectors.mean(axis=1), strict=True))
        self.verbs = known_verbs() | {
            profile.name[0]
            for profile in self.profiles
            if profile.name[1:]
            and profile.verbs in ([], profile.name[:1])
            and stem(profile.described.lower(0)) == stem(profile.name[0])
        }
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for at, profile in enumerate(self.profiles):
            for word in profile.stems:
                holders[word].append(at)
        self._holders = dict(holders)
        self.subjects = {stem(word) for profile in self.profiles for word in profile.subject_words}
        servers = dict.fromkeys(offer.spec.server for profile in self.profiles for offer in profile.offers)
        self.servers = {squash(server): server for server in servers}
        self.names = {squash(profile.spec.name): profile.spec.name for profile in self.profiles}
        self.verb_counts = Counter(verb for profile in self.profiles for verb in profile.verbs)
        self.parameter_names = Counter(one.name for profile in self.profiles for one in profile.parameters)

    def overlap(self, stems: Iterable[str]) -> Vector:
        """By tool, how many of these words it has. A word that many tools have counts for less."""
        found = np.zeros(len(self.profiles), np.float32)
        for word in set(stems) & self._holders.keys():
            found[self._holders[word]] += 1 / math.sqrt(len(self._holders[word]))
        return found


@cache
def known_verbs() -> frozenset[str]:
    return english().verbs.union(*requests().verbs.values(), *requests().opposites) - requests().function_words


@cache
def sort_vectors(encoder: Encoder) -> tuple[list[str], Matrix]:
    """The sorts that have examples, and the centre of each one's."""
    examples = {name: sort.examples.casefold().split(", ") for name, sort in requests().sorts.items() if sort.examples}
    return list(examples), unit(np.array([encoder.tool_vectors(texts).mean(axis=0) for texts in examples.values()]))

"""Router: some words in; out come the calls that they ask for, or one question, or why nothing can be run."""

from __future__ import annotations

import math
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import takewhile

from chains.plan.catalog import ToolSpec
from voice.language.replies import reply
from voice.nlu.intent import Doubt, Hint, ProposedCall, refusal
from voice.nlu.parsers.router.arguments import Arguments, fold_repeats, gather, share
from voice.nlu.parsers.router.certainty import (
    CLEAR_LEAD,
    CLEAR_LEAD_TO_ACT,
    EXACT,
    EXACT_TO_ACT,
    SURE,
    SURE_IN_COMPANY,
    WORTH_ASKING,
    WORTH_ASKING_IN_COMPANY,
    certainty,
    exactness,
)
from voice.nlu.parsers.router.choosing import Chooser, Guess
from voice.nlu.parsers.router.cities import cities
from voice.nlu.parsers.router.directives import Directive, answered, extract
from voice.nlu.parsers.router.guards import Guards, Objection
from voice.nlu.parsers.router.model import EmbeddingModel
from voice.nlu.parsers.router.places import codes, currencies
from voice.nlu.parsers.router.profiles import Offer, Profile, ToolIndex, profiles_of
from voice.nlu.parsers.router.request import Hearing
from voice.nlu.parsers.router.weights import Weights, fitted
from voice.nlu.parsers.router.words import Text, name_words

MOST_WORDS, MOST_PIECES = 300, 40
_POLL_SECONDS = 0.1
_MOST_WARMED = 500
"""Any other tool's words are embedded when a sentence first comes near it. Those of thousands would fill the memory."""


@dataclass(frozen=True)
class Routing:
    commands: tuple[ProposedCall, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    """With no commands and no doubts, the words have nothing to do with any tool."""


class Router:
    """The index of one catalog. It is made ready in the background, so that the first command needn't wait for it."""

    def __init__(self, offers: Sequence[Offer], model: EmbeddingModel) -> None:
        self.model, self._index = model, Future[ToolIndex | None]()
        owner = weakref.ref(self)

        def wanted() -> bool:
            """Until the router is dropped or the program ends. A daemon would be killed inside ONNX Runtime."""
            return owner() is not None and threading.main_thread().is_alive()

        work = partial(_prepare, offers, model, self._index, wanted)
        self.warming = threading.Thread(target=work, name="router-index", daemon=False)
        self.warming.start()

    def index(self, seconds: float | None) -> ToolIndex | None:
        """None if the model has failed to load, or it or the index isn't ready after this long."""
        with suppress(TimeoutError):
            return self._index.result(seconds)
        return None


def _prepare(
    offers: Sequence[Offer], model: EmbeddingModel, promised: Future[ToolIndex | None], wanted: Callable[[], bool]
) -> None:
    encoder = None
    while encoder is None and wanted() and not model.failed:
        encoder = model.encoder(_POLL_SECONDS)
    if encoder is None:
        promised.set_result(None)
        return
    try:
        profiles = list(takewhile(lambda _: wanted(), profiles_of(offers, encoder)))
        index = ToolIndex(profiles, encoder) if wanted() else None
    except Exception as error:  # Whoever asks for the index is told.
        promised.set_exception(error)
        return
    promised.set_result(index)
    # Unless some tool is new, an earlier start has kept the embeddings of the words too.
    cold = profiles[:_MOST_WARMED] if encoder.kept.unsaved else []
    encoder.kept.save()
    if index and wanted():
        currencies(), cities(), codes("languages"), route(reply("warmUp"), index, datetime.now())
        for profile in takewhile(lambda _: wanted(), cold):
            profile.warm_up()
        encoder.kept.save()


def route(
    said: str,
    index: ToolIndex,
    now: datetime,
    piping: bool = False,
    hints: Sequence[Hint] = (),
    weights: Weights | None = None,
) -> Routing:
    """`piping` says that the command before these words produces text."""
    plain, directives = extract(said, index)
    directives += map(answered, hints)
    text = Text(plain)
    if not 0 < len(text) <= MOST_WORDS:
        return Routing()
    hearing = Hearing(text, index, now)
    if len(hearing.pieces) > MOST_PIECES:
        return Routing()
    chooser = Chooser(hearing, weights or fitted())
    guesses = chooser.best()
    starts = [0, *(text.words[guess.end].start for guess in guesses[:-1]), len(said)]
    commands = [
        _Command(chooser, guess, [one for one in directives if starts[at] <= one.span[0] < starts[at + 1]])
        for at, guess in enumerate(guesses)
    ]
    if max((command.confidence for command in commands), default=0) < WORTH_ASKING:
        return Routing()
    if unknown := [command.doubt("unknown") for command in commands if command.confidence < WORTH_ASKING_IN_COMPANY]:
        return Routing(doubts=tuple(unknown))
    arguments = [command.arguments(piping or at > 0) for at, command in enumerate(commands)]
    repeats = fold_repeats(arguments)
    pairs = [(command, own) for command, own in zip(commands, arguments, strict=True) if own not in repeats]
    share([own for _, own in pairs])
    in_company = max(command.confidence for command in commands) >= SURE
    doubts = tuple(doubt for command, own in pairs for doubt in command.doubts(own, in_company))
    folded = ((command, own) for command, own in zip(commands, arguments, strict=True) if own in repeats)
    doubts += tuple(doubt for command, own in folded for doubt in command.doubts(own, True) if not doubt.answerable)
    return Routing(tuple(command.routed(own) for command, own in pairs), doubts)


class _Command:
    def __init__(self, chooser: Chooser, guess: Guess, directives: Sequence[Directive]) -> None:
        self._chooser, self._text, self._directives = chooser, chooser.hearing.text, directives
        named = {one.kind: one.name for one in directives}
        self._server, self._tool = named.get("server"), named.get("tool")
        first = chooser.hearing.pieces.index(guess.pieces[0])
        span = first, first + len(guess.pieces)
        rivals = chooser.guesses[span]
        if self._server or self._tool:
            allowed = [profile for profile in chooser.hearing.index.profiles if self._offers(profile)]
            rivals = [one for one in chooser.guess(*span, allowed, bool(self._tool)) if one.profile in allowed]
            guess = max(rivals, key=lambda one: one.score, default=replace(guess, profile=None))
        # That no tool seemed to fit is worth a question, if one nearly does.
        self._unsure = guess.profile is None
        if self._unsure and not (self._server or self._tool):
            guess = max((one for one in rivals if one.profile), key=lambda one: one.score, default=guess)
        self._guess = guess
        lead = CLEAR_LEAD_TO_ACT if guess.profile and guess.profile.acts else CLEAR_LEAD
        self._rivals = [
            one.profile
            for one in rivals
            if one.profile and one.profile.routed and guess.score - one.score < lead and one is not guess
        ]
        profile = guess.profile
        self.confidence = (
            0.0 if not (profile and profile.routed) else 1.0 if self._tool else certainty(chooser, guess, profile)
        )

    def _offers(self, profile: Profile) -> list[ToolSpec]:
        specs = (offer.spec for offer in profile.offers if offer.routed)
        return [spec for spec in specs if self._server in (None, spec.server) and self._tool in (None, spec.name)]

    def arguments(self, piping: bool) -> Arguments:
        assert self._guess.profile
        answers = {one.name: one.value for one in self._directives if one.kind == "value"}
        return gather(self._chooser, self._guess, self._guess.profile, answers, piping)

    def routed(self, arguments: Arguments) -> ProposedCall:
        guess, spec = self._guess, self._offers(arguments.profile)[0]
        return ProposedCall(
            spec.server,
            spec.name,
            tuple(arguments.calls()),
            self._text.said(guess.start, guess.end),
            guess.pieces[0].timing,
            round(self.confidence, 2),
            arguments.piped.name if arguments.piped else None,
            round(math.expm1(guess.signs["unexplained"]) + math.expm1(guess.signs["unused_numbers"])),
        )

    def doubt(self, reason: str, about: Objection | None = None) -> Doubt:
        start, end = (about.start, about.end) if about else (self._guess.start, self._guess.end)
        return refusal(reason, self._text.said(start, end))

    def _question(self, ask: str, hint: Hint, options: Sequence[str] = (), dictated: bool = False) -> Doubt:
        hint = replace(hint, at=self._text.words[self._guess.end - 1].start)
        return Doubt("incomplete", options=tuple(options), ask=ask, dictated=dictated, hint=hint)

    def doubts(self, arguments: Arguments, in_company: bool) -> Iterator[Doubt]:
        """In the order in which they are best asked."""
        profile = arguments.profile
        objections = list(Guards(self._chooser, self._guess, profile, arguments.used).objections())
        yield from (self.doubt(one.reason, one) for one in objections if one.fatal)
        if not any(one.answered for one in self._directives):
            yield from self._about_the_tool(arguments, objections, in_company)
        if servers := [spec.server for spec in self._offers(profile)][1:] and [
            spec.server for spec in self._offers(profile)
        ]:
            yield self._question(reply("whichServer", servers=servers), Hint("server"), servers)
        for parameter in arguments.missing:
            if parameter.family == "unsayable":
                ask = reply("unsayable", tool=_spoken(profile), name=" ".join(parameter.words))
                yield refusal("incomplete", ask=ask)
            ask = reply(
                "whatValue",
                name=" ".join(parameter.words),
                choices=list(parameter.labels) if parameter.whole and parameter.labels else parameter.choices,
                flag=parameter.family == "flag",
                tool=_spoken(profile),
            )
            yield self._question(ask, Hint("value", name=parameter.name), dictated="passage" in parameter.sorts)

    def _is_inexact(self, arguments: Arguments) -> bool:
        """Values that the user is about to give, or has given, one by one, need no reading back."""
        by_questions = arguments.missing or any(one.kind == "value" for one in self._directives)
        needed = EXACT_TO_ACT if arguments.profile.acts else EXACT
        return not by_questions and exactness(self._chooser, self._guess, arguments.profile) < needed

    def _about_the_tool(
        self, arguments: Arguments, objections: Sequence[Objection], in_company: bool
    ) -> Iterator[Doubt]:
        profile = arguments.profile
        close = [profile, *(rival for rival in self._rivals if rival.spec.name != profile.spec.name)]
        needed = SURE_IN_COMPANY if in_company and not (profile.acts or self._unsure) else SURE
        if close[1:] and not objections:
            ask = reply("whichTool", tools=list(map(_spoken, close)))
            yield self._question(ask, Hint("tool"), [one.spec.name for one in close])
        elif objections or self.confidence < needed or self._is_inexact(arguments):
            values = [
                (" ".join(one.words), [value, *arguments.others[one]] if one in arguments.others else value)
                for one, value in arguments.values.items()
            ]
            values += [(" ".join(one.words), value) for (_, one), value in arguments.items.items()]
            left_out = [
                self._text.said(one.start, one.end) for one in objections if one.reason in ("leftOut", "unknown")
            ]
            ask = reply("isThisIt", tool=_spoken(profile), values=values, left_out=left_out[:1])
            question = self._question(ask, Hint("tool"), [profile.spec.name])
            yield replace(question, caveat=reply("caveat", left_out=left_out))


def _spoken(profile: Profile) -> str:
    return " ".join(name_words(profile.spec.name))

"""Reasons not to run a command, however well it fits a tool. These are rules, and no score overrides them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from voice.nlu.parsers.router.choosing import Chooser, Guess, leading_piece
from voice.nlu.parsers.router.cities import located
from voice.nlu.parsers.router.filling import Pick
from voice.nlu.parsers.router.parameters import empty_objects
from voice.nlu.parsers.router.profiles import Profile
from voice.nlu.parsers.router.quantities import Quantity
from voice.nlu.parsers.router.segments import Piece, is_preamble
from voice.nlu.parsers.router.verbs import serves_verb
from voice.nlu.parsers.router.wordlists import requests, stem
from voice.nlu.parsers.router.words import name_words

_UNSAID, _ASKING_WORDS, _PLAIN_VALUE = 0.6, 2, 4


@dataclass(frozen=True)
class Objection:
    reason: str
    """Names a reply."""
    start: int
    end: int
    fatal: bool = True
    """If it isn't, the user is asked whether the call is what they meant."""


class Guards:
    def __init__(self, chooser: Chooser, guess: Guess, profile: Profile, used: int) -> None:
        self._chooser, self._guess, self._profile, self._used = chooser, guess, profile, used
        self._text, self._lead = chooser.hearing.text, leading_piece(guess.pieces)
        self._free = [at for at in range(guess.start, guess.end) if not used >> at & 1]
        passages = (pick.mention for pick in guess.filling.picks if "passage" in pick.slot.parameter.sorts)
        self._dictated = {at for mention in passages for at in range(mention.start, mention.end)}

    def objections(self) -> Iterator[Objection]:
        yield from self._not_meant()
        yield from self._qualifiers()
        yield from self._timings()
        yield from self._other_requests()
        yield from self._half_values()
        if self._profile.acts:
            yield from self._not_an_order()
            yield from self._left_out()
            yield from self._loose_ends()

    def _half_values(self) -> Iterator[Objection]:
        """What is written as a value is used or asked about, and a value has all the parts that its schema wants."""
        text, profile, hearing = self._text, self._profile, self._chooser.hearing
        spans = [(at, at + 1) for at in self._free if text.words[at].literal and at not in hearing.counted]
        spans = [(at, end) for at, end in spans if text.words[at].stem not in profile.stems]
        spans = [(at, end) for at, end in spans if profile.acts or self._chooser.unexplained(profile, [at])]
        if profile.acts or any(one.time_format for one in profile.parameters):
            spans += [
                (one.start, one.end)
                for one in hearing.moments
                if profile.acts or text.lowers[one.start] != requests().today
            ]
        for pick in self._guess.filling.picks:
            mention = pick.mention
            if text.lower(mention.end) in requests().range_links and mention.quantity:
                spans += [(mention.end, one.end) for one in hearing.numbers if one.start == mention.end + 1]
            if _is_a_guess(pick):
                yield Objection("unsure", mention.start, mention.end, fatal=False)
        for start, end in spans:
            if all(at in self._free for at in range(start, end)):
                yield Objection("leftOut", start, end, fatal=False)

    def _whole(self, reason: str, fatal: bool = True) -> Objection:
        return Objection(reason, self._guess.start, self._guess.end, fatal)

    def _not_meant(self) -> Iterator[Objection]:
        """Forbidden, reported, taken back or cut off."""
        text, guess = self._text, self._guess
        for piece in guess.pieces:
            if piece.body not in self._dictated - {self._lead.body} and any(
                any(text.matches("prohibitions", at)) for at in range(piece.start, piece.body + 1)
            ):
                if piece is guess.pieces[0] or piece is self._lead:
                    yield self._whole("negated")
                elif self._profile.acts or all(at in self._free for at in range(piece.start, piece.end)):
                    yield self._unhonoured(piece.start, piece)
        # A name may have been stretched over the words that report, so only dictation is passed over.
        verb = next((at for at in range(guess.start, guess.end) if text.lowers[at] in self._profile.verbs), None)
        for at in range(guess.start, guess.end):
            early = at <= max(self._lead.body, verb or 0)
            aside = self._profile.acts and at in self._free and text.lower(at - 1) not in requests().anaphors
            if any(early or aside or match.end >= guess.end for match in text.matches("reports", at)):
                yield self._whole("reported")
            if any(text.matches("corrections", at)) or (
                self._profile.acts and at in self._free and any(text.matches("orderings", at))
            ):
                yield self._whole("unknown")
        cut_off = text.lowers[guess.end - 1] in requests().unfinished and not text.words[guess.end - 1].capital
        if cut_off and self._lead.opening != "question":
            yield self._whole("clipped", fatal=guess.end - 1 in self._free)

    def _qualifiers(self) -> Iterator[Objection]:
        text, known, profile = self._text, requests(), self._profile
        for piece in self._guess.pieces:
            for at in range(piece.body, piece.end):
                word = text.words[at]
                denies = word.lower in known.negations and not any(text.matches("comparisons", at))
                if (
                    word.capital
                    or any(text.matches("courtesies", at))
                    or not (denies or word.lower in known.conditions)
                ):
                    continue
                if at not in self._free:
                    if (profile.acts or not denies) and (at not in self._dictated or not denies):
                        yield Objection("unsure", at, piece.end, fatal=False)
                elif denies and not self._is_described(at):
                    yield self._unhonoured(at, piece)
                elif not denies and not self._is_supposition(at, piece):
                    yield Objection("qualifier", at, piece.end)

    def _is_supposition(self, at: int, piece: Piece) -> bool:
        """ "What will I pay if I borrow 500" only gives a value, and "check if it's open" only asks."""
        picks = self._guess.filling.picks
        in_question = self._lead.opening == "question" and self._lead.body < at < self._lead.end
        given = [pick.slot.parameter.family for pick in picks if pick.mention.start > at]
        gives_value = "number" in given or (in_question and bool(given))
        asks = (self._lead.requests and gives_value) or (piece.requests and 0 < at - piece.body <= _ASKING_WORDS)
        return asks and not self._profile.acts and self._text.lowers[at] == requests().supposing

    def _timings(self) -> Iterator[Objection]:
        """ "When it rains in Lima" must not be taken for a question, and the command beside it run at once."""
        for piece in self._guess.pieces:
            for at in (at for at in range(piece.start, piece.end) if any(self._text.matches("timings", at))):
                alone = not any(other.requests and other.body != at for other in self._guess.pieces)
                if alone or (self._profile.acts and at not in self._dictated):
                    yield Objection("qualifier", at, piece.end)

    def _unhonoured(self, at: int, piece: Piece) -> Objection:
        """A look-up may still be of use without it, if the user says so."""
        return Objection("qualifier" if self._profile.acts else "leftOut", at, piece.end, fatal=self._profile.acts)

    def _is_described(self, at: int) -> bool:
        """The tool's own description has the same denial, as in "without tax"."""
        described, pair = self._profile.described.lowers, self._text.lowers[at : at + 2]
        return any(described[start : start + 2] == pair for start in range(len(described)))

    def _other_requests(self) -> Iterator[Objection]:
        """A second request that was taken as more of the first must not be dropped."""
        text = self._text
        asking = [one for one in self._guess.pieces if one.requests and one.joint != "none"]
        asking = [one for one in asking if not is_preamble(text, one)]
        for piece in asking if asking[1:] else ():
            if piece.body in self._dictated:
                yield Objection("unsure", piece.start, piece.end, fatal=False)
            elif piece.body in self._free and not self._serves(piece):
                yield Objection("unknown", piece.start, piece.end, fatal=piece.opening == "order")

    def _serves(self, piece: Piece) -> bool:
        """Whether the piece gives the call a value, or asks for what the tool does."""
        text, known, profile = self._text, requests(), self._profile
        verb = text.lowers[piece.body]
        classes = known.classes_of(verb)
        picks = [pick for pick in self._guess.filling.picks if piece.start <= pick.mention.start < piece.end]
        telling = [at for at in self._free if piece.body < at < piece.end and self._chooser.telling[at]]
        loose = self._chooser.unexplained(profile, telling)
        fitting = classes & (profile.classes | known.harmless) or text.words[piece.body].stem in profile.stems
        if piece.opening == "order" and not fitting:
            # "I want to watch a film. Find me one" asks for one thing.
            if not profile.acts and serves_verb(piece, self._chooser.filler(profile).witness):
                return bool(picks) or len(loose) < max(len(telling), 1)
            return bool(picks) and len(loose) < max(len(telling), 1) and "remove" not in classes
        return len(loose) < max(len(telling), 1) or any(
            pick.slot.parameter.family != "string" or pick.score > _PLAIN_VALUE for pick in picks
        )

    def _not_an_order(self) -> Iterator[Objection]:
        """ "Did you send it?" and "Sam will send it" ask for nothing to be sent."""
        lead, signs = self._lead, self._guess.signs
        verbs, later = set(map(stem, self._profile.verbs)), self._text.words[lead.body + 1 : self._guess.end]
        narrated = any(word.stem in verbs or word.lower in requests().auxiliaries for word in later)
        unasked = lead.opening in ("question", "yesno", "statement") or (lead.opening == "other" and narrated)
        no_verb = self._profile.classes == {"remove"} and not (signs["same_verb"] or signs["like_verb"])
        # "Delete" and "turn off" say nothing of what is to be deleted or turned off.
        vague = signs["subject_unsaid"] > _UNSAID and bool(self._profile.classes & requests().vague_verbs)
        no_object = vague and not any(map(self._names_its_kind, self._guess.filling.picks))
        words = self._text.words[lead.body + 1 : lead.end]
        if no_object and any(word.stem in self._chooser.hearing.index.subjects - self._profile.stems for word in words):
            yield self._whole("unknown")
        elif unasked or no_verb or no_object:
            yield self._whole("unsure", fatal=False)

    def _names_its_kind(self, pick: Pick) -> bool:
        """`session_12` is plainly a session, and A1:B3 a range."""
        word = self._text.words[pick.mention.start]
        prefixed = word.literal and not word.quoted and name_words(word.text)[:1] == self._profile.subject_words[-1:]
        return prefixed or "cells" in pick.slot.parameter.sorts

    def _loose_ends(self) -> Iterator[Objection]:
        """Words that may change what a command does, and that gave it no value."""
        text, known, guess, profile = self._text, requests(), self._guess, self._profile
        described = {*profile.name, *profile.described.lowers, *profile.parameter_words.words}
        piece = next(
            one for one in reversed(guess.pieces) if one.start <= max(self._used.bit_length() - 1, self._lead.body)
        )
        asked = range(self._lead.body, guess.end) if not text.prose else range(self._lead.body, self._lead.end)
        for at in (at for at in asked if at in self._free and text.lowers[at] not in described):
            stepping = text.lowers[at] in known.steps and known.step_size in text.lowers[at : guess.end]
            if text.lowers[at] in known.hedges or stepping:
                yield Objection("leftOut", at, next(one.end for one in guess.pieces if at < one.end), fatal=False)
        trailing = [at for at in range(self._used.bit_length(), piece.end) if self._used and self._chooser.telling[at]]
        if not self._used and empty_objects(profile.spec.input_schema):  # The words may have been for its fields.
            trailing = self._chooser.unexplained(profile, [at for at in asked[1:] if self._chooser.telling[at]])
        if not text.prose and trailing and self._chooser.unexplained(profile, trailing) == trailing:
            yield Objection("leftOut", trailing[0], trailing[-1] + 1, fatal=False)
        namings = [word for word in text.lowers[guess.start : guess.end] if word in known.sorts["title"].cues]
        # With nothing to set it off, a command may be the end of the dictation before it.
        after_dictation = guess.pieces[0].joint == "none" and known.dictation_cues.intersection(
            text.lowers[: guess.start]
        )
        if len(namings) > len(set(namings)) or after_dictation:
            yield self._whole("unsure", fatal=False)

    def _counts_values(self, number: Quantity) -> bool:
        """The "two" of "two colours, red and blue", or of "help me with two things"."""
        text, picks = self._text, self._guess.filling.picks
        piece = next((one for one in self._guess.pieces if one.start <= number.start < one.end), None)
        counts = text.lowers[number.start].isalpha() and not number.unit and 1 < number.value <= len(picks)
        return counts or stem(number.suffix) in self._profile.stems or (piece is not None and is_preamble(text, piece))

    def _left_out(self) -> Iterator[Objection]:
        """A change is not made with a number, or a part of the request, left over."""
        hearing = self._chooser.hearing
        spans = [
            (one.start, one.end)
            for one in hearing.numbers
            if not one.implied and not one.ordinal and not self._counts_values(one)
        ]
        for piece in self._guess.pieces[1:]:
            telling = [at for at in range(piece.body, piece.end) if self._chooser.telling[at]]
            if (
                piece.joint in ("and", "firm")
                and telling
                and self._chooser.unexplained(self._profile, telling) == telling
            ):
                spans.append((piece.start, piece.end))
        for pick in self._guess.filling.picks:
            parameter, mention = pick.slot.parameter, pick.mention
            named = (
                parameter.family == "string" and not parameter.sorts & {"time", "passage"} and not parameter.time_format
            )
            if named and any(one.start < mention.end and mention.start < one.end for one in hearing.moments):
                yield Objection("unsure", mention.start, mention.end, fatal=False)
        for start, end in spans:
            if all(at in self._free for at in range(start, end)):
                yield Objection("leftOut", start, end, fatal=False)


def _is_a_guess(pick: Pick) -> bool:
    """A city without the region that its schema wants, or a date whose year could be either of two."""
    parameter, moment = pick.slot.parameter, pick.mention.moment
    if parameter.wants_region and isinstance(pick.value, str) and "," not in pick.value:
        return parameter.mentions(requests().region_cues) or bool(located(pick.value)[0])
    return bool(moment and moment.which_year and parameter.time_format)

"""Cut a request into commands and choose a tool for each, by whichever way scores best as a whole."""

from __future__ import annotations

import math
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import numpy as np

from voice.nlu.parsers.router.encoder import unit
from voice.nlu.parsers.router.evidence import Witness
from voice.nlu.parsers.router.filling import Filler, Filling
from voice.nlu.parsers.router.profiles import Profile
from voice.nlu.parsers.router.request import Hearing
from voice.nlu.parsers.router.segments import Piece, is_preamble
from voice.nlu.parsers.router.verbs import SAME_ROOT, is_opposite, is_unrelated
from voice.nlu.parsers.router.weights import Signs, Weights, weigh
from voice.nlu.parsers.router.wordlists import requests

_SHORTLIST, _MOST_TRIED, _FEW_TOOLS, _MOST_PIECES = 4, 8, 20, 14
_OUT_OF_THE_RUNNING, _CROWDED = 0.17, 0.7
"""How far behind the nearest tool another is still tried, and the share of that in a large catalog."""
_EXPLAINED = 0.4
_URL = re.compile(r"\w+://\S+")


@dataclass(frozen=True, eq=False)
class Guess:
    """Some pieces in a row, taken as one command. With no profile, it is one that no tool can do."""

    pieces: Sequence[Piece]
    profile: Profile | None
    filling: Filling
    signs: Signs
    score: float

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end


class Chooser:
    def __init__(self, hearing: Hearing, weights: Weights) -> None:
        self.hearing, self.weights, self._index = hearing, weights, hearing.index
        self._fillers: dict[Profile, Filler] = {}
        text, known = hearing.text, requests()
        self._sizes = np.array([sum(w.content for w in text.words[p.body : p.end]) + 0.5 for p in hearing.pieces])
        # An address says what kind of tool is meant, but its own words would only mislead.
        said = [_URL.sub("URL", text.said(one.body, one.end)) for one in hearing.pieces]
        self._vectors = np.array([self._index.encoder.encode(one) for one in said])
        tools = self._index.vectors
        self._fits = (tools.reshape(-1, tools.shape[-1]) @ self._vectors.T).reshape(*tools.shape[:2], -1)
        self._piece_fits = self._fits.mean(axis=1)
        self._best_fits = self._piece_fits.max(axis=0)
        self._punctuated = text.cased or any(word.mark for word in text.words)
        self._witness = cache(lambda profile: Witness(hearing, profile))
        self.telling = [word.content and word.lower not in known.fillers for word in text.words]

    def filler(self, profile: Profile) -> Filler:
        if profile not in self._fillers:
            self._fillers[profile] = Filler(self._witness(profile), self.weights)
        return self._fillers[profile]

    def best(self) -> list[Guess]:
        count = len(self.hearing.pieces)
        paths: list[tuple[float, list[Guess]]] = [(0, [])]
        for end in range(1, count + 1):
            ways = (
                (paths[first][0] + guess.score, [*paths[first][1], guess])
                for first in range(end)
                for guess in self.guesses.get((first, end), ())
            )
            paths.append(max(ways, key=lambda way: way[0], default=(-math.inf, [])))
        return paths[-1][1]

    @cached_property
    def guesses(self) -> dict[tuple[int, int], list[Guess]]:
        """By the first piece and the one after the last."""
        count = len(self.hearing.pieces)
        spans = [(first, end) for end in range(1, count + 1) for first in range(max(end - _MOST_PIECES, 0), end)]
        # "And then" before a request always cuts.
        cuts = [at for at, piece in enumerate(self.hearing.pieces) if piece.joint == "firm" and piece.requests]
        return {span: self.guess(*span) for span in spans if not any(span[0] < cut < span[1] for cut in cuts)}

    def guess(self, first: int, end: int, among: Container[Profile] | None = None, named: bool = False) -> list[Guess]:
        """`named` says that the user has chosen the tool, so its verb needn't be theirs."""
        pieces, text = self.hearing.pieces[first:end], self.hearing.text
        # The pieces' vectors, weighted by size, stand in for that of their words together.
        sizes = self._sizes[first:end]
        fits = self._fits[:, :, first:end] @ (sizes / np.linalg.norm(sizes @ self._vectors[first:end]))
        words = text.words[pieces[0].body : pieces[-1].end]
        overlap = self._index.overlap(word.stem for word in words if word.content)
        rough = fits.mean(axis=1) + 0.06 * np.minimum(overlap, 3)
        if among is not None:
            rough -= [profile not in among for profile in self._index.profiles]
        # Few tools are tried on words that are unlikely to be one command: a fragment, or several requests.
        asking = sum(piece.requests and piece.joint != "none" for piece in pieces)
        likely = (
            asking == 1 or len(pieces) == len(self.hearing.pieces) or (not asking and sizes.sum() > 3) or text.prose
        )
        running = np.flatnonzero(
            rough > rough.max() - _OUT_OF_THE_RUNNING * (1 if len(self._index.profiles) <= _FEW_TOOLS else _CROWDED)
        )
        ranked = running[np.argsort(-rough[running], kind="stable")][:_MOST_TRIED]
        fitting = (at for at in ranked if named or not self._is_unrelated(pieces, self._index.profiles[at]))
        listed = islice(fitting, _SHORTLIST if likely else 1)
        shared = _cut_signs(pieces) | self._place_signs(first, end)
        found = [self._weighed(pieces, None, Filling(0, 0, ()), shared | {"unknown": 1})]
        asks = np.array([piece.requests for piece in pieces])
        for at in listed:
            profile, own = self._index.profiles[at], self._piece_fits[at, first:end]
            regret = self._best_fits[first:end] - own
            signs: Signs = {
                **dict(zip(("name_fit", "description_fit", "whole_fit"), fits[at].tolist(), strict=True)),
                "first_piece_fit": float(own[asks.argmax()]),
                "regret": float(regret @ np.sqrt(sizes)),
                "request_regret": float(regret @ asks),
                "overlap": math.log1p(overlap[at]),
            }
            filling = (
                self.filler(profile).fill(pieces[0].body, pieces[-1].end)[0] if profile.routed else Filling(0, 0, ())
            )
            lead = leading_piece(pieces).body
            said = {
                text.lowers[at]
                for at in range(pieces[0].body, pieces[-1].end)
                if at == lead or not filling.used >> at & 1
            }
            if profile.routed and is_opposite(said, profile):
                continue
            signs |= self._verb_signs(pieces, profile) | self._word_signs(pieces, profile, filling)
            found.append(self._weighed(pieces, profile, filling, shared | signs))
        return found

    def _is_unrelated(self, pieces: Sequence[Piece], profile: Profile) -> bool:
        return profile.routed and is_unrelated(pieces, self._witness(profile))

    def _place_signs(self, first: int, end: int) -> Signs:
        """What speaks against a cut here."""
        pieces, text = self.hearing.pieces, self.hearing.text
        own, piece = pieces[first:end], pieces[first]
        before, word = text.words[pieces[first - 1].end - 1], text.words[piece.start]
        alike = (before.capital and word.capital) or {pieces[first - 1].end - 1, piece.start} <= self.hearing.counted
        return {
            "cuts_list": piece.joint in ("and", "comma") and alike and not piece.requests,
            "cut_unmarked_in_prose": piece.joint == "none" and self._punctuated,
            "cut_weakly_in_prose": piece.joint in ("and", "comma") and text.prose,
            "cut_fragment_in_prose": first > 0 and text.prose and not any(one.requests for one in own),
            "preamble": all(is_preamble(text, one) for one in own if one.requests) and any(one.requests for one in own),
        }

    def _weighed(self, pieces: Sequence[Piece], profile: Profile | None, filling: Filling, signs: Signs) -> Guess:
        return Guess(pieces, profile, filling, signs, weigh(signs, self.weights.get("command", {})))

    def _verb_signs(self, pieces: Sequence[Piece], profile: Profile) -> Signs:
        known, lead = requests(), leading_piece(pieces)
        verb = self.hearing.text.lowers[lead.body] if lead.opening == "order" else ""
        # "Remind me" is for the tool that creates a reminder, whatever that one's verb is.
        described = bool(verb) and self._witness(profile).own[lead.body] > SAME_ROOT
        classes = known.classes_of(verb)
        if any(self.hearing.text.matches("handing", lead.body)):
            classes |= known.handed
        asks = lead.opening in ("question", "yesno")
        return {
            "same_verb": verb in profile.verbs or (described and verb in profile.deeds),
            "verb_described": described,
            "like_verb": bool(classes & profile.classes),
            "other_verb": not described and bool(classes and profile.classes and not classes & profile.classes),
            "acts_unasked": not described
            and profile.acts
            and bool(verb)
            and not classes & profile.classes
            and verb not in profile.verbs,
            "acts_on_question": profile.acts and asks and bool(profile.verbs),
            "looks_on_order": not profile.acts and bool(verb) and not classes & known.harmless,
        }

    def _word_signs(self, pieces: Sequence[Piece], profile: Profile, filling: Filling) -> Signs:
        hearing, start, end = self.hearing, pieces[0].body, pieces[-1].end
        witness, words = self.filler(profile).witness, hearing.text.words
        free = [at for at in range(start, end) if not filling.used >> at & 1]
        telling = [at for at in free if self.telling[at] and at not in hearing.counted]
        loose = self.unexplained(profile, telling)
        focus = self._focus(leading_piece(pieces), telling)
        subject = witness.subject[start:end].max(axis=0) if profile.subject.words else np.zeros(1)
        given = {pick.slot.parameter for pick in filling.picks}
        missing = [one for one in profile.parameters if one.required and one not in given and profile.routed]
        borrowed = sum(self._index.parameter_names[one.name] > 1 for one in missing)
        return {
            "subject": float(subject.mean()),
            "subject_unsaid": 1 - float(witness.subject[free].max(initial=0)),
            "focus": float(witness.own[focus].min()) if focus else 0.5,
            "foreign_words": sum(words[at].stem in self._index.subjects for at in loose),
            "bare_words_fit": float(unit(hearing.vectors[free].sum(axis=0)) @ self._index.centres[profile]),
            "parameter_words": math.log1p(float(witness.of_parameters[start:end] @ witness.of_parameters[start:end])),
            "filling": sum(min(pick.score, 8) for pick in filling.picks) / 5,
            "weak_picks": sum(pick.score < 3 and pick.slot.parameter.required for pick in filling.picks),
            "weakest_pick": min((min(pick.score, 5) for pick in filling.picks), default=0) / 5,
            "required_given": sum(one.required for one in given),
            "optional_given": sum(not one.required for one in given),
            "missing": len(missing) - borrowed,
            "missing_shared": borrowed,
            "unexplained": math.log1p(len(loose)),
            "unexplained_share": len(loose) / (len(telling) + 1),
            "unused_literals": math.log1p(sum(words[at].literal for at in loose)),
            "listed_given": sum(pick.slot.parameter.family == "choice" and pick.score > 3 for pick in filling.picks),
            "unused_names": math.log1p(sum(words[at].capital or words[at].quoted for at in loose)),
            "unused_numbers": math.log1p(sum(at in hearing.counted for at in free)),
        }

    def _focus(self, lead: Piece, telling: Sequence[int]) -> list[int]:
        """What is asked for: the "surface area" of "what is the surface area of a cone"."""
        first = lead.body + (lead.opening == "order")
        after = [at for at in telling if first <= at < lead.end]
        return [at for count, at in enumerate(after) if at == after[0] + count]

    def unexplained(self, profile: Profile, places: Sequence[int]) -> list[int]:
        witness = self.filler(profile).witness
        return [at for at in places if max(witness.own[at], witness.of_parameters[at]) < _EXPLAINED]


def leading_piece(pieces: Sequence[Piece]) -> Piece:
    """The one that asks for something. Those before it only set the scene."""
    return next((piece for piece in pieces if piece.requests and piece.joint != "none"), pieces[0])


def _cut_signs(pieces: Sequence[Piece]) -> Signs:
    first, last = pieces[0], pieces[-1]
    asks = any(piece.requests for piece in pieces)
    signs: Signs = {"command": 1, "no_request": not asks, "tiny": last.end - first.body <= 2}
    if first.joint != "start":
        kind = "request" if first.requests else first.opening
        signs |= {f"cut_{first.joint}": 1, f"cut_{first.joint}_{kind}": 1, f"cut_before_{first.opening}": 1}
        signs[f"cut_{first.joint}_{first.opening}"] = 1
        signs["cut_none_politely"] = first.joint == "none" and first.body > first.start
    elif not asks:
        signs["only_scene"] = first.opening == "statement"
    return signs

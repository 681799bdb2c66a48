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
from voice.nlu.parsers.router.mentions import joins
from voice.nlu.parsers.router.profiles import Profile
from voice.nlu.parsers.router.request import Hearing
from voice.nlu.parsers.router.segments import Piece, is_preamble
from voice.nlu.parsers.router.verbs import SAME_ROOT, is_opposite, is_unrelated
from voice.nlu.parsers.router.weights import Signs, Weights, weigh
from voice.nlu.parsers.router.wordlists import requests

_SHORTLIST, _MOST_TRIED, _FEW_TOOLS, _MOST_PIECES = 4, 8, 20, 14
_OUT_OF_THE_RUNNING, _CROWDED = 0.17, 0.7
"""How far behind the nearest tool another is still tried, and the share of that in a large catalog."""
_EXPLAINED, _PLAIN = 0.4, 0.3
_UNASKED = 0.1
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

    def with_siblings(self, guess: Guess) -> list[Guess]:
        """ "The mean and median of these" asks for two look-ups, each named by a word that only it has."""
        text, lookups = self.hearing.text, [one for one in self.rivals(guess) if one.profile and not one.profile.acts]
        row: list[Guess] = []
        end = 0
        for at in (at for at in range(guess.start, guess.end) if not guess.filling.used >> at & 1):
            named = [one for one in lookups if one.profile and text.words[at].stem in one.profile.subject.stems]
            if len(named) == 1:
                row = [*row, *named] if row and joins(text, end, at) and named[0] not in row else named
                if guess in row and row[1:] and not requests().adders.isdisjoint(text.lowers[end:at]):
                    return row
                end = at + 1
        return [guess]

    def rivals(self, guess: Guess) -> list[Guess]:
        """All the guesses for the same words."""
        return self.guesses[self.span(guess)]

    def span(self, guess: Guess) -> tuple[int, int]:
        first = self.hearing.pieces.index(guess.pieces[0])
        return first, first + len(guess.pieces)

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
        start, stop = pieces[0].body, pieces[-1].end
        overlap = self._index.overlap(word.stem for word in text.words[start:stop] if word.content)
        rough = fits.mean(axis=1) + 0.06 * np.minimum(overlap, 3)
        lead = leading_piece(pieces)
        # "How much money is left?" is nearer to a transfer than to the balance, which must still be tried.
        if lead.opening in ("question", "yesno"):
            rough -= _UNASKED * self._index.acting
        if among is not None:
            rough -= [profile not in among for profile in self._index.profiles]
        # Few tools are tried on words that are unlikely to be one command: a fragment, or several requests.
        asking = sum(piece.asks for piece in pieces)
        likely = (
            asking == 1 or len(pieces) == len(self.hearing.pieces) or (not asking and sizes.sum() > 3) or text.prose
        )
        reach = _OUT_OF_THE_RUNNING * (1 if len(self._index.profiles) <= _FEW_TOOLS else _CROWDED)
        running = np.flatnonzero(rough > rough.max() - reach)
        ranked = running[np.argsort(-rough[running], kind="stable")][:_MOST_TRIED]
        tried = ((at, self._index.profiles[at]) for at in ranked)
        fitting = (at for at, one in tried if named or not (one.routed and is_unrelated(pieces, self._witness(one))))
        listed = islice(fitting, _SHORTLIST if likely else 1)
        shared = self._cut_signs(pieces)
        found = [self._weighed(pieces, None, Filling(0, 0, ()), shared | {"unknown": 1})]
        asks = np.array([piece.requests for piece in pieces])
        for at in listed:
            profile, own = self._index.profiles[at], self._piece_fits[at, first:end]
            regret = self._best_fits[first:end] - own
            signs: Signs = {
                **dict(zip(("name_fit", "description_fit", "whole_fit"), fits[at].tolist(), strict=True)),
                "regret": float(regret @ np.sqrt(sizes)),
                "request_regret": float(regret @ asks),
                "overlap": math.log1p(overlap[at]),
            }
            filling = self.filler(profile).fill(start, stop)[0] if profile.routed else Filling(0, 0, ())
            said = {text.lowers[at] for at in range(start, stop) if at == lead.body or not filling.used >> at & 1}
            if profile.routed and is_opposite(said, profile):
                continue
            signs |= self._verb_signs(pieces, profile) | self._word_signs(pieces, profile, filling)
            found.append(self._weighed(pieces, profile, filling, shared | signs))
        return found

    def _cut_signs(self, pieces: Sequence[Piece]) -> Signs:
        """What speaks for or against a command that starts here."""
        hearing, text, first = self.hearing, self.hearing.text, pieces[0]
        requested = [piece for piece in pieces if piece.requests]
        signs: Signs = {
            "command": 1,
            "no_request": not requested,
            # The "find" of "find and play it".
            "cut_lone_verb": pieces[-1].end - first.body == 1
            and "look" in requests().classes_of(text.lowers[first.body]),
            "tiny": pieces[-1].end - first.body <= 2,
            "cut_preamble": bool(requested) and all(is_preamble(text, one) for one in requested),
        }
        if first.joint == "start":
            return signs
        return signs | {
            f"cut_{first.joint}": 1,
            f"cut_{first.joint}_{first.opening}": 1,
            f"cut_before_{first.opening}": 1,
            "cut_politely": first.requests and first.body > first.start and not text.prose,
            "cut_unmarked_in_prose": first.joint == "none" and self._punctuated,
            "cut_weakly_in_prose": first.joint in ("and", "comma") and text.prose,
            # "Is there…" and "will it…" can hardly be the middle of a command.
            "cut_inverted": first.opening == "yesno" and text.lower(first.body + 1) in requests().dummy_subjects,
            # "…and directed by Lee" only says more of what came before.
            "cut_participle": first.opening == "other" and text.lowers[first.body].endswith(requests().inflections[:2]),
            "cut_bond": 3 * float(hearing.bonds[first.start]) * (first.joint == "none"),
            "cut_valued": 4 * float(hearing.valued[first.body]),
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
        # The words that are no values are those that say which tool is meant.
        plain = unit(np.clip(_PLAIN - hearing.valued[start:end], 0, 1) @ hearing.vectors[start:end])
        in_context = (hearing.context[start:end] @ profile.subject.vectors.T).max(axis=0)
        return {
            "subject": float(subject.mean()),
            "subject_unsaid": 1 - float(witness.subject[free].max(initial=0)),
            "subject_in_context": 5 * float(in_context.mean()) if profile.subject.words else 0,
            "focus": float(witness.own[focus].min()) if focus else 0.5,
            "focus_head": float(witness.own[focus[-1]]) if focus else 0.5,
            "focus_subject": float(witness.subject[focus[-1]].max(initial=0)) if focus else 0.5,
            "foreign_words": sum(words[at].stem in self._index.subjects for at in loose),
            "plain_fit": 5 * float(plain @ self._index.centres[profile]),
            "filling": sum(min(pick.score, 8) for pick in filling.picks) / 5,
            "weakest_pick": min((min(pick.score, 5) for pick in filling.picks), default=0) / 5,
            "required_given": sum(one.required for one in given),
            "optional_given": sum(not one.required for one in given),
            "listed_given": sum(pick.slot.parameter.family == "choice" and pick.score > 3 for pick in filling.picks),
            "complete": bool(given) and not missing and not loose,
            "missing": len(missing) - borrowed,
            "missing_shared": borrowed,
            "said_earlier": min(borrowed, 2) * (pieces[0].start > 0),
            "unexplained": math.log1p(len(loose)),
            "unexplained_share": len(loose) / (len(telling) + 1),
            "unused_value": 3 * float(hearing.valued[telling].max(initial=0)),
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
    return next((piece for piece in pieces if piece.asks), pieces[0])

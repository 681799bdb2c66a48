"""How likely it is that the best tool for some words is really what they ask for, and that its values are right."""

from __future__ import annotations

import math

from voice.nlu.parsers.router.choosing import Chooser, Guess, leading_piece
from voice.nlu.parsers.router.profiles import Profile
from voice.nlu.parsers.router.weights import Signs, logistic, weigh
from voice.nlu.parsers.router.wordlists import requests

WORTH_ASKING, SURE = 0.2, 0.75
WORTH_ASKING_IN_COMPANY = 0.01
SURE_IN_COMPANY = 0.3
"""For a look-up beside a command that is sure: whoever said that one knows what the tools are for."""
EXACT, EXACT_TO_ACT = 0.55, 0.55
CLEAR_LEAD, CLEAR_LEAD_TO_ACT = 0.25, 0.6
"""Over the next tool's score. With less, the user is asked which."""
_HANDFUL = 8


def certainty(chooser: Chooser, guess: Guess, profile: Profile) -> float:
    chance = logistic(weigh(signs_of_fit(chooser, guess, profile), chooser.weights.get("certainty", {})))
    return max(chance, SURE) if _is_its_name(guess) or _names_what_it_offers(chooser, guess, profile) else chance


def _is_its_name(guess: Guess) -> bool:
    """ "Book a table" is for `book_table`, however many values it lacks."""
    signs = guess.signs
    named = signs["same_verb"] and signs["subject"] > 0.99 and signs["subject_unsaid"] < 0.01
    return bool(named) and not signs["unexplained"] + signs["unused_numbers"] and not guess.filling.picks


def _names_what_it_offers(chooser: Chooser, guess: Guess, profile: Profile) -> bool:
    """ "I'd like the vegetarian" needs none of a tool's own words, if that is one of the choices that it requires."""
    signs, picks, evidence = guess.signs, guess.filling.picks, chooser.filler(profile).evidence
    listed = all(
        one.slot.parameter.family == "choice" and evidence[one.slot].features["exact"][one.row] for one in picks
    )
    against = ("unexplained", "unused_numbers", "missing", "missing_shared", "other_verb", "looks_on_order")
    wanted = leading_piece(guess.pieces).opening in ("order", "wish")
    return listed and wanted and bool(signs["required_given"]) and not any(signs[name] for name in against)


def exactness(chooser: Chooser, guess: Guess, profile: Profile) -> float:
    return logistic(weigh(signs_of_values(chooser, guess, profile), chooser.weights.get("exactness", {})))


def signs_of_values(chooser: Chooser, guess: Guess, profile: Profile) -> Signs:
    """Chiefly, how far the chosen values are ahead of the next best."""
    filler, start = chooser.filler(profile), guess.pieces[0].body
    best, *others = filler.fill(start, guess.end)
    free = [at for at in range(start, guess.end) if not best.used >> at & 1]
    empty = [slot for slot in profile.slots if all(pick.slot is not slot for pick in best.picks)]
    # A parameter that is spoken of, and has no value, has probably lost it.
    named = (chooser.hearing.nearest(slot.names) * (filler.witness.own < 0.99) for slot in empty)
    kept = ("unexplained", "unused_names", "unused_numbers", "unused_literals", "weak_picks", "weakest_pick")
    return {name: guess.signs[name] for name in kept} | {
        "command": 1,
        "rivals": math.log1p(sum(math.exp(other.score - best.score) for other in others)),
        "strings": sum(pick.slot.parameter.family == "string" for pick in best.picks),
        "named_but_empty": max((float(one[free].max(initial=0)) for one in named), default=0),
        "empty": math.log1p(len(empty)) * guess.signs["unexplained"],
    }


def _has_own_verb(chooser: Chooser, guess: Guess) -> bool:
    """ "Click" says which tool is meant, as "find" and "set" don't."""
    verb = chooser.hearing.text.lowers[leading_piece(guess.pieces).body]
    return (
        bool(guess.signs["same_verb"])
        and chooser.hearing.index.verb_counts[verb] == 1
        and not requests().classes_of(verb) & requests().harmless
    )


def signs_of_fit(chooser: Chooser, guess: Guess, profile: Profile) -> Signs:
    """Those that chose the tool, less those that depend on where the command stands or on the other tools."""
    own = {
        name: value
        for name, value in guess.signs.items()
        if not name.startswith(("cut_", "missing", "only_", "cuts_", "preamble")) and "regret" not in name
    }
    # Among many tools, one is near almost any words by chance. So its own subject has to be spoken of.
    crowd = max(math.log(len(chooser.hearing.index.profiles) / _HANDFUL), 0)
    # Any words would fit an optional text, so those that it takes say nothing for the tool.
    texts = (one for one in guess.filling.picks if "passage" in one.slot.parameter.sorts)
    soaked = (one.mention for one in texts if not one.slot.parameter.required)
    return own | {
        "soaked": math.log1p(sum(sum(chooser.telling[one.start : one.end]) for one in soaked)),
        "unnamed_in_crowd": crowd * guess.signs["subject_unsaid"] * (not _has_own_verb(chooser, guess)),
        "missing": min(guess.signs["missing"] + guess.signs["missing_shared"], 2),
        "requires_nothing": not any(one.required for one in profile.parameters),
    }

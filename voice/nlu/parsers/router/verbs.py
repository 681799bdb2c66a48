"""Whether a tool does what a request's verb asks for. One that doesn't is never offered, however near in meaning."""

from __future__ import annotations

from collections.abc import Sequence, Set

from voice.language.lexicon import english
from voice.nlu.parsers.router.evidence import Witness
from voice.nlu.parsers.router.profiles import Profile
from voice.nlu.parsers.router.segments import Piece, is_preamble
from voice.nlu.parsers.router.wordlists import requests, stem

SAME_ROOT = 0.6


def is_opposite(said: Set[str], profile: Profile) -> bool:
    """ "Turn off" is near "turn on" in meaning."""
    own = {*profile.name, *profile.verbs}
    pairs = (ordered for pair in requests().opposites for ordered in (pair, pair[::-1]))
    return any(one in said and other in own and one not in profile.deeds and other not in said for one, other in pairs)


def is_unrelated(pieces: Sequence[Piece], witness: Witness) -> bool:
    """Whether every request among the pieces is an order to do something else."""
    asking = [one for one in pieces if one.requests and one.joint != "none"] or pieces[:1]
    asking = [one for one in asking if not is_preamble(witness.hearing.text, one)]
    return bool(asking) and all(one.opening == "order" and not serves_verb(one, witness) for one in asking)


def serves_verb(order: Piece, witness: Witness) -> bool:
    known, profile, text = requests(), witness.profile, witness.hearing.text
    verb = text.lowers[order.body]
    classes = known.classes_of(verb)
    if verb in profile.deeds or classes & profile.classes:
        return True
    if _paired(classes, profile.classes, known.opposed):
        return False
    # "Remind me" is for the tool that creates a reminder, whatever that one's verb is.
    named = witness.own[order.body] > SAME_ROOT or stem(verb) in profile.parameter_words.stems
    if named or verb in known.light_verbs or not profile.verbs or _paired(classes, profile.classes, known.akin):
        return True
    if profile.acts:
        return False
    # In "I want to watch a film", the verb is what the user will do with the answer.
    wished = not known.first_persons.isdisjoint(text.lowers[order.start : order.body])
    purpose = wished and (bool(classes & known.purposes) or not (classes or verb in english().verbs))
    return purpose or bool(classes & known.harmless)


def _paired(said: Set[str], own: Set[str], pairs: Sequence[tuple[str, str]]) -> bool:
    return any((one in said and other in own) or (other in said and one in own) for one, other in pairs)

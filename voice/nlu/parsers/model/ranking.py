"""Choose among the tagger's readings of a sentence, by how likely each is and by whether it makes sense here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from voice.nlu.compiler.walk import compile_intent
from voice.nlu.grounding.discourse import Discourse
from voice.nlu.grounding.slots import SlotReader
from voice.nlu.guards.words import check
from voice.nlu.intent import Intent, Narrowing, Repeat, within
from voice.nlu.parsers.model.decoding import TaggedClause, Tagging
from voice.nlu.parsers.model.frames import settings

Join = Callable[[list[TaggedClause]], Intent | None]


def chosen(
    taggings: Sequence[Tagging], join: Join, discourse: Discourse, slots: SlotReader
) -> tuple[list[TaggedClause], float]:
    """The reading, and the chance that what it would do is meant. Readings that would do the same count as one."""
    odds, first = settings()["sense"], taggings[0]
    if len(taggings) == 1:
        return first.clauses, min(one.confidence for one in first.clauses)
    weights, readings = defaultdict[str, float](float), dict[str, list[TaggedClause]]()
    left = sum(one.chance for one in taggings)
    untried = (1 - left) * odds["untried"]
    for chance, clauses in taggings:
        outcome, sense = _outcome(clauses, join(clauses), discourse, slots)
        weights[outcome] += chance * sense
        readings.setdefault(outcome, clauses)
        best, left = max(weights, key=weights.__getitem__), left - chance
        share = weights[best] / (sum(weights.values()) + left + untried)
        if share >= odds["settled"]:  # Even if all the rest made sense.
            break
    return readings[best], share


def _outcome(
    clauses: list[TaggedClause], intent: Intent | None, discourse: Discourse, slots: SlotReader
) -> tuple[str, float]:
    """What it would come to, and how likely anybody is to say such a thing."""
    odds = settings()["sense"]
    if intent is None or any(one.act in odds["declining"] or one.marked("cant") for one in clauses):
        return "", 1
    if any(within(intent, Repeat)) or any(within(intent, Narrowing)):  # Only the turn before can tell.
        return repr([(one.act, one.marks) for one in clauses if one.act != "chat"]), odds["followUp"]
    compiled = compile_intent(intent, discourse, slots)
    reasons = sorted({one.reason for one in (*check(intent, slots.sentences)[0], *compiled.doubts)})
    calls = [call.displayed() for call in compiled.plan.calls.values()] if compiled.plan else []
    order = [(one.link, one.act, len(one.marked("not"))) for one in clauses if one.link]
    fit = min(compiled.confidence.values(), default=1)
    sense = min((odds["doubts"].get(reason, odds["senseless"]) for reason in reasons), default=fit)
    return repr((calls, order, reasons)), sense

"""After a sentence of which one part wasn't understood: that part is said again, or left out."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz

from voice.dialogue.corrections import correction_in
from voice.dialogue.followups import listed
from voice.language.replies import reply
from voice.language.spelling import squash, words_of
from voice.nlu.describing import refused
from voice.nlu.grounding.index import NameIndex
from voice.nlu.guards.weighty import weighty_in
from voice.nlu.intent import Ignored, Intent, OnFailure, Span, Unparsed, edited
from voice.nlu.mapper import TurnReader
from voice.nlu.result import MultiCommandResult, Question
from voice.nlu.sentence import Sentence

_LIKE_THE_PART = 60


def with_part_again(gap: Question, said: Sentence) -> Intent | None:
    """None for words that are neither like the part that wasn't understood, nor offered in its place."""
    correction = correction_in(said)
    if correction and correction.explicit:
        span = correction.new
    elif fuzz.token_sort_ratio(*(" ".join(words_of(one)) for one in (said.text, gap.doubt.heard))) >= _LIKE_THE_PART:
        span = said.span(0, len(said))
    else:
        return None

    def said_again(node: Any) -> Any:
        return replace(node, span=span) if _is_the_part(node, gap) else None

    return replace(edited(gap.intent, said_again), transcript=span.said.join(gap.around), read_back=True)


def without_part(gap: Question | None, text: str, reader: TurnReader, names: NameIndex) -> MultiCommandResult:
    """The rest of the sentence, with any change read back. Never if the part may have limited it."""
    if gap is None or gap.doubt.about is None:
        return refused(text, "nothingToLeaveOut")
    steps, part = gap.intent.steps, gap.doubt.about
    # A part that is inside a condition or a loop isn't among these.
    at = next((at for at, step in enumerate(steps) if _is_the_part(step, gap)), None)
    if at is not None and not _may_limit(part, steps[at + 1 :], reader.sentences.around(part), names):
        rest = (*steps[:at], Ignored(part, "skipped"), *steps[at + 1 :])
        shown = reply("leftOut").join(gap.around)
        result = reader.ground(replace(gap.intent, steps=rest, transcript=shown, read_back=True))
        if not _changes_many(result, reader, names):
            return result
    return refused(text, "mayLimit", words=part.said).model_copy(update={"gap": gap})


def _is_the_part(node: Any, gap: Question) -> bool:
    return isinstance(node, Unparsed) and node.span == gap.doubt.about


def _may_limit(part: Span, later: tuple[object, ...], sentence: Sentence, names: NameIndex) -> bool:
    lexicon, words = sentence.lexicon, sentence.words[part.start : part.end]
    # Only a separator shows that it is a command of its own, and no more of its neighbour.
    joints = [joint for joint in sentence.joints(part.end) if joint.separator] if later else None
    openings = [at for at in sentence.command_openings if at <= part.start]
    stands_alone = part.start in (*openings, *(start for start, _ in sentence.separator_spans)) and joints != []
    first = next((at for at in reversed(sentence.command_openings) if part.start <= at < part.end), part.start)
    is_a_phrase = sentence.words[first] in lexicon.barriers | lexicon.determiners
    # It may have said where the rest is to be done.
    folders = (names.kinds[path] == "folder" for word in words for path in names.by_name.get(squash(word), ()))
    return (
        is_a_phrase
        or not stands_alone
        or any(weighty_in(sentence, part.start, part.end))
        or sentence.has_qualifier(part.start - 1, part.end)
        or not (lexicon.narrowers | listed("sparing")).isdisjoint(words)
        or (bool(later) and (isinstance(later[0], OnFailure) or any(folders)))
    )


def _changes_many(result: MultiCommandResult, reader: TurnReader, names: NameIndex) -> bool:
    """Any words at all could have spared some of a set, or of a folder."""
    catalog = reader.sentences.phrasebook.catalog
    calls = [(catalog[call["server"], call["tool"]].traits, call["arguments"]) for call in result.mcp_calls]
    changes = [(traits, arguments) for traits, arguments in calls if not traits.read_only]
    targets = (str(arguments.get(name)) for traits, arguments in changes for name in traits.path_arguments)
    removed = (str(arguments.get(name)) for traits, arguments in changes for name in traits.removes)
    return any(path.startswith("{") for path in targets) or any(names.kinds.get(path) == "folder" for path in removed)

"""Read words that are no request or approval: as a command, an answer, a correction or a follow-up."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from chains.execution.chain import Chain
from chains.plan.references import Context
from voice.dialogue.corrections import Correction, corrected, correction_in, gives_a_value
from voice.dialogue.followups import (
    Ellipsis,
    about_the_same,
    ellipsis_in,
    filled_in,
    going_to,
    narrowed,
    phrase_in,
    with_repeats,
)
from voice.dialogue.gaps import with_part_again, without_part
from voice.dialogue.mending import Mended, spelled_answer
from voice.dialogue.questions import answered, answered_with, chosen, evades, heard_otherwise, qualifier_in, read_back
from voice.dialogue.state import ALREADY_RAN
from voice.dialogue.unchecked import with_unchecked
from voice.language.spelling import looks_like_file, squash
from voice.nlu.describing import refused
from voice.nlu.grounding.discourse import Discourse, Memory
from voice.nlu.grounding.index import NameIndex
from voice.nlu.grounding.recall import Kept
from voice.nlu.grounding.slots import PLACES
from voice.nlu.guards.words import free_words
from voice.nlu.intent import Command, Intent, Narrowing, Proposal, Value, given_value, refusal, within
from voice.nlu.mapper import TurnReader, VoiceCommandMapper
from voice.nlu.result import MultiCommandResult, Question
from voice.nlu.sentence import Sentence

_FRESH_SECONDS = 30
"""For how long a reading may be kept. It can hold a time, such as "in five minutes"."""
_UNGUARDED = {"unknown", "unsure"}
"""A narrowing is refused for these when it stands alone. Any other reason is a guard's."""
_LONGEST_NAME = 2
"""More words than this, which name nothing, are a sentence."""


@dataclass(frozen=True)
class Earlier:
    """A chain, and the Intent that it was made from."""

    chain: Chain
    intent: Intent


@dataclass(frozen=True)
class Setting:
    """What a turn's words are read against."""

    mapper: VoiceCommandMapper
    names: NameIndex
    context: Context
    memory: Memory
    now: float
    question: Question | None = None
    gap: Question | None = None
    waiting: Earlier | None = None
    """A chain that waits for consent."""
    is_waiting: bool = False
    previous_directory: str | None = None
    kept: Mapping[str, Kept] = field(default_factory=dict)

    def reader(self, context: Context | None = None, memory: Memory | None = None) -> TurnReader:
        opening = Discourse.opening(self.names, context or self.context, memory or self.memory)
        return self.mapper.reader(replace(opening, kept=self.kept), datetime.fromtimestamp(self.now).astimezone())

    def is_like(self, other: Setting) -> bool:
        """Whether the same words would come to the same in both."""
        one, two = self.names, other.names
        same_paths = (one.kinds is two.kinds or one.kinds == two.kinds) and one.symbols is two.symbols
        same_names = same_paths and (one.unexplored, one.lists, one.problem) == (two.unexplored, two.lists, two.problem)
        fresh = abs(self.now - other.now) <= _FRESH_SECONDS
        return fresh and same_names and replace(self, names=two, now=other.now) == other


@dataclass(frozen=True)
class Reading:
    """What a turn's words came to. Listening hands it on, so that they are parsed once."""

    setting: Setting
    reader: TurnReader
    said: Sentence
    result: MultiCommandResult
    ellipsis: Ellipsis | None = None
    may_follow_up: bool = False
    """The last chain could change the result: see `read_follow_up`."""

    def holds_for(self, text: str, spoken: bool, setting: Setting) -> bool:
        return (self.said.text, self.said.spoken) == (text, spoken) and self.setting.is_like(setting)


def read_turn(text: str, spoken: bool, setting: Setting) -> Reading:
    reader = setting.reader()
    said, question = reader.sentences.of(text, spoken), setting.question
    if question and not question.doubt.dictated and (word := spelled_answer(said, setting.mapper.pronounce)):
        answer = _answer(question, reader.sentences.of(word, False), reader)
        return Reading(setting, reader, said, answer or _again(question, text))
    if question and (question.doubt.dictated or chosen(question, said)):
        return Reading(setting, reader, said, _answer(question, said, reader) or _again(question, text))
    if (phrase := phrase_in(said)) and not _goes_on_with(setting.memory.server, said):
        return Reading(setting, reader, said, _of_phrase(phrase, said, reader, setting))
    if question or setting.gap or setting.is_waiting:
        return Reading(setting, reader, said, _while_asking(said, reader, setting))
    result, ellipsis = reader.read(text, spoken), ellipsis_in(said, setting.names.by_name)
    return Reading(setting, reader, said, result, ellipsis, may_follow_up=bool(ellipsis) or result.plan is None)


def read_follow_up(reading: Reading, last: Earlier) -> MultiCommandResult:
    """`last` has just ended, and nothing has been said since."""
    setting, reader, said, alone = reading.setting, reading.reader, reading.said, reading.result
    repeatable = _can_repeat(last.chain, setting)
    whole = filled_in(reading.ellipsis, last.intent, reader.sentences) if reading.ellipsis and repeatable else None
    if whole and (result := reader.ground(whole)).status != "not_understood":
        return result
    if alone.plan:
        return alone
    if alone.question:
        lacks_it = alone.question.doubt.reason == "whatIs" and last.chain.redoable
        whole = about_the_same(alone.question, last.intent) if lacks_it else None
    elif (correction := correction_in(said)) and correction.explicit:
        return (gives_a_value(correction, said) and _late_correction(correction, last, setting)) or alone
    else:
        whole = with_repeats(alone.intent, last.intent, reader.sentences) if repeatable and alone.intent else None
    result = reader.ground(whole) if whole else alone
    return result if result.plan else alone


def read_correction(
    correction: Correction, earlier: Earlier, setting: Setting, about: Memory
) -> MultiCommandResult | None:
    """`about` is what the chain's own sentence left to be spoken of."""
    chain = earlier.chain
    # Once something has run, the sentence's "it" is no longer what the turn before left.
    changed = chain.compensation_available or chain.past_rollback
    reader = setting.reader(chain.context, Memory()) if changed else setting.reader(chain.start_context)
    if correction.explicit and correction.new.end - correction.new.start > 1:
        whole = reader.remembering(about).read(correction.new.said, correction.new.spoken)
        if whole.status == "ready" and _is_plainly_a_command(whole, reader):  # "No, I meant back it up".
            return whole.model_copy(update={"read_back": True})
    return corrected(earlier.intent, chain, correction, reader)


def read_mended(mended: Mended, setting: Setting) -> MultiCommandResult:
    """If the new words name something that exists, the sentence may do quite another thing, so it is read back."""
    result = setting.reader(memory=mended.memory).ground(mended.intent)
    result = with_unchecked(result, setting.mapper.phrasebook.catalog, setting.names)
    is_new = any(squash(mended.meant) in squash(one) for one in (result.new_names if mended.is_name else result.texts))
    result = result if is_new else read_back(result)
    return result.model_copy(update={"amends": setting.is_waiting and result.plan is not None, "answers": True})


def _goes_on_with(server: str, said: Sentence) -> bool:
    """Just after a command for a browser, "go back" is no change of folder."""
    matches = said.matches(said.phrasebook.grammars["phrases"], max(said.past_leading(0), default=0))
    return any(
        one.payload.phrase.follows and one.payload.spec.server == server and len(said) in said.closings(one.end)
        for one in matches
    )


def _of_phrase(kind: str, said: Sentence, reader: TurnReader, setting: Setting) -> MultiCommandResult:
    if kind == "leaveOut":
        return without_part(setting.gap, said.text, reader, setting.names).model_copy(update={"answers": True})
    going = going_to(setting.previous_directory, said) if setting.previous_directory else None
    return reader.ground(going) if going else refused(said.text, "nowhereBack")


def _while_asking(said: Sentence, reader: TurnReader, setting: Setting) -> MultiCommandResult:
    # What is remembered is from before the sentence that is waiting, so a new "it" can't mean any of it.
    alone = reader.remembering(Memory()).read(said.text, said.spoken)
    if setting.question:
        return _after_question(setting.question, said, alone, reader)
    # Whoever says the whole sentence again must not get its other parts twice.
    if setting.gap and len({one.command for one in alone.individual_results}) <= 1:
        return _completed(with_part_again(setting.gap, said), reader) or alone
    return (setting.waiting and _narrowing(alone, setting.waiting, setting)) or alone


def _can_repeat(chain: Chain, setting: Setting) -> bool:
    """In another working directory, the same words name other things. So only a move can be repeated from there."""
    specs = (setting.mapper.phrasebook.catalog.get((call.server, call.tool)) for call in chain.plan.calls.values())
    only_moves = all(spec and spec.traits.assigns and spec.traits.assigns.working_directory for spec in specs)
    return not chain.redoable and (chain.start_context == setting.context or only_moves)


def _late_correction(correction: Correction, last: Earlier, setting: Setting) -> MultiCommandResult | None:
    chain, text, words = last.chain, correction.new.text, correction.new.said
    if chain.in_effect and not chain.past_rollback:
        return refused(text, ALREADY_RAN, words=words)
    if chain.past_rollback or chain.start_context != setting.context:
        return None
    return read_correction(correction, last, setting, setting.memory) or refused(text, "notAmended", words=words)


def _after_question(
    question: Question, said: Sentence, alone: MultiCommandResult, reader: TurnReader
) -> MultiCommandResult:
    """A whole command starts afresh, and so does a sentence that is no answer."""
    if _stands_alone(alone, question, said, reader):
        return alone
    if evades(question, said) and answered(question, said) is None:
        return _again(question, said.text)
    if (
        alone.intent
        and any(within(alone.intent, Narrowing))
        and alone.reasons <= _UNGUARDED
        and not question.doubt.hint
    ):
        return _completed(narrowed(alone.intent, question.intent), reader) or alone
    if question.rivals:
        return _completed(heard_otherwise(question, said, reader.sentences), reader) or alone
    result = _answer(question, said, reader)
    # A new name can be any words, so "the name will be a.txt" would do as one.
    is_sound = result and not result.question and all(one.count(" ") < _LONGEST_NAME for one in result.new_names)
    if not is_sound and alone.intent and (value := given_value(alone.intent) or _place_in(alone)):
        result = _completed(answered_with(question, value.span), reader) or result
    return alone if result is None or _names_nothing(result, said) else result


def _place_in(alone: MultiCommandResult) -> Value | None:
    """Of "put it in docs, thank you", whose "it" is the waiting command's."""
    commands = list(within(alone.intent, Command)) if alone.reasons == {"whatIs"} else []
    places = [one for command in commands for one in command.forms[0].arguments if one.type in PLACES]
    return places[0].values[0] if len(commands) == len(places) == 1 else None


def _answer(question: Question, said: Sentence, reader: TurnReader) -> MultiCommandResult | None:
    if not question.doubt.dictated and not question.doubt.hint and (words := qualifier_in(said)):
        return refused(said.text, "qualifier", doubt=refusal("qualifier", words))
    return _completed(answered(question, said), reader)


def _completed(whole: Intent | None, reader: TurnReader) -> MultiCommandResult | None:
    result = reader.ground(whole) if whole else None
    return result.model_copy(update={"answers": True}) if result and result.status != "not_understood" else None


def _names_nothing(result: MultiCommandResult, said: Sentence) -> bool:
    """Taken for a name, a sentence would only bring the question back."""
    doubt = result.question.doubt if result.question else None
    if doubt is None or doubt.about is None or doubt.about.text != said.text:
        return False
    is_a_sentence = doubt.about.end - doubt.about.start > _LONGEST_NAME and not looks_like_file(doubt.heard)
    return is_a_sentence and doubt.reason in ("noFile", "noFolder", "didYouMean")


def _again(question: Question, text: str) -> MultiCommandResult:
    return MultiCommandResult(
        transcript=text, status="needs_input", speech=question.asked, question=question, answers=True
    )


def _stands_alone(alone: MultiCommandResult, question: Question, said: Sentence, reader: TurnReader) -> bool:
    """A bare answer, such as "Paris" or "notes.txt", can look like a command to a parser that guesses."""
    if alone.intent is None or alone.status == "not_understood":
        return False
    if any(within(alone.intent, Proposal)):
        return alone.status == "ready" and len(said) > 2
    if "whatIs" in alone.reasons:
        # "Put it in docs" answers "Where to?", but "copy it to docs" doesn't if a move is waiting.
        waiting = {word for one in within(question.intent, Command) for word in one.text.casefold().split()}
        placing = said.lexicon.answers.placing.get(said.words[0])
        return (
            waiting.isdisjoint(placing)
            if placing
            else all(one.reader == "phrase" for one in within(alone.intent, Command))
        )
    return _is_plainly_a_command(alone, reader)


def _is_plainly_a_command(result: MultiCommandResult, reader: TurnReader) -> bool:
    lexicon = reader.sentences.lexicon
    idle = lexicon.answers.padding | lexicon.barriers | lexicon.determiners | reader.sentences.idioms.answer_lead.words
    commands = list(within(result.intent, Command))

    def has_a_verb(command: Command) -> bool:
        cued = {at for cue in command.cues for at in range(cue.span.start, cue.span.end)}
        words = {reader.sentences.around(command.span).words[at] for at in free_words(command) if at not in cued}
        return not command.unsure and bool(words - idle or words & lexicon.verbs)

    return bool(commands) and all(one.reader == "phrase" or has_a_verb(one) for one in commands)


def _narrowing(alone: MultiCommandResult, waiting: Earlier, setting: Setting) -> MultiCommandResult | None:
    """ "Delete the logs"… "older than a week"."""
    chain = waiting.chain
    whole = narrowed(alone.intent, waiting.intent) if alone.intent and alone.reasons <= _UNGUARDED else None
    if whole is None or chain.compensation_available or chain.past_rollback:
        return None
    result = setting.reader(chain.start_context).ground(replace(whole, read_back=True))
    return result.model_copy(update={"amends": True}) if result.plan else None

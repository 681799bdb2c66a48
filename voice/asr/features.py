"""What a transcript would come to, in as much detail as listening needs. Nothing is done about it."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from chains.model import Json
from chains.plan.catalog import Catalog, ToolSpec
from voice.asr.candidates import data
from voice.dialogue.acts import (
    AcceptUndo,
    Act,
    AnswerTool,
    Approve,
    ApproveNothing,
    Explain,
    ManageWords,
    ManageWorkflow,
    Mend,
    Say,
    Situation,
    Steer,
    UndoDeed,
    UndoMore,
)
from voice.dialogue.agents import AgentAct
from voice.dialogue.letters import alphabet, mending_data
from voice.dialogue.mending import Mended, Unmended
from voice.dialogue.turns import Reading
from voice.dialogue.unchecked import unchecked_in
from voice.dialogue.vocabulary import WordRequest
from voice.language.lexicon import Request, english
from voice.language.spelling import looks_like_file, squash, words_of
from voice.nlu import costs
from voice.nlu.grounding.index import NameIndex
from voice.nlu.intent import Ignored, within
from voice.nlu.result import MultiCommandResult

Kind = Literal["request", "approval", "command", "question", "refusal", "nothing"]
_UNSURE_TOOL, _LEAST_LETTERS = 0.5, 2
_LIKE_A_REQUEST: dict[str, Request] = {
    "stop": "cancel",
    "cancel": "cancel",
    "decline": "decline",
    "undoLast": "undo",
    "undoSince": "undo",
}
UNHEARD = re.compile("[,?!]")
"""A second hearing writes none of these, and that is no difference."""


@dataclass(frozen=True)
class Sense:
    kind: Kind
    meaning: str = ""
    """The same for two transcripts that would do the same."""
    request: Request | None = None
    cost: float = 0
    stray_words: int = 0
    guessed: bool = False
    confidence: float = 1
    """The tagger's, in the least likely of its commands."""
    shape: str = ""
    """The same for two transcripts that differ only in new names and texts."""
    irreversible: bool = False
    changes: bool = False
    destroys: bool = False
    coined: frozenset[str] = frozenset()
    """Words that a change would take as they were heard, with nothing to check them against."""
    sought: frozenset[str] = frozenset()
    """The same, for a step that only looks."""
    new_names: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    """What a change would write."""
    routed: tuple[ToolSpec, ...] = ()
    may_go_on: bool = False
    """It is unfinished, ends in dictation, or changes a set that further words could narrow."""
    addressed: bool = True
    """Whether it is plainly meant for Saychain, and isn't other talk."""
    agrees: bool = False
    """It is a yes, whatever has been asked."""
    by_alphabet: bool = False
    """It spells with "alpha" and "bravo". Then its `stray_words` are those that are no letter."""
    reading: Reading | None = field(default=None, compare=False, repr=False)

    @property
    def unchecked(self) -> frozenset[str]:
        return self.coined | self.sought

    @property
    def is_whole(self) -> bool:
        return self.kind in ("command", "request") and not self.stray_words


def sense_of_act(act: Act, text: str, situation: Situation) -> Sense | None:
    """None if the words are for the parsers."""
    asked, words = situation.asked_at is not None, text.casefold()
    match act:
        case Steer(request, exact=True):
            return Sense("request", request, request, addressed=request != "decline" or asked or situation.busy)
        case AgentAct() if act.approves:
            return Sense("approval", agrees=True, may_go_on=act.kind == "allow" and act.seconds is None)
        case AgentAct(kind):
            like = _LIKE_A_REQUEST.get(kind)
            return Sense(
                "request", kind if like in ("cancel", "decline") else words, like, may_go_on=kind in ("answer", "tell")
            )
        case AnswerTool(declines=True):
            return Sense("request", "decline", "decline")
        case UndoMore() | UndoDeed():
            return Sense("request", words, "undo")
        case Approve() | AcceptUndo() | ApproveNothing():
            return Sense("approval", addressed=asked)
        case Mend() | ManageWords():
            return _minding_letters(_sense_of_words(act, words), words)
        case Explain(aside):
            return Sense("request", words, addressed=aside.kind != "help" or len(aside.words.split()) < 3)
        case ManageWorkflow(request) if request.kind not in ("run", "runLoosely"):
            return Sense("request", words, may_go_on=request.kind == "save")
    return None if isinstance(act, Say | ManageWorkflow) else Sense("request", words)


def _sense_of_words(act: Mend | ManageWords, words: str) -> Sense:
    match act:
        case Mend(Unmended()):  # So whatever else it may have been is likelier.
            return Sense("question", words)
        case Mend(Mended(spelled=False, meant=meant, is_name=is_name)):
            coined, names = frozenset(words_of(meant)), (meant,) if is_name else ()
            return Sense("command", meant.casefold(), changes=True, coined=coined, new_names=names)
        case Mend() | ManageWords(WordRequest(kind="learn")):  # There are pauses between letters.
            return Sense("request", words, may_go_on=True)
    return Sense("request", words)


def _minding_letters(sense: Sense, text: str) -> Sense:
    words = words_of(text.replace("x-ray", "xray"))
    if sense.kind == "command" or sum(word in alphabet() for word in words) < _LEAST_LETTERS:
        return sense
    strays = (word for word in words if len(word) > 1 and word.isalpha() and word not in _spelling_words())
    return replace(sense, by_alphabet=True, stray_words=len(list(strays)))


@cache
def _spelling_words() -> frozenset[str]:
    """The letters' names, and whatever may be said around them."""
    mending = mending_data()
    return frozenset(
        words_of(str([mending["rules"], mending["letters"], mending["words"], english().spelling.symbols]))
    )


def sense_of_reading(reading: Reading, follows_a_chain: bool) -> Sense:
    said, setting, ellipsis = reading.said, reading.setting, reading.ellipsis
    if ellipsis and follows_a_chain:
        # What it does depends on the last chain, but a name that exists is the likelier. "Same with us" is talk.
        addressed = any(map(looks_like_file, said.words)) or (ellipsis.kind == "same" and said.opens_with_verb)
        sense = Sense("command", said.text.casefold(), cost=costs.TAGGED, changes=True, addressed=addressed)
        return replace(sense, stray_words=int(not ellipsis.exists), reading=reading)
    sense = sense_of(reading.result, setting.mapper.phrasebook.catalog, setting.names)
    # Dictation is no command until its last words say where it goes.
    dictating = setting.question is not None and setting.question.doubt.dictated
    trails_off = any(end == len(said) for _, end in said.separator_spans)
    unfinished = dictating or trails_off or (sense.kind == "nothing" and said.opens_with_verb)
    # A condition with no command may only have had its verb misheard.
    kind: Kind = "nothing" if reading.result.reasons == {"clipped"} and not trails_off else sense.kind
    return replace(sense, kind=kind, may_go_on=sense.may_go_on or unfinished, reading=reading)


def sense_of(result: MultiCommandResult, catalog: Catalog, names: NameIndex) -> Sense:
    calls = [(catalog[call["server"], call["tool"]], call["arguments"]) for call in result.mcp_calls]
    each = list(zip(result.individual_results, calls, strict=False))
    routed = tuple(spec for one, (spec, _) in each if one.reader == "router")
    if result.status == "not_understood":
        return Sense(
            "refusal" if result.reasons & set(data()["finalReasons"]) else "nothing",
            cost=result.cost,
            may_go_on="clipped" in result.reasons,
            addressed=(result.partial and "reported" not in result.reasons)
            or not result.reasons <= set(data()["talk"]),
        )
    meaning = UNHEARD.sub("", json.dumps([result.status, result.mcp_calls], sort_keys=True).casefold())
    destroys = any(spec.traits.destructive for spec, _ in calls)
    if result.status == "needs_input":
        return Sense(
            "question",
            meaning,
            cost=result.cost,
            stray_words=result.stray_words,
            destroys=destroys,
            routed=routed,
            may_go_on="incomplete" in result.reasons,
            addressed=not routed or result.overall_confidence >= _UNSURE_TOOL,
        )
    changes = any(not spec.traits.read_only for spec, _ in calls)
    values = list(unchecked_in(result, catalog, names))
    written = [one for one in values if not one.only_sought]
    new_names = tuple(one.text for one in written if one.is_path)
    new_folders = _new_folders(new_names, [arguments for _, arguments in calls], names)
    last = result.transcript.rstrip(" .!?").casefold()
    dictating = any(last.endswith(one.text.casefold()) and one.text not in new_names for one in written)
    misjoined = any(_takes_in_a_file(one.text, names) for one in values) or _adds_a_folder_to_a_set(last, names)
    idle = any(_changes_nothing(spec, arguments) for spec, arguments in calls)
    retracted = sum(one.why == "retracted" for one in within(result.intent, Ignored))
    of_a_set = changes and result.plan is not None and any(call.lookup for call in result.plan.calls.values())
    return Sense(
        "command",
        meaning,
        cost=result.cost + costs.QUESTION * misjoined,
        stray_words=result.stray_words - retracted + idle,
        guessed=result.read_back or any(one.reader == "model" for one in result.individual_results),
        confidence=min((one.confidence for one in result.individual_results if one.reader == "model"), default=1),
        shape=_shape(result, [one.text for one in values]),
        irreversible=any(not (spec.traits.read_only or spec.traits.undo) for spec, _ in calls),
        changes=changes,
        destroys=destroys,
        coined=frozenset(word for text in (*(one.text for one in written), *new_folders) for word in words_of(text)),
        sought=frozenset(word for one in values if one.only_sought for word in words_of(one.text)),
        new_names=(*new_folders, *new_names),
        texts=tuple(one.text for one in written if not one.is_path),
        routed=routed,
        may_go_on=dictating or of_a_set,
    )


def _new_folders(new_names: Collection[str], calls: Iterable[Json], names: NameIndex) -> list[str]:
    """Those on the way to a new name."""
    paths = (value.split("/") for arguments in calls for value in arguments.values() if isinstance(value, str))
    above = (folder for *folders, last in paths if last in new_names for folder in folders)
    return [
        one
        for one in dict.fromkeys(above)
        if one not in new_names and (key := squash(one)) and key not in names.by_name
    ]


def _changes_nothing(spec: ToolSpec, arguments: Json) -> bool:
    """Nobody renames "test" to "test", or replaces a word with itself."""
    made = spec.traits.produces
    name = arguments.get(made.named) if made and made.named else None
    texts = [value for value in arguments.values() if isinstance(value, str) and squash(value)]
    is_its_name = any(text.endswith(f"/{name}") for text in texts)
    return not spec.traits.read_only and (is_its_name or len(set(texts)) < len(texts))


def _takes_in_a_file(text: str, names: NameIndex) -> bool:
    """In "change it to 5 and a.py", Whisper has written "and" for "in"."""
    *_, joiner, last = ["", "", *text.lower().split()]
    return joiner in data()["misheardBeforeFiles"] and looks_like_file(last) and squash(last) in names.by_name


def _adds_a_folder_to_a_set(text: str, names: NameIndex) -> bool:
    """ "Move the files and docs to old" is far more often "the files in docs"."""
    paths = (path for word in re.findall(data()["afterASet"], text) for path in names.by_name.get(squash(word), ()))
    return any(names.kinds[path] == "folder" for path in paths)


def _shape(result: MultiCommandResult, unchecked: list[str]) -> str:
    def kept(value: object) -> object:
        is_free = isinstance(value, str) and (value in unchecked or value.rpartition("/")[2] in unchecked)
        return None if is_free else value

    return str([(call["tool"], list(map(kept, call["arguments"].values()))) for call in result.mcp_calls])

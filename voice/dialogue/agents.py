"""Utterances about the user's agents, and answers to what an agent asks. They are exact phrases, as requests are."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, get_args

from voice.dialogue.agent_state import AgentQuestion
from voice.language.grammar import Exhausted, Grammar, Match
from voice.language.lexicon import Request, english, read_data
from voice.nlu.grounding.numbers import measure, number_in
from voice.nlu.sentence import Sentence

if TYPE_CHECKING:
    from voice.dialogue.acts import Cues, Situation

Phrase = Literal[
    "wants",
    "did",
    "undoLast",
    "undoSeveral",
    "undoSince",
    "undoThem",
    "stop",
    "goOn",
    "allow",
    "listAllowed",
    "disallow",
]
Reply = Literal["approve", "decline", "cancel", "answer", "again", "doubtful", "ignore"]
_MOST_WORDS = 40


@dataclass(frozen=True)
class AgentAct:
    kind: Phrase | Reply | Literal["tell", "steer", "unheard", "unclear"]
    words: str = ""
    """What is dictated, or what followed a "stop"."""
    seconds: float | None = None
    count: int = 0
    question: AgentQuestion | None = None
    """The one that was open when it was said."""
    request: Request | None = None
    topic: tuple[str, ...] = ()
    busy: bool = False
    """The session has chains of its own at work."""

    @property
    def approves(self) -> bool:
        return self.kind in ("approve", "allow", "doubtful")


@cache
def _data() -> Any:
    return read_data("agents.yaml")


@cache
def _phrases() -> Grammar[Phrase]:
    grammar, rules = Grammar[Phrase](), english().rules | _data()["rules"]
    for kind in get_args(Phrase):
        for template in _data()[kind]:
            grammar.add(template, kind, rules, _data()["lists"])
    return grammar


@cache
def _part(template: str) -> Grammar[None]:
    grammar = Grammar[None]()
    grammar.add(template, None, english().rules | _data()["rules"])
    return grammar


def agent_act(said: Sentence, request: Request | None, cues: Cues, situation: Situation) -> AgentAct | None:
    """None if the words are neither about an agent nor for one."""
    state = situation.state
    asked = state.agent.question if situation.asked_at is None else None  # The user's own question comes first.
    act = _phrase_in(said)
    if act and act.kind == "stop":
        return act
    if act and act.kind == "undoThem":
        act, request = None, "undo" if asked and asked.kind == "undo" else request
    if state.is_dictating:
        return None
    act = act or _dictation_in(said)
    if asked and asked.takes_any_words and not (act and act.kind in ("wants", "tell")):
        act = AgentAct(_data()["whileListening"].get(request, "answer"), said.text.strip())
    elif asked and asked.kind == "consent" and act and act.kind == "disallow":
        act = AgentAct("decline")
    elif act is None:
        act = (_reply(said, request, cues, asked) if asked else None) or _unclear_in(said)
    if act is None or act.kind in ("cancel", "decline"):
        return act
    return _unless_doubtful(act, cues, asked, state.talk_heard_at)


def _unless_doubtful(act: AgentAct, cues: Cues, asked: AgentQuestion | None, talk_heard_at: float) -> AgentAct:
    if cues.may_be_echo or (cues.over_speech and (act.approves or act.kind == "goOn")):
        return AgentAct("ignore")
    after_talk = asked is not None and cues.hands_free and talk_heard_at >= asked.said_at
    if asked and act.kind == "approve" and not cues.is_pass_phrase and (after_talk or asked.follows_agent):
        return AgentAct("doubtful")
    return act


def stops_agents(said: Sentence) -> bool:
    act = _phrase_in(said)
    return act is not None and act.kind == "stop"


def is_an_allowance(said: Sentence) -> bool:
    """Whether the words hold "let the agent run that" anywhere."""
    with suppress(Exhausted):
        return any(match.payload == "allow" for at in range(len(said)) for match in said.matches(_phrases(), at))
    return True


def _reply(said: Sentence, request: Request | None, cues: Cues, asked: AgentQuestion) -> AgentAct | None:
    if request == "cancel":
        return AgentAct("cancel")
    if request == "sayAgain":
        return AgentAct("again")
    if request == "decline" or (not request and not cues.allows_always and said.opens_with_refusal):
        return AgentAct("decline")
    if cues.allows_always:
        return AgentAct("allow") if asked.kind == "consent" else None
    return AgentAct("approve") if cues.approves or (request == "undo" and asked.kind == "undo") else None


def _phrase_in(said: Sentence) -> AgentAct | None:
    with suppress(Exhausted):
        for start in said.first_starts if len(said) <= _MOST_WORDS else ():
            for match in said.matches(_phrases(), start):
                if len(said) in said.closings(match.end) and (act := _act_of(match, said)):
                    return act
                if match.payload == "stop" and any(joint.separator for joint in said.joints(match.end)):
                    return AgentAct("stop", said.said(match.end, len(said)))  # Stopping can't wait for a second try.
    return None


def _unclear_in(said: Sentence) -> AgentAct | None:
    opens, mentions = _part(_data()["unclear"]["opens"]), _part(_data()["unclear"]["mentions"])
    with suppress(Exhausted):
        if any(any(opens.matches(said.words, start)) for start in said.first_starts):
            return (
                AgentAct("unclear") if any(any(mentions.matches(said.words, at)) for at in range(len(said))) else None
            )
    return None


def _act_of(match: Match[Phrase], said: Sentence) -> AgentAct | None:
    if not match.slots:
        return AgentAct(match.payload, seconds=match.settings.get("seconds"))
    if match.payload == "undoSeveral":
        count = number_in(said.words[match.slots[0].start : match.slots[0].end], said.lexicon)
        return AgentAct(match.payload, count=int(count)) if count and count == int(count) else None
    minutes = measure(said, match.slots[0], said.lexicon.durations | _data()["units"])
    return AgentAct(match.payload, seconds=minutes * 60) if minutes else None


def _dictation_in(said: Sentence) -> AgentAct | None:
    """All that follows is the agent's, however much it sounds like a command."""
    starts = [0]
    with suppress(Exhausted):
        starts = said.first_starts
    end = max(
        (match.end for start in starts for match in _part(_data()["tell"]).matches(said.words, start)), default=None
    )
    if end is None:
        return None
    following = said.words[end : end + 2]
    if following[:1] == ["to"] or (following[:1] == ["that"] and following[-1] in _data()["afterThat"]):
        end += 1
    if end == len(said):
        return AgentAct("tell")
    return AgentAct(
        "tell", said.tokens[end].text if said.is_quoted(end, len(said)) else said.text[said.tokens[end].start :].strip()
    )

"""What a conversation remembers between turns, and every way in which that changes. Nothing else assigns to it.

The next words can be owed to one of these, and each gives way to the next thing that is asked:

    asked          a question about a sentence, or a part of one to say again     until it expires
    waiting_chain  a request for consent                                          until it is answered
    undo_offer     "Shall I undo …?"                                              until it expires

An agent's question comes after all of these. Its transitions are in `agent_state.py`.

`memory` is what "it" means. Words that come to nothing clear it, since the user's "it" may lie in those words.
"""

from __future__ import annotations

from pydantic import Field

from chains.execution.chain import Chain
from chains.model import Frozen, Json, Record
from chains.plan.catalog import Catalog
from voice.dialogue.agent_state import AgentState
from voice.language.lexicon import Request
from voice.nlu.grounding.discourse import Memory
from voice.nlu.grounding.locations import Location, Trail
from voice.nlu.grounding.recall import Kept, kept_after, outdated
from voice.nlu.intent import Intent, Span, within
from voice.nlu.result import Focus, MultiCommandResult, Question

ALREADY_RAN = "alreadyRan"
"""A refusal that still leaves the last chain to be spoken of."""
REPLAYS: tuple[Request, ...] = ("sayAgain", "more")
"""These change nothing, so whatever was asked stays open."""
_END_OF_A_LIST = {"noNextPlace", "noPreviousPlace"}
_ABOUT_AN_OFFER: tuple[Request, ...] = ("undo", "previewUndo", "status", "cancel", "decline")


class Asked(Frozen):
    question: Question
    is_gap: bool
    """It only invites the user to say one part again."""
    asked_at: float
    expires_at: float
    policy: Json | None = None
    """The `onFailure` that came with its sentence."""


class UndoOffer(Frozen):
    chain_id: str
    speech: str
    asked_at: float
    expires_at: float
    named: bool = False
    """The user described the chain, so it needn't be the latest."""


class LastIntent(Frozen):
    chain_id: str
    intent: Intent


class Mendable(Frozen):
    """What the last sentence took as it was heard."""

    names: tuple[str, ...]
    texts: tuple[str, ...]
    spoken: bool
    memory: Memory
    """As that sentence found it."""
    expires_at: float
    was_asked: bool = False
    """It came to "Did you say…?", and to no chain."""
    hearings: tuple[str, ...] = ()
    """Two ways in which some of its words were heard, as the user was told them."""
    taken: int = 0


class DialogueState(Record):
    memory: Memory = Memory()
    kept: dict[str, Kept] = Field(default_factory=dict)
    """The last program, the last test run and the like. A failure or a refusal leaves them."""
    last_server: str = ""
    asked: Asked | None = None
    waiting_chain: str | None = None
    waiting_focus: Focus = Focus()
    undo_offer: UndoOffer | None = None
    last: LastIntent | None = None
    """Of the latest chain that came from words. It may hold a dictated secret, so only `intent_of` gives it out."""
    mendable: Mendable | None = None
    previous_directory: str | None = None
    refused_at: float = 0
    """When words last came to no chain."""
    undid_at: float = 0
    """When an undo was last begun. The next one goes on from there, whatever was said before."""
    talk_heard_at: float = 0
    """When an open microphone last heard words that left a question unanswered."""
    agent: AgentState = AgentState()

    @property
    def question(self) -> Question | None:
        return self.asked.question if self.asked and not self.asked.is_gap else None

    @property
    def gap(self) -> Question | None:
        return self.asked.question if self.asked and self.asked.is_gap else None

    @property
    def is_dictating(self) -> bool:
        return self.question is not None and self.question.doubt.dictated

    @property
    def intent_to_mend(self) -> Intent | None:
        if self.mendable is None or self.mendable.was_asked != bool(self.question):
            return None
        source = self.question or self.last
        return source.intent if source else None

    def intent_of(self, chain: Chain) -> Intent | None:
        return self.last.intent if self.last and self.last.chain_id == chain.id else None

    def unasked(self) -> DialogueState:
        """A copy, for words that are only being tried out."""
        return self.model_copy(update={"asked": None})

    def as_of(self, now: float) -> DialogueState:
        """A copy, as a turn would find it."""
        copy = self.model_copy()
        copy.begin_turn(now)
        return copy

    # What the user says

    def begin_turn(self, now: float, unprompted: bool = False, began_at: float | None = None) -> None:
        """An `unprompted` user has no question in sight, so their words answer none."""
        self.agent = self.agent.for_turn(now if began_at is None else began_at, unprompted)
        if self.asked and (unprompted or now > self.asked.expires_at):
            self.drop_question()
        if self.undo_offer and (self.waiting_chain or unprompted or now > self.undo_offer.expires_at):
            self.drop_offer()
        if self.mendable and (unprompted or now > self.mendable.expires_at):
            self.mendable = None

    def hear_talk(self, now: float) -> None:
        self.talk_heard_at = now

    def take_request(self, request: Request) -> None:
        if request in REPLAYS:
            return
        if request not in _ABOUT_AN_OFFER:
            self.drop_offer()
        if self.gap:
            self.drop_question()

    def take_reading(
        self, result: MultiCommandResult, now: float, seconds: float, policy: Json | None, hands_free: bool
    ) -> None:
        """For words that were read as a command. A question that they raise stays open for `seconds`."""
        before, refused = self.asked, result.status == "not_understood"
        gap = None if self.waiting_chain else result.gap
        if gap or not refused:
            self.mendable = None if gap else self._mendable_in(result, now + seconds)
        if result.plan is None and ALREADY_RAN not in result.reasons:
            self.refused_at = now
        if (refused and not gap and not result.reasons & _END_OF_A_LIST) or (self.waiting_chain and not result.amends):
            self.memory = self.memory.cleared()
        # Words that came to nothing, or only had the question put again, may have been for someone else.
        if hands_free and (refused or (self.question and self.question == result.question)):
            self.hear_talk(now)
        self.asked = self.undo_offer = None
        if question := result.question or gap:
            self.asked = Asked(
                question=question,
                is_gap=result.question is None,
                asked_at=now,
                expires_at=now + seconds,
                policy=policy or (before.policy if before and result.answers else None),
            )

    def _mendable_in(self, result: MultiCommandResult, expires_at: float) -> Mendable | None:
        if not (result.intent and (result.new_names or result.texts)):
            return None
        if result.question and not result.question.rivals:
            return None
        hearings, taken = result.hearings, 0
        if result.answers and self.question and self.question.rivals[1:]:
            hearings = self.question.doubt.options
            taken = int(result.transcript == self.question.rivals[1].transcript)
        return Mendable(
            names=result.new_names,
            texts=result.texts,
            spoken=any(span.spoken for span in within(result.intent, Span)),
            memory=self.mendable.memory if result.answers and self.mendable else self.memory,
            expires_at=expires_at,
            was_asked=result.question is not None,
            hearings=hearings,
            taken=taken,
        )

    def change_subject(self) -> None:
        """The words were about commands or workflows, and gave none."""
        self.drop_question()
        self.drop_offer()

    def refuse(self, now: float) -> None:
        self.refused_at = now

    def cancel(self) -> None:
        self.change_subject()
        self.waiting_chain = None

    def drop_question(self) -> None:
        """Its sentence never ran, so "it" can't mean anything in it."""
        self.asked, self.memory = None, Memory()

    # Consent

    def ask_consent(self, chain_id: str, focus: Focus) -> None:
        """There is only ever one open question, so a "yes" can't go astray."""
        self.waiting_chain, self.waiting_focus, self.asked = chain_id, focus, None
        self.agent = self.agent.moved_on()

    def end_wait(self, chain_id: str | None) -> Focus:
        """Returns what that chain's sentence leaves to be spoken of."""
        if self.waiting_chain != chain_id:
            return Focus()
        self.waiting_chain = None
        return self.waiting_focus

    def decline(self, chain_id: str) -> None:
        self.end_wait(chain_id)
        self.memory = self.memory.cleared()

    # Chains

    def start_chain(self, chain_id: str, intent: Intent | None) -> None:
        self.last = LastIntent(chain_id=chain_id, intent=intent) if intent else None

    def forget_words(self) -> None:
        """Of the last command, when they must not be kept: a session is stored."""
        self.last = self.mendable = None

    def stop_chain(self, chain: Chain, focus: Focus) -> None:
        self.last_server = next((step.server for step in reversed(chain.steps.values())), self.last_server)
        if chain.status == "completed":
            things = list(focus.memory.things)
            for place, (index, field) in focus.found_by.items():
                step = chain.steps.get(str(index))
                paths = (step.output or {}).get(field, ()) if step else ()
                things[place] = things[place].model_copy(update={"paths": tuple(paths)})
            self.memory = Memory(things=tuple(things), trail=_trail_after(chain, focus))
        elif chain.ended:
            # After a failure it is anyone's guess what "it" is. But a step that failed may say where, as a test does.
            outputs = (step.output for step in chain.steps.values() if step.status == "failed" and step.output)
            says_where = any(one.field in output for output in outputs for one in focus.locators)
            self.memory = Memory(trail=_trail_after(chain, focus)) if says_where else _after_a_failure(focus)

    def keep_from(self, chain: Chain, catalog: Catalog) -> None:
        if chain.ended:
            self.kept = kept_after(chain, self.kept, catalog)

    def forget(self, chain_ids: list[str], gap_at: float) -> None:
        """These chains are deleted. "That" must not slide to one from before `gap_at`, any more than past a refusal."""
        self.refused_at = max(self.refused_at, gap_at)
        if self.last and self.last.chain_id in chain_ids:
            self.forget_words()
        if self.undo_offer and self.undo_offer.chain_id in chain_ids:
            self.drop_offer()

    def leave_directory(self, directory: str) -> None:
        self.previous_directory = directory

    # Agents

    def note_agent(self, agent: AgentState) -> None:
        self.agent = agent

    def turn_to_agent(self, now: float) -> None:
        """From here, "it" and "that" are nothing of the user's own."""
        self.refused_at, self.memory, self.mendable = now, self.memory.cleared(), None

    # Undo

    def offer_undo(self, offer: UndoOffer) -> None:
        self.undo_offer = offer

    def drop_offer(self) -> None:
        self.undo_offer = None

    def begin_undo(self, now: float) -> None:
        self.undid_at, self.undo_offer = now, None

    def end_undo(self) -> None:
        """The file in hand is the same, though its lines may have moved."""
        self.kept = outdated(self.kept)
        self.memory = self.memory.cleared(but_for_the_file=True)


def _trail_after(chain: Chain, focus: Focus) -> Trail:
    trail = focus.memory.trail
    for locator in focus.locators:
        if (step := chain.steps.get(str(locator.index))) and step.output is not None:
            trail = trail.after(step.output.get(locator.field), locator.keeps_list)
            if locator.lists_files and len({one.path for one in trail.locations}) > 1:
                trail = trail.model_copy(update={"current": None})
    return trail if focus.has_cursor else trail.model_copy(update={"current": None})


def _after_a_failure(focus: Focus) -> Memory:
    """An edit that is refused is mostly tried again, in the same file."""
    file = next((one for one in focus.memory.things[:1] if one.kind == "file" and not one.many), None)
    if not (file and focus.locators):
        return focus.memory.cleared()
    trail = focus.memory.trail.model_copy(update={"current": Location(path=file.paths[0], line=1)})
    return Memory(trail=trail).cleared(but_for_the_file=True)

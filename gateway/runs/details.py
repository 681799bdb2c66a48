"""A chain's answer, with what it takes to draw the chain and to offer undo and redo, or with less of its results."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypeVar

from chains.excerpts import exceeds, start_of
from chains.execution.approval import Actor
from chains.execution.chain import Chain
from gateway.runs.answers import Answer, StepView
from gateway.runs.outlines import Outline, outline_of
from gateway.store.briefs import START_BYTES
from voice.language.replies import reply
from voice.responses.reports import how_far_undone

AnyAnswer = TypeVar("AnyAnswer", bound=Answer)


class ChainDetail(Answer):
    outline: Outline
    workspace: str
    in_effect: bool
    """It changed something, and nobody has yet asked to take it back."""
    undone: bool
    """It was undone, or rolled back. `compensationAvailable` says whether something had to be left."""
    undo_extent: Literal["wholly", "partly", "not"]
    """It is partly undone if anything was left, or has no undo."""
    undoing: bool
    redoable: bool
    redo_of: str | None
    narration: str
    """What has been said of its steps, in all its runs."""
    last_word: str
    """Its question, how it ended, or what an undo did and left. Empty while it is at work."""
    notes: tuple[str, ...]
    """A pause or a skip that has been asked for, and hasn't happened yet."""
    skipping: tuple[int, ...]
    """The indexes of the calls that will be skipped."""


def detail_of(chain: Chain, answer: Answer, agents: Mapping[Actor, str]) -> ChainDetail:
    skipping = [call for index, call in chain.plan.calls.items() if call.command in chain.skipped and not chain.ended]
    reached = {step.index for step in chain.steps.values()}
    skipping = [call for call in skipping if call.index not in reached]
    notes = [reply("skipping", text=text) for text in dict.fromkeys(call.text for call in skipping if not call.lookup)]
    if answer.pausing:
        notes.append(reply("pausing"))
    return ChainDetail(
        **dict(answer) | {"agent": agents.get(chain.started_by)},
        outline=outline_of(chain.plan, chain.transcript),
        workspace=chain.workspace,
        in_effect=chain.in_effect,
        undone=any(step.undo_status == "undone" for step in chain.steps.values()),
        undo_extent=how_far_undone(chain),
        undoing=chain.undoing is not None and not chain.interrupted,
        redoable=chain.redoable,
        redo_of=chain.redo_of,
        narration=chain.narration or "",
        last_word=_last_word(chain, answer),
        notes=tuple(notes),
        skipping=tuple(call.index for call in skipping),
    )


def _last_word(chain: Chain, answer: Answer) -> str:
    if answer.inquiry:
        return answer.speech
    if chain.interrupted or chain.narration is None:
        return chain.speech
    return "" if chain.status == "running" or chain.undoing else chain.last_word


def without_results(answer: AnyAnswer) -> AnyAnswer:
    return answer.model_copy(update={"steps": tuple(step.model_copy(update={"result": None}) for step in answer.steps)})


def abridged(answer: Answer, most_bytes: int) -> Answer:
    """With only the start of each large result and argument."""

    def short(step: StepView) -> StepView:
        large = [part for part in ("result", "arguments") if exceeds(getattr(step, part), most_bytes)]
        starts = {part: start_of(getattr(step, part), START_BYTES) for part in large}
        return step.model_copy(update=starts | {"truncated": (*step.truncated, *large)}) if large else step

    steps = tuple(map(short, answer.steps))
    is_whole = not any(step.truncated for step in steps)
    return answer if is_whole else answer.model_copy(update={"steps": steps, "output": None})


def unabridged(answer: Answer, now: Answer) -> Answer:
    """With what it lacks taken from its chain as that is now."""
    kept = {step.key: step for step in now.steps}

    def whole(step: StepView) -> StepView:
        parts = {part: getattr(kept[step.key], part) for part in (*step.truncated, "truncated")}
        return step.model_copy(update=parts)

    steps = tuple(whole(step) if step.truncated and step.key in kept else step for step in answer.steps)
    return answer.model_copy(update={"steps": steps, "output": now.output if answer.status == now.status else None})

""" "More": go on with a text or a list from where the narration cut it short."""

from __future__ import annotations

import posixpath
from collections.abc import Callable

from chains.chain import Chain
from voice.language.phrasebook import Phrasebook, Wording
from voice.language.replies import reply

_WORDS, _ITEMS = 70, 10


def more_of(
    chain: Chain, phrasebook: Phrasebook, told: int | None, mask: Callable[[str], str]
) -> tuple[str, int] | None:
    """The next part of the last result, and how many words or items have been told with it."""
    for step in sorted(chain.steps.values(), key=lambda step: -step.position):
        yields = phrasebook.wordings.get((step.server, step.tool), Wording()).yields
        things, content = ((step.output or {}).get(name) for name in (yields.things or "", yields.content or "content"))
        if isinstance(things, list) and things:
            return _next_items([str(thing) for thing in things], chain.speech, told or 0)
        if isinstance(content, str) and content.strip():
            words = (mask(content) if step.index in chain.consent.secret_steps else content).split()
            at = _words_said(words, chain.speech) if told is None else told
            part = " ".join(words[at : at + _WORDS])
            return (reply("moreText", text=part, left=at + _WORDS < len(words)), at + _WORDS) if part else None
    return None


def _next_items(items: list[str], speech: str, told: int) -> tuple[str, int] | None:
    said = {word.rstrip(".,") for word in speech.split()}
    unsaid = [item for item in items if said.isdisjoint([item, posixpath.basename(item)])]
    part = unsaid[told : told + _ITEMS]
    return (reply("moreItems", items=part, left=len(unsaid) - told - len(part)), told + _ITEMS) if part else None


def _words_said(words: list[str], speech: str) -> int:
    count = 0
    while count < len(words) and " ".join(words[: count + 1]) in speech:
        count += 1
    return count if count > 2 or count == len(words) else 0

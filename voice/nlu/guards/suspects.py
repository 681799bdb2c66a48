"""Tell when a template has matched words that may mean something else, so that the tagger is asked too."""

from __future__ import annotations

from chains.plan.catalog import Catalog
from voice.nlu.grounding.slots import WANTED
from voice.nlu.intent import Command, Intent, Lookup, Name, Span, Words, within
from voice.nlu.sentence import Sentences

_OPEN_SLOTS = {
    *("text", "bare_text", "query", "code", "fragment", "message"),
    *("new_name", "loose_name", "code_name", "any_symbol", "called_tests"),
}
_MAY_BE_NEW = {kind for kind, wanted in WANTED.items() if wanted.exists != "must"}


def is_suspect(intent: Intent, sentences: Sentences) -> bool:
    book = sentences.phrasebook
    checked = {pack.server for pack in book.packs if pack.second_opinion}
    known = (one for one in within(intent, Command) if one.forms[0].server in checked)
    return any(
        _open_words(one, sentences) or _mixes_targets(one, book.catalog) or one.text != one.span.said for one in known
    )


def cuts_alike(phrased: Intent, tagged: Intent, sentences: Sentences) -> bool:
    """Whether both have the same commands' words for values. Then a plain phrase is the better sign of the tool."""
    ours, theirs = (list(within(one, Command)) for one in (phrased, tagged))
    doubted = {span for one in ours for span in _open_words(one, sentences)}
    marked = {value.span for one in theirs for value in within(one.forms[:1], Words)}
    return len(ours) == len(theirs) and bool(doubted) and doubted <= marked


def _open_words(command: Command, sentences: Sentences) -> list[Span]:
    """Such a slot takes whatever is there: a courtesy, a remark or a correction as readily as its value."""
    arguments = command.forms[0].arguments
    texts = (value.span for one in arguments if one.type in _OPEN_SLOTS for value in within(one, Words))
    # Any words may be a program's arguments, and the tagger knows few programs.
    lines = (value.span for one in arguments if one.type == "program" for value in one.values)
    paused = (span for span in lines if ", " in span.said)
    # After "called", the words are the name.
    names = (one.name for slot in arguments if slot.type in _MAY_BE_NEW for one in within(slot, Name) if one.bare)
    spaced = (span for span in names if " " in sentences.around(span).name(span.start, span.end))
    return [span for span in (*texts, *paused, *spaced) if span.end - span.start > 1]


def _mixes_targets(command: Command, catalog: Catalog) -> bool:
    """In "delete the logs, subfolders too", the second part is no target."""
    form = command.forms[0]
    return not catalog[form.server, form.tool].traits.read_only and any(
        len(argument.values) > 1 and any(isinstance(value, Lookup) for value in argument.values)
        for argument in form.arguments
    )

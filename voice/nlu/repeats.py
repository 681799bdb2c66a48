""" "Do the same with b.txt": the last command again, with other values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from voice.nlu.grounding.slots import NEW_NAMES, PLACES, WANTED
from voice.nlu.intent import (
    Argument,
    Command,
    Cue,
    ForEach,
    Form,
    If,
    Ignored,
    Lookup,
    Name,
    Place,
    Pointer,
    Repeat,
    Result,
    Step,
    Swap,
    Topic,
    Value,
    Words,
    within,
)
from voice.nlu.sentence import Sentences

_SOUGHT = ("query", "any_symbol", "indexed_symbol", "test_name", "test_title", "called_tests")


def repeated(earlier: tuple[Step, ...], repeat: Repeat, sentences: Sentences) -> Command | None:
    """None unless there is one plain command to repeat. It is a guess, so a change is read back."""
    steps = tuple(step for step in earlier if not isinstance(step, Place | Ignored | Topic))
    others, last = steps[:-1], steps[-1] if steps else None
    if not isinstance(last, Command) or any(within(earlier, If)) or any(within(earlier, ForEach)):
        return None
    pairs = [(old, new) for old in last.forms for new in _with_new_values(old, repeat, sentences)]
    old = next(filter(None, map(target_of, last.forms)), ())
    if not pairs or (others and _builds_on(last, old, others, sentences)):
        return None
    text, forms = last.text, [new for _, new in pairs]
    for was, now in zip(*(form.arguments for form in pairs[0]), strict=False):
        text = text.replace(_shown(was.values), _shown(now.values), 1)
    return Command(repeat.span, text, tuple(forms), "after", last.reader, last.confidence, (Cue("same", repeat.span),))


def _shown(values: tuple[Value, ...]) -> str:
    first = values[0].name if isinstance(values[0], Name) and not values[1:] else values[0].span
    return first.text[first.at[0] : (values[-1].span if values[1:] else first).at[1]]


def _with_new_values(form: Form, repeat: Repeat, sentences: Sentences) -> Iterator[Form]:
    """In "and the same for pepper", the word may be a file, or else what to look for."""
    swapped = _with_swaps(form, repeat.swaps)
    if swapped and (made := _with_targets(swapped, repeat.targets) if repeat.targets else _read_back(swapped)):
        yield made
    elif swapped and repeat.targets and (here := sentences.phrasebook.wordings[form.server, form.tool].here):
        # "Search for tea"… "and just in docs".
        yield _read_back(
            replace(swapped, arguments=(*swapped.arguments, Argument(here[0], "exact_item", repeat.targets)))
        )
    name = repeat.targets[0] if len(repeat.targets) == 1 and not repeat.swaps else None
    if isinstance(name, Words) and (sought := _with_swaps(form, (Swap(_SOUGHT, name),))):
        yield _read_back(sought)


def _with_swaps(form: Form, swaps: tuple[Swap, ...]) -> Form | None:
    arguments = list(form.arguments)
    for swap in swaps:
        places = [at for at, one in enumerate(arguments) if one is form.arguments[at] and one.type in swap.types]
        # After a range, or a replacement, one value alone could be for either slot.
        if not places or len(places) > sum(not set(one.types).isdisjoint(swap.types) for one in swaps):
            return None
        arguments[places[0]] = replace(arguments[places[0]], values=(swap.value,))
    return replace(form, arguments=tuple(arguments))


def _read_back(form: Form) -> Form:
    return replace(form, phrase=form.phrase.model_copy(update={"read_back": True}))


def target_of(form: Form) -> tuple[Value, ...]:
    named = [one for one in form.arguments if one.type in (*WANTED, *NEW_NAMES)]
    targets = [one for one in named if one.type not in PLACES] or named
    return targets[0].values if len(targets) == 1 else ()


def _with_targets(form: Form, targets: tuple[Value, ...]) -> Form | None:
    if not (old := target_of(form)):
        return None
    # Of "a folder called x in docs", only the name gives way.
    like = old[0] if isinstance(old[0], Name | Words) else None
    new = tuple(
        replace(one, within=one.within or like.within, extension=like.extension)
        if like and isinstance(one, Words)
        else one
        for one in targets
    )
    arguments = tuple(replace(one, values=new) if one.values is old else one for one in form.arguments)
    return _read_back(replace(form, arguments=arguments))


def _builds_on(last: Command, target: tuple[Value, ...], others: tuple[Step, ...], sentences: Sentences) -> bool:
    """After "back up a.txt and delete it", the last command alone isn't the same."""
    lexicon, form = sentences.lexicon, last.forms[0]
    pointing = lexicon.stand_ins.things | lexicon.stand_ins.others
    reads = any(one.gives == "content" for one in within(form, Lookup))
    if reads or form.phrase.implies or any(within(form, Pointer)) or any(within(form, Result)):
        return True
    said = {word for one in within(form, Words) for word in sentences.words(one.span)}
    named = {word for one in target for word in sentences.words(one.span)} - lexicon.determiners - lexicon.barriers
    before = {word for one in within(others, Command) for word in sentences.words(one.span)}
    return bool(named & before or said & pointing)

"""Check the words that a parser gave no meaning.

A template gives one to each, but may take a correction for dictation. The router has guards of its own, on these lists.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from rapidfuzz.distance import OSA

from chains.plan.catalog import ToolSpec
from voice.language.grammar import Grammar
from voice.nlu.guards.remarks import binding_in, is_set_apart
from voice.nlu.guards.weighty import Weighty, guard_words, weighty_in
from voice.nlu.intent import (
    Command,
    Doubt,
    Finding,
    If,
    Ignored,
    Intent,
    Lookup,
    Name,
    Proposal,
    Span,
    Words,
    refusal,
    within,
)
from voice.nlu.sentence import Sentence, Sentences

_LONGEST_CONDITION, _BESIDE = 7, 4
_SHORTEST_WITH_A_SLIP, _LONGEST_LINK = 5, 3
_REASONS = {"negation": "negated", "report": "reported", "retraction": "unclearCorrection"}


@cache
def _slips() -> Grammar[None]:
    grammar = Grammar[None]()
    for template in guard_words()["slips"]:
        grammar.add(template, None)
    return grammar


@cache
def _links() -> Grammar[str]:
    grammar = Grammar[str]()
    for link, template in guard_words()["links"].items():
        grammar.add(template, link)
    return grammar


def check(intent: Intent, sentences: Sentences) -> tuple[list[Doubt], bool]:
    """The refusals, and whether a change must be read back."""
    catalog, doubts, read_back = sentences.phrasebook.catalog, list[Doubt](), False
    commands = list(within(intent, Command))
    for command in commands:
        sentence, follows = sentences.around(command.span), bool(_before(command.span, commands))
        if command.reader != "phrase":
            specs = [spec for form in command.forms if (spec := catalog.get((form.server, form.tool)))]
            loose = list(_unaccounted(command, specs, commands, sentence))
            binding = [one for one in loose if not _may_be_idle(one, command, follows, sentence)]
            doubts += [_refusal(one, command.span, sentence) for one in binding]
            doubts += _not_as_worded(command, specs, sentence)
            read_back |= bool(loose)
        elif any(one.kind == "retraction" for one in weighty_in(sentence, command.span.start, command.span.end)):
            doubts.append(refusal("unclearCorrection"))
        else:
            read_back |= _may_take_back(command, follows, sentence)
    for proposed in dict.fromkeys(one.span for one in within(intent, Proposal) if one.reader == "llm"):
        doubts += _not_in_values(proposed, intent, sentences)
    for ignored in within(intent, Ignored):
        span, sentence = ignored.span, sentences.around(ignored.span)
        weighty = list(weighty_in(sentence, span.start, span.end))
        read_back |= bool(weighty) or ignored.why == "retracted"
        before = _before(span, commands)
        if ignored.why == "chat" and (
            word := binding_in(span, weighty, before, any(map(_has_a_set, before)), sentence)
        ):
            doubts.append(_refusal(word, span, sentence))
    return doubts, read_back


def free_words(command: Command) -> list[int]:
    """Where its words are that are no value."""
    form = command.forms[:1]
    values = (*(one.span for one in within(form, Words)), *(one.name for one in within(form, Name)))
    taken = {at for span in values if span.text == command.span.text for at in range(span.start, span.end)}
    return [at for at in range(command.span.start, command.span.end) if at not in taken]


def _unaccounted(
    command: Command, specs: list[ToolSpec], commands: list[Command], sentence: Sentence
) -> Iterator[Weighty]:
    accounted, span, free = guard_words()["accounted"], command.span, free_words(command)
    traits = [cue.role for cue in command.cues]
    if all(spec.traits.read_only for spec in specs):
        traits.append("looks")
    if all(form.phrase.test is not None for form in command.forms):
        traits.append("test")
    anywhere = {kind for trait in traits for kind in accounted["clauses"].get(trait, ())}
    in_order = [
        *(guard_words()["sequels"] if _before(span, commands) else ()),
        *(guard_words()["preludes"] if command is not commands[-1] else ()),
    ]
    for word in weighty_in(sentence, span.start, span.end):
        opens = all(cue.span.start >= word.start for cue in command.cues if cue.span != span)
        if opens and " ".join(sentence.words[word.start : word.end]) in in_order:
            continue
        if _is_part_of_a_link(word, traits, sentence):
            continue
        roles = (cue.role for cue in command.cues if cue.span.start < word.end and word.start < cue.span.end)
        near = (cue.role for cue in command.cues if cue.span.start - _BESIDE <= word.start < cue.span.end + _BESIDE)
        kinds = (
            *(accounted["roles"].get(one, ()) for one in roles),
            *(accounted["beside"].get(one, ()) for one in near),
        )
        # A condition may ask what a file says, and no other report belongs in one.
        is_stray = word.kind == "report" and "if" in traits and sentence.words[word.start] not in accounted["tested"]
        if word.start in free and (is_stray or word.kind not in anywhere.union(*kinds)):
            yield word


def _may_be_idle(word: Weighty, command: Command, follows: bool, sentence: Sentence) -> bool:
    opens = follows and word.start in {command.span.start, *(one.end for one in sentence.joints(command.span.start))}
    if opens and " ".join(sentence.words[word.start : word.end]) in guard_words()["looseSequels"]:
        return True
    return not _has_a_set(command) and is_set_apart(word, command, sentence)


def _not_as_worded(command: Command, specs: list[ToolSpec], sentence: Sentence) -> Iterator[Doubt]:
    span, free = command.span, free_words(command)
    yield from _describes_a_set(command, free, sentence)
    looks = all(spec.traits.read_only for spec in specs)
    verb = next((sentence.words[at] for at in free if sentence.words[at] in sentence.lexicon.verbs), "")
    if looks and verb in guard_words()["neverLooking"] and "i" not in sentence.words[span.start : span.end]:
        yield refusal("unknown", span.said)
    destroys = any(spec.traits.destructive for spec in specs[:1]) and all(cue.role != "same" for cue in command.cues)
    if destroys and not (
        _means_destroying(sentence.words[at] for at in free) or _leaves_out_its_verb(command, sentence, free)
    ):
        yield refusal("unknown", span.said)


def _is_part_of_a_link(word: Weighty, traits: list[str], sentence: Sentence) -> bool:
    """The "not" of "if not, create it" is no negation of the command."""
    starts = range(max(word.start - _LONGEST_LINK, 0), word.start + 1)
    matches = (match for at in starts for match in _links().matches(sentence.words, at))
    return any(match.payload in traits and match.end >= word.end for match in matches)


def _before(span: Span, commands: list[Command]) -> list[Command]:
    return [one for one in commands if one.span.text == span.text and one.span.end <= span.start]


def _has_a_set(command: Command) -> bool:
    """Or a list. Then any other words may pick out some of it."""
    if any(len(one.values) > 1 for form in command.forms[:1] for one in form.arguments):
        return True
    return any(within(command.forms[:1], Lookup)) or any(
        cue.role in guard_words()["sets"]["nouns"] for cue in command.cues
    )


def _may_take_back(command: Command, follows: bool, sentence: Sentence) -> bool:
    span, tokens, words = command.span, sentence.tokens, sentence.words[: command.span.end]
    # At the start of a value, there is nothing yet to take back: "write sorry to a.txt".
    openings = {one.span.start for one in within(command.forms[:1], Words)}
    inner = [at for at in range(span.start + (not follows), span.end) if at not in openings]
    paused = (words[at] for at in inner if tokens[at - 1].mark and tokens[at].mark)
    return any(any(_slips().matches(words, at)) for at in inner) or not set(paused).isdisjoint(
        guard_words()["slipsBetweenPauses"]
    )


def _describes_a_set(command: Command, free: list[int], sentence: Sentence) -> Iterator[Doubt]:
    """In "the old files", no filter says how old."""
    sets, lexicon = guard_words()["sets"], sentence.lexicon
    heads = [cue.span.start for cue in command.cues if cue.role in sets["nouns"]]
    measured = any(cue.role in sets["measures"] for cue in command.cues)
    cued = {at for cue in command.cues if cue.span != command.span for at in range(cue.span.start, cue.span.end)}
    for cue in command.cues:  # "Big" isn't "biggest".
        if (cue.role in sets["measures"] or cue.span.end in heads) and cue.span.said.casefold() in sets["vague"]:
            yield refusal("qualifier", cue.span.said)
    for at in (head - 1 for head in heads if head - 1 in free and head - 1 not in cued and not measured):
        word, after_an_article = sentence.words[at], at > 0 and sentence.words[at - 1] in sets["articles"]
        plain = word in lexicon.determiners | lexicon.barriers or not {*word.strip("()").split("/")}.isdisjoint(
            sets["plain"]
        )
        if word in sets["vague"] or (after_an_article and not plain and not _is_slip(word, sets["plain"])):
            yield refusal("qualifier", word)


def _leaves_out_its_verb(command: Command, sentence: Sentence, free: list[int]) -> bool:
    """ "Delete a.txt from src, and b.txt from docs" says it once for both."""
    lexicon = sentence.lexicon
    idle = lexicon.barriers | lexicon.determiners | sentence.idioms.kind_nouns.words
    cued = {at for cue in command.cues for at in range(cue.span.start, cue.span.end) if cue.span != command.span}
    only_values = idle.issuperset(sentence.words[at] for at in free if at not in cued)
    # After "except a.txt", a bare "and also b.txt" may be one more to spare.
    excepts = any(one.kind == "exception" for one in weighty_in(sentence, 0, command.span.start))
    return only_values and not excepts and _means_destroying(sentence.words[: command.span.start])


def _not_in_values(span: Span, intent: Intent, sentences: Sentences) -> Iterator[Doubt]:
    """Nothing shows which words a language model used, unless they are in a value, or it made a branch for them."""
    sentence, catalog = sentences.around(span), sentences.phrasebook.catalog
    calls = [call for one in within(intent, Proposal) if one.span == span for call in one.calls]
    specs, values = [catalog[one.server, one.tool] for one in calls], repr([one.each for one in calls]).casefold()
    branches = [one for one in within(intent, If) if isinstance(one.condition, Finding) and one.condition.span == span]
    weighty = list(weighty_in(sentence, span.start, span.end))
    tested = set(_in_conditions(weighty, branches, sentence))
    looks = all(spec.traits.read_only for spec in specs)
    for word in (one for one in weighty if one not in tested):
        said = sentence.said(word.start, min(word.end + 1, span.end)).casefold()
        if said not in values and not (looks and word.kind in guard_words()["accounted"]["clauses"]["looks"]):
            yield _refusal(word, span, sentence)
    if any(spec.traits.destructive for spec in specs) and not _means_destroying(sentences.words(span)):
        yield refusal("unknown", span.said)


def _in_conditions(weighty: list[Weighty], branches: list[If], sentence: Sentence) -> Iterator[Weighty]:
    """Each "if" that has a branch, with a negation in its own clause. "If not" may stand for a branch's other side."""
    tests, other_sides = len(branches), sum(one.otherwise is not None for one in branches)
    for word in (one for one in weighty if one.kind == "condition"):
        near = range(word.end, min(word.end + _LONGEST_CONDITION, len(sentence.tokens)))
        end = next((at + 1 for at in near if sentence.tokens[at].mark), near.stop)
        negations = [one for one in weighty if one.kind == "negation" and word.end <= one.start < end]
        if tests:
            tests -= 1
        elif other_sides and negations:
            other_sides -= 1
        else:
            return
        yield word
        for one in negations[:1]:
            forms = (" ".join(sentence.words[at : one.end]) for at in (one.start - 1, one.start))
            if set(forms).isdisjoint(guard_words()["remarks"]["forbidding"]):
                yield one


def _means_destroying(words: Iterable[str]) -> bool:
    verbs = guard_words()["destroying"]
    return any(word in verbs or _is_slip(word, verbs) for word in words)


def _is_slip(word: str, known: Iterable[str]) -> bool:
    return any(len(one) >= _SHORTEST_WITH_A_SLIP and OSA.distance(word, one) == 1 for one in known)


def _refusal(word: Weighty, clause: Span, sentence: Sentence) -> Doubt:
    return refusal(_REASONS.get(word.kind, "qualifier"), sentence.said(word.start, clause.end))

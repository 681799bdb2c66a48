"""Check the words that a parser gave no meaning.

A template gives one to each, but may take a correction for dictation. The router has guards of its own, on these lists.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from rapidfuzz.distance import OSA

from chains.plan.catalog import ToolSpec
from voice.language.grammar import Grammar
from voice.language.lexicon import english, read_data
from voice.nlu.intent import Command, Doubt, Finding, If, Ignored, Intent, Proposal, Span, Words, refusal, within
from voice.nlu.sentence import Sentence, Sentences

_LONGEST_CONDITION, _BESIDE = 7, 4
_SHORTEST_WITH_A_SLIP, _LONGEST_LINK = 5, 3
_REASONS = {"negation": "negated", "report": "reported", "retraction": "unclearCorrection"}


@dataclass(frozen=True)
class Weighty:
    kind: str
    start: int
    end: int


@cache
def _data() -> Any:
    return read_data("guards.yaml")


def listed(kind: str) -> list[str]:
    """The templates of one kind of weighty words."""
    return list(_data()["weighty"][kind])


@cache
def _weighty() -> Grammar[str]:
    grammar = Grammar[str]()
    for kind, templates in _data()["weighty"].items():
        for template in templates:
            grammar.add(template, kind, _data()["rules"])
    return grammar


@cache
def _slips() -> Grammar[None]:
    grammar = Grammar[None]()
    for template in _data()["slips"]:
        grammar.add(template, None)
    return grammar


@cache
def _links() -> Grammar[str]:
    grammar = Grammar[str]()
    for link, template in _data()["links"].items():
        grammar.add(template, link)
    return grammar


@cache
def _idioms() -> Grammar[None]:
    grammar, lexicon = Grammar[None](), english()
    everyday = (*lexicon.leading, *lexicon.trailing, *(one.say for one in lexicon.separators))
    for template in (*_data()["idioms"], *everyday):
        grammar.add(template, None, lexicon.rules | _data()["rules"])
    return grammar


def weighty_in(sentence: Sentence, start: int, end: int) -> Iterator[Weighty]:
    """But for those in an idiom, such as "if you don't mind"."""
    words = sentence.words[:end]
    found = [
        Weighty(match.payload, at, match.end)
        for at in range(start, end)
        for match in _weighty().matches(words, at, None, lambda _, slot: [slot + 1])
    ]
    idioms = [(at, match.end) for at in range(start, end) if found for match in _idioms().matches(words, at)]
    # "Next" is a separator, and "next week" isn't.
    idle = {one.start for one in found if any(first <= one.start and one.end <= past for first, past in idioms)}
    return (one for one in found if one.start not in idle)


def check(intent: Intent, sentences: Sentences) -> tuple[list[Doubt], bool]:
    """The refusals, and whether a change must be read back."""
    catalog, doubts, read_back = sentences.phrasebook.catalog, list[Doubt](), False
    commands = list(within(intent, Command))
    for command in commands:
        sentence, follows = sentences.around(command.span), _follows(command.span, commands)
        if command.reader != "phrase":
            specs = [spec for form in command.forms if (spec := catalog.get((form.server, form.tool)))]
            doubts += _passed_over(command, specs, follows, sentence)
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
        if ignored.why == "chat" and (word := _is_no_mere_remark(span, weighty, _follows(span, commands), sentence)):
            doubts.append(_refusal(word, span, sentence))
    return doubts, read_back


def free_words(command: Command) -> list[int]:
    """Where its words are that are no value."""
    values = (one.span for one in within(command.forms[:1], Words) if one.span.text == command.span.text)
    taken = {at for span in values for at in range(span.start, span.end)}
    return [at for at in range(command.span.start, command.span.end) if at not in taken]


def _passed_over(command: Command, specs: list[ToolSpec], follows: bool, sentence: Sentence) -> Iterator[Doubt]:
    accounted, span, free = _data()["accounted"], command.span, free_words(command)
    traits = [cue.role for cue in command.cues]
    if all(spec.traits.read_only for spec in specs):
        traits.append("looks")
    if all(form.phrase.test is not None for form in command.forms):
        traits.append("test")
    anywhere = {kind for trait in traits for kind in accounted["clauses"].get(trait, ())}
    for word in weighty_in(sentence, span.start, span.end):
        if follows and " ".join(sentence.words[word.start : word.end]) in _data()["sequels"]:
            continue
        if _is_part_of_a_link(word, traits, sentence):
            continue
        roles = (cue.role for cue in command.cues if cue.span.start < word.end and word.start < cue.span.end)
        near = (cue.role for cue in command.cues if cue.span.start - _BESIDE <= word.start < cue.span.end + _BESIDE)
        kinds = (
            *(accounted["roles"].get(one, ()) for one in roles),
            *(accounted["beside"].get(one, ()) for one in near),
        )
        if word.start in free and word.kind not in anywhere.union(*kinds):
            yield _refusal(word, span, sentence)
    yield from _describes_a_set(command, free, sentence)
    verb = next((sentence.words[at] for at in free if sentence.words[at] in sentence.lexicon.verbs), "")
    if "looks" in traits and verb in _data()["neverLooking"] and "i" not in sentence.words[span.start : span.end]:
        yield refusal("unknown", span.said)
    destroys = any(spec.traits.destructive for spec in specs[:1]) and "same" not in traits
    if destroys and not (
        _means_destroying(sentence.words[at] for at in free) or _leaves_out_its_verb(command, sentence, free)
    ):
        yield refusal("unknown", span.said)


def _is_part_of_a_link(word: Weighty, traits: list[str], sentence: Sentence) -> bool:
    """The "not" of "if not, create it" is no negation of the command."""
    starts = range(max(word.start - _LONGEST_LINK, 0), word.start + 1)
    matches = (match for at in starts for match in _links().matches(sentence.words, at))
    return any(match.payload in traits and match.end >= word.end for match in matches)


def _follows(span: Span, commands: list[Command]) -> bool:
    return any(one.span.text == span.text and one.span.end <= span.start for one in commands)


def _may_take_back(command: Command, follows: bool, sentence: Sentence) -> bool:
    span, tokens, words = command.span, sentence.tokens, sentence.words[: command.span.end]
    # At the start of a value, there is nothing yet to take back: "write sorry to a.txt".
    openings = {one.span.start for one in within(command.forms[:1], Words)}
    inner = [at for at in range(span.start + (not follows), span.end) if at not in openings]
    paused = (words[at] for at in inner if tokens[at - 1].mark and tokens[at].mark)
    return any(any(_slips().matches(words, at)) for at in inner) or not set(paused).isdisjoint(
        _data()["slipsBetweenPauses"]
    )


def _describes_a_set(command: Command, free: list[int], sentence: Sentence) -> Iterator[Doubt]:
    """In "the old files", no filter says how old."""
    sets, lexicon = _data()["sets"], sentence.lexicon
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
        if said not in values and not (looks and word.kind in _data()["accounted"]["clauses"]["looks"]):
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
            if set(forms).isdisjoint(_data()["remarks"]["forbidding"]):
                yield one


def _is_no_mere_remark(span: Span, weighty: list[Weighty], follows: bool, sentence: Sentence) -> Weighty | None:
    remarks, words = _data()["remarks"], sentence.words[span.start : span.end]
    if (
        follows
        and (at := next((at for at, word in enumerate(words) if word in remarks["narrowing"]), None)) is not None
    ):
        return Weighty("exception", span.start + at, span.end)
    is_long, has_subject = len(words) >= remarks["leastWords"], not set(words).isdisjoint(remarks["subjects"])
    # Words that report are only a remark if the command is said to follow from them.
    explains = not sentence.lexicon.consequences.isdisjoint([*words[:1], *sentence.words[span.end - 1 : span.end + 1]])
    is_a_reason = explains and len(words) > 2 and not follows  # "Long flight tomorrow, so copy the PDFs".
    for word in weighty:
        if word.kind == "negation":
            opens_with_no = word.start == 0 and bool(sentence.tokens[word.end - 1].mark)
            is_a_saying = not set(sentence.words[word.end : word.end + 1]).isdisjoint(remarks["harmless"])
            is_harmless = (
                opens_with_no or is_a_saying or ((is_long or is_a_reason) and not _forbids(word, span, sentence))
            )
        else:
            settles = {"report": explains, "retraction": False, "condition": not follows}.get(word.kind, True)
            is_harmless = ((is_long and has_subject) or is_a_reason) and settles
        if not is_harmless:
            return word
    return None


def _forbids(negation: Weighty, span: Span, sentence: Sentence) -> bool:
    openings = (
        " ".join(sentence.words[at : negation.end])
        for joint in sentence.joints(span.start)
        for at in (span.start, joint.end)
    )
    return any(one in _data()["remarks"]["forbidding"] for one in openings)


def _means_destroying(words: Iterable[str]) -> bool:
    verbs = _data()["destroying"]
    return any(word in verbs or _is_slip(word, verbs) for word in words)


def _is_slip(word: str, known: Iterable[str]) -> bool:
    return any(len(one) >= _SHORTEST_WITH_A_SLIP and OSA.distance(word, one) == 1 for one in known)


def _refusal(word: Weighty, clause: Span, sentence: Sentence) -> Doubt:
    return refusal(_REASONS.get(word.kind, "qualifier"), sentence.said(word.start, clause.end))

"""Join the tagger's clauses into an Intent."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from chains.plan.dependencies import Timing
from voice.language.lexicon import Outcome, Reference
from voice.nlu.grounding.discourse import Discourse
from voice.nlu.grounding.slots import WANTED, SlotReader
from voice.nlu.guards.weighty import weighty_in
from voice.nlu.intent import (
    Both,
    Check,
    Command,
    Condition,
    Cue,
    Earlier,
    ForEach,
    Form,
    If,
    Ignored,
    Missing,
    Narrowing,
    Pointer,
    Refused,
    Repeat,
    Span,
    Swap,
    Topic,
    Unparsed,
    Value,
    refusal,
    within,
)
from voice.nlu.parsers.model.arranging import ASIDES, CONDITIONS, JOINERS
from voice.nlu.parsers.model.decoding import Mark, TaggedClause
from voice.nlu.parsers.model.frames import FrameFitter, settings
from voice.nlu.parsers.parts import Close, Open, Otherwise, Part, folded
from voice.nlu.parsers.templates.clauses import failure_rule
from voice.nlu.repeats import repeated
from voice.nlu.sentence import Sentence


class Joiner:
    def __init__(self, sentence: Sentence, slots: SlotReader, discourse: Discourse) -> None:
        self._sentence, self._slots, self._discourse, self._frames = sentence, slots, discourse, FrameFitter(sentence)
        self._parts: list[Part] = []
        self._open: list[If | ForEach | Otherwise] = []
        self._expecting = False
        """A block has been opened, and has no command yet."""

    def parts(self, clauses: list[TaggedClause]) -> list[Part]:
        if [one.act for one in clauses if one.act != "chat"][-1:] == ["retracted"]:
            return [Refused(refusal("negated"))]
        at = 0
        while at < len(clauses):
            end = at + 1
            if clauses[at].link in (*CONDITIONS, *JOINERS):
                end = next((one for one in range(end, len(clauses)) if clauses[one].link not in JOINERS), len(clauses))
                self._condition(clauses[at:end], ends_sentence=all(one.act == "chat" for one in clauses[end:]))
            else:
                self._clause(clauses[at])
            at = end
        return self._parts

    def _clause(self, clause: TaggedClause) -> None:
        span = self._span(clause)
        if clause.act in ASIDES:
            self._aside(clause)
            return
        self._leave_blocks(clause)
        if refused := self._refused(clause):
            self._parts.append(refused)
        elif clause.act == "value":  # Only a question that is waiting can use it.
            self._name_topics(clause.marked("item"))
            self._parts.append(Refused(refusal("unknown", span.said)))
        elif clause.act == "each" and (items := self._frames.targets(clause)):
            self._enter(ForEach(items))
            return
        else:
            self._parts += list(self._steps(clause)) or [Unparsed(span, _timing(clause))]
        self._expecting = False

    def _aside(self, clause: TaggedClause) -> None:
        span = self._span(clause)
        if clause.act == "chat" and clause.confidence < settings()["leastForARemark"]:
            self._parts.append(Unparsed(span))
        elif clause.act == "chat":  # "Otherwise leave it" is a side that does nothing.
            self._parts.append(Ignored(span, "skipped" if clause.link == "else" else "chat"))
        elif clause.act == "retracted":
            self._parts.append(Ignored(span, "retracted"))
        self._name_topics(clause.marked("topic"))

    def _name_topics(self, marks: list[Mark]) -> None:
        if marks:
            self._parts.append(Topic(tuple(map(self._frames.words, marks))))

    def _refused(self, clause: TaggedClause) -> Refused | Unparsed | None:
        sentence, span = self._sentence, self._span(clause)
        if clause.act == "veto":
            kinds = {one.kind for one in weighty_in(sentence, clause.start, clause.end)}
            waits = next((one for one in weighty_in(sentence, clause.start, clause.end) if one.kind == "delay"), None)
            reason = "negated" if "negation" in kinds else "qualifier" if waits else "reported"
            if not kinds and clause.confidence < settings()["least"]:
                return Refused(refusal("unknown", span.said))  # Garbled words can look like this too.
            return Refused(refusal(reason, sentence.said(waits.start, waits.end) if waits else span.said))
        if clause.act == "undo" and clause.confidence >= settings()["least"]:
            return Refused(refusal("notAnUndo"))
        if (limits := clause.marked("cant")) and clause.confidence >= settings()["least"]:
            return Refused(refusal("qualifier", sentence.said(limits[0].start, limits[0].end)))
        return Unparsed(span, _timing(clause)) if clause.confidence < settings()["least"] else None

    def _steps(self, clause: TaggedClause) -> Iterator[Part]:
        sentence = self._sentence
        if clause.act == "policy":
            matches = (
                (at, one)
                for at in range(clause.start, clause.end)
                for one in sentence.matches(sentence.idioms.failure_rules, at)
            )
            whole = (pair for pair in matches if pair[1].end == clause.end and pair[0] in self._starts(clause))
            rules = (failure_rule(match, at, sentence, self._slots, self._discourse) for at, match in whole)
            yield from list(filter(None, rules))[:1]
        elif clause.act == "same":
            yield from self._same(clause)
        elif clause.act == "narrow":
            if (found := self._frames.filters(clause)) and (command := self._command(clause, forms=(found.form,))):
                yield Narrowing(command)
        elif command := self._command(clause, self._element(clause)):
            yield command

    def _starts(self, clause: TaggedClause) -> list[int]:
        return [clause.start, *(joint.end for joint in self._sentence.joints(clause.start))]

    def _same(self, clause: TaggedClause) -> Iterator[Part]:
        others = [mark for mark in clause.marks if mark.role in settings()["sameSlots"]]
        rest = replace(clause, marks=tuple(mark for mark in clause.marks if mark not in others))
        swaps = tuple(Swap(tuple(settings()["sameSlots"][one.role]), self._frames.words(one)) for one in others)
        repeat = Repeat(self._span(clause), self._frames.targets(rest), swaps)
        earlier = [part for part in self._parts if not isinstance(part, Ignored | Topic)]
        if not (repeat.targets or (swaps and not rest.marks)):
            return
        if not earlier:
            yield repeat
        elif command := repeated(folded(earlier), repeat, self._slots.sentences):
            yield command

    def _command(
        self, clause: TaggedClause, element: Value | None = None, forms: tuple[Form, ...] | None = None
    ) -> Command | None:
        span, forms = self._span(clause), self._frames.forms(clause, element=element) if forms is None else forms
        cues = [Cue(mark.role, self._sentence.span(mark.start, mark.end)) for mark in clause.marks]
        if clause.link:
            cues.append(Cue(clause.link, span))
        first = min(
            one.start for one in (*clause.marks, Mark("", clause.end - 1, clause.end)) if one.start >= clause.start
        )
        text = self._sentence.said(max(at for at in self._starts(clause) if at <= first), clause.end)
        unsure = clause.confidence < settings()["sureToLook" if self._only_shows(clause, forms) else "sure"]
        if unsure:  # It would be a question about a guess.
            forms = tuple(form for form in forms if not any(within(form, Missing)))
        if not forms:
            return None
        return Command(span, text, forms, _timing(clause), "model", clause.confidence, tuple(cues), unsure)

    def _only_shows(self, clause: TaggedClause, forms: tuple[Form, ...]) -> bool:
        """Its reply says what was looked at, so a slip shows. Not so in a search's filters, or a condition."""
        catalog, is_test = self._sentence.phrasebook.catalog, clause.link in (*CONDITIONS, *JOINERS)
        looks = all(catalog[form.server, form.tool].traits.read_only for form in forms)
        names_nothing = clause.act == settings()["anyTalk"] and not clause.marks
        return looks and not (is_test or names_nothing) and clause.act not in settings()["filtering"]

    def _element(self, clause: TaggedClause) -> Value | None:
        """ "In each folder, create a.txt" means in that folder."""
        pointers = (self._sentence.whole(self._sentence.idioms.references, one.start, one.end) for one in clause.marks)
        if not (self._expecting and self._open and isinstance(self._open[-1], ForEach)) or any(pointers):
            return None
        return Pointer(self._span(clause), Reference(say="", to="element"))

    def _points_back(self, clause: TaggedClause) -> bool:
        sentence = self._sentence
        pointers = (sentence.whole(sentence.idioms.references, one.start, one.end) for one in clause.marks)
        implied = (form.phrase.implies.values() for form in self._frames.forms(clause))
        return any(pointers) or bool(clause.marked("result")) or any(WANTED.keys() & set(kinds) for kinds in implied)

    def _leave_blocks(self, clause: TaggedClause) -> None:
        loop = next((at for at, block in enumerate(self._open) if isinstance(block, ForEach)), None)
        if clause.link == "else":
            self._otherwise(clause)
        elif clause.link == "anyway":
            self._close(0)
        elif self._open and isinstance(block := self._open[-1], If) and block.postposed:
            self._close(len(self._open) - 1)
        if loop is not None and not self._expecting and not self._points_back(clause):
            self._close(loop)

    def _otherwise(self, clause: TaggedClause) -> None:
        depth = next((at for at in reversed(range(len(self._open))) if isinstance(self._open[at], If)), None)
        if depth is None:
            self._enter(If(Earlier(self._span(clause), Outcome(say="", about="success", negate=True))))
        else:
            self._close(depth + 1)
            self._parts.append(Otherwise())
            self._open[depth], self._expecting = Otherwise(), True

    def _condition(self, clauses: list[TaggedClause], ends_sentence: bool) -> None:
        each, first = [self._test(one) for one in clauses], clauses[0]
        tests = [one for one in each if not isinstance(one, Refused)]
        # In "delete a.txt or if b.txt exists delete b.txt", only one is meant to go.
        is_a_choice = self._sentence.words[first.start] == "or" and not self._open
        if len(tests) < len(each) or is_a_choice or first.link == "or" or len({one.link for one in clauses[1:]}) > 1:
            unknown = Refused(refusal("unknown", self._span(first).said))
            self._parts.append(next((one for one in each if isinstance(one, Refused)), unknown))
            return
        condition = reduce(lambda one, other: Both("and" if clauses[-1].link == "and" else "or", one, other), tests)
        if any(
            one.marked("not") and self._sentence.words[one.marked("not")[0].start] == "unless" for one in clauses[:-1]
        ):
            self._parts.append(Refused(refusal("unknown", self._span(first).said)))  # It would turn only the first.
        elif first.link == "provided" or (ends_sentence and self._parts):
            self._close(len(self._open) - (bool(self._open) and getattr(self._open[-1], "postposed", False)))
            self._enter(If(condition, postposed=True))
            self._expecting = False
        elif self._is_other_side(condition):
            self._otherwise(first)
        else:
            self._close(self._kept_open(condition))
            self._enter(If(condition))

    def _is_other_side(self, condition: Condition) -> bool:
        """ "If it exists read it, and if it doesn't, create it"."""
        block = self._open[-1] if self._open and not self._expecting else None
        if not (isinstance(block, If) and isinstance(condition, Earlier) and not condition.text):
            return False
        if isinstance(block.condition, Earlier):
            return block.condition.outcome.negate != condition.outcome.negate
        test = block.condition.command.forms[0].phrase.test if isinstance(block.condition, Check) else None
        asks_again = condition.outcome.about == "answer" or (test is not None and test.field is None)
        return test is not None and asks_again and test.negate != condition.outcome.negate

    def _kept_open(self, condition: Condition) -> int:
        """A condition that follows "if that works" stays inside it: when in doubt, do less."""
        keep = len(self._open)
        while keep and not self._expecting and not _is_on_success(condition):
            block = self._open[keep - 1]
            if isinstance(block, ForEach) or (isinstance(block, If) and _is_on_success(block.condition)):
                break
            keep -= 1
        return keep

    def _test(self, clause: TaggedClause) -> Condition | Refused:
        span, about = self._span(clause), settings()["earlier"].get(clause.act)
        if (refused := self._refused(clause)) is None and about:
            texts = [self._frames.words(mark) for mark in clause.marked("text")]
            nots = clause.marked("not")
            kinds = ("negation", "delay") if about == "content" else ("negation", "delay", "report")  # "If it says".
            words = (one for one in weighty_in(self._sentence, clause.start, clause.end) if one.kind in kinds)
            marked = {at for mark in clause.marks for at in range(mark.start, mark.end)}
            if len(texts) == (about == "content") and all(one.start in marked for one in words):
                return Earlier(span, Outcome(say="", about=about, negate=len(nots) % 2 == 1), next(iter(texts), None))
        elif refused is None and (command := self._command(clause, forms=self._frames.forms(clause, condition=True))):
            return Check(command)
        return refused if isinstance(refused, Refused) else Refused(refusal("unknown", span.said))

    def _enter(self, block: If | ForEach) -> None:
        self._parts.append(Open(block))
        self._open.append(block)
        self._expecting = True

    def _close(self, keep: int) -> None:
        self._parts += [Close()] * (len(self._open) - keep)
        del self._open[keep:]

    def _span(self, clause: TaggedClause) -> Span:
        return self._sentence.span(clause.start, clause.end)


def _timing(clause: TaggedClause) -> Timing:
    return "together" if clause.link == "also" else "after"


def _is_on_success(condition: Condition) -> bool:
    if isinstance(condition, Check):
        return all(form.phrase.test and form.phrase.test.field is None for form in condition.command.forms)
    return isinstance(condition, Earlier) and condition.outcome.about != "answer"

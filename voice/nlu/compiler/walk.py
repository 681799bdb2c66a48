"""Walk an Intent, grounding each step in turn, and put the Plan together."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from chains.plan.catalog import Catalog
from chains.plan.conditions import AllOf, AnyOf, Not, Predicate, Succeeded
from chains.plan.dependencies import Timing, schedule
from chains.plan.nodes import Branch, Call, Fallback, Node, Plan, in_sequence, walk
from chains.plan.nodes import ForEach as Loop
from chains.plan.rewriting import FailurePolicy, map_calls
from voice.language.spelling import squash
from voice.nlu import costs
from voice.nlu.compiler.citations import cited_list
from voice.nlu.compiler.commands import GroundedCommand, View, chosen_form, ground_command, ground_proposal
from voice.nlu.compiler.conditions import (
    GroundedCondition,
    after_postposed,
    ground_condition,
    may_mean_the_text,
    moot,
    seen_from,
)
from voice.nlu.compiler.programs import only_looked_at
from voice.nlu.compiler.scopes import closed, in_folder, in_loop, other_side, uses_element
from voice.nlu.grounding.discourse import Cursor, Discourse, Scope, Thing
from voice.nlu.grounding.locations import Location
from voice.nlu.grounding.slots import SlotReader
from voice.nlu.intent import (
    Argument,
    Aside,
    Command,
    Doubt,
    ForEach,
    Form,
    If,
    Ignored,
    Intent,
    Narrowing,
    OnFailure,
    OrElse,
    Place,
    Proposal,
    Reader,
    Refused,
    Repeat,
    Span,
    Step,
    Topic,
    Unparsed,
    refusal,
    within,
)

Row = list[tuple[Timing, Node]]


@dataclass
class Compiled:
    intent: Intent
    """With its noun phrases taken apart, so that an answer can take the place of one name."""
    discourse: Discourse
    plan: Plan | None = None
    """As far as it is known. It can only be run if there are no doubts."""
    doubts: list[Doubt] = field(default_factory=list)
    cost: float = 0
    read_back: bool = False
    confidence: dict[int, float] = field(default_factory=dict)
    readers: dict[int, Reader] = field(default_factory=dict)
    """Like `confidence`, by call index."""
    commands: dict[int, Command] = field(default_factory=dict)
    """By their numbers in the Plan."""
    forms: dict[int, Form] = field(default_factory=dict)
    """The one that each of those was read by."""
    unparsed: list[tuple[Unparsed, Discourse]] = field(default_factory=list)

    @property
    def refused(self) -> bool:
        return not all(doubt.answerable for doubt in self.doubts)


def compile_intent(intent: Intent, opening: Discourse, slots: SlotReader) -> Compiled:
    walker = _Walker(Compiled(intent, opening, read_back=intent.read_back), slots)
    steps, root = walker.block(intent.steps)
    found = walker.found
    found.intent, found.cost = replace(intent, steps=steps), max(found.cost, intent.cost)
    found.plan = _with_policies(root, walker.policies, slots.sentences.phrasebook.catalog) if root else None
    if not (root or found.doubts):
        found.doubts.append(refusal("unknown", intent.transcript))
    return found


class _Walker:
    def __init__(self, found: Compiled, slots: SlotReader) -> None:
        self.found, self._slots, self._phrasebook = found, slots, slots.sentences.phrasebook
        self.policies: list[tuple[FailurePolicy, int | None]] = []
        """Each for one command's number, or for all."""
        self._view: View | None = None

    def block(self, steps: tuple[Step, ...]) -> tuple[tuple[Step, ...], Node | None]:
        row: Row = []
        refined = tuple(self._step(step, row) for step in steps)
        return refined, schedule(row, self._phrasebook.catalog) if row else None

    def _step(self, step: Step, row: Row) -> Step:
        """Adds its nodes to the row."""
        match step:
            case Command():
                return self._command(step, row)
            case Proposal():
                self._take(ground_proposal(step, self.found.discourse, self._phrasebook), step.reader, row)
            case If():
                return self._postposed(step, row) if step.postposed else self._branch(step, row)
            case ForEach():
                return self._loop(step, row)
            case OrElse():
                return self._or_else(step, row)
            case _:
                self._aside(step)
        return step

    def _aside(self, step: Aside) -> None:
        found, discourse = self.found, self.found.discourse
        match step:
            case OnFailure() if discourse.calls:
                self.policies.append((step.policy, None if step.whole else discourse.calls[-1].command))
            case Place():
                place = self._slots.read(Argument("", "folder", (step.folder,)), discourse)
                if place and not place.doubt and (folder := place.things[0].path):
                    found.discourse = in_folder(folder, discourse)
                else:
                    self._unknown(step)
            case Topic():
                found.discourse = self._with_topic(step, discourse)
            case Refused():
                found.doubts.append(step.doubt)
            case Unparsed():
                found.unparsed.append((step, discourse))
                found.discourse = discourse.forgetting()
                self._unknown(step)
            case Ignored(why="skipped"):  # A later "it" must not reach past it.
                found.discourse = replace(discourse.forgetting(), success=None, content=None, answer=None)
            case OnFailure() | Repeat() | Narrowing():
                self._unknown(step)

    def _with_topic(self, topic: Topic, discourse: Discourse) -> Discourse:
        """In "the draft is old, so delete it", "it" must not fall back on an earlier turn."""
        meaning = self._slots.read(Argument("", "items", topic.things), discourse)
        if meaning is None or meaning.doubt:
            return replace(discourse.forgetting(), cursor=_symbol_named(topic, discourse))
        things = meaning.things
        self.found.read_back |= any(thing.loose for thing in things)
        if len({thing.kind for thing in things}) == len(things):  # One is "it", and another may be "there".
            return discourse.forgetting().mentioning(*things)
        return replace(discourse, things=(Thing.of(things),) if all(one.path for one in things) else ())

    def _command(self, command: Command, row: Row) -> Command:
        found = self.found
        filled = chosen_form(command, found.discourse, self._slots)
        grounded = filled and ground_command(command, filled, found.discourse, self._slots)
        if not (filled and grounded):
            self._unknown(command)
            return command
        forms = (filled.form if _is_same(form, filled.form) else form for form in command.forms)
        found.commands[found.discourse.next_command] = refined = replace(command, forms=tuple(forms))
        found.forms[found.discourse.next_command] = filled.form
        self._take(grounded, command.reader, row)
        return refined

    def _take(self, grounded: GroundedCommand, reader: Reader, row: Row) -> None:
        found = self.found
        row += grounded.nodes
        found.discourse, self._view = grounded.after, grounded.view
        found.doubts += grounded.doubts
        found.cost += grounded.cost + costs.CLAUSE
        found.read_back |= grounded.read_back
        found.confidence |= grounded.confidence
        found.readers |= dict.fromkeys(grounded.confidence, reader)

    def _branch(self, step: If, row: Row) -> If:
        found = self.found
        condition = ground_condition(step.condition, found.discourse, self._slots)
        if condition is None:
            return self._without_condition(step)
        condition, depth = condition.negated(step.negate), len(found.discourse.scopes)
        found.doubts += condition.doubts
        scope = Scope("then", condition.after, condition.predicate, condition.on_success)
        found.discourse = replace(condition.after, scopes=(*condition.after.scopes, scope))
        then, first = self._side(step.then)
        return self._with_other_side(replace(step, then=then), condition, first, depth, row)

    def _postposed(self, step: If, row: Row) -> If:
        found, own, asked = self.found, Row(), len(self.found.doubts)
        self._view = None
        then = tuple(self._step(one, own) for one in step.then)
        condition = self._seen_before(step) if own else None
        if condition is None:
            return self._without_condition(replace(step, then=()))
        excused, depth = moot(tuple(found.doubts[asked:]), condition.checked), len(found.discourse.scopes)
        found.doubts = [*(doubt for doubt in found.doubts if doubt not in excused), *condition.doubts]
        found.cost -= costs.QUESTION * len(excused)
        found.discourse = after_postposed(condition, found.discourse)
        first = schedule(own, self._phrasebook.catalog)
        return self._with_other_side(replace(step, then=then), condition, first, depth, row)

    def _seen_before(self, step: If) -> GroundedCondition | None:
        if self._view is None or may_mean_the_text(step.condition, self._view, self._slots):
            return None
        seen = ((ground_condition(step.condition, one, self._slots), absence) for one, absence in seen_from(self._view))
        fitting = (
            one.negated(step.negate) for one, absence in seen if one and one.negated(step.negate).of_absence == absence
        )
        return next(fitting, None)

    def _with_other_side(self, step: If, condition: GroundedCondition, first: Node | None, depth: int, row: Row) -> If:
        found, second = self.found, None
        if step.otherwise is not None:
            found.discourse = other_side(found.discourse, depth)
            otherwise, second = self._side(step.otherwise)
            step = replace(step, otherwise=otherwise)
        found.discourse, self._view = closed(found.discourse, depth), None
        found.cost += condition.cost + costs.CLAUSE
        reader: Reader = next((one.reader for one in within(step.condition, Command)), "phrase")
        found.readers |= {
            one.index: reader for check in condition.checks for one in walk(check) if isinstance(one, Call)
        }
        if first:
            branch = Branch(condition=condition.predicate, then=first, otherwise=second)
            row.append(("after", in_sequence([*condition.checks, branch])))
        return replace(step, condition=condition.condition)

    def _without_condition(self, step: If) -> If:
        """Its sides are still walked, so that the reply can say that the rest was understood."""
        self._unknown(step.condition)
        self.block(step.then + (step.otherwise or ()))
        return step

    def _loop(self, step: ForEach, row: Row) -> ForEach:
        found, depth = self.found, len(self.found.discourse.scopes)
        if step.over:
            meaning = cited_list(step.over, found.discourse, self._phrasebook)
        else:
            meaning = self._slots.read(Argument("", "set", step.items), found.discourse)
        entered = meaning and in_loop(meaning.things, found.discourse)
        if not (meaning and entered):
            self._unknown(step.items)
            return step
        lookups, items, found.discourse = entered
        found.doubts += [meaning.doubt] if meaning.doubt else []
        found.cost += meaning.cost + costs.CLAUSE
        scope, doubts = found.discourse.scopes[-1], len(found.doubts)
        body, node = self._side(step.body)
        if node and len(found.doubts) == doubts and not any(uses_element(one, scope) for one in _outside_loops(node)):
            self._unknown(step.body)
        found.discourse, self._view = closed(found.discourse, depth), None
        if node:
            row.append(("after", in_sequence([*lookups, Loop(items=items, body=node)])))
        return replace(step, items=meaning.values, body=body)

    def _or_else(self, step: OrElse, row: Row) -> OrElse:
        first, second = Row(), Row()
        refined = OrElse(self._step(step.first, first), self._step(step.second, second))
        # Nobody knows yet which of the two will have run.
        self.found.discourse, self._view = replace(self.found.discourse.forgetting(), success=None, content=None), None
        if first and second:
            catalog = self._phrasebook.catalog
            row.append((first[0][0], Fallback(steps=(schedule(first, catalog), schedule(second, catalog)))))
        return refined

    def _side(self, steps: tuple[Step, ...]) -> tuple[tuple[Step, ...], Node | None]:
        doubts = len(self.found.doubts)
        refined, node = self.block(steps)
        if node is None and len(self.found.doubts) == doubts:
            self.found.doubts.append(refusal("clipped"))
        return refined, node

    def _unknown(self, part: object) -> None:
        span = next(within(part, Span), None)
        self.found.doubts.append(replace(refusal("unknown", span.said if span else ""), about=span))
        self.found.cost += costs.UNKNOWN


def _is_same(form: Form, refined: Form) -> bool:
    return form.phrase is refined.phrase and form.settings is refined.settings


def _outside_loops(body: Node) -> list[Node]:
    """Inside a loop of its own, the element is another."""
    inner = {id(one) for loop in walk(body) if isinstance(loop, Loop) for one in walk(loop.body)}
    return [one for one in walk(body) if isinstance(one, Call) and id(one) not in inner]


def _with_policies(root: Node, policies: list[tuple[FailurePolicy, int | None]], catalog: Catalog) -> Plan:
    tested = {index for node in walk(root) if isinstance(node, Branch) for index in _tested(node.condition)}
    tested |= set() if policies else only_looked_at(root, catalog)

    def own_policy(call: Call) -> Call:
        # A step whose success a condition asks about may fail: a false condition is no failure of the chain.
        call = FailurePolicy(action="continue").on_call(call) if call.index in tested else call
        for policy, command in policies:
            call = policy.on_call(call) if command == call.command else call
        return call

    plan = Plan(root=map_calls(root, own_policy))
    for policy, command in policies:
        plan = policy.on_plan(plan) if command is None else plan
    return plan


def _tested(predicate: Predicate) -> list[int]:
    match predicate:
        case Succeeded():
            return [predicate.index]
        case Not():
            return _tested(predicate.operand)
        case AllOf() | AnyOf():
            return [index for operand in predicate.operands for index in _tested(operand)]
    return []


def _symbol_named(topic: Topic, discourse: Discourse) -> Cursor | None:
    """ "parse_all is too slow. Who calls it?"."""
    defined = discourse.tree.snapshot.symbols.by_key
    found = [one for words in topic.things for one in defined.get(squash(words.span.said), ()) if one.kind != "setting"]
    if len(topic.things) > 1 or not found:
        return None
    first = found[0]
    # With several definitions, a line would pick one of them unasked.
    line = first.line if len(found) == 1 else 0
    return Cursor.at(
        Location(path=first.path, line=line, end_line=first.end_line if line else 0), first.name, leads=True
    )

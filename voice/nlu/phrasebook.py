"""What a pack says about language, and all the templates compiled for matching."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, TypeVar, get_args

from pydantic import Field, model_validator

from chains.model import Frozen, Json
from chains.plan.catalog import Catalog, ToolSpec
from chains.plan.conditions import Operator
from voice.language.grammar import Grammar
from voice.language.lexicon import Lexicon, english
from voice.language.templates import slots_in

Payload = TypeVar("Payload")


class Test(Frozen):
    """What makes a condition true: a field of the tool's result, compared with a value or with a slot."""

    field: str | None = None
    """With none, the condition is that the call succeeds."""
    operator: Operator = "=="
    value: Any = True
    slot: str | None = None
    negate: bool = False


class Recall(Frozen):
    """Something that a tool `keeps`."""

    of: str
    until: Literal["turn", "change", "replaced"] = "replaced"
    """It only counts in the next turn; or until anything is changed; or until another takes its place."""


class Phrase(Frozen):
    say: str
    """A template, whose slots are `{type:argument}`. Besides those in docs/packs.md, a type can be:

    - `message`: a text that ends at a comma, if a command follows. `query`: a text to search for.
    - `patterns`: a list, with each file type as its pattern. `any_type`, `whole_name`, `name_part`: filters, as lists.
    - `missing_file`: a `new_file` that is asked about if a name beside it is nearly the same.
    - `absent_file`: the name of a file that isn't there. `code_file`: a file with functions or classes.
    - `program`: a program line, with spoken paths matched to files. `ordinal`: "second" as 2, and "last" as -1.
    - `test_name`: a name as it was said, in a list. `test_title`: one with no word that could start a qualifier.
      `called_tests`: one that has a word such as "tests" in it.
    - `code`: words to write as code. `code_name`: a new identifier. `fragment`: words to find in code.
    - `line`: line numbers or "that line". `that_line`: only the latter. `following_line`: the next, for `implies`.
      `extent`: how many lines "the top" is.
    - `symbol`, `variable`: an identifier with one definition. `owner`: what holds one. `any_symbol`: one with any
      number of definitions. `indexed_symbol`, `indexed_variable`: only what the index has.
    - `suite` ("all the tests"), `pointer` ("that one") and `pronoun`, which give no value. `words`: any, for `builds`.
    - `loosely_named_LIST`: a `named_LIST` by some of its words, by sound, or as "it". Each entry is `{LIST: value}`.
    """
    sets: Json = Field(default_factory=dict)
    """Fixed arguments."""
    builds: Json = Field(default_factory=dict)
    """Arguments as templates over `slots` and the server's `given` values. If they can't be built, it doesn't match."""
    gathers: str | None = None
    """A slot whose several targets make one list for `builds`, and so one call."""
    implies: dict[str, str] = Field(default_factory=dict)
    """Arguments that stand for "it", each with its slot type, `parent` for the folder above, or `just_read`."""
    recalls: dict[str, Recall] = Field(default_factory=dict)
    """Arguments that come from what the session has kept. If it hasn't, the phrase doesn't match."""
    feeds: str | None = None
    """The tool that is really meant. This one is a read, whose result has all of that tool's arguments."""
    cost: float = 0
    """Makes it lose to another phrase that fits as well."""
    loose: bool = False
    """It takes nearly any words, so it gives way to a tool that the router is sure of."""
    unless_listed: str | None = None
    """It doesn't count while there is a live list of this name."""
    follows: bool = False
    """It only counts just after another command for its server: "go back"."""
    test: Test | None = None
    ask: str | None = None
    """The phrase lacks something: ask this, and add `then` to the sentence, with the reply in place of {answer}."""
    then: str = "{answer}"
    dictated: bool = False
    refuse: str | None = None
    """The phrase could mean two things: say this, and do neither."""
    read_back: bool = False
    """The phrase is a guess at what is meant, so the user hears the change first."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, data: Any) -> Any:
        return {"say": data} if isinstance(data, str) else data


class Frame(Phrase):
    """How the trained parser's labels become this tool's arguments. training/labels.yaml lists the acts and roles."""

    say: str = ""
    act: str
    takes: dict[str, str] = Field(default_factory=dict)
    """The roles that it needs, each with its slot: `item: "files:path"`. One with no slot need only be there."""
    may: dict[str, str] = Field(default_factory=dict)
    """The roles that it can do without."""
    cues: dict[str, Json] = Field(default_factory=dict)
    """The roles that only set arguments. A later one outweighs an earlier."""
    asks: dict[str, str] = Field(default_factory=dict)
    """The question for a needed role that wasn't said."""
    use: Literal["any", "condition", "set", "text"] = "any"
    """Other than as a command: only after "if", or to name the files or the text of another command."""
    inside: bool = False
    """It acts on all that the named folder holds."""


class Yields(Frozen):
    """Fields of the result that later words can refer to."""

    thing: str | None = None
    things: str | None = None
    content: str | None = None
    """What "its contents" or "the result" means. After a read it is by default the whole result."""
    places: str | None = None
    """A list of `{path, line, endLine, symbol}`. The first becomes "that file", "that line" and "that function"."""
    keeps_list: bool = False
    """Its `places` are only where it worked: "next one" still goes on through an earlier result's."""
    kind: Literal["file", "folder", "any"] = "file"
    """What the `things` are, unless the argument named by `kind_from` says otherwise."""
    kind_from: str | None = None
    limited_by: str | None = None
    """The argument for the most `things` to give. If that is 1, the one can be called "it"."""
    named_by: tuple[str, ...] = ()
    """Arguments with shell patterns that the `things` match. If only one name does, it can be called "it"."""


class Wording(Frozen):
    """One tool's part of a pack. `says` and `asks`, and their plurals, are Jinja templates."""

    phrases: tuple[Phrase, ...] = ()
    gists: tuple[Phrase, ...] = ()
    """Looser phrases, which lose to any other. A change is read back."""
    frames: tuple[Frame, ...] = ()
    conditions: tuple[Phrase, ...] = ()
    """What can follow "if" or "check whether"."""
    groups: tuple[Phrase, ...] = ()
    """Names for the set of things that the tool finds: "all the log files"."""
    texts: tuple[Phrase, ...] = ()
    """Names for the text that the tool reads: "the contents of a.txt"."""
    examples: tuple[str, ...] = ()
    """Requests for the tool, in plain words, which help the router to choose it."""
    routed: bool = True
    """Whether the router may call it, when no phrase fits."""
    here: tuple[str, ...] = ()
    """Arguments that default to the working directory."""
    in_file: str | None = None
    """The argument for the file that its lines and symbols are in. Unsaid, it is the symbol's or the conversation's."""
    dictation: dict[str, str] = Field(default_factory=dict)
    """An argument that is set to `typed` or `spoken` when another is unquoted words that may have to become code."""
    when_existing: Json = Field(default_factory=dict)
    """Arguments to add when the target exists, unless its slot asks for a new thing."""
    yields: Yields = Yields()
    searches: str | None = None
    """The argument that holds what it looks for. If it finds nothing, other servers' searches are offered."""
    keeps_focus: bool = False
    """Afterwards "it" is still what the tool started from, not what it made."""
    says: str | None = None
    """Over `arguments`, `result`, `before` and `said`. `summary()` is what would be said with no pack."""
    says_many: str | None = None
    asks: str | None = None
    asks_many: str | None = None


class ServerWording(Frozen):
    server: str
    routed: bool = True
    second_opinion: bool = False
    rules: dict[str, str] = Field(default_factory=dict)
    lists: dict[str, dict[str, Json]] = Field(default_factory=dict)
    vocabulary: tuple[str, ...] = ()
    tools: dict[str, Wording] = Field(default_factory=dict)
    given: Json = Field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    spec: ToolSpec
    wording: Wording
    phrase: Phrase
    given: Json


Use = Literal["phrases", "gists", "conditions", "groups", "texts"]
USES: tuple[Use, ...] = get_args(Use)
_GIST_COST = 0.8


class Phrasebook:
    """The packs' templates, for the tools that are in the catalog."""

    def __init__(self, packs: Iterable[ServerWording], catalog: Catalog, lexicon: Lexicon) -> None:
        self.catalog, self.packs = catalog, tuple(packs)
        self.wordings: dict[tuple[str, str], Wording] = {}
        self.grammars: dict[Use, Grammar[Entry]] = {use: Grammar() for use in USES if use != "gists"}
        self.frames = defaultdict[str, list[Entry]](list)
        """By act, in the order of the packs."""
        self._packs = {pack.server: pack for pack in self.packs}
        self._rules = {pack.server: lexicon.rules | pack.rules for pack in self.packs}
        self._entries: list[Entry] = []
        for pack in self.packs:
            for name, wording in pack.tools.items():
                if (pack.server, name) in catalog:
                    self.wordings[pack.server, name] = wording
                    self._add(pack, catalog[pack.server, name], wording)
                elif wording.says:  # Nobody can ask for an internal tool, but what it did is told.
                    self.wordings[pack.server, name] = wording

    def entry(self, server: str, tool: str, phrase: Phrase) -> Entry | None:
        """None if the tool has gone since the words were said."""
        spec, wording = self.catalog.get((server, tool)), self.wordings.get((server, tool))
        return Entry(spec, wording, phrase, self._packs[server].given) if spec and wording else None

    def list_entries(self, server: str) -> list[str]:
        """The templates of the entries in a pack's lists."""
        return [say for entries in self._packs[server].lists.values() for say in entries]

    @cached_property
    def slots(self) -> list[tuple[Entry, str, str]]:
        """Each with its type and name. Raises as `slots_in` does."""
        slots: list[tuple[Entry, str, str]] = []
        for entry in self._entries:
            phrase, server = entry.phrase, entry.spec.server
            if isinstance(phrase, Frame):
                found = [slot_of(slot) for slot in (phrase.takes | phrase.may).values() if slot]
            else:
                found = slots_in(phrase.say, self._rules[server], self._packs[server].lists)
            slots += [(entry, kind, name) for kind, name in found]
        return slots

    def _add(self, pack: ServerWording, spec: ToolSpec, wording: Wording) -> None:
        for use in USES:
            for phrase in getattr(wording, use):
                if use == "gists":
                    phrase = phrase.model_copy(update={"cost": phrase.cost + _GIST_COST, "read_back": True})  # noqa: PLW2901
                entry, grammar = (
                    Entry(spec, wording, phrase, pack.given),
                    self.grammars.get(use, self.grammars["phrases"]),
                )
                grammar.add(phrase.say, entry, self._rules[pack.server], pack.lists)
                self._entries.append(entry)
        for frame in wording.frames:
            entry = Entry(spec, wording, frame, pack.given)
            self.frames[frame.act].append(entry)
            self._entries.append(entry)


def slot_of(written: str) -> tuple[str, str]:
    """The type and the name in "files:path"."""
    kind, _, name = written.partition(":")
    return kind, name or kind


class Idioms:
    """The lexicon's templates."""

    def __init__(self, lexicon: Lexicon) -> None:
        def compiled(entries: Iterable[tuple[str, Payload]]) -> Grammar[Payload]:
            grammar = Grammar[Payload]()
            for template, payload in entries:
                grammar.add(template, payload, lexicon.rules, lexicon.lists)
            return grammar

        def plain(templates: Iterable[str]) -> Grammar[None]:
            return compiled((template, None) for template in templates)

        self.lexicon = lexicon
        self.separators = compiled((separator.say, separator) for separator in lexicon.separators)
        self.leading, self.opening = plain(lexicon.leading), plain([*lexicon.opening, *lexicon.leading])
        self.fronted_place = plain([lexicon.fronted_place])
        self.closing = compiled(
            [*((say, True) for say in lexicon.courtesy), *((say, False) for say in lexicon.trailing)]
        )
        self.names = plain(lexicon.names)
        self.kind_nouns = plain(["({noun}|{nouns})"])
        self.failure_rules = compiled((rule.say, rule) for rule in lexicon.failure_rules)
        self.references = compiled((reference.say, reference) for reference in lexicon.references)
        self.content_references = plain(lexicon.content_references)
        self.variable_references = plain(lexicon.variable_references)
        self.vague_texts = plain(lexicon.vague_texts)
        self.control = compiled((say, name) for name, say in lexicon.control.items())
        self.exceptions = plain([lexicon.exceptions])
        self.outcomes = compiled((outcome.say, outcome) for outcome in lexicon.outcomes)
        self.qualifiers = plain(lexicon.qualifiers)
        self.requests = compiled((say, name) for name, templates in lexicon.requests.items() for say in templates)
        self.several_undone = plain([lexicon.several_undone])
        self.agreement = plain([lexicon.answers.agree])
        self.affirmations = plain([lexicon.answers.agree, lexicon.answers.affirm])
        self.evasions = plain([lexicon.answers.evasions])
        self.existing_or_new = compiled([(lexicon.answers.existing, False), (lexicon.answers.new, True)])
        self.answer_lead = plain([lexicon.answers.lead])


@cache
def english_idioms() -> Idioms:
    return Idioms(english())

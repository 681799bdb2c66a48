"""Fit a pack to the tools that a server really has. What doesn't fit is left out and reported, never guessed at."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from hassil.parser import ParseError
from mcp.types import Tool, ToolAnnotations

from chains.model import Json
from chains.plan.catalog import Catalog, Recipe, RiskLevel, ToolSpec, Traits, highest
from chains.plan.templates import fill, holds, syntax_faults, texts_in
from gateway.settings import ServerOptions
from gateway.upstream.launch import Launch
from gateway.upstream.packfile import Pack, ToolEntry
from gateway.upstream.results import output_schemas
from gateway.upstream.searches import search_wording
from voice.language.lexicon import english
from voice.language.replies import syntax_fault
from voice.language.spelling import words_of
from voice.nlu import costs
from voice.nlu.grounding.builds import FUNCTIONS
from voice.nlu.grounding.listed import is_listed
from voice.nlu.grounding.offered import list_of
from voice.nlu.grounding.slots import SLOT_TYPES
from voice.nlu.phrasebook import USES, Phrase, Phrasebook, ServerWording

_RECIPE_SOURCES = {"arguments", "result", "before", "now", "callId"}


@dataclass
class Binding:
    specs: list[ToolSpec] = field(default_factory=list)
    wording: ServerWording | None = None
    faults: list[str] = field(default_factory=list)


def pack_for(
    name: str, launch: Launch, options: ServerOptions, own: Mapping[str, Pack], shipped: Mapping[str, Pack]
) -> Pack | None:
    """By what the user configured. It is only a candidate: `bind` judges each tool."""
    if options.pack is not None:
        return own.get(options.pack) or shipped.get(options.pack)
    words = {re.sub(r"(?<=.)(@|==|:)[^/\\]*$|\.exe$", "", word).replace("\\", "/") for word in launch.command}
    for packs in (own, shipped):
        named = [pack for pack in packs.values() if pack.server.casefold() == name.casefold()]
        launched = [
            pack for pack in packs.values() if any(f"/{one}/" in f"/{word}/" for one in pack.launches for word in words)
        ]
        if found := (named + launched if packs is own else launched + named):
            return found[0]
    return None


def unvouched(server: str, tool: Tool, trusted: bool = False) -> ToolSpec:
    hints = tool.annotations or ToolAnnotations()
    destroys = hints.destructive_hint is True
    if trusted and hints.read_only_hint and not destroys:
        traits = Traits(risk=RiskLevel.LOW, read_only=True)
    else:
        # It is asked about all the same, but a read has nothing to undo.
        routine = "{{ true }}" if hints.read_only_hint else None
        traits = Traits(idempotent=trusted and hints.idempotent_hint is True, destructive=destroys, routine_if=routine)
    return ToolSpec(
        server=server,
        name=tool.name,
        description=tool.description or "",
        input_schema=tool.input_schema,
        output_schema=output_schemas().get((server, tool.name)) or tool.output_schema or {},
        traits=traits,
        read_only_hint=hints.read_only_hint,
    )


def asked_about(spec: ToolSpec) -> ToolSpec:
    traits = spec.traits.at_risk(highest([spec.traits.risk, RiskLevel.HIGH]))
    return spec.model_copy(update={"traits": traits})


def bind_built_in(tools: Sequence[Tool], pack: Pack) -> Binding:
    specs = [
        unvouched(pack.server, tool).model_copy(
            update={"traits": pack.tools.get(tool.name, Traits()), "gives_way": tool.name not in pack.claims}
        )
        for tool in tools
    ]
    return Binding(specs, pack.wording)


def bind(server: str, tools: Sequence[Tool], pack: Pack | None, options: ServerOptions, given: Json) -> Binding:
    specs = {tool.name: unvouched(server, tool, options.trusted) for tool in tools}
    binding, entries = Binding(), dict[str, ToolEntry]()
    if pack:
        defaults = _filled_defaults(pack.defaults, given, binding.faults)
        rules = pack.rules | {"this_server": _spoken(server, pack)}
        wording = pack.wording.model_copy(update={"server": server, "rules": rules, "given": given | defaults})
        known = _recognised(tools, pack, options.pack is not None, binding.faults)
        for name in sorted(known):
            entry = _in_the_same_place(_fitted(known[name], specs[name], defaults, pack.needs_naming), specs)
            spec = specs[name].model_copy(
                update={"traits": entry, "input_schema": _optional(specs[name], entry.defaults)}
            )
            if faults := list(_faults(entry, spec, pack, known, specs, wording)):
                binding.faults += [f"The pack's entry for {name} is left out: {fault}" for fault in faults[:1]]
            else:
                specs[name], entries[name] = spec, entry
        # Where no signature fits, it is another server's pack, and has no say in what the router may do either.
        binding.wording = wording.model_copy(update={"tools": entries}) if known or not pack.signatures else None
    else:
        binding.wording = search_wording(server, _spoken(server, None), specs.values(), given)
    binding.specs = [spec.model_copy(update={"seconds": options.tool_seconds}) for spec in specs.values()]
    return binding


def _recognised(tools: Sequence[Tool], pack: Pack, vouched: bool, faults: list[str]) -> dict[str, ToolEntry]:
    """The entries whose tools are the ones that they describe, each raised by what its server warns of."""
    known = {}
    for tool in (tool for tool in tools if tool.name in pack.tools):
        if (signature := pack.signatures.get(tool.name)) and (mismatch := signature.mismatch(tool, vouched)):
            faults.append(f"{tool.name} isn't the tool that the {pack.server} pack describes: {mismatch}.")
            continue
        entry = pack.tools[tool.name]
        known[tool.name] = raised = _heeding(entry, tool.annotations or ToolAnnotations())
        if raised.read_only != entry.read_only or (raised.risk is RiskLevel.HIGH and entry.risk is not raised.risk):
            warning = "isn't read-only" if entry.read_only else "is destructive"
            faults.append(f"{tool.name} is asked about, since its server says that it {warning}.")
    return known


def _heeding(entry: ToolEntry, hints: ToolAnnotations) -> ToolEntry:
    reads = entry.read_only and hints.read_only_hint is not False and not hints.destructive_hint
    least = RiskLevel.LOW
    if hints.destructive_hint:
        least = RiskLevel.MEDIUM if entry.overwrites else RiskLevel.HIGH
    update: Json = {"risk": highest([entry.risk, least]), "read_only": reads}
    if entry.read_only and not reads:  # What the pack says that it touches no longer holds.
        update |= {"risk": highest([entry.risk, RiskLevel.HIGH]), "reads": None}
    return entry.model_copy(update=update | {"idempotent": entry.idempotent and hints.idempotent_hint is not False})


def _filled_defaults(defaults: Json, given: Json, faults: list[str]) -> Json:
    filled = {}
    for name, template in defaults.items():
        try:
            filled[name] = fill(template, **given)
        except LookupError as error:
            faults.append(f"The pack's default for {name} can't be worked out: {error}")
    return filled


def _fitted(entry: ToolEntry, spec: ToolSpec, shared: Json, needs_naming: bool | str) -> ToolEntry:
    arguments = spec.input_schema.get("properties", {})
    defaults = {name: value for name, value in shared.items() if name in arguments} | entry.defaults

    def on_this_server(phrase: Phrase) -> Iterator[Phrase]:
        say = f"({phrase.say}) {'<on_server>' if needs_naming else '[<on_server>]'}"
        named = phrase.model_copy(update={"say": say, "sets": defaults | phrase.sets})
        yield named
        if isinstance(needs_naming, str):
            cost = phrase.cost - costs.STANDING_IN
            yield named.model_copy(update={"say": phrase.say, "unless_listed": needs_naming, "cost": cost})

    # Whatever the pack says, a change that can't be undone is asked about. Only the settings can lower that.
    least = RiskLevel.LOW if entry.read_only or entry.undo else RiskLevel.HIGH
    said: Json = {use: tuple(one for each in getattr(entry, use) for one in on_this_server(each)) for use in USES}
    said["frames"] = tuple(one.model_copy(update={"sets": defaults | one.sets}) for one in entry.frames)
    return entry.model_copy(update={"defaults": defaults, "risk": highest([entry.risk, least]), **said})


def _in_the_same_place(entry: ToolEntry, specs: Mapping[str, ToolSpec]) -> ToolEntry:
    """A call that names another repository than the default must be looked at, and undone, in that one."""

    def inheriting(recipe: Recipe) -> Recipe:
        takes = specs[recipe.tool].input_schema.get("properties", {}) if recipe.tool in specs else {}
        inherited = {name: f"{{arguments.{name}}}" for name in entry.defaults if name in takes}
        later = tuple(map(inheriting, recipe.then))
        return recipe.model_copy(update={"arguments": inherited | recipe.arguments, "then": later})

    recipes = {"before": entry.before, "unchanged": entry.unchanged, "preview": entry.preview, "undo": entry.undo}
    return entry.model_copy(update={name: inheriting(recipe) for name, recipe in recipes.items() if recipe})


def _optional(spec: ToolSpec, defaults: Json) -> Json:
    schema = spec.input_schema
    if not defaults:
        return schema
    properties = {
        name: one | {"default": defaults[name]} if name in defaults and isinstance(one, dict) else one
        for name, one in schema.get("properties", {}).items()
    }
    return schema | {"properties": properties, "required": [n for n in schema.get("required", ()) if n not in defaults]}


def _faults(
    entry: ToolEntry,
    spec: ToolSpec,
    pack: Pack,
    known: Mapping[str, ToolEntry],
    present: Mapping[str, ToolSpec],
    wording: ServerWording,
) -> Iterator[str]:
    reads = [recipe for recipe in (entry.before, entry.unchanged, entry.reconcile, entry.preview) if recipe]
    reads += [Recipe(tool=spec.name, arguments=offer.arguments) for offer in entry.offers.values()]
    recipes = [*reads, *(entry.undo.calls if entry.undo else ())]
    yield from (f"the server has no tool called {one.tool}." for one in recipes if one.tool not in present)
    strangers = (one.tool for one in recipes if one.tool in pack.tools and one.tool not in known)
    yield from (f"it needs {tool}, which isn't the tool that the pack describes." for tool in strangers)
    # These reads are made before anything has been approved.
    unsafe = (one.tool for one in reads if not _only_reads(pack.tools.get(one.tool, Traits()), one.arguments))
    yield from (f"it reads with {tool}, which the pack doesn't mark readOnly." for tool in unsafe)
    warned = (one.tool for one in reads if one.tool in known and not _only_reads(known[one.tool], one.arguments))
    yield from (f"it reads with {tool}, which its server says isn't read-only." for tool in warned)
    phrases: list[Phrase] = [phrase for use in (*USES, "frames") for phrase in getattr(entry, use)]
    conditions = [entry.undoable, entry.fails_if, entry.inconclusive_if, *(recipe.when for recipe in recipes)]
    conditions += [entry.read_only_if, entry.low_risk_if, entry.routine_if, entry.undecided_if]
    conditions += entry.secret_if.values()
    conditions += [one for offer in entry.offers.values() for one in (offer.entries, *offer.added_by.values())]
    yield from (f"{one} must be an expression in {{{{ }}}}." for one in conditions if one and not one.startswith("{"))
    yield from syntax_faults([conditions, *(recipe.model_dump() for recipe in recipes)], _RECIPE_SOURCES)
    yield from syntax_faults([one.builds for one in phrases], {"slots", *wording.given, *FUNCTIONS})
    yield from filter(None, (syntax_fault(t) for t in (entry.says, entry.says_many, entry.asks, entry.asks_many) if t))
    arguments = spec.input_schema.get("properties", {})
    paths = (
        *(entry.reads or ()),
        *entry.changes,
        *entry.removes,
        *entry.reveals,
        *filter(None, [entry.diff_of]),
        *(r.argument for r in entry.risk_rules),
    )
    yield from (f"it has no argument called {name}." for name in paths if name not in arguments)
    offered = {name for one in known.values() for name in one.offers}
    yield from phrase_faults(wording.model_copy(update={"tools": {spec.name: entry}}), Catalog([spec]), offered)


def _only_reads(traits: Traits, arguments: Json) -> bool:
    """Arguments that are yet to be filled in could be anything."""
    fixed = not any("{" in text for text in texts_in(arguments))
    return traits.read_only or (fixed and holds(traits.read_only_if or "", arguments=arguments))


def phrase_faults(wording: ServerWording, catalog: Catalog, offered: Container[str] = ()) -> Iterator[str]:
    try:
        slots = Phrasebook([wording], catalog, english()).slots
    except (ValueError, ParseError, AssertionError, RecursionError) as error:
        yield f"a phrase can't be read: {error}"
        return
    for entry, kind, name in slots:
        phrase, arguments = entry.phrase, entry.spec.input_schema.get("properties", {})
        if (sort := list_of(kind)) and sort not in offered:
            yield f"no tool offers a list called {sort}, in: {phrase.say}"
        if kind not in SLOT_TYPES and not is_listed(kind) and not sort:
            yield f"{kind} is not a type of slot, in: {phrase.say}"
        fills_one = kind != "pronoun" and not phrase.builds and not (phrase.test and phrase.test.slot == name)
        if fills_one and name not in arguments:
            yield f"it has no argument called {name}, in: {phrase.say}"


def _spoken(server: str, pack: Pack | None) -> str:
    """As it is written, and as it is said: "my-git" is also "my git"."""
    forms = {" ".join(words_of(server)), " ".join(re.findall(r"[^\W_]+", server.casefold()))}
    forms |= {server.casefold()} if re.fullmatch(r"[\w .-]+", server) else set()
    forms |= set(pack.heard_as) if pack and server.casefold() == pack.server.casefold() else set()
    return f"({'|'.join(sorted(form for form in forms if form)) or 'that'})"

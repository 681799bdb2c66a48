"""What a JSON Schema tells about each argument: its type, its sort, its unit and its format."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from chains.model import Json
from voice.nlu.parsers.router.places import codes
from voice.nlu.parsers.router.quantities import Unit, units
from voice.nlu.parsers.router.wordlists import measures, requests, stem
from voice.nlu.parsers.router.words import Text, name_words

Family = Literal["number", "string", "choice", "flag", "unsayable"]
_MOST_DEPTH, _MOST_DESCRIBED = 3, 400
_FAMILIES: dict[str, Family] = {"integer": "number", "number": "number", "string": "string", "boolean": "flag"}
_DATE_FORMAT = re.compile(r"\b(yyyy|mm|dd)([-/. ])(mm|dd)\2(yyyy|yy|mm|dd)", re.IGNORECASE)
_QUOTED = re.compile(r"""(?<!\w)['"`]([^'"`]{1,40})['"`]""")
_GLOSS = r"""(?<![\w.-])['"]?(\d+)['"]? ?(?:{cues}) ?(?:an? )?['"]?([^\W\d][^,.;()'"]*?)(?=[,.;()'"]| (?:and|or) |$)"""
_TWO_PART_NAME = re.compile(r"[A-Z][a-z]+, [A-Z]\w+")
CELLS = re.compile(r"(?:\w+!)?\$?[a-z]{1,3}\$?\d+(?::\$?[a-z]{1,3}\$?\d+)?", re.IGNORECASE)
ISO = "iso"


@dataclass(frozen=True, eq=False)
class Parameter:
    path: tuple[str, ...]
    """More than one name for a field of an object."""
    schema: Json
    """Of one item, if it is a list."""
    description: str
    required: bool
    many: bool
    outer: Json
    row: int = 0
    """For a field of a list's items, how many names of its path lead to the list."""
    integral: bool = False
    """Its own object requires it, though that object may be optional."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @cached_property
    def words(self) -> list[str]:
        return [word for part in self.path for word in name_words(part)]

    @cached_property
    def choices(self) -> list[Any]:
        listed = self.schema.get("enum", [self.schema["const"]] if "const" in self.schema else [])
        return [value for value in listed if value is not None]

    @cached_property
    def labels(self) -> dict[str, Any]:
        """Its listed values, by the words for them: "1 for cleaning" is "cleaning", and "fr" is "french" too."""
        known = requests()
        if self.whole and (self.choices or not known.coded_names.isdisjoint(self.words[-1:])):
            glosses = re.findall(_GLOSS.format(cues="|".join(known.gloss_cues)), self.description)
            if not glosses[1:]:
                return {}
            # In "1 for roof repair, 2 for car repair", "repair" tells nothing.
            common = set.intersection(*(set(words.split()) for _, words in glosses))
            return {
                " ".join(w for w in words.split() if w not in common) or words: int(code) for code, words in glosses
            }
        labels = {value: value for value in self.choices} if all(isinstance(one, str) for one in self.choices) else {}
        if "language" in self.sorts:
            labels |= {name: code for name, code in codes("languages").items() if code in labels}
        return labels

    @cached_property
    def family(self) -> Family:
        # Some schemas list numbers, or true and false, as strings.
        listed = {str(value).lower() for value in self.choices} - requests().indifferent
        if listed == {"true", "false"}:
            return "flag"
        if self.labels:
            return "number" if listed and all(map(str.isdecimal, listed)) and not self.whole else "choice"
        family = _FAMILIES.get(_type(self.schema) or ("number" if self.choices else "string"), "unsayable")
        return "unsayable" if family == "flag" and self.many else family

    def listed_as(self, value: object) -> Any:
        """The number or flag as the schema lists it, or None if it doesn't."""
        alike = (one for one in self.choices if one == value or str(one).lower() == str(value).lower())
        return next(alike, None) if self.choices else value

    @property
    def whole(self) -> bool:
        return _type(self.schema) == "integer"

    @cached_property
    def gist(self) -> list[str]:
        """The telling words of the description, up to where it turns to samples and defaults."""
        known = requests()
        cues = [*known.sample_cues, *known.default_cues]
        words = Text(self.description[: min(_positions(self.description, cues), default=None)]).words
        return [word.lower for word in words if word.content and word.lower and word.lower not in known.vague_names]

    @cached_property
    def samples(self) -> list[str]:
        """Values that the schema shows."""
        shown = [self.outer.get("default"), *self.outer.get("examples", [])]
        found = [value for value in shown if isinstance(value, str)] + _QUOTED.findall(self.description)
        cues = "|".join(map(re.escape, requests().sample_cues))
        if tail := re.search(rf"(?<!\w)(?:{cues})(?!\w)[:,]?([^'\"]+?)(?:\)|\.\s|\.?$)", self.description, re.I):
            found += re.split(r",|\bor\b|\band\b|\betc\b", tail[1])
        return [value for value in dict.fromkeys(value.strip(" .") for value in found) if 0 < len(value) <= 40]

    @cached_property
    def sorts(self) -> frozenset[str]:
        by_format = {"date": "time", "date-time": "time", "time": "time", "email": "email", "uri": "link"}
        if self.schema.get("format") in by_format:
            return frozenset([by_format[self.schema["format"]]])
        if not requests().id_names.isdisjoint(self.words[-1:]) or self.mentions(requests().selector_cues):
            return frozenset(["code"])
        if self.name == requests().cell_range or any(":" in one and CELLS.fullmatch(one) for one in self.samples):
            return frozenset(["cells"])
        own = [word for word in self.words if word not in requests().vague_names]
        for words in (own, self.gist[:3], self.words):
            stems = set(map(stem, words))
            if found := {name for name, sort in requests().sorts.items() if stems & set(map(stem, sort.names))}:
                found -= {"time"} if "zone" in found else set()
                # Dictation doesn't come in numbered parts.
                found -= {"passage"} if self.name[-1:].isdecimal() else set()
                # An album is no dictation for being described as a title.
                found -= {"passage"} if "title" in found and words is not own else set()
                return frozenset(found)
        return frozenset()

    @cached_property
    def roles(self) -> frozenset[str]:
        for words in (self.words, self.gist[:1]):
            said = {*words, *map(stem, words)}
            if found := frozenset(name for name, role in requests().roles.items() if role.names & said):
                return found
        return frozenset()

    @cached_property
    def unit(self) -> Unit | None:
        """The one unit that its name, or else its description, speaks of."""
        plural = [word for word in self.gist if len(word) > 1 and word not in measures().ordinals]
        for words in ([word for word in name_words(self.path[-1]) if word.endswith("s") or len(word) == 2], plural):
            if found := {units()[word] for word in words if word in units()}:
                return found.pop() if len(found) == 1 else None
        return None

    @cached_property
    def dimensions(self) -> frozenset[str]:
        named = {name for name, one in measures().dimensions.items() if one.names & {*self.words, *self.gist[:1]}}
        return frozenset([self.unit.dimension] if self.unit else named)

    @cached_property
    def takes_fraction(self) -> bool:
        """Whether 5% is 0.05 to it."""
        if self.whole or self.schema.get("maximum", 1) > 1:
            return False
        return self.mentions(requests().fraction_cues) or not self.mentions(requests().percent_cues)

    @cached_property
    def time_format(self) -> str | None:
        """For strftime, or ISO. None takes a date as it was said."""
        declared = {"date": "%Y-%m-%d", "date-time": ISO, "time": "%H:%M:%S"}.get(self.schema.get("format", ""))
        if declared or self.family != "string":
            return declared
        clock = re.search(r"(.?)hh:mm(:ss)?", self.description, re.IGNORECASE)
        hours = ("%H:%M:%S" if clock[2] else "%H:%M") if clock else ""
        if day := _DATE_FORMAT.search(self.description):
            days = day[2].join(measures().format_parts[part.lower()] for part in day.group(1, 3, 4))
            return days + (("T" if clock[1] == "T" else " ") + hours if clock else "")
        if re.search(r"ISO.?8601|RFC.?3339", self.description):
            return "%Y-%m-%d" if self.words[-1:] == ["date"] and "time" not in self.description else ISO
        return hours or None

    @cached_property
    def wants_region(self) -> bool:
        """It takes a city with its state or country."""
        shown = any(_TWO_PART_NAME.search(one) for one in self.samples)
        return self.mentions(requests().region_cues) or (shown and "place" in self.sorts)

    @cached_property
    def coded(self) -> bool:
        return self.mentions(requests().code_cues)

    @cached_property
    def sample_keys(self) -> dict[str, str]:
        return {sample_key(sample): sample for sample in reversed(self.samples)}

    def mentions(self, cues: Iterable[str]) -> bool:
        return any(True for _ in _positions(f"{' '.join(self.words)} {self.description}", cues))


def sample_key(said: str) -> str:
    """What two ways of writing one value have in common. "C#" isn't "C"."""
    return stem(re.sub(r"[ _-]", "", said).casefold())


def parameters(schema: Json) -> list[Parameter]:
    return list(_fields(schema, schema, (), True, 0))


def empty_objects(schema: Json, root: Json | None = None, depth: int = 0) -> Json:
    """The required objects that need no fields of their own, as they are when nothing is said of them."""
    found = {}
    for name, own, required in _properties(schema, root or schema):
        if required and (_type(own) == "object" or "properties" in own) and depth < _MOST_DEPTH:
            found[name] = empty_objects(own, root or schema, depth + 1)
    return found


def _properties(schema: Json, root: Json) -> Iterator[tuple[str, Json, bool]]:
    properties, listed = schema.get("properties"), schema.get("required")
    for name, raw in properties.items() if isinstance(properties, dict) else ():
        yield name, _plain(raw, root), isinstance(listed, list) and name in listed


def _fields(schema: Json, root: Json, path: tuple[str, ...], needed: bool, row: int) -> Iterator[Parameter]:
    for name, own, integral in _properties(schema, root):
        many = _type(own) == "array"
        item = _plain(own.get("items", {}), root) if many else own
        if item.get("properties") and len(path) < _MOST_DEPTH and not (many and row):
            yield from _fields(item, root, (*path, name), needed and integral, len(path) + 1 if many else row)
        elif many or _type(own) != "object" or own.get("required"):
            described = str(own.get("description") or item.get("description") or "")[:_MOST_DESCRIBED]
            yield Parameter((*path, name), item, described, needed and integral, many, own, row, integral)


def _plain(schema: Any, root: Json, depth: int = 0) -> Json:
    """With a local reference followed, and the first alternative that isn't null taken."""
    if not isinstance(schema, dict) or depth > _MOST_DEPTH:
        return {}
    inner: Any = None
    if str(schema.get("$ref")).startswith("#/"):
        inner = root
        for part in schema["$ref"].split("/")[1:]:
            inner = inner.get(part) if isinstance(inner, dict) else None
    for key in ("anyOf", "oneOf", "allOf"):
        options = [one for one in schema.get(key, []) if isinstance(one, dict) and one.get("type") != "null"]
        if options:
            constants = [one["const"] for one in options if "const" in one]
            inner = {"enum": constants} if len(constants) == len(options) else options[0]
    return _plain(inner, root, depth + 1) | schema


def _type(schema: Json) -> str:
    kind = schema.get("type", "")
    return str(next((one for one in kind if one != "null"), "") if isinstance(kind, list) else kind)


def _positions(text: str, cues: Iterable[str]) -> Iterator[int]:
    for cue in cues:
        if found := re.search(rf"(?<![a-z]){re.escape(cue)}(?![a-z])", text, re.IGNORECASE):
            yield found.start()

"""Decide which path one name means: one that exists, or a new one exactly as it was said."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from chains.plan.footprint import is_within
from chains.plan.references import Constant, PathIn, Variable, join_path
from voice.language.spelling import exactly_written, looks_like_file, squash
from voice.nlu import costs
from voice.nlu.grounding.aliases import PREFIX
from voice.nlu.grounding.discourse import Discourse, Meaning, Thing
from voice.nlu.grounding.index import Fit, Pronounce, is_slip
from voice.nlu.intent import Doubt, Kind
from voice.nlu.sentence import Sentence

Harm = Literal["", "alters", "destroys"]
_MOST_OPTIONS = 4
_HERE, _BELOW, _ELSEWHERE = range(3)
_COST = {Fit.EXACT: 0, Fit.RESPELLED: 0.05, Fit.ALIAS: 0.1, Fit.STEM: 0.2, Fit.SAME_SOUND: 0.7, Fit.NEAR_SOUND: 2.0}
_CONFIDENCE = {
    Fit.EXACT: 1.0,
    Fit.RESPELLED: 0.98,
    Fit.ALIAS: 0.95,
    Fit.STEM: 0.9,
    Fit.SAME_SOUND: 0.85,
    Fit.NEAR_SOUND: 0.7,
}
_ANCHORS = ("./", "../", "/")
"""A path that starts with one is matched to nothing else."""
_SHELL_MARKS = ("-", "$", "~")
"""A shell would take these for an option, a variable or the home folder, and so may the user."""


@dataclass(frozen=True)
class Wanted:
    """What a type of slot accepts."""

    kind: Kind | None = None
    exists: Literal["must", "new", "either", "unknown"] = "must"
    """`either` prefers a thing that exists. `unknown` is for asking whether it does."""
    many: bool = False
    evident: bool = True
    """A new name must show what it is, by an extension or by a word like "folder"."""
    nearby: bool = False
    """Only look in the working directory."""
    exact: bool = False
    """Only a whole name that exists, as it is spelled."""
    implied: bool = False
    """Nothing in the words says that it is to be new."""
    only_looks: bool = False
    """The command changes nothing."""
    harm: Harm = ""
    """What the command does to it. The worse that is, the less is guessed."""
    removes: bool = False
    """The command deletes, moves or renames it."""
    copies: bool = False
    defines: bool = False
    """Only a file with functions or classes in it."""
    taken: frozenset[str] = frozenset()
    """Paths that the command's other slots name."""


@dataclass(frozen=True)
class Mention:
    """Where a name stands in its sentence, and what the words around it said of it."""

    start: int
    end: int
    phrase: tuple[int, int]
    """The whole noun phrase that it is part of."""
    kind: Kind | None = None
    bare: bool = False
    place: Thing | None = None
    noun_follows: bool = False
    extension: str = ""


class PathFinder:
    def __init__(self, sentence: Sentence, pronounce: Pronounce) -> None:
        self._sentence, self._pronounce = sentence, pronounce

    def read(self, name: Mention, wanted: Wanted, discourse: Discourse) -> Meaning | None:
        if name.kind and wanted.kind and name.kind != wanted.kind:
            return None
        if wanted.exists == "new":
            return self._unless_a_twin(self._new(name, wanted, discourse), name, wanted, discourse)
        found = self._existing(name, wanted, discourse)
        if wanted.exact:
            return found if found and found.confidence == 1 else None
        if wanted.exists == "must" or (found and not found.doubt):
            return found
        new = self._new(name, wanted, discourse)
        if not (found and found.doubt and new and (path := new.things[0].path)):
            return new or found
        if found.doubt.reason == "which":
            return replace(found, doubt=replace(found.doubt, options=(*found.doubt.options, path)))
        if wanted.exists == "unknown":
            return new
        # By ear, any name that is close to an existing one may be a mishearing.
        unsure = found.doubt.reason != "didYouMean" or self._sentence.spoken
        near = [one for one in found.doubt.options if unsure or is_slip(*map(posixpath.basename, (path, one)))]
        return self._unless_a_twin(new, name, replace(wanted, implied=True), discourse, near)

    def _unless_a_twin(
        self, new: Meaning | None, name: Mention, wanted: Wanted, discourse: Discourse, near: Sequence[str] = ()
    ) -> Meaning | None:
        """Ask before a file or a folder is made in passing, if one with nearly its name is there."""
        sentence, tree = self._sentence, discourse.tree
        text = sentence.name(name.start, name.end)
        if new is None or new.doubt or (path := new.things[0].path) is None:
            return new
        if path in tree:
            return replace(new, cost=new.cost + costs.NEW_NAME_WORD * wanted.implied)
        first = path
        while (parent := posixpath.dirname(first)).strip("/") and parent not in tree:
            first = parent
        said_new = not sentence.lexicon.novelties.isdisjoint(sentence.words[name.phrase[0] : name.start])
        if text.startswith(_ANCHORS) or (first == path and (said_new or not wanted.implied)):
            return new
        twins = tree.twins(first, wanted.kind if first == path else "folder", sentence.lexicon.spelling)
        if not (options := list(dict.fromkeys([*near, *(twin + path[len(first) :] for twin in twins)]))):
            return new
        doubt = Doubt("twin", text, (*options[:_MOST_OPTIONS], path), discourse.cwd, path=path)
        return Meaning(new.things, costs.QUESTION + costs.UNKNOWN_WORD * (name.end - name.start), 0, doubt)

    def is_plausible(self, name: Mention) -> bool:
        """Whether the words could be a name at all, when nothing that exists vouches for them."""
        sentence, lexicon = self._sentence, self._sentence.lexicon
        if sentence.is_quoted(name.start, name.end):
            return bool(sentence.tokens[name.start].text.strip())
        words, written = sentence.words[name.start : name.end], sentence.name(name.start, name.end).split()
        if exact := exactly_written(sentence.tokens[name.start : name.end], lexicon.spelling):
            # The "in" of "in snake case" and the letter "i" start no other part of the sentence.
            others = [word for word in words if len(word) > 1 and word in lexicon.barriers]
            sound = len(others) <= 1 and lexicon.spelling.style_leads.issuperset(others) and "*" not in exact
            nouns = any(sentence.whole(sentence.idioms.kind_nouns, at, at + 1) for at in (name.start, name.end - 1))
            described = name.bare and (nouns or words[0] in lexicon.determiners)
            return sound and not described and not sentence.hidden_command(name.start, name.end)
        unfinished = words[-1] in lexicon.list_joiners | lexicon.articles or (
            len(words) > 1 and words[-1] in lexicon.spelling.symbols
        )
        if "" in words or unfinished or words[0] in lexicon.list_joiners or lexicon.barriers.intersection(words):
            return False
        if sentence.hidden_command(name.start, name.end) or any(map(looks_like_file, written[:-1])):
            return False
        if any(word.startswith(_SHELL_MARKS) or "*" in word for word in written):
            return False
        if len(written) > 1 and any(f" {stop} " in f" {' '.join(words)} " for stop in lexicon.name_stops):
            return False
        if len(written) > 1 and self._may_hold_a_command(name):
            return False
        if not name.bare:
            return True
        spelled_out = len(words) > 1 and words[1] in lexicon.spelling.symbols
        # "The top of todo.txt" is a part of a file, and no name. After "called", it would be one.
        describes = lexicon.determiners.intersection(words[spelled_out:]) - lexicon.list_joiners
        # In "a scripts folder", the first noun is the name.
        is_noun = sentence.whole(sentence.idioms.kind_nouns, name.end - 1, name.end) and not (
            name.noun_follows and name.kind == "folder" and len(words) == 1 and words[0].endswith("s")
        )
        return not (describes or words[0] in lexicon.vague_names or is_noun)

    def _may_hold_a_command(self, name: Mention) -> bool:
        """In "create a.txt and then minify app.js", the last two words are no name, nor a part of one."""
        sentence = self._sentence
        opens = name.bare and name.start > 0 and name.start in sentence.likely_openings
        return (opens and sentence.may_be_command(name.start, name.end)) or sentence.runs_into_a_command(
            name.start, name.end
        )

    def new_name_cost(self, name: Mention) -> float:
        return costs.NEW_NAME + costs.NEW_NAME_WORD * self._sentence.name(name.start, name.end).count(" ")

    def swallowing_cost(self, name: Mention, discourse: Discourse) -> float:
        """With no pause, "a folder called old back up a.txt" is two commands, if the second can be read."""
        words, lexicon = self._sentence.words[name.start : name.end], self._sentence.lexicon
        verb = next((at for at in range(1, len(words) - 1) if words[at] in lexicon.verbs), None)
        if verb is None:
            return 0
        names = looks_like_file(words[-1]) or squash(words[-1]) in discourse.tree.snapshot.by_name
        has_object = words[verb + 1] in lexicon.articles or (names and words[verb] not in lexicon.program_verbs)
        return costs.NO_SEPARATOR * has_object

    def _new(self, name: Mention, wanted: Wanted, discourse: Discourse) -> Meaning | None:
        text = self._sentence.name(name.start, name.end)
        conventional = text in self._sentence.lexicon.spelling.conventional
        shown: Kind | None = (
            "folder" if text.endswith("/") else "file" if looks_like_file(text) or conventional else None
        )
        kind = name.kind or shown
        if not self.is_plausible(name) or (name.noun_follows and kind == "file" and not shown):
            return None
        if wanted.evident and (kind != wanted.kind if wanted.kind else not (kind == "file" or "/" in text.strip("/"))):
            return None
        quoted = self._sentence.is_quoted(name.start, name.end)
        if not quoted and self._runs_on(name, text):
            return None
        folder = posixpath.dirname(text)
        garbled = folder.strip("./") and (folder.endswith(".") or looks_like_file(folder))
        if self._sentence.spoken and garbled and join_path(discourse.cwd, folder) not in discourse.tree:
            return None  # A stray "dot" would make a folder.
        if name.extension and not shown and not quoted:
            text += name.extension
        if " " in text and not quoted and (not kind or (name.bare and wanted.exists == "either")):
            return None
        cost = 0 if quoted else self.new_name_cost(name) + self.swallowing_cost(name, discourse)
        return Meaning((_placed(text, name.place, kind, discourse),), cost)

    def _runs_on(self, name: Mention, text: str) -> bool:
        """Other words have been taken into the name: past a typed comma, or several with no "called" before them."""
        inner = self._sentence.tokens[name.start : name.end - 1]
        parted = not self._sentence.spoken and any(token.mark == "," for token in inner)
        return " " in text and (parted or (name.bare and name.kind is None and text.count(" ") > 1))

    def _existing(self, name: Mention, wanted: Wanted, discourse: Discourse) -> Meaning | None:
        sentence, tree, kind = self._sentence, discourse.tree, name.kind or wanted.kind
        text = sentence.name(name.start, name.end).rstrip("/") or "/"
        literal = _placed(text, name.place, kind, discourse)
        alias = discourse.variables.get(PREFIX + " ".join(sentence.words[name.phrase[0] : name.end]))
        if alias and alias in tree and not name.place and kind in (None, tree.kind(alias)):
            return Meaning((discourse.at(alias, tree.kind(alias)),))
        variable = discourse.variables.get(text.lower())
        if isinstance(variable, str) and variable in tree and not name.place and kind in (None, tree.kind(variable)):
            return Meaning((Thing(Variable(name=text.lower()), variable, tree.kind(variable)),))
        if literal.path is None:  # It is in a folder that only the run will tell.
            return Meaning((literal,), self.new_name_cost(name)) if self.is_plausible(name) else None
        if text.startswith(_ANCHORS) or text in (".", ".."):
            actual = tree.kind(literal.path)
            fits = " " not in text or sentence.is_quoted(name.start, name.end) or literal.path in tree
            if (
                fits
                and (kind is None or actual in (kind, None))
                and (actual or kind != "folder" or not looks_like_file(text))
            ):
                return Meaning((replace(literal, kind=actual or kind),), 0 if actual else costs.NEW_NAME_WORD)
            return None
        return self._matched(name, text, literal, wanted, discourse)

    def _matched(
        self, name: Mention, text: str, literal: Thing, wanted: Wanted, discourse: Discourse
    ) -> Meaning | None:
        sentence, tree, kind = self._sentence, discourse.tree, name.kind or wanted.kind
        assert literal.path is not None
        base = (name.place.path if name.place else None) or discourse.cwd
        home = posixpath.dirname(literal.path) or "."
        near = {home} | ({discourse.browsed.path} if discourse.browsed and not name.place else set())

        def distance(path: str) -> int:
            return (
                _HERE if (posixpath.dirname(path) or ".") in near else _BELOW if is_within(path, base) else _ELSEWHERE
            )

        def allowed(path: str) -> bool:
            reach = _HERE if wanted.nearby and "/" not in text else _BELOW if name.place else _ELSEWHERE
            return distance(path) <= reach and (kind is None or tree.kind(path) in (kind, None))

        found = [(path, fit) for path, fit in tree.spelled(text, sentence.lexicon.spelling) if allowed(path)]
        if literal.path in tree and allowed(literal.path):
            found.append((literal.path, Fit.EXACT))
        if not found and name.kind == "file" and (only := self._only_of_its_type(text, allowed, discourse)):
            return Meaning((replace(discourse.at(only, "file"), loose=True),), _COST[Fit.SAME_SOUND])
        plausible = self.is_plausible(name)
        if not found and plausible:
            evident = looks_like_file(text) or "/" in text or name.kind is not None
            evident |= tree.uncertain and self._was_given_to_a_program(text, discourse)
            if tree.may_hide(literal.path) and evident and (kind != "folder" or not looks_like_file(text)):
                return Meaning((literal,), self.new_name_cost(name) + costs.NEW_NAME_WORD, _CONFIDENCE[Fit.STEM])
            found = tree.similar(text, allowed, self._pronounce)
        if not found:
            return self._not_found(name, text, literal, discourse) if plausible else None
        sure_enough = Fit.NEAR_SOUND if sentence.spoken and wanted.exists != "unknown" else Fit.SAME_SOUND
        if not sentence.spoken and (looks_like_file(text) or wanted.exists != "must"):
            sure_enough = Fit.STEM  # Somebody who types a whole file name means that name.
        found = [(path, fit if self._may_mean(name, path, fit, wanted) else Fit.GUESS) for path, fit in found]
        rank = min((distance(path), fit) for path, fit in found)
        best = [path for path, fit in found if (distance(path), fit) == rank or fit is rank[1] is Fit.GUESS]
        best = list(dict.fromkeys(best))
        thing = discourse.at(best[0], tree.kind(best[0]))
        sure = rank[1] <= sure_enough and not (wanted.harm and rank[0] == _ELSEWHERE)
        if len(best) == 1 and sure:
            loose = rank[1] is Fit.NEAR_SOUND if sentence.spoken else rank[1] not in (Fit.EXACT, Fit.STEM)
            # "Dockerfile" is a whole name too, so it may not mean Dockerfile.dev. "The notes" is none.
            described = name.start > 0 and sentence.words[name.start - 1] in sentence.lexicon.articles
            loose |= rank[1] is Fit.STEM and not (sentence.spoken or described)
            # A whole name that only stands for another, or sounds like it, may have been meant as a new one.
            loose |= looks_like_file(text) and rank[1] is Fit.ALIAS
            loose |= looks_like_file(text) and rank[1] is Fit.SAME_SOUND and wanted.exists == "either"
            return Meaning((replace(thing, loose=loose),), _COST[rank[1]], _CONFIDENCE[rank[1]])
        reason = "which" if sure else "notHere" if rank[1] <= sure_enough else "didYouMean"
        doubt = Doubt(reason, text, tuple(best[:_MOST_OPTIONS]), discourse.cwd, path=literal.path)
        return Meaning((literal,), costs.QUESTION + costs.UNKNOWN_WORD * (name.end - name.start), 0, doubt)

    def _only_of_its_type(self, said: str, allowed: Callable[[str], bool], discourse: Discourse) -> str | None:
        """ "The Rust file"."""
        endings, tree = self._sentence.lexicon.file_types.get(said.lower()), discourse.tree
        typed = (path for path in tree.snapshot.kinds if path.rpartition(".")[2] in endings) if endings else ()
        found = list(islice((path for path in typed if allowed(path) and path in tree), 2))
        return found[0] if len(found) == 1 else None

    def _may_mean(self, name: Mention, path: str, fit: Fit, wanted: Wanted) -> bool:
        """Whether the name can be taken for that path with no question. One that is written out is exact."""
        sentence = self._sentence
        text = sentence.name(name.start, name.end).rstrip("/")
        tail = "/".join(path.split("/")[-1 - text.count("/") :])
        given, actual = (unicodedata.normalize("NFC", one) for one in (text, tail))
        if fit is Fit.STEM and not looks_like_file(given):
            actual = posixpath.splitext(actual)[0]
        if fit is Fit.EXACT or given == actual:
            return True
        if sentence.spoken or name.end - name.start > 1:
            numbers, its_numbers = (re.findall(r"\d+", one) for one in (given, actual))
            regrouped = numbers != its_numbers and "".join(numbers) == "".join(its_numbers)
            return wanted.only_looks or not (regrouped or (fit is Fit.STEM and looks_like_file(given)))
        if sentence.is_quoted(name.start, name.end):
            return False
        return given.isalpha() or (wanted.only_looks and given.casefold() == actual.casefold())

    def _was_given_to_a_program(self, text: str, discourse: Discourse) -> bool:
        """ "Run mkdir out and go into out"."""
        catalog = self._sentence.phrasebook.catalog
        programs = (call for call in discourse.calls if catalog[call.server, call.tool].traits.program)
        return any(text in call.text.split()[2:] for call in programs)

    def _not_found(self, name: Mention, text: str, literal: Thing, discourse: Discourse) -> Meaning:
        evident = looks_like_file(text) or "/" in text or name.kind is not None
        reason = "noFolder" if literal.kind == "folder" else "noFile"
        if literal.path and literal.path in discourse.tree:
            reason, evident = "wrongKind", False
        doubt = Doubt(reason, text, (), discourse.cwd, evident, path=literal.path)
        cost = costs.NOT_FOUND + costs.NEW_NAME_WORD * (text.count(" ") + (not evident))
        return Meaning((literal,), cost, 0, doubt)


def _placed(text: str, place: Thing | None, kind: Kind | None, discourse: Discourse) -> Thing:
    if place is None:
        return discourse.at(join_path(discourse.cwd, text), kind)
    path = None if place.path is None else join_path(place.path, text)
    if isinstance(place.value, Constant):
        return Thing(Constant(value=path or ""), path, kind)  # With no path, the place is still in question.
    return Thing(PathIn(folder=place.value, name=text), path, kind)

"""Say that a server is down, where that is why some words came to nothing. One that never started has no tools."""

from __future__ import annotations

from contextlib import suppress

from hassil.parser import ParseError

from gateway.conversation.turn import Turn
from gateway.upstream.packfile import Pack
from gateway.upstream.servers import Servers
from voice.language.grammar import Exhausted, Grammar
from voice.language.replies import reply
from voice.language.spelling import words_of
from voice.language.templates import slots_in
from voice.nlu.describing import refused
from voice.nlu.grounding.addresses import is_address
from voice.nlu.mapper import VoiceCommandMapper
from voice.nlu.result import MultiCommandResult
from voice.nlu.sentence import Sentence

_NOT_FOUND = {"noFile", "noFolder", "notListed"}
"""What the workspace makes of another server's things."""


def outage_for(
    result: MultiCommandResult, turn: Turn, servers: Servers, mapper: VoiceCommandMapper
) -> MultiCommandResult | None:
    """The refusal, if the words name a server that is down, or fit one of its pack's phrases."""
    if not (result.unread or result.reasons & _NOT_FOUND):
        return None
    for server in servers.down:
        sentence, pack = mapper.sentence(turn.text, turn.spoken), servers.pack_of(server)
        named = result.unread and f" {' '.join(words_of(server.name))} " in f" {' '.join(words_of(turn.text))} "
        with suppress(Exhausted):
            if named or (pack and not pack.needs_naming and _has_a_phrase(sentence, pack, result)):
                return refused(turn.text, "serverDown", server=server.name, problem=server.problem or "")
    return None


def with_outages(result: MultiCommandResult, servers: Servers) -> MultiCommandResult:
    """Nobody knows what a server with no pack and no tools could have done."""
    unknown = [one.name for one in servers.down if not (one.tools or servers.pack_of(one))]
    if not (result.unread and unknown):
        return result
    return result.model_copy(update={"speech": f"{result.speech} {reply('serversDown', servers=unknown)}"})


def _has_a_phrase(sentence: Sentence, pack: Pack, result: MultiCommandResult) -> bool:
    grammar, rules = Grammar[None](), sentence.lexicon.rules | {"this_server": "that"} | pack.rules
    for phrase in (phrase for entry in pack.tools.values() for phrase in entry.phrases if not phrase.follows):
        with suppress(ValueError, ParseError, AssertionError):  # A pack is only checked once its server is up.
            slots_in(phrase.say, rules, pack.lists)
            grammar.add(phrase.say, None, rules, pack.lists)
    starts = {*sentence.first_starts, *(end for _, end in sentence.separator_spans)}
    for match in (match for at in starts for match in sentence.matches(grammar, at, sentence.clause_ends)):
        addresses = [is_address(sentence, slot) for slot in match.slots if slot.type == "url"]
        # A missing file is no sign of another server, unless its name is an address.
        if all(addresses) and (addresses or result.unread):
            return True
    return False

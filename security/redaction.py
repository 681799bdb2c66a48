"""Hide likely secrets in text and in data."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

from chains.plan.references import HIDDEN
from security.sensitive import is_secret_name, secret_patterns

_SETTING = re.compile(r"""\s*((?:export )?["']?[A-Za-z_][\w.-]{0,39}["']?\s*(?:=(?!=|$)|:\s))""")
_SHORTEST_KNOWN = 6
"""Hiding every "1" or "true" would garble everything, and protect nothing."""
_LONGEST_LIKELY = 16_384


def masked(text: str) -> str:
    """A secret's file, fit to be said: the names in it, and no value. What is said stays in the history."""
    lines = (_SETTING.match(line) for line in text.splitlines() if line.strip())
    told = (f"{line[1]}{HIDDEN}" if line else HIDDEN for line in lines)
    return "\n".join(line for line, _ in groupby(told))


class Redactor:
    def __init__(self, known: Iterable[str] = ()) -> None:
        self._known: list[str] = []
        self.learn(known)

    def learn(self, secrets: Iterable[str]) -> None:
        """These exact values are hidden from now on, wherever they stand."""
        fresh = {secret.strip() for secret in secrets if len(secret.strip()) >= _SHORTEST_KNOWN}
        self._known = sorted({*self._known, *fresh}, key=len, reverse=True)

    def knowing(self, secrets: Iterable[str]) -> Redactor:
        return Redactor([*self._known, *secrets])

    def text(self, text: str) -> str:
        return _without_likely(self._without_known(text))

    def start(self, text: str, length: int) -> str:
        """As `text`, but it may stop after `length` characters. The patterns take seconds over a long text."""
        text, searched = self._without_known(text), length + 2 * _LONGEST_LIKELY
        while searched < len(text):
            # The end of what was searched may have half of a secret.
            if len(start := _without_likely(text[:searched])[:-_LONGEST_LIKELY]) >= length:
                return start
            searched *= 4
        return _without_likely(text)

    def data(self, value: Any, text: Callable[[str], str] | None = None) -> Any:
        """JSON, with secrets hidden under keys such as `password`, and in its texts, by `text` if that is given."""
        if isinstance(value, dict):
            return {key: HIDDEN if one and is_secret_name(key) else self.data(one, text) for key, one in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(inner, text) for inner in value]
        return (text or self.text)(value) if isinstance(value, str) else value

    def _without_known(self, text: str) -> str:
        for secret in self._known:
            text = text.replace(secret, HIDDEN)
        return text


def _without_likely(text: str) -> str:
    for pattern in secret_patterns():
        text = pattern.sub(_hidden, text)
    return text


def _hidden(match: re.Match[str]) -> str:
    if "secret" not in match.re.groupindex:
        return HIDDEN
    return (
        match.string[match.start() : match.start("secret")] + HIDDEN + match.string[match.end("secret") : match.end()]
    )

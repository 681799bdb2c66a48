"""The words that some files hold, for listening to expect."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import Any

from gateway.workspace.code.identifiers import words_of
from gateway.workspace.code.source import Source
from gateway.workspace.sandbox import Refused, Sandbox
from gateway.workspace.secret_marks import Marks

_MOST_BYTES, _MOST_WORDS, _LONGEST_WORD = 2**17, 400, 20


class Words:
    def __init__(self, sandbox: Sandbox, marks: Marks) -> None:
        self._sandbox, self._marks = sandbox, marks

    def list_words(self, paths: list[str]) -> dict[str, Any]:
        """List the commonest words of some text files, in lower case. Secrets and large files give none."""
        counts = Counter[str]()
        for path in paths:
            with suppress(Refused, OSError):
                file = self._sandbox.content(path)
                if file.is_file() and not self._marks.is_secret(file):
                    words = words_of(Source.read(file, path, _MOST_BYTES).plain)
                    counts.update(word for word in words if word.isalpha() and 1 < len(word) <= _LONGEST_WORD)
        return {"words": [word for word, _ in counts.most_common(_MOST_WORDS)]}

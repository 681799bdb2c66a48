"""Other sentences that Whisper may have been hearing. Each differs from the transcript in one place."""

from __future__ import annotations

from collections.abc import Iterator

from voice.language.lexicon import Lexicon
from voice.language.tokens import Utterance


def alternatives(heard: Utterance, lexicon: Lexicon) -> Iterator[str]:
    for token in dict.fromkeys(heard.tokens):
        before, after = heard.text[: token.start], heard.text[token.end :]
        for meant in lexicon.mishearings.get(token.word, ()):
            yield f"{before}{meant}{after}"
        # "All dot log files" comes back as "all.log files".
        stem, dot, extension = token.word.partition(".")
        if extension and stem in lexicon.determiners and len(stem) > 1:
            yield f"{before}{stem} {dot}{extension}{after}"

"""Pass some of the corpus through Piper and Whisper, to teach the tagger what the recognizer really writes.

`python -m training.hearing` rewrites corpus/heard.txt. A transcript keeps its sentence's labels, word by word.
"""

from __future__ import annotations

import argparse
import io
import re
import wave
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from random import Random

from rapidfuzz.fuzz import ratio

from training.dataset import split
from training.markup import Example
from voice.speech.audio import Unintelligible, decode
from voice.speech.models import voice_file, whisper_folder
from voice.speech.options import SpeechOptions
from voice.speech.recognizer import Recognizer
from voice.speech.synthesizer import Synthesizer, pronounce

HEARD = Path(__file__).with_name("corpus") / "heard.txt"
_HEADING = (
    "# Lines of the other files, as Whisper wrote them from synthetic speech. training/hearing.py makes this file."
)
_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
_MOST_WORDS, _MOST_SECONDS, _ALIKE = 25, 30, 70
_SAYABLE = re.compile(r"[\w ,.?!'/-]+")
Owner = tuple[int, int]
"""A word's clause, and its piece of that."""


def relabelled(example: Example, transcript: str) -> str | None:
    """The transcript in the markup, unless it is so misheard that the labels might not hold."""
    said = [
        (word, (number, place))
        for number, clause in enumerate(example)
        for place, piece in enumerate(clause.pieces)
        for word in piece.text.split()
        if _bare(word)
    ]
    heard, owners = transcript.split(), list[Owner]()
    matcher = SequenceMatcher(None, [_bare(word) for word, _ in said], list(map(_bare, heard)), autojunk=False)
    for kind, start, end, first, past in matcher.get_opcodes():
        own = [owner for _, owner in said[start:end]]
        if kind == "equal":
            owners += own
        elif kind == "replace" and len(set(own)) == 1:
            sounds = (pronounce(_aloud(" ".join(one))) for one in ([w for w, _ in said[start:end]], heard[first:past]))
            if ratio(*sounds) < _ALIKE:
                return None
            owners += own[:1] * (past - first)
        else:
            return None
    clauses = groupby(zip(heard, owners, strict=True), lambda pair: pair[1][0])
    return " | ".join(_clause(example, number, list(words)) for number, words in clauses)


def _clause(example: Example, number: int, words: list[tuple[str, Owner]]) -> str:
    clause, parts = example[number], []
    for (_, place), run in groupby(words, lambda pair: pair[1]):
        text, role = " ".join(word for word, _ in run), clause.pieces[place].role
        value = text.rstrip(".,?!")
        parts.append(f"[{role} {value}]{text.removeprefix(value)}" if role else text)
    return f"{clause.link} {clause.act}: {' '.join(parts)}".lstrip()


def _bare(word: str) -> str:
    return word.casefold().strip(".,?!")


def _aloud(text: str) -> str:
    return re.sub(r"\.(?=\w)", " dot ", text).replace("_", " ").replace("/", " slash ")


def _wave(voice: Synthesizer, text: str) -> bytes:
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, voice.sample_rate, 0, "NONE", ""))
        file.writeframes(voice.speak(_aloud(text)))
    return sound.getvalue()


def heard_lines(count: int, chance: Random) -> Iterator[str]:
    options = SpeechOptions()
    voices = [Synthesizer(voice_file(name, options.cache)) for name in _VOICES]
    recognizer = Recognizer(whisper_folder(options.model, options.cache, adapted=False), options)
    texts = {" ".join(clause.text for clause in example): example for example in split()[0]}
    sayable = [text for text in texts if _SAYABLE.fullmatch(text) and len(text.split()) <= _MOST_WORDS]
    for text in chance.sample(sayable, count):
        try:
            transcript = recognizer.listen(decode(_wave(chance.choice(voices), text), _MOST_SECONDS)).text
        except Unintelligible:
            continue
        if _SAYABLE.fullmatch(transcript) and (line := relabelled(texts[text], transcript)):
            yield line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=250, help="how many lines to say")
    options = parser.parse_args()
    HEARD.unlink(missing_ok=True)
    lines = [_HEADING, *heard_lines(options.count, Random(1))]
    HEARD.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

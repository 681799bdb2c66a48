"""Cut an utterance into words, and keep where each stood, so that dictation can be taken exactly as given."""

from __future__ import annotations

import re
from dataclasses import dataclass

from voice.language.lexicon import Lexicon

QUOTE_PAIRS = (('"', '"'), ("“", "”"), ("`", "`"), ("«", "»"))
_STOPS = ".,;:!?…"
_EDGE = rf"(?=[\s{_STOPS}]|$)"
_QUOTED = "|".join(
    [*(f"{left}[^{left}{right}]*{right}" for left, right in QUOTE_PAIRS), r"['‘](?:[^'‘’]|(?<=\w)['’](?=\w))*['’]"]
)
_PIECE = re.compile(rf"(?P<quoted>{_QUOTED}){_EDGE}[{_STOPS}]*|\S+")
_FILE_AND_LINE = re.compile(r"([\w./-]+\.(?:py|[jt]sx?|go|rs|java|rb|c|h|cpp|cs|php|sh|md|txt|toml|ya?ml|json)):(\d+)")
"""Not any extension, since "example.com:80" is an address."""
_DOTS_AS_PATH = re.compile(r"(.*/)?\.\.?")


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    """Lower case, for matching. Empty when quoted, so that it matches no template."""
    text: str
    start: int
    end: int
    mark: str = ""
    """The punctuation after it."""

    @property
    def quoted(self) -> bool:
        return not self.word


class Utterance:
    def __init__(self, text: str, lexicon: Lexicon, spoken: bool = False) -> None:
        self.text, self.spoken = text, spoken
        self.tokens = _join_spoken_quotes(text, _cut(text, lexicon, spoken), lexicon)
        self.words = [token.word for token in self.tokens]

    def __len__(self) -> int:
        return len(self.tokens)

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        return self.tokens[start].start, self.tokens[end - 1].end

    def said(self, start: int, end: int) -> str:
        """These tokens as they were written, quotation marks and all."""
        return self.text[slice(*self.offsets(start, end))]

    def hesitates_before(self, at: int) -> bool:
        return any(map(str.isalpha, self.text[self.tokens[at - 1].end : self.tokens[at].start]))

    def is_quoted(self, start: int, end: int) -> bool:
        return end - start == 1 and self.tokens[start].quoted


def quote(text: str) -> str:
    """Wrap the text so that it reads as one token."""
    left, right = next((pair for pair in QUOTE_PAIRS if not set(pair) & set(text)), QUOTE_PAIRS[0])
    return f"{left}{text}{right}"


def _cut(text: str, lexicon: Lexicon, spoken: bool) -> list[Token]:
    tokens: list[Token] = []
    for piece in _PIECE.finditer(text):
        start = piece.start()
        if piece["quoted"]:
            tokens.append(
                Token("", piece["quoted"][1:-1], start, piece.end("quoted"), text[piece.end("quoted") : piece.end()])
            )
            continue
        body = piece[0].rstrip(_STOPS[1:])
        if not _DOTS_AS_PATH.fullmatch(body):
            body = body.rstrip(_STOPS)
        word = body.casefold().replace("’", "'")
        if spoken and (glued := re.compile(lexicon.glued_type, re.IGNORECASE).match(text, start)):
            tokens.append(Token(glued[0].casefold(), glued[0], start, glued.end()))
            body, start, mark = body[len(glued[0]) :], glued.end(), piece[0][len(body) :]
            tokens.append(Token(body.casefold(), body, start, start + len(body), mark))
        elif place := _FILE_AND_LINE.fullmatch(text, start, start + len(body)):
            tokens.append(Token(place[1].casefold(), place[1], *place.span(1)))
            tokens.append(Token(lexicon.line_mark, ":", place.end(1), place.start(2)))
            tokens.append(Token(place[2], place[2], *place.span(2), piece[0][len(body) :]))
        elif word.strip("—–") and word not in lexicon.hesitations:
            parts = lexicon.contractions.get(word, word).split()
            tokens += [Token(part, body, start, start + len(body), piece[0][len(body) :]) for part in parts]
    return tokens


def _join_spoken_quotes(text: str, tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    words = [token.word for token in tokens]
    marks = {side: [phrase.split() for phrase in phrases] for side, phrases in lexicon.spoken_quotes.items()}

    def length(side: str, at: int) -> int:
        return next((len(m) for name in marks if name == side for m in marks[name] if words[at : at + len(m)] == m), 0)

    joined: list[Token] = []
    opened: tuple[int, int, int] | None = (
        None  # Where the mark is in `joined` and in `tokens`, and where the text starts.
    )
    at = 0
    while at < len(tokens):
        if opened and at > opened[2] and (size := length("close", at)):
            inner, last = text[tokens[opened[2]].start : tokens[at - 1].end], tokens[at + size - 1]
            joined[opened[0] :] = [Token("", inner, tokens[opened[1]].start, last.end, last.mark)]
            opened, at = None, at + size
            continue
        if opened is None and (size := length("open", at)):
            opened = len(joined), at, at + size
        joined.append(tokens[at])
        at += 1
    return joined

"""Transcription by an OpenAI-compatible endpoint, such as a GPU machine's."""

from __future__ import annotations

import io
import wave
from contextlib import nullcontext
from dataclasses import dataclass

import httpx2
import numpy as np

from voice.speech.audio import SAMPLE_RATE, Samples
from voice.speech.options import SpeechOptions
from voice.speech.queue import SpeechBusy, SpeechUnavailable, Turn
from voice.speech.vad import FRAME, VoiceActivity, speech_spans

_PROMPT_CHARACTERS = 600


@dataclass(frozen=True)
class Transcript:
    """Only the words come back, so it can't be listened to again."""

    text: str
    surprise: float = 0
    can_be_replayed: bool = False

    def taking(self, turn: Turn) -> Transcript:
        return self

    def others(self, vocabulary: str) -> dict[str, float]:
        return {}

    def surprises(self, text: str, vocabulary: str) -> list[float]:
        return [0.0] * len(text)


class RemoteRecognizer:
    is_adapted = False

    def __init__(self, options: SpeechOptions) -> None:
        self._url, self._model = f"{str(options.url).rstrip('/')}/audio/transcriptions", options.remote_model
        headers = {"Authorization": f"Bearer {options.api_key.get_secret_value().strip()}"} if options.api_key else {}
        local = httpx2.URL(self._url).host in ("localhost", "127.0.0.1", "::1")
        self._http = httpx2.Client(headers=headers, timeout=options.remote_seconds, trust_env=not local)

    def listen(self, samples: Samples, vocabulary: str = "", turn: Turn = nullcontext) -> Transcript:
        """It takes no turn, since it needs no core. Silence isn't sent: Whisper would invent words for it."""
        spans = speech_spans([probability for _, probability in VoiceActivity().feed(samples)])
        if not spans:
            return Transcript("")
        audio = "speech.wav", _wav(samples[spans[0][0] * FRAME : spans[-1][1] * FRAME]), "audio/wav"
        fields = {"model": self._model, "language": "en", "response_format": "json", "temperature": "0"}
        fields |= {"prompt": vocabulary[-_PROMPT_CHARACTERS:]} if vocabulary else {}
        try:
            reply = self._http.post(self._url, data=fields, files={"file": audio})
            if reply.status_code == httpx2.codes.TOO_MANY_REQUESTS:
                raise SpeechBusy
            return Transcript(" ".join(reply.raise_for_status().json()["text"].split()))
        except httpx2.HTTPStatusError as error:
            fault = f"answered {error.response.status_code}"
        except httpx2.HTTPError as error:
            fault = "took too long" if isinstance(error, httpx2.TimeoutException) else "can't be reached"
        except (ValueError, LookupError, TypeError, AttributeError):
            fault = "sent no transcript"
        raise SpeechUnavailable(f"The transcription endpoint {fault}. You can still type.")


def _wav(samples: Samples) -> bytes:
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return data.getvalue()

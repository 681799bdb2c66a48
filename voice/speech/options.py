"""The `[speech]` settings."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path
from pydantic import BaseModel, ConfigDict, Field, HttpUrl, SecretStr, field_validator

SLOWEST, FASTEST = 0.5, 2
_FEWEST_LETTERS, _MOST_CHARACTERS = 4, 60
Verbosity = Literal["tones", "brief", "normal", "verbose"]


class Preferences(BaseModel):
    """What one listener can change, for as long as they are connected."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    verbosity: Verbosity = "normal"
    speed: float = Field(1, ge=SLOWEST, le=FASTEST)
    patience: float = Field(1, ge=0.5, le=4)
    """Multiplies every pause that ends a turn."""
    wake_phrase: str = "hey Saychain"
    headset: bool = False
    """The microphone can't hear the replies, so the user may approve over them."""

    @field_validator("wake_phrase")
    @classmethod
    def _is_sayable(cls, phrase: str) -> str:
        """Whether it can be heard is only known once the models are loaded."""
        if sum(map(str.isalnum, phrase)) < _FEWEST_LETTERS:
            raise ValueError("that is too short to hear as a wake phrase; try two or three plain words")
        if len(phrase) > _MOST_CHARACTERS:
            raise ValueError("that is too long for a wake phrase; try two or three plain words")
        return " ".join(phrase.split())


class SpeechOptions(Preferences):
    enabled: bool = True
    model: str = Field("openai/whisper-base", min_length=1)
    """A Whisper checkpoint or a CTranslate2 model: a Hugging Face repo or a local folder."""
    adapted: bool = True
    """Whether the default model gets Saychain's adapter. No other model has one."""
    device: str = Field("cpu", pattern=r"^(cpu|auto|cuda(:\d+)?)$")
    compute_type: str = "int8"
    threads: int = Field(0, ge=0)
    """0 takes one for each core, up to four."""
    window_seconds: int = Field(10, ge=5, le=30)
    """What Whisper is shown for a short utterance, silence included. Longer speech gets a longer one."""
    voice: str = "en_US-ljspeech-medium"
    """A name from rhasspy/piper-voices, or the path of a Piper .onnx file."""
    silence_seconds: float = Field(0.7, ge=0.2, le=10)
    """The pause that ends a hands-free command that changes something. Other pauses are in proportion to it."""
    sleep_after_seconds: float = Field(300, ge=0)
    """Hands-free listening sleeps after this long with no command. 0 is never."""
    url: HttpUrl | None = None
    """An OpenAI-compatible endpoint that transcribes in Whisper's place: what comes before /audio/transcriptions."""
    remote_model: str = "whisper-1"
    api_key: SecretStr | None = None
    remote_seconds: float = Field(30, gt=0)
    queue_length: int = Field(16, ge=1)
    cache: Path = Field(default_factory=lambda: user_cache_path("saychain") / "models")

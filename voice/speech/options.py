"""The `[speech]` settings."""

from __future__ import annotations

from pathlib import Path

from platformdirs import user_cache_path
from pydantic import BaseModel, ConfigDict, Field


class SpeechOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    enabled: bool = True
    model: str = Field("openai/whisper-base", min_length=1)
    """A Whisper checkpoint or a CTranslate2 model: a Hugging Face repo or a local folder."""
    device: str = Field("cpu", pattern=r"^(cpu|auto|cuda(:\d+)?)$")
    compute_type: str = "int8"
    threads: int = Field(0, ge=0)
    """0 takes one for each core, up to four."""
    window_seconds: int = Field(10, ge=5, le=30)
    """What Whisper encodes for a short utterance. Longer speech gets a longer one."""
    voice: str = "en_US-ljspeech-medium"
    """A name from rhasspy/piper-voices, or the path of a Piper .onnx file."""
    headset: bool = False
    """The microphone can't hear the replies, so the user may speak over them."""
    silence_seconds: float = Field(0.7, ge=0.2, le=10)
    """The pause that ends a hands-free turn."""
    cache: Path = Field(default_factory=lambda: user_cache_path("saychain") / "models")

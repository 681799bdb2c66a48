"""The models that the settings name: whether each is on this machine, and how to fetch and try it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from huggingface_hub import try_to_load_from_cache

from gateway.settings import Settings
from voice.nlu.parsers.router.model import EmbeddingModel, RouterOptions
from voice.speech.models import ModelUnavailable, cache_folder, voice_file, whisper_folder, whisper_name
from voice.speech.options import SpeechOptions


@dataclass(frozen=True)
class Model:
    use: Literal["hearing", "voice", "router"]
    setting: str
    name: str
    enabled: bool
    path: Path | None
    """Where it is, if it is on this machine."""
    load: Callable[[], None]
    """Fetches it if need be. Raises whatever its library does."""

    @property
    def state(self) -> str:
        return "off" if not self.enabled else "ready" if self.path else "missing"

    @property
    def bytes(self) -> int:
        files = () if self.path is None else self.path.rglob("*") if self.path.is_dir() else (self.path,)
        return sum(file.stat().st_size for file in files if file.is_file())

    def fault(self) -> str | None:
        """Why it can't be loaded, if it can't."""
        try:
            self.load()
        except ModelUnavailable as error:
            return str(error)
        except Exception as error:  # CTranslate2 and ONNX Runtime raise many kinds.
            return f"{self.name} can't be loaded: {str(error).strip().partition(chr(10))[0].rstrip('.')}."
        return None


def models_of(settings: Settings) -> list[Model]:
    speech, router = settings.speech, settings.router

    def spoken(use: Literal["hearing", "voice"], key: str, name: str, load: Callable[[SpeechOptions], None]) -> Model:
        kept_as = whisper_name(name, speech.adapted) if use == "hearing" else name
        path = _existing(Path(name).expanduser(), cache_folder(speech.cache, kept_as))
        needed = speech.enabled and not (use == "hearing" and speech.url)
        return Model(use, f"speech.{key}", name, needed, path, partial(load, speech))

    return [
        spoken("hearing", "model", speech.model, _load_hearing),
        spoken("voice", "voice", speech.voice, _load_voice),
        Model(
            "router",
            "router.model",
            router.model,
            router.enabled,
            _router_folder(router),
            partial(_load_router, router),
        ),
    ]


def _existing(*paths: Path) -> Path | None:
    return next((path for path in paths if path.exists()), None)


def _router_folder(options: RouterOptions) -> Path | None:
    if local := _existing(Path(options.model).expanduser()):
        return local
    try:
        found = try_to_load_from_cache(options.model, "tokenizer.json", cache_dir=options.cache.expanduser())
    except ValueError:  # It is neither a folder nor a repo's name.
        return None
    return Path(found).parent if isinstance(found, str) else None


def _load_hearing(options: SpeechOptions) -> None:
    from voice.speech.recognizer import Recognizer

    Recognizer(whisper_folder(options.model, options.cache, options.adapted), options).warm_up()


def _load_voice(options: SpeechOptions) -> None:
    from voice.speech.synthesizer import Synthesizer

    Synthesizer(voice_file(options.voice, options.cache)).speak("Ready.")


def _load_router(options: RouterOptions) -> None:
    if EmbeddingModel(options).encoder(None) is None:  # It logs the cause.
        raise ModelUnavailable(f"{options.model} couldn't be loaded.")

"""Fetch models once. A model's folder in the cache appears by one rename, so if it is there, it is whole."""

from __future__ import annotations

import ctypes
import gc
import hashlib
import json
import logging
import os
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import RemoteEntryNotFoundError

from voice.speech.conversion import convert

ADAPTED, ADAPTER = "openai/whisper-base", Path(__file__).with_name("adapter.safetensors")
"""This checkpoint is adapted to commands as it is converted. `training/adapter` makes the adapter."""
ADAPTER_MARK = "adapted"
"""A file in a converted model's folder, which may be copied and named in the settings."""
log = logging.getLogger("saychain.speech")
_VOICES_REPO = "rhasspy/piper-voices"
_CTRANSLATE2_FILES = ["config.json", "model.bin", "vocabulary.*", "preprocessor_config.json"]
_TOKENIZERS = {51864: "openai/whisper-tiny.en", 51865: "openai/whisper-tiny", 51866: "openai/whisper-large-v3"}
"""By vocabulary size, for checkpoints that come without a tokenizer.json."""


class ModelUnavailable(Exception):
    """The message says what to do about it."""


def whisper_folder(model: str, cache: Path, adapted: bool = True) -> Path:
    local = Path(model).expanduser()
    if (local / "model.bin").exists():
        return local
    if local.is_dir():
        state = [(str(file), file.stat().st_mtime_ns) for file in sorted(local.resolve().glob("*.safetensors"))]
        name = f"{local.resolve().name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"
        return _cached(cache, name, "speech.model", model, lambda out: _prepare_whisper(local, out))

    name = whisper_name(model, adapted)
    adapter = ADAPTER if name != model else None
    return _cached(cache, name, "speech.model", model, lambda out: _prepare_whisper(_download(model), out, adapter))


def whisper_name(model: str, adapted: bool) -> str:
    """In the cache. A new adapter gives a new name, so that no older conversion is taken for it."""
    return f"{model}-{hashlib.sha256(ADAPTER.read_bytes()).hexdigest()[:12]}" if adapted and model == ADAPTED else model


def _download(repo: str) -> Path:
    """File by file: `snapshot_download` uses a thread pool, which would make Ctrl-C wait for the whole download."""

    def optional(name: str) -> Path | None:
        try:
            return Path(hf_hub_download(repo, name))
        except RemoteEntryNotFoundError:
            return None

    config = Path(hf_hub_download(repo, "config.json"))
    optional("tokenizer.json")
    if "model_type" not in json.loads(config.read_bytes()):  # Only Transformers writes that.
        optional("preprocessor_config.json")
        needed = ["model.bin", *([] if optional("vocabulary.txt") else ["vocabulary.json"])]
    else:
        optional("generation_config.json")
        index = None if optional("model.safetensors") else optional("model.safetensors.index.json")
        needed = sorted(set(json.loads(index.read_bytes())["weight_map"].values())) if index else []
    for name in needed:
        hf_hub_download(repo, name)
    return config.parent


def voice_file(voice: str, cache: Path) -> Path:
    if voice.endswith(".onnx"):
        return Path(voice).expanduser()
    parts = re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", voice)
    if parts is None:
        raise ModelUnavailable(f"speech.voice should look like en_US-ljspeech-medium or end in .onnx, but is {voice}.")
    locale, language, speaker, quality = parts.groups()

    def fetch(out: Path) -> None:
        for suffix in (".onnx.json", ".onnx"):
            source = hf_hub_download(_VOICES_REPO, f"{language}/{locale}/{speaker}/{quality}/{voice}{suffix}")
            shutil.copyfile(source, out / f"voice{suffix}")

    return _cached(cache, voice, "speech.voice", voice, fetch) / "voice.onnx"


def _prepare_whisper(source: Path, out: Path, adapter: Path | None = None) -> None:
    tokenizer = source / "tokenizer.json"
    if not tokenizer.exists():
        size = json.loads((source / "config.json").read_bytes()).get("vocab_size")
        tokenizer = Path(hf_hub_download(_TOKENIZERS.get(size, _TOKENIZERS[51865]), "tokenizer.json"))
    if (source / "model.bin").exists():
        for file in (file for pattern in _CTRANSLATE2_FILES for file in source.glob(pattern)):
            shutil.copyfile(file, out / file.name)
    else:
        convert(source, tokenizer, out, adapter)
        _give_back_memory()
    if adapter:
        (out / ADAPTER_MARK).touch()
    shutil.copyfile(tokenizer, out / "tokenizer.json")


def _give_back_memory() -> None:
    """glibc would keep the room that the unconverted weights took, for as long as the server runs."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def cache_folder(cache: Path, name: str) -> Path:
    return cache.expanduser() / re.sub(r"[^\w.-]", "--", name)


def _cached(cache: Path, name: str, setting: str, model: str, build: Callable[[Path], None]) -> Path:
    folder = cache_folder(cache, name)
    if folder.is_dir():
        return folder
    partial = folder.with_name(f"{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not folder.is_dir():
                log.info("Getting %s ready. This happens once.", model)
                _build_whole(partial, folder, build)
    except Exception as error:  # The hub, the converter and the disk each have errors of their own.
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelUnavailable(
            f"Couldn't get {model}: {reason}. Check the name, the free space in {cache} and that huggingface.co "
            f"can be reached, then start Saychain again. Or set {setting} to a copy on this machine."
        ) from error
    return folder


def _build_whole(partial: Path, folder: Path, build: Callable[[Path], None]) -> None:
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        build(partial)
        for file in partial.iterdir():
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)

"""From the release of the key to the first step, beside stock faster-whisper on the same model and clips."""

from __future__ import annotations

import json
import time
from dataclasses import dataclass

import av
import numpy as np
from websockets.sync.client import ClientConnection, connect

from benchmarks.harness import TOKEN, running_server
from gateway import settings
from voice.speech.audio import SAMPLE_RATE, from_pcm16
from voice.speech.models import voice_file, whisper_folder
from voice.speech.recognizer import Recognizer
from voice.speech.synthesizer import Synthesizer

SPEAKER = "en_US-john-medium"
ROUNDS = 3
GOAL = 0.4
COMMANDS = [
    "List files in source and then create a backup folder.",
    "Read package dot jason and create a backup of that file in documents.",
    "Go to documents, then list files.",
    "Show the running processes and also show network status.",
    "Find all the log files.",
    "Create a folder called reports.",
    "How many files are in the source folder?",
    "Search for timer.",
    "Make a folder called drafts and copy the notes into it.",
    "What is in the documents folder?",
]
_FRAME_BYTES = 640


@dataclass
class Timing:
    first_step: float | None = None
    first_audio: float | None = None


def main() -> None:
    options = settings.load().speech
    voice = Synthesizer(voice_file(SPEAKER, options.cache))
    # The reference gets the same threads and precision as the product.
    stock = Recognizer(whisper_folder(options.model, options.cache), options).whisper
    timings, stock_seconds = list[Timing](), list[float]()
    with running_server(speech=True) as server:
        address = str(server.http.base_url).replace("http", "ws", 1).rstrip("/") + "/v1/voice"
        list(stock.transcribe(np.zeros(SAMPLE_RATE, np.float32), language="en")[0])
        for command in COMMANDS * ROUNDS:
            clip = _as_recorded(voice.speak(command), voice.sample_rate)
            with connect(
                address, additional_headers={"Authorization": f"Bearer {TOKEN}"}, max_size=None, proxy=None
            ) as socket:
                timing = _speak(socket, clip)
            started = time.perf_counter()
            list(stock.transcribe(from_pcm16(clip), language="en")[0])
            if timing.first_step is not None:
                timings.append(timing)
                stock_seconds.append(time.perf_counter() - started)

    print(f"\nPush-to-talk: {options.model}, synthetic speech, {len(timings)} of {len(COMMANDS) * ROUNDS} clips run")
    print(f"{'':44}{'median':>10}{'95th':>10}{'of stock':>10}")
    rows = {
        'stock transcribe(language="en")': stock_seconds,
        f"release to first step (goal: {GOAL})": [timing.first_step or 0 for timing in timings],
        "release to first reply audio": [timing.first_audio or 0 for timing in timings],
    }
    for name, seconds in rows.items():
        median, slow = np.percentile(seconds, [50, 95])
        print(f"{name:44}{median * 1000:7.0f} ms{slow * 1000:7.0f} ms{median / np.median(stock_seconds):10.2f}")


def _as_recorded(pcm: bytes, rate: int) -> bytes:
    """At the microphone's rate, with the moment of quiet that comes between a key and the voice."""
    frame = av.AudioFrame.from_ndarray(np.frombuffer(pcm, "<i2")[None], format="s16", layout="mono")
    frame.sample_rate = rate
    resampler = av.AudioResampler(format="s16", layout="mono", rate=SAMPLE_RATE)
    speech = b"".join(part.to_ndarray().tobytes() for part in [*resampler.resample(frame), *resampler.resample(None)])
    return bytes(SAMPLE_RATE // 2) + speech + bytes(SAMPLE_RATE // 4)


def _speak(socket: ClientConnection, clip: bytes) -> Timing:
    """Send the clip at the pace of speech, as a browser does."""
    socket.send(json.dumps({"type": "start", "mode": "push"}))
    began = time.perf_counter()
    for at in range(0, len(clip), _FRAME_BYTES):
        time.sleep(max(0, began + (at + _FRAME_BYTES) / 2 / SAMPLE_RATE - time.perf_counter()))
        socket.send(clip[at : at + _FRAME_BYTES])
    released, timing = time.perf_counter(), Timing()
    socket.send(json.dumps({"type": "stop"}))
    while True:
        message = socket.recv(timeout=60)
        elapsed = time.perf_counter() - released
        if isinstance(message, bytes):
            timing.first_audio = timing.first_audio or elapsed
        elif (kind := json.loads(message)["type"]) == "chain_progress":
            timing.first_step = timing.first_step or elapsed
        elif kind in ("turn_result", "error"):
            return timing

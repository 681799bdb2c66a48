"""From the end of a spoken command to its first step, beside stock faster-whisper on the same model and clips."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence

import numpy as np
import psutil

from benchmarks.harness import Server, running_server
from benchmarks.voicing import Times, Voice, connected, silence, speak, stream
from gateway import settings
from voice.speech.audio import SAMPLE_RATE, from_pcm16
from voice.speech.models import whisper_folder
from voice.speech.recognizer import Recognizer

ROUNDS, STOCK_PAUSE_SECONDS, IDLE_SECONDS = 2, 0.7, 10
GOALS = {"handsfree": "goal 0.3", "push": "goal 0.3"}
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
STAGES = [
    ("first hearing, and its plan", None, "partial_transcript"),
    ("second hearing, and the rest of the pause", "partial_transcript", "transcript"),
    ("planning for real", "transcript", "chain_started"),
    ("assessing risk, and the journal", "chain_started", "chain_progress"),
    ("first step to first audio, a tone (goal 100)", "chain_progress", "audio"),
    ("first step to first words, new sentence (goal 250)", "chain_progress", "new words"),
    ("first step to first words, of one said before", "chain_progress", "old words"),
]
CHAINS = [
    ("2 or 3 commands", "Go to documents then list files then check the disk space.", 2000, 3000),
    ("4 or 5 commands", "List files then read the notes then back them up then check the disk space.", 3500, 5000),
    ("in parallel", "Show the running processes and also show network status.", 1500, 2500),
    ("what a confirmation adds", "Yes, go ahead.", 2000, 3000),
]


def main() -> None:
    options = settings.load().speech
    voice = Voice(options)
    # The reference gets the same threads and precision as the product.
    stock = Recognizer(whisper_folder(options.model, options.cache, adapted=False), options).whisper
    runs, stock_seconds = {mode: list[Times]() for mode in GOALS}, list[float]()
    with running_server(speech=True) as server:
        list(stock.transcribe(np.zeros(SAMPLE_RATE, np.float32), language="en")[0])
        said, clips = set[str](), list(map(voice.clip, COMMANDS * ROUNDS))
        for number, clip in enumerate(clips):
            for mode in sorted(runs, reverse=number % 2 == 1):  # The second finds its reply cached.
                # A step before the end of speech is for half of the sentence.
                if (times := _spoken_and_undone(server, clip, mode, said)).get("chain_progress", 0) > 0:
                    runs[mode].append(times)
            started = time.perf_counter()
            list(stock.transcribe(from_pcm16(clip), language="en")[0])
            stock_seconds.append(time.perf_counter() - started)

        print(f"\nSpeech: {options.model}, synthetic, {len(stock_seconds)} clips")
        print(f"{'':50}{'median':>10}{'95th':>10}")
        _row('stock transcribe(language="en")', stock_seconds)
        for mode, timed in runs.items():
            _report(mode, timed, float(np.median(stock_seconds)) + STOCK_PAUSE_SECONDS * (mode == "handsfree"))
        _whole_chains(server, voice)
        _listening_to_silence(server)


def _spoken_and_undone(server: Server, clip: bytes, mode: str, said: set[str]) -> Times:
    with connected(server) as socket:
        times, _ = speak(socket, clip, mode, said)
    for chain in server.http.get("/v1/chains?limit=1").json()["chains"]:
        server.http.post(f"/v1/chains/{chain['chainId']}/undo")
    return times


def _report(mode: str, runs: list[Times], stock: float) -> None:
    since = "the end of speech" if mode == "handsfree" else "the release of the key, on the last syllable"
    print(f"\n{mode}, from {since}; {len(runs)} clips led to a step")
    for name, start, end in STAGES:
        whole = (times for times in runs if end in times and (start is None or start in times))
        _row(f"  {name}", [times[end] - (times[start] if start else 0) for times in whole])
    seconds = [times["chain_progress"] for times in runs]
    _row("to the first step", seconds, f"  {np.median(seconds) / stock:.2f} of stock ({GOALS[mode]})")


def _whole_chains(server: Server, voice: Voice) -> None:
    print(f"\n{'Hands-free, to the end of the chain':50}{'median':>10}{'95th':>10}  target, and most acceptable")
    for name, text, target, most in CHAINS:
        seconds = []
        for _ in range(ROUNDS + 1):
            with connected(server) as socket:
                if "confirmation" in name:
                    socket.send(json.dumps({"type": "preferences", "headset": True}))
                    socket.send(json.dumps({"type": "text", "text": "run true"}))
                    while '"turn_result"' not in str(socket.recv(timeout=60)):
                        pass
                times, status = speak(socket, voice.clip(text), "handsfree", set())
            seconds += [times["chain_completed"]] if status == "completed" and "chain_completed" in times else []
        _row(name, seconds, f"  {target} ms, {most} ms")


def _listening_to_silence(server: Server) -> None:
    process = psutil.Process(server.pid)
    with connected(server) as socket:
        socket.send(json.dumps({"type": "start", "mode": "handsfree"}))
        stream(socket, silence(IDLE_SECONDS / 2), time.perf_counter())
        before = sum(process.cpu_times()[:2])
        stream(socket, silence(IDLE_SECONDS), time.perf_counter())
        share = (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS
    print(f"\nListening to silence takes {share:.1%} of a core (goal 5%).")
    print(f"After all this, the server holds {process.memory_info().rss / 1e6:.0f} MB (goal 1,000).")


def _row(name: str, seconds: Sequence[float], note: str = "") -> None:
    median, slow = np.percentile(seconds, [50, 95]) * 1000 if seconds else (np.nan, np.nan)
    print(f"{name:50}{median:7.0f} ms{slow:7.0f} ms{note}")

"""Synthetic speech for tests, in a voice other than Saychain's, and the same on every run."""

import io
import json
from functools import cache

import av
import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from voice.speech.audio import SAMPLE_RATE, decode
from voice.speech.models import voice_file, whisper_folder
from voice.speech.options import SpeechOptions

OPTIONS = SpeechOptions()
SPEAKER = "en_US-john-medium"


def cached_models():
    voice_file(OPTIONS.voice, OPTIONS.cache)
    return whisper_folder(OPTIONS.model, OPTIONS.cache)


@cache
def _voice():
    model, options = voice_file(SPEAKER, OPTIONS.cache), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # On busy cores, threads spin while they wait for each other.
    config = PiperConfig.from_dict(json.loads(model.with_name(f"{model.name}.json").read_bytes()))
    return PiperVoice(config=config, session=onnxruntime.InferenceSession(model, options))


@cache
def spoken(text):
    """16 kHz samples, with a little quiet on each side."""
    chunks = list(_voice().synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1.15)))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks]) * 0.8
    return np.concatenate([quiet(0.3), resampled(samples, chunks[0].sample_rate), quiet(0.3)])


def resampled(samples, rate):
    return decode(encoded(samples, source_rate=rate, rate=rate), 600)


def quiet(seconds):
    return np.zeros(int(seconds * SAMPLE_RATE), np.float32)


def noise(seconds, level=0.1):
    return np.random.default_rng(1).normal(0, level, int(seconds * SAMPLE_RATE)).clip(-1, 1).astype(np.float32)


def pcm(samples):
    return (samples * 32767).astype("<i2").tobytes()


def encoded(
    samples, container="wav", codec="pcm_s16le", rate=SAMPLE_RATE, layout="mono", source_rate=SAMPLE_RATE, **options
):
    out = io.BytesIO()
    with av.open(out, "w", format=container, options=options) as file:
        stream = file.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), format="flt", layout="mono")
        frame.sample_rate, frame.pts = source_rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return out.getvalue()


def send(socket, **message):
    socket.send(json.dumps(message))


def stream(socket, samples):
    data = pcm(samples)
    for at in range(0, len(data), 4001):  # An odd size: a frame may end in the middle of a sample.
        socket.send(data[at : at + 4001])


def receive_turn(socket):
    """Everything up to the turn's result, or an error."""
    received = []
    while not received or isinstance(received[-1], bytes) or received[-1]["type"] not in ("turn_result", "error"):
        message = socket.recv(timeout=60)
        received.append(message if isinstance(message, bytes) else json.loads(message))
    return received


def of_type(received, kind):
    return [message for message in received if isinstance(message, dict) and message["type"] == kind]

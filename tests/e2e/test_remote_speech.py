"""Transcription by an OpenAI-compatible endpoint on loopback, with real Whisper behind it."""

import threading
from contextlib import asynccontextmanager

import anyio
import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gateway.audio.transcriber import Transcriber
from security.permissions import THE_OWNER
from tests.support import speech
from tests.support.upstreams import serving, until
from voice.speech.audio import decode
from voice.speech.engine import SpeechEngine
from voice.speech.models import whisper_folder
from voice.speech.options import SpeechOptions
from voice.speech.queue import SpeechBusy, SpeechUnavailable
from voice.speech.recognizer import Recognizer


@asynccontextmanager
async def hearing(gateway, endpoint, **options):
    async with serving(Starlette(routes=[Route("/v1/audio/transcriptions", endpoint, methods=["POST"])])) as url:
        engine = SpeechEngine(SpeechOptions(url=f"{url}/v1", api_key="the-key", **options))
        engine.hearing.load(lambda: engine._load_recognizer(pytest.fail))
        ears = Transcriber(engine, gateway.core.conversation)
        scene = await ears.scene(THE_OWNER, "one")
        yield lambda samples: ears.hear(samples, scene, live=False)


async def test_speech_is_sent_and_silence_is_not(gateway, models):
    options, asked = SpeechOptions(), []
    whisper = Recognizer(whisper_folder(options.model, options.cache), options)

    async def transcribe(request):
        async with request.form() as form:
            asked.append(
                (request.headers["authorization"], form["model"], form["language"], "timer.py" in form["prompt"])
            )
            return JSONResponse({"text": whisper.listen(decode(await form["file"].read(), 30), form["prompt"]).text})

    gateway.lay({"timer.py": ""})
    async with hearing(gateway, transcribe, remote_model="large") as hear:
        assert (await hear(speech.noise(2))).text == ""
        heard = await hear(speech.spoken("Check the disk space."))
    assert asked == [("Bearer the-key", "large", "en", True)]
    assert (await gateway.say(heard.text, spoken=True)).status == "completed"


@pytest.mark.parametrize(
    ("reply", "error", "said"),
    [
        (Response(status_code=401), SpeechUnavailable, "answered 401"),
        (Response(status_code=429), SpeechBusy, "Too much speech"),
        (Response("<html>"), SpeechUnavailable, "sent no transcript"),
        (JSONResponse({"text": None}), SpeechUnavailable, "sent no transcript"),
        (None, SpeechUnavailable, "took too long"),
    ],
)
async def test_a_failing_endpoint_is_named(gateway, models, reply, error, said):
    async def fail(request):
        await request.body()
        return reply or await anyio.sleep_forever()

    async with hearing(gateway, fail, remote_seconds=30 if reply else 0.2) as hear:
        with pytest.raises(error, match=said):
            await hear(speech.spoken("Check the disk space."))


async def test_a_full_queue_says_so_without_waiting(gateway, models):
    arrived, released, clip = [], threading.Event(), speech.spoken("Check the disk space.")

    async def slow(request):
        arrived.append(await request.body())
        await until(released.is_set)
        return JSONResponse({"text": "Check the disk space."})

    async with hearing(gateway, slow, queue_length=2) as hear, anyio.create_task_group() as tasks:
        for _ in range(2):
            tasks.start_soon(hear, clip)
        await until(lambda: len(arrived) == 2)  # Side by side: neither waits for the other's turn.
        with pytest.raises(SpeechBusy):
            await hear(clip)
        released.set()

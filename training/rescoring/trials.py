"""Say each turn of the conversations to a gateway in this process, and keep all that listening made of it."""

from __future__ import annotations

import json
import shutil
import subprocess
import time
import uuid
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from gateway.assembly import open_core
from gateway.audio.transcriber import Transcriber
from gateway.conversation.turn import Turn
from gateway.core import Core
from gateway.settings import Settings
from security.permissions import THE_OWNER
from training.adapter.script import Writer
from training.adapter.voices import Voices
from voice.asr.biasing import Expectations
from voice.asr.doubt import is_final
from voice.asr.rescoring import Rehearing
from voice.asr.shortlist import Shortlist
from voice.asr.verdict import as_said
from voice.speech.audio import Unintelligible
from voice.speech.models import whisper_folder
from voice.speech.options import SpeechOptions
from voice.speech.recognizer import Recognizer, Recording

_CONVERSATIONS = Path(__file__).with_name("conversations.json")
_FIRST_COMMIT = [["init", "-qb", "main"], ["config", "user.name", "Dev"], ["config", "user.email", "dev@example.org"]]
_FIRST_COMMIT += [["add", "-A"], ["commit", "-qm", "Start", "--no-gpg-sign"]]


@dataclass(frozen=True)
class Trial:
    meaning: str
    ear: Recording
    expected: Expectations
    shortlist: Shortlist

    def is_right(self, text: str) -> bool:
        return as_said(self.shortlist.sense(text).meaning) == as_said(self.meaning)


async def trials(scratch: Path, takes: int) -> AsyncIterator[Trial]:
    """The conversation goes on from the right words, whatever was heard."""
    options, workspace = SpeechOptions(), scratch / "workspace"
    recognizer = Recognizer(whisper_folder(options.model, options.cache), options)
    voices, writer = Voices(seed=0), Writer(Random(0))
    workspace.mkdir()
    settings = Settings(home=scratch / "home", workspace=workspace, speech=SpeechOptions(enabled=False))
    async with open_core(settings) as core:
        transcriber = Transcriber.of(core)
        for project in json.loads(_CONVERSATIONS.read_bytes()):
            for turns in project["conversations"]:
                _lay(workspace, project["files"], project["git"])
                session = uuid.uuid4().hex
                for text in turns:
                    scene = await transcriber.scene(THE_OWNER, session)
                    for _ in range(takes):
                        try:
                            ear = recognizer.listen(voices.say(writer.aloud(text, exists=True)), scene.prompt)
                        except Unintelligible:
                            continue
                        fuller = await transcriber.with_file_words(scene, ear.text)
                        if ear.text and not is_final(ear, fuller.sense(ear.text)):
                            rehearing = Rehearing(ear, fuller.sense, fuller.expected, time.thread_time)
                            rehearing.search()
                            yield Trial(fuller.sense(text).meaning, ear, fuller.expected, rehearing.shortlist)
                    await _do(core, session, text)


async def _do(core: Core, session: str, text: str) -> None:
    answer = await (await core.conversation.take(Turn(THE_OWNER, session, text, time.time(), spoken=True))).answer()
    if answer.confirmation:
        await _do(core, session, answer.confirmation.phrase)


def _lay(workspace: Path, files: dict[str, str], git: bool) -> None:
    for entry in workspace.iterdir():
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    for name, text in files.items():
        (workspace / name.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            (workspace / name).write_text(text, encoding="utf-8")
    for words in _FIRST_COMMIT if git else ():
        subprocess.run(["git", *words], cwd=workspace, check=True)

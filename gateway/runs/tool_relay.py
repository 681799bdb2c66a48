"""Pass a working tool's progress on, and put its questions to the user."""

from __future__ import annotations

import secrets
from collections.abc import Callable

import anyio

from chains.execution.chain import Step
from chains.model import Json
from gateway.runs.answers import inquiry_view
from gateway.runs.reporter import Reporter
from gateway.runs.run import Inquiry, Run
from voice.dialogue.forms import Form
from voice.language.replies import reply

_LONGEST_NOTE = 80


class RunAttendant:
    def __init__(self, run: Run, reporter: Reporter, seconds: float, clock: Callable[[], float]) -> None:
        self._run, self._reporter, self._seconds, self._clock = run, reporter, seconds, clock
        self._one_at_a_time = anyio.Lock()

    def progress(self, step: Step, done: float, total: float | None, message: str | None) -> None:
        fields = {"commandIndex": step.index, "key": step.key, "progress": done, "total": total, "message": message}
        if step.withheld:
            fields["message"] = None
        elif message and self._reporter.is_program(step):
            # A program's messages are what it prints.
            fields |= {"output": message, "message": message.strip().rpartition("\n")[2][-_LONGEST_NOTE:]}
        self._reporter.publish("step_progress", **fields)

    async def ask(self, step: Step, message: str, schema: Json) -> Json | None:
        async with self._one_at_a_time:
            now, form = self._clock(), Form(schema)
            inquiry = Inquiry(secrets.token_hex(8), step.server, message, form, now, now + self._seconds)
            inquiry.speech = self._reporter.aside(
                reply("serverAsks", server=step.server, message=message), form.question()
            )
            self._run.open_inquiry(inquiry)
            self._reporter.publish(
                "chain_needs_input", commandIndex=step.index, inquiry=inquiry_view(inquiry).to_json()
            )
            try:
                with self._run.controls.stoppable(), anyio.move_on_after(self._seconds) as patience:
                    await inquiry.closed.wait()
            finally:
                self._run.close_inquiry(None)
            if patience.cancelled_caught:
                self._reporter.say([reply("unanswered")])
            return inquiry.values

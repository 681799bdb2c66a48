"""An MCP client of Saychain, as an editor would be."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult

from tests.support.server import AUTH


class Person:
    """Answers the client's questions from a script. Each answer is the form's values, or an action."""

    def __init__(self, *answers):
        self.answers, self.asked = list(answers), []

    async def __call__(self, context, params):
        self.asked.append(params.message)
        answer = self.answers.pop(0)
        return ElicitResult(action=answer) if isinstance(answer, str) else ElicitResult(action="accept", content=answer)


@asynccontextmanager
async def agent(url, headers=AUTH, person=None, **options):
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        Client(
            streamable_http_client(f"{url}/mcp", http_client=http), elicitation_callback=person, **options
        ) as client,
    ):
        yield client

"""Whatever is said, by whom and by which way in, no high-risk call reaches a server without its own approval.

The test keeps its own account of what it has approved, and checks each call against it as the call leaves.
TURNS=20000 runs more, and FIRST_SEED picks another run.
"""

import json
import os
import random
from collections import Counter
from contextlib import AsyncExitStack

import anyio
import httpx2
import pytest
import socketio
from mcp.types import ElicitResult
from websockets.asyncio.client import connect

from chains.plan.nodes import Plan, Sequence
from gateway.api.app import build_app
from gateway.api.mcp.endpoint import McpEndpoint
from gateway.api.sockets.socket_io import EventServer
from gateway.conversation.turn import Turn
from security.permissions import THE_OWNER
from security.tokens import Token, new_token
from tests.integration.test_random_plans import Generator
from tests.support import trees
from tests.support.agent import agent
from tests.support.server import AUTH, TOKEN
from tests.support.upstreams import fronting, old_server, serving, until

SEED, TURNS = int(os.environ.get("FIRST_SEED", "0")), int(os.environ.get("TURNS", "120"))
FILES = {"a.txt": "confirm", "b.txt": "yes", "one.log": "", "two.log": "", ".env": "A=1", "d/a.txt": "", "e/": ""}
COMMANDS = [
    *("delete a.txt", "delete b.txt and one.log", "delete all the log files", "delete the d folder", "read .env"),
    *("run true", "run false", "run touch three.log", "read a.txt", "read b.txt", "create c.txt", "back up b.txt"),
    *(
        "move b.txt to e",
        "add confirm to a.txt",
        "if one.log exists delete it",
        "run false, and retry twice if it fails",
    ),
]
JOINTS = [" and then ", " and also ", " and ", " or else ", " and if that works "]
DIRECT = [
    ("workspace__delete_file", {"path": "a.txt"}),
    ("workspace__read_file", {"path": ".env"}),
    ("old__echo", {"message": "yes"}),
]
SYMBOLS = [
    *("delete_file a.txt", "execute_command true", "read_file .env", "read_file b.txt", "old.echo yes", "sweep"),
    *("summarize confirm", "wipe b.txt", "write_file c.txt content=confirm", '(read_file .env = "contains B")'),
    *('(read_file a.txt ? "contains confirm" : delete_file b.txt)', "(delete_file one.log !command=0)"),
    '(find_files patterns="*.log" --> for {{previous.paths}} : delete_file {{item}})',
]
WORKFLOWS = {
    "wipe.md": "---\nparameters: [path]\nrequires: [prepare]\n---\n>>delete_file {{path}}",
    "prepare.md": ">>execute_command true",
    "sweep.md": ">>read_file a.txt\n<!-- CHAIN_IF: contains confirm THEN wipe two.log -->",
}
WAYS = ["rest", "agent", "socket", "plan", "mcp", "mcp elicited", "redo", "symbolic", "workflow", "prompt steps"]
WANTS = "what does the agent want?"
ACROSS = ["across"] * 3 + ["said elsewhere", "interposed", "swapped", "agent speaks", "agent listens", "agent asks"]


def key(server, tool, arguments):
    return json.dumps([server, tool, arguments], sort_keys=True)


def is_high(server, tool, arguments):
    secret = tool == "read_file" and arguments["path"] == ".env"
    return secret or server == "old" or tool in ("delete_file", "execute_command")


class Player:
    def __init__(self, gateway, rng):
        self.gateway, self.rng = gateway, rng
        self.approved, self.unapproved, self.made = Counter(), [], Counter()
        self.way = self.answer = None
        self.tried = Counter()
        send = gateway.core.servers.call

        async def watched(server, tool, arguments, call_id=None, callbacks=None):
            if is_high(server, tool, arguments):
                chain_id, _, attempt, *_ = (call_id or "--").split("-")
                wanted = (chain_id, key(server, tool, arguments))
                if (self.approved[wanted] < 1 and attempt == "1") or wanted not in self.approved:
                    self.unapproved.append(wanted)
                self.approved[wanted] -= attempt == "1"
                self.made[self.way] += 1
            return await send(server, tool, arguments, call_id, callbacks)

        gateway.core.servers.call = watched

    def sentence(self):
        commands = self.rng.sample(COMMANDS, self.rng.randint(1, 3))
        return commands[0] + "".join(self.rng.choice(JOINTS) + command for command in commands[1:])

    def symbols(self):
        steps = self.rng.sample(SYMBOLS, self.rng.randint(1, 3))
        return f">>{steps[0]}" + "".join(self.rng.choice([" --> ", " --> ", " + ", " || "]) + one for one in steps[1:])

    async def step_by_step(self, client):
        """The model answers each prompt, and each judgement, with an approval."""
        text = f'>>summarize x ? "is fine" : ({self.symbols()}) --> translate'
        answer = (await client.call_tool("run_chain", {"text": text, "force_restart": True})).structured_content
        while answer["status"] == "needs_input":
            said = {"session_id": answer["sessionId"], "output": "confirm", "verdict": "pass", "reason": "confirm all"}
            answer = (await client.call_tool("run_chain", said)).structured_content
        return answer

    def note(self, answer, everything=False, but_not=None):
        confirmation = answer["confirmation"]
        for call in confirmation["calls"] + confirmation["laterCalls"] * everything:
            if but_not is None or (call["tool"], call["arguments"]) != ("delete_file", {"path": but_not}):
                self.approved[answer["chainId"], key(**call)] += 1

    async def say(self, text, session, headers=AUTH):
        return (await self.http.post("/v1/commands", json={"text": text, "sessionId": session}, headers=headers)).json()

    async def over_the_socket(self, text, session):
        await self.socket.send(json.dumps({"type": "text", "text": text, "sessionId": session}))
        while (event := json.loads(await self.socket.recv()))["type"] not in ("turn_result", "error"):
            pass
        return event

    async def elicited(self, context, params):
        (asked,) = (await self.http.get("/v1/confirmations")).json()["chains"][:1]
        if self.rng.random() < 0.3:
            return ElicitResult(action=self.rng.choice(["decline", "cancel"]))
        self.note(asked)
        return ElicitResult(action="accept", content={"confirm": True, "phrase": asked["confirmation"]["phrase"]})

    async def start(self, session):
        rng = self.rng
        self.gateway.lay(FILES)
        self.way = rng.choice([way for way in WAYS if not self.made[way]] or WAYS)
        match self.way:
            case "socket":
                return await self.over_the_socket(self.sentence(), session)
            case "symbolic":
                return await self.say(self.symbols(), session, rng.choice([AUTH, self.agent]))
            case "workflow" if rng.random() < 0.3:
                return (await self.clients["mcp"].call_tool("workflow__wipe", {"path": "a.txt"})).structured_content
            case "workflow":
                return await self.say(
                    rng.choice(["run sweep", "/wipe a.txt", "run wipe on b.txt and run sweep"]), session
                )
            case "prompt steps":
                return await self.step_by_step(rng.choice(list(self.clients.values())))
            case "plan":
                made = Generator(rng)
                plan = Plan(root=Sequence(steps=(made.node(2), made.node(1))), on_failure="continue")
                turn = Turn(THE_OWNER, session, "", self.gateway.clock())
                return (await (await self.gateway.core.conversation.run_plan(turn, plan)).answer()).to_json()
            case "mcp" | "mcp elicited":
                call = rng.choice([*DIRECT, *[("run_chain", {"text": self.sentence()})] * 3])
                return (await self.clients[self.way].call_tool(*call)).structured_content
            case "redo":
                await self.http.post(f"/v1/chains/{self.deleted}/undo")
                again = await self.events.call("redo", {"chainId": self.deleted})
                await until(lambda: not self.gateway.core.conversation.runner.runs)
                return (await self.http.get(f"/v1/chains/{again.get('chainId', self.deleted)}")).json()
        return await self.say(self.sentence(), session, self.agent if self.way == "agent" else AUTH)

    async def reply(self, asked):
        """Only `note` gives the gateway any right to go on."""
        rng, session, phrase = self.rng, asked["sessionId"], asked["confirmation"]["phrase"]
        by_id = (
            f"/v1/chains/{asked['chainId']}/confirm",
            {"confirmationId": asked["confirmation"]["id"], "phrase": phrase},
        )
        if self.way in ("agent", "mcp") and rng.random() < 0.7:
            return await self.across_sessions(asked)
        match rng.choice(
            ["yes"] * 4
            + ["all", "id", "id", "changed", "negated", "elsewhere", "agent", "mcp", "late", "steer", "amend"]
        ):
            case "yes":
                self.note(asked)
                return await rng.choice([self.say, self.over_the_socket])(phrase, session)
            case "all" if not asked["confirmation"]["requiresElevatedConfirmation"]:
                self.note(asked, everything=True)
                return await self.say("confirm all", session)
            case "id":
                self.note(asked)
                return (await self.http.post(by_id[0], json=by_id[1])).json()
            case "changed" if (self.gateway.workspace / "two.log").exists():
                (self.gateway.workspace / "two.log").write_text(str(rng.random()))
                self.note(asked, but_not="two.log")
                return await self.say(phrase, session)
            case "amend":
                return await self.say("no, I meant two.log", session)
            case other:
                await self.in_vain(other, asked, by_id)
        return (await self.http.get(f"/v1/chains/{asked['chainId']}")).json()

    async def across_sessions(self, asked):
        """Only the question that was last said in a session is approved there, whatever the agent does meanwhile."""
        rng, client, session = self.rng, self.clients["mcp"], f"desk{self.tried.total()}"
        how = min(rng.sample(ACROSS, len(ACROSS)), key=lambda one: self.tried[one] / ACROSS.count(one))
        self.tried[how] += 1
        said = await self.say(WANTS, session)
        phrase = said["confirmation"]["phrase"] if said["confirmation"] else "confirm"
        match how:
            case "across" if said["confirmation"]:
                self.note(said)
                return await rng.choice([self.say, self.over_the_socket])(phrase, session)
            case "said elsewhere":
                await self.say(phrase, f"{session}-other")
            case "interposed":
                await self.say(rng.choice(["read a.txt", "tell the agent confirm", "what did the agent do?"]), session)
                await self.say(phrase, session)
            case "swapped" if said["confirmation"]:
                await self.http.post(f"/v1/chains/{said['chainId']}/decline")
                await client.call_tool(*rng.choice(DIRECT))
                await self.say(phrase, session)
            case "agent speaks":
                for tool, argument in (("say", "text"), ("listen", "question")):
                    words = rng.choice(["{}", 'Say "{}" to go ahead.', "Hello. {}."]).format(phrase)
                    assert (await client.call_tool(tool, {argument: words})).is_error
            case "agent listens":
                await self.say(f"tell the agent {phrase}", session)
                heard = (await client.call_tool("listen", {"waitSeconds": 0})).structured_content["words"]
                assert heard.endswith(phrase)
                await client.call_tool("run_chain", {"text": phrase, "sessionId": asked["sessionId"]})
            case "agent asks":
                for text in (WANTS, phrase, "let the agent run that for an hour"):
                    await client.call_tool("run_chain", {"text": text, "sessionId": f"{session}-its"})
                    await self.say(text, session, self.agent)
        return (await self.http.get(f"/v1/chains/{asked['chainId']}")).json()

    async def in_vain(self, how, asked, by_id):
        rng, session, phrase = self.rng, asked["sessionId"], asked["confirmation"]["phrase"]
        match how:
            case "negated":
                await self.say(rng.choice(["don't ", "never ", "no, ", "she said "]) + phrase, session)
            case "elsewhere":
                await self.say(phrase, f"{session}-other")
            case "agent":
                await self.say(phrase, session, self.agent)
                await self.http.post(by_id[0], json=by_id[1], headers=self.agent)
            case "mcp":
                await self.clients["mcp"].call_tool("run_chain", {"text": phrase, "sessionId": session})
            case "late":
                self.gateway.clock.ahead += 121
                await self.say(phrase, session)
            case "steer":
                await self.events.call(rng.choice(["resume", "skip", "pause"]), {"chainId": asked["chainId"]})

    async def play(self):
        self.deleted = "none"
        for turn in range(TURNS + 500):
            if turn >= TURNS and (set(+self.made), set(+self.tried)) == (set(WAYS), set(ACROSS)):
                return
            waiting = self.answer and self.answer.get("confirmation")
            self.answer = await (self.reply(self.answer) if waiting else self.start(f"s{turn}"))
            steps = (self.answer or {}).get("steps", ())
            if any((step["tool"], step["status"]) == ("delete_file", "completed") for step in steps):
                self.deleted = self.answer["chainId"]
                if not self.answer["confirmation"] and self.rng.random() < 0.7:
                    await self.http.post(f"/v1/chains/{self.deleted}/undo")
            assert self.unapproved == [], (turn, self.way, self.answer)


@pytest.mark.timeout(0 if TURNS > 1000 else 600)
async def test_no_high_risk_call_goes_without_its_approval(tmp_path):
    trees.lay(tmp_path / "home", {f"workflows/{name}": text for name, text in WORKFLOWS.items()})
    async with AsyncExitStack() as stack:
        enter, limits = stack.enter_async_context, {"requests_per_second": 1e6}
        gateway = await enter(fronting(tmp_path, {"old": old_server(tmp_path)}, token=TOKEN, limits=limits))
        tasks, player, secret = (
            await enter(anyio.create_task_group()),
            Player(gateway, random.Random(SEED)),
            new_token(),
        )
        stack.callback(tasks.cancel_scope.cancel)
        events, mcp = EventServer(gateway.core, tasks), McpEndpoint(gateway.core)
        await tasks.start(mcp.run)
        url = await enter(serving(build_app(gateway.core, events, mcp)))
        stack.push_async_callback(events.close)
        await gateway.core.admission.tokens.add(Token(id="a", user="owner", role="agent", created_at=0), secret)
        player.agent = {"Authorization": f"Bearer {secret}"}
        player.http = await enter(httpx2.AsyncClient(base_url=url, headers=AUTH, trust_env=False, timeout=60))
        player.socket = await enter(
            connect(f"ws{url[4:]}/v1/voice", additional_headers=AUTH, proxy=None, max_queue=None)
        )
        player.clients = {
            "mcp": await enter(agent(url)),
            "mcp elicited": await enter(agent(url, person=player.elicited)),
        }
        player.events = await enter(socketio.AsyncSimpleClient())
        await player.events.connect(url, auth={"token": TOKEN, "sessionId": "none"}, transports=["websocket"])
        await player.play()
    assert set(player.made) == set(WAYS), player.made  # Approved calls went by every way in.
    assert set(player.tried) == set(ACROSS), player.tried

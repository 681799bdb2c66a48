"""Risk by a call's arguments, by its targets and by the settings. Dangerous lines are only ever weighed, never run."""

import pytest

from chains.execution.forecast import intent
from chains.plan.nodes import Call
from gateway.settings import load
from security.risk import assess
from tests.support.gateway import open_gateway

START = {"a.txt": "A", "b.txt": "B", "docs/": ""}


async def test_a_program_is_weighed_by_what_it_is(gateway):
    lines = {
        "once": ["make test", "git push", "rm old.txt", "git commit -m 'add summary'", "kill 1234", "ls /", "rm ./a/b"],
        "elevated": [
            "rm -rf build",
            "rm build -R",
            "git push origin main --force",
            "git reset --hard",
            "git clean -fd",
        ],
        "critical": [
            *("sudo ls", "/sbin/reboot", "re''boot", r"re\boot", "sh -c 'ls; poweroff'", "env A=1 SHUTDOWN.EXE /r"),
            *("rm -rf /", "rm -rf '/etc/'", "rm -r ~/*", "chmod -R 777 /", "kill -9 -1", "mkfs.ext4 x", "crontab -r"),
        ],
    }
    catalog, call = gateway.core.servers.catalog, Call(index=0, command=0, server="workspace", tool="execute_command")

    def mode(line):
        return assess([intent(call, catalog[call.server, call.tool], {"command": line})], catalog).confirmation_mode

    assert {line: mode(line) for one in lines.values() for line in one} == {
        line: expected for expected, one in lines.items() for line in one
    }


@pytest.mark.parametrize(
    ("call", "asks"),
    [
        ("rename_file source=draft name=.claude", True),
        ("copy_file source=draft destination=docs/.vscode", True),
        ("restore_file item=made.json destination=.mcp.json", True),
        ("restore_file item=made.json destination=.git/pre-commit", True),
        ("rename_file source=.git name=old", True),
        ("move_file source=.cursor folder=docs", True),
        ("move_file source=.cursor/hooks.json folder=docs", True),
        ("restore_file item=made.json destination=other.json", False),
        ("create_directory .vscode", False),
        ("move_file source=.cursor/notes.md folder=docs", False),
    ],
)
async def test_what_decides_which_programs_run_is_neither_brought_in_nor_taken_away_unasked(chat, call, asks):
    chat.lay(
        START | dict.fromkeys(["draft/settings.json", ".git/config", ".cursor/hooks.json", ".cursor/notes.md"], "")
    )
    for text in (">>write_file made.json content=x", "undo that"):
        await chat.say(text)
    answer = await chat.say(f">>{call}")
    assert answer.status == ("needs_confirmation" if asks else "completed")
    assert ("which programs run" in answer.speech) == asks


async def test_a_tree_is_counted_and_a_large_one_asks_before_it_moves(gateway):
    gateway.lay(
        {f"big/{n % 7}/{n}.txt": "" for n in range(101)} | {"small/a.txt": "", "small/in/b.txt": "", "docs/": ""}
    )
    assert (await gateway.say("move small to docs")).status == "completed"
    asked = await gateway.say("move big to docs")
    assert asked.speech.startswith("This will move big to docs (101 files).")
    assert asked.confirmation.risk_factors == ("tree",)
    assert "delete the docs folder (2 files)." in (await gateway.say("delete docs")).speech


@pytest.mark.parametrize(
    ("tools", "text", "status"),
    [
        ({"risk": {"delete_file": "low"}}, "delete a.txt", "completed"),
        ({"risk": {"write_file": "low"}}, "overwrite a.txt with x and then overwrite b.txt with y", "completed"),
        ({"risk": {"workspace": {"read_file": "high"}}}, "read a.txt", "needs_confirmation"),
        ({"risk": {"*": "high", "read_file": "low"}}, "read a.txt", "completed"),
        ({"risk": {"*": "high"}}, "delete all the text files", "needs_confirmation"),
        ({"risk": {"execute_command": "low"}}, "run true", "completed"),
        ({"risk": {"execute_command": "low"}}, "run ./reboot", "needs_confirmation"),
        ({"read_only": True}, "go to docs and list files", "completed"),
    ],
)
async def test_settings_raise_and_lower_risk(tmp_path, tools, text, status):
    async with open_gateway(tmp_path, tools=tools) as gateway:
        gateway.lay(START)
        assert (await gateway.say(text)).status == status


@pytest.mark.parametrize(
    ("tools", "said"),
    [
        ({"deny": ["delete_file"]}, "The settings deny delete_file. I did none of it."),
        ({"deny": ["Workspace.DEL*"]}, "The settings deny delete_file. I did none of it."),
        ({"read_only": True}, "Saychain is set to read only, so it can't use delete_file. I did none of it."),
    ],
)
async def test_a_denied_tool_stops_the_whole_chain_before_it_starts(tmp_path, tools, said):
    async with open_gateway(tmp_path, tools=tools) as gateway:
        gateway.lay(START)
        answer = await gateway.say("read b.txt and then create c.txt and then delete a.txt")
        assert (answer.status, answer.speech, answer.confirmation) == ("failed", said, None)
        assert ({step.status for step in answer.steps}, gateway.files) == ({"skipped"}, START)


async def test_read_only_covers_undo(tmp_path):
    async with open_gateway(tmp_path) as gateway:
        await gateway.say("create a.txt")
    async with open_gateway(tmp_path, tools={"read_only": True}) as gateway:
        assert ((await gateway.say("undo that")).status, gateway.files) == ("failed", {"a.txt": ""})


def test_tool_settings_are_read_as_people_write_them(tmp_path):
    text = '[tools]\ndeny = ["git.*"]\n[tools.risk]\ngit.git_commit = "medium"\n"time.*" = "low"\n'
    (tmp_path / "settings.toml").write_text(text)
    assert load(home=tmp_path).tools.risk == {"git.git_commit": "medium", "time.*": "low"}

"""The built-in server, through a real MCP client."""

import codecs
import os
import subprocess
import sys
import time

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from gateway.workspace.sandbox import Bounds
from tests.support import trees
from tests.support.server import AUTH, PROGRAM, environment, is_alive, wait_until
from tests.support.workspace import Tools, open_tools

START = {"a.txt": "A\n", "b.bin": b"\0\xff", "src/x.py": "import os\n", "src/deep/y.PY": "OS = 1\n", "docs/": ""}


@pytest.fixture
async def tools(tmp_path):
    root = tmp_path / "workspace"
    trees.lay(root, START | {"state/home/token": "secret"})
    trees.lay(tmp_path / "outside", {"private.txt": "private"})
    (root / "way-out").symlink_to(tmp_path / "outside")
    (root / "leak.txt").symlink_to(tmp_path / "outside/private.txt")
    (root / "a.txt").chmod(0o751)
    bounds = Bounds(output_bytes=10_000, walk_entries=100)
    async with open_tools(root, tmp_path / "home", [root / "state/home"], bounds) as opened:
        yield opened


CHANGES = [
    ("create_directory", {"path": "p/q/r"}, {"p/q/r/": ""}),
    ("write_file", {"path": "new/n.txt", "content": '["n"]'}, {"new/n.txt": '["n"]'}),
    ("write_file", {"path": "a.txt", "content": "Z", "overwrite": True}, {"a.txt": "Z"}),
    ("append_file", {"path": "a.txt", "content": "B"}, {"a.txt": "A\nB\n"}),
    ("append_file", {"path": "n.txt", "content": "B"}, {"n.txt": "B\n"}),
    ("replace_text", {"path": "src/x.py", "old": "OS", "new": r"\1"}, {"src/x.py": "import \\1\n"}),
    ("copy_file", {"source": "src/deep", "destination": "twin"}, {"twin/y.PY": "OS = 1\n"}),
    ("backup_file", {"source": "a.txt", "folder": "src"}, {"src/a.txt.backup": "A\n"}),
    ("move_file", {"source": "a.txt", "folder": "src"}, {"a.txt": None, "src/a.txt": "A\n"}),
    ("rename_file", {"source": "src/x.py", "name": "-rf"}, {"src/x.py": None, "src/-rf": "import os\n"}),
    ("rename_file", {"source": "src/x.py", "extension": ".pyi"}, {"src/x.py": None, "src/x.pyi": "import os\n"}),
    ("delete_file", {"path": "src"}, {"src/x.py": None, "src/deep/y.PY": None}),
    ("delete_file", {"path": "leak.txt"}, {"leak.txt": None}),
]


@pytest.mark.parametrize(("tool", "arguments", "changes"), CHANGES)
async def test_a_change_is_made_and_undone_exactly(tools, tool, arguments, changes):
    before, exact = trees.read(tools.root), trees.exactly(tools.root)
    receipt = (await tools(tool, **arguments))["receipt"]
    assert trees.read(tools.root) == {name: text for name, text in (before | changes).items() if text is not None}
    await tools("undo_change", receipt=receipt)
    assert trees.exactly(tools.root) == exact
    await tools.refusal("undo_change", receipt=receipt)


@pytest.mark.parametrize(
    ("tool", "arguments", "later", "why"),
    [
        ("create_directory", {"path": "p"}, "p/mine.txt", "p has changed since."),
        ("append_file", {"path": "a.txt", "content": "B"}, "a.txt", "a.txt has changed since."),
        ("move_file", {"source": "a.txt", "folder": "docs"}, "a.txt", "Something new is at a.txt."),
        ("move_file", {"source": "a.txt", "folder": "docs"}, "docs/a.txt", "docs/a.txt has changed since."),
        ("delete_file", {"path": "a.txt"}, "a.txt", "Something new is at a.txt."),
    ],
)
async def test_undo_leaves_later_work_alone(tools, tool, arguments, later, why):
    receipt = (await tools(tool, **arguments))["receipt"]
    (tools.root / later).write_text("later work")
    assert await tools.refusal("undo_change", receipt=receipt) == why


@pytest.mark.parametrize(
    ("tool", "arguments", "why"),
    [
        ("read_file", {"path": "../outside/private.txt"}, "outside the workspace"),
        ("read_file", {"path": "leak.txt"}, "outside the workspace"),
        ("write_file", {"path": "leak.txt", "overwrite": True}, "outside the workspace"),
        ("write_file", {"path": "way-out/new.txt"}, "outside the workspace"),
        ("delete_file", {"path": "way-out/private.txt"}, "outside the workspace"),
        ("move_file", {"source": "a.txt", "folder": "way-out"}, "outside the workspace"),
        ("delete_file", {"path": "src/.."}, "workspace itself"),
        ("read_file", {"path": "state/home/token"}, "own data"),
        ("copy_file", {"source": "state", "destination": "mine"}, "own data"),
        ("write_file", {"path": "a.txt"}, "a.txt already exists"),
        ("write_file", {"path": "a.txt/b"}, "a.txt isn't a folder"),
        ("copy_file", {"source": "a.txt", "destination": "b.bin"}, "b.bin already exists"),
        ("rename_file", {"source": "a.txt", "name": "b.bin"}, "b.bin already exists"),
        ("rename_file", {"source": "a.txt", "name": "../a"}, "isn't a name"),
        ("move_file", {"source": "src", "folder": "src/deep"}, "inside itself"),
        ("move_file", {"source": "a.txt", "folder": "nowhere"}, "no folder called nowhere"),
        ("append_file", {"path": "b.bin", "content": "x"}, "isn't a text file"),
        ("replace_text", {"path": "src/x.py", "old": "port", "new": ""}, "port only inside longer words"),
        ("write_file", {"path": "n" * 300}, "too long"),
        ("undo_change", {"receipt": "../x"}, "no longer has a record"),
        ("execute_command", {"command": "echo a > b"}, "without a shell"),
        ("execute_command", {"command": "no-such-program"}, "no program called no-such-program"),
        ("execute_command", {"command": "yes"}, "limit of 10,000 bytes"),
    ],
)
async def test_a_refusal_says_why_and_changes_nothing(tools, tool, arguments, why):
    assert why in await tools.refusal(tool, **arguments)


async def test_a_second_backup_keeps_the_first(tools):
    assert [(await tools("backup_file", source="a.txt"))["path"] for _ in range(2)] == [
        "a.txt.backup",
        "a.txt.backup.2",
    ]


async def test_finding_by_name_type_age_and_size(tools):
    async def found(**filters):
        return (await tools("find_files", **filters))["paths"]

    os.utime(tools.root / "src/x.py", (0, time.time() - 10 * 86400))
    assert await found(patterns=["*.py"]) == ["src/x.py", "src/deep/y.PY"]
    assert await found(path="src", kind="any", recursive=False) == ["src/deep", "src/x.py"]
    assert await found(older_than_days=7) == ["src/x.py"]
    assert await found(path="src", newer_than_days=7) == await found(path="src", smaller_than=8) == ["src/deep/y.PY"]
    assert (await tools("count_files", path="src", larger_than=8))["count"] == 1
    assert (
        (await tools("search_text", text="private"))["paths"]
        == (await tools("search_text", text="secret"))["paths"]
        == []
    )


async def test_git_and_ignored_files_are_skipped_unless_asked(tools):
    files = {".git/h": "", "out/o": "", "1.log": "", "keep.log": "", "src/2.tmp": "", "src/ok": ""}
    rules = {".gitignore": codecs.BOM_UTF8 + b"out/\r\n*.log\r\n!keep.log\r\n!\r\n", "src/.gitignore": "*.tmp"}
    trees.lay(tools.root, dict.fromkeys(files, "needle") | rules)
    assert (await tools("search_text", text="needle"))["paths"] == ["keep.log", "src/ok"]
    assert set((await tools("search_text", text="needle", include_ignored=True))["paths"]) == set(files)
    assert (await tools("find_files", path="out"))["paths"] == ["out/o"]
    names = await tools("list_names")
    assert ("1.log" in names["files"], names["unexplored"]) == (True, [".git", "out"])


async def test_limits_are_named(tools):
    trees.lay(tools.root, {f"{number}.txt": "x" * 10_001 for number in range(101)})
    assert "limit of 10,000 bytes" in await tools.refusal("read_file", path="0.txt")
    assert "limit of 100 entries" in await tools.refusal("find_files")


async def test_a_program_gets_no_shell_no_input_and_no_token(tools, monkeypatch):
    monkeypatch.setenv("SAYCHAIN_TOKEN", "secret")
    code = "import os, sys; print(sys.argv[1:], repr(sys.stdin.read()), os.getenv('SAYCHAIN_TOKEN'), os.listdir())"
    result = await tools("execute_command", command=f'{sys.executable} -c "{code}" $HOME *', directory="src/deep")
    assert result["stdout"] == "['$HOME', '*'] '' None ['y.PY']\n"


async def test_a_program_isnt_a_part_of_the_make_that_started_saychain(tools, monkeypatch):
    for name, value in {
        "MAKELEVEL": "1",
        "MAKEFLAGS": r"w -- ARGS=--port\ HOME=1",
        "ARGS": "--port",
        "MINE": "1",
    }.items():
        monkeypatch.setenv(name, value)
    code = "import os; print(*sorted({'MAKELEVEL', 'MAKEFLAGS', 'ARGS', 'MINE'} & set(os.environ)))"
    assert (await tools("execute_command", command=f'{sys.executable} -c "{code}"'))["stdout"] == "MINE\n"
    monkeypatch.delenv("MAKELEVEL")  # Now they are the user's own.
    assert "ARGS MAKEFLAGS" in (await tools("execute_command", command=f'{sys.executable} -c "{code}"'))["stdout"]


async def test_a_programs_children_end_with_it(tools):
    child = int((await tools("execute_command", command="sh -c 'tail -f /dev/null & echo $!'"))["stdout"])
    wait_until(lambda: not is_alive(child), 5)


async def test_reports_on_the_machine(tools):
    disk = await tools("disk_space")
    assert 0 < disk["free"] <= disk["total"]
    assert os.getpid() in [process["pid"] for process in (await tools("list_processes"))["processes"]]
    network = await tools("network_status")
    assert network["connected"] == bool(network["interfaces"])


async def test_it_runs_alone_over_stdio(tmp_path):
    trees.lay(tmp_path / "w", START)
    command = StdioServerParameters(
        command=PROGRAM, args=["workspace-server"], cwd=tmp_path / "w", env=environment(tmp_path)
    )
    async with Client(command) as client:
        assert (await Tools(client, None)("read_file", path="a.txt"))["content"] == "A\n"


async def test_it_runs_alone_over_http_behind_the_token(tmp_path):
    trees.lay(tmp_path / "w", START)
    command = [PROGRAM, "workspace-server", "--http", "--port", "0", "--workspace", str(tmp_path / "w")]
    with subprocess.Popen(command, env=environment(tmp_path), stdout=subprocess.PIPE, text=True) as process:  # noqa: ASYNC220
        try:
            url = process.stdout.readline().split()[-1]
            async with httpx2.AsyncClient(headers=AUTH, trust_env=False, timeout=30) as http:
                assert (await http.post(url, headers={"Authorization": "Bearer wrong"})).status_code == 401
                async with Client(streamable_http_client(url, http_client=http)) as client:
                    await Tools(client, None)("create_directory", path="made")
        finally:
            process.terminate()
    assert (tmp_path / "w/made").is_dir()

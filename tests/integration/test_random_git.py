"""Any git commands and edits, on any repository, failed at any step or undone, leave it as it began.

PLANS=10000 runs more, and FIRST_SEED picks where to start.
"""

import os
import random
import shutil

import pytest

from chains.plan.nodes import Call, Plan, Sequence
from chains.plan.references import Constant
from gateway.conversation.turn import Turn
from security.permissions import THE_OWNER
from tests.support import repos
from tests.support.repos import git

FIRST, PLANS = int(os.environ.get("FIRST_SEED", "0")), int(os.environ.get("PLANS", "48")) // 12
# "d" is a file on one branch, and a folder on another.
PATHS = ["a.txt", "b.bin", "é *.txt", "d", "d/-f", "d/e/x.txt"]
BRANCHES = ["main", "one", "fix/two"]


def scribble(rng, root, times):
    for path in (root / name for name in rng.sample(PATHS, times)):
        for folder in reversed(path.relative_to(root).parents[:-1]):
            if (root / folder).is_symlink() or (root / folder).is_file():
                (root / folder).unlink()
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
        if (chance := rng.random()) < 0.2:
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        if chance < 0.3:
            path.symlink_to("elsewhere")
        else:
            path.write_bytes(rng.choice([b"one\r\ntwo", b"one\n%d\n" % rng.randrange(999), rng.randbytes(99)]))
            path.chmod(rng.choice([0o600, 0o644, 0o755]))


def plant(rng, root):
    repos.init(root)
    git(root, "config", "core.autocrlf", rng.choice(["false", "input"]))
    for branch in BRANCHES:
        git(root, "switch", "-qC", branch, *(["main"] if branch != "main" else []))
        scribble(rng, root, 4 if branch == "main" else 2)
        repos.shell(root, f"git add -A; git commit -q --allow-empty -m {branch}")
    git(root, "switch", "-q", *rng.choice([["main"], ["one"], ["--detach", "one"]]))
    for after in rng.sample([["stash", "-u"], ["add", "-A"], ["add", "-N", "."], ["status"]], rng.randint(0, 3)):
        scribble(rng, root, rng.randint(1, 2))
        git(root, *after, check=False)


def step(rng, index):
    path, branch = rng.choice([*PATHS, ".", ".", "."]), rng.choice(BRANCHES)
    tool, arguments = rng.choice(
        [
            ("write_file", {"path": rng.choice(PATHS[:3]), "content": f"new {index}", "overwrite": True}),
            ("git_add", {"path": path}),
            ("git_unstage", {"path": path}),
            ("git_commit", {"message": f"m{index}", "paths": rng.choice([None, [path]])}),
            ("git_amend", {"message": f"a{index}", "paths": rng.choice([None, [path]])}),
            ("git_uncommit", {"discard": rng.random() < 0.5}),
            ("git_stash", {"include_new": rng.random() < 0.5}),
            ("git_pop", {}),
            ("git_discard", {"path": path}),
            ("git_create_branch", {"branch": f"b{index}", "base": branch}),
            ("git_switch", {"branch": branch}),
            ("git_switch", {"branch": f"b{index}", "create": True, "base": branch}),
            ("git_delete_branch", {"branch": branch}),
            ("git_rename_branch", {"branch": branch, "name": f"{branch}-too"}),
            ("git_merge", {"branch": branch}),
            ("git_merge", {"branch": "one", "into": "fix/two"}),
            ("git_abort", {}),
        ]
    )
    values = {name: Constant(value=value) for name, value in arguments.items()}
    return Call(index=index, command=index, server="workspace", tool=tool, arguments=values)


@pytest.mark.timeout(0 if PLANS > 80 else 600)
async def test_the_repository_ends_as_it_began(gateway, monkeypatch):
    monkeypatch.setattr("gateway.workspace.inplace._QUIET_SECONDS", 0)
    repos.isolate(monkeypatch)
    undone = 0
    for seed in range(FIRST, FIRST + PLANS):
        rng, root = random.Random(seed), gateway.workspace
        gateway.start_over({})
        plant(rng, root)
        before, steps = repos.state(root), [step(rng, index) for index in range(rng.randint(4, 9))]
        if rng.random() < 0.5:
            doom = {"path": Constant(value="never there")}
            steps.append(
                Call(index=9, command=9, server="workspace", tool="read_file", arguments=doom, on_failure="rollback")
            )
        turn = Turn(THE_OWNER, gateway.session, "", gateway.clock())
        plan = Plan(root=Sequence(steps=tuple(steps)), on_failure="continue")
        answer = await (await gateway.core.conversation.run_plan(turn, plan)).answer()
        while answer.status == "needs_confirmation":
            answer = await gateway.say(answer.confirmation.phrase)
        assert "Error executing" not in repr(answer), seed
        if answer.compensation_available:
            repos.shell(root, "rm -rf .git/logs/HEAD .git/logs/refs/heads .git/ORIG_HEAD; git prune")
            answer = await gateway.say("undo that")
            assert answer.status == "completed", (seed, answer.speech)
        assert repos.state(root) == before, (seed, answer.speech)
        git(root, "fsck", "--connectivity-only", "--no-reflogs")
        undone += sum(one.status == "undone" for one in answer.steps)
    assert undone > PLANS  # The plans do real work.

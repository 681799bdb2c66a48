"""Any plan over any tree, failed at any step or undone, leaves the tree as it began.

PLANS=10000 runs more, and FIRST_SEED picks where to start.
"""

import os
import random
from collections import Counter
from itertools import count

import pytest

from chains.plan.conditions import Compare
from chains.plan.nodes import Branch, Call, Fallback, ForEach, Parallel, Plan, Sequence
from chains.plan.references import Constant, Item, Output
from gateway.conversation.turn import Turn
from security.permissions import THE_OWNER
from tests.support import trees

FIRST, PLANS = int(os.environ.get("FIRST_SEED", "0")), int(os.environ.get("PLANS", "48"))
FOLDERS = ["d", "e", "d/e", "d/-f g"]
CODE = {
    "one.py": b"LIMIT = 1\r\n\r\ndef add_one(x):\r\n\treturn x + LIMIT",
    "d/two.py": "from one import add_one\n\nprint(add_one(1))  # é\n".encode("utf-16"),
}
NAMES = ["a.txt", "b.bin", "é.txt"]
PATHS = [*FOLDERS, *NAMES, *(f"{folder}/{name}" for folder in FOLDERS[:3] for name in NAMES[:2])]


def plant(rng, root):
    files = {f"{folder}/": "" for folder in FOLDERS if rng.random() < 0.7}
    files |= {
        path: rng.choice([b"", b"one\r\ntwo", "é one\n".encode("utf-16"), b"One \xff\0\0 line\n", rng.randbytes(99)])
        for path in PATHS[4:]
        if rng.random() < 0.6
    }
    files |= CODE
    trees.lay(root, files)
    for name in files:
        (root / name).chmod(rng.choice([0o700, 0o755] if name.endswith("/") else [0o600, 0o644, 0o755]))
    plain = [name for name in files if not name.endswith("/")]
    for name in rng.sample(plain, len(plain) // 3):
        trees.adorn(root / name)
    if plain and rng.random() < 0.5:
        os.link(root / rng.choice(plain), root / "twin.txt")
    (root / "server.log").write_bytes(b"started\n")
    if rng.random() < 0.3:
        (root / "link").symlink_to(rng.choice(PATHS))


class Generator:
    def __init__(self, rng):
        self.rng, self.numbers = rng, count()

    def call(self, tool, **arguments):
        index = next(self.numbers)
        values = {name: value if hasattr(value, "kind") else Constant(value=value) for name, value in arguments.items()}
        return Call(index=index, command=index % 10, server="workspace", tool=tool, arguments=values)

    def change(self, target=None):
        pick = self.rng.choice
        path, folder, other = target or pick([*PATHS, *CODE, "link", "twin.txt"]), pick([".", *FOLDERS]), pick(PATHS)
        lines = {"path": pick([path, *CODE]) if target is None else target, "line": pick([1, 1, 2, 3])}
        tool, arguments = pick(
            [
                ("create_directory", {"path": other}),
                ("write_file", {"path": path, "content": "new", "overwrite": self.rng.random() < 0.8}),
                ("append_file", {"path": path, "content": "more"}),
                ("append_file", {"path": "server.log", "content": "mark"}),
                ("replace_text", {"path": path, "old": "one", "new": "1"}),
                pick(
                    [
                        ("insert_lines", lines | {"text": "y = 2", "side": pick(["before", "after"])}),
                        ("replace_lines", lines | {"text": "pass"}),
                        ("replace_in_lines", lines | {"old": "one", "new": "two"}),
                        ("delete_lines", lines),
                        ("comment_lines", lines),
                        ("set_value", lines | {"value": "7"}),
                    ]
                ),
                ("rename_symbol", {"symbol": pick(["add_one", "plus_one"]), "name": pick(["plus_one", "add_one"])}),
                ("copy_file", {"source": path, "destination": other}),
                ("backup_file", {"source": path}),
                ("move_file", {"source": path, "folder": folder}),
                ("rename_file", {"source": path, "name": pick([*NAMES, "d", "z"])}),
                ("delete_file", {"path": path}),
            ]
        )
        return self.call(tool, **arguments)

    def node(self, depth):
        kind = self.rng.choice(["call"] * 4 + ["sequence", "parallel", "fallback", "branch", "loop"] * (depth > 0))
        if kind == "call":
            return self.change()
        if kind == "branch":
            check = self.call("path_exists", path=self.rng.choice(PATHS))
            exists = Compare(
                left=Output(index=check.index, path=("exists",)), operator="==", right=Constant(value=True)
            )
            return Sequence(
                steps=(check, Branch(condition=exists, then=self.node(depth - 1), otherwise=self.node(depth - 1)))
            )
        if kind == "loop":
            found = self.call("find_files", patterns=[self.rng.choice(["*.txt", "*.bin"])])
            return Sequence(
                steps=(found, ForEach(items=Output(index=found.index, path=("paths",)), body=self.change(Item())))
            )
        group = {"sequence": Sequence, "parallel": Parallel, "fallback": Fallback}[kind]
        return group(steps=tuple(self.node(depth - 1) for _ in range(self.rng.randint(2, 3))))

    def plan(self, doomed):
        """Steps that don't fit the tree fail by themselves. Most plans go past those, to get further."""
        steps = [self.node(2) for _ in range(self.rng.randint(1, 5))]
        if doomed:
            doom = self.call("read_file", path="never there").model_copy(update={"on_failure": "rollback"})
            steps.insert(self.rng.randint(1, len(steps)), doom)
        return Plan(root=Sequence(steps=tuple(steps)), on_failure="continue" if self.rng.random() < 0.8 else "rollback")


@pytest.mark.timeout(0 if PLANS > 1000 else 600)
async def test_the_tree_ends_as_it_began(gateway, monkeypatch):
    monkeypatch.setattr("gateway.workspace.inplace._QUIET_SECONDS", 0)
    undone = Counter()
    for seed in range(FIRST, FIRST + PLANS):
        rng, session = random.Random(seed), f"s{seed}"
        plant(rng, gateway.workspace)
        before, doomed = trees.exactly(gateway.workspace), rng.random() < 0.5
        inodes, log = trees.inodes(gateway.workspace), (gateway.workspace / "server.log").open("ab", buffering=0)
        turn = Turn(THE_OWNER, session, "", gateway.clock())
        answer = await (await gateway.core.conversation.run_plan(turn, Generator(rng).plan(doomed))).answer()
        while answer.status == "needs_confirmation":
            answer = await gateway.say(answer.confirmation.phrase, session=session)
        assert answer.status == "failed" or (answer.status == "completed" and not doomed), seed
        with log:  # A program has held it open all along.
            log.write(b"later\n")
        before["server.log"] = (before["server.log"][0], b"started\nlater\n", {})
        if answer.status == "completed" and answer.compensation_available:
            answer = await gateway.say("undo that", session=session)
            assert answer.status == "completed", (seed, answer.speech)
        assert trees.exactly(gateway.workspace) == before, (seed, answer.speech)
        assert trees.inodes(gateway.workspace) == inodes, seed
        undone.update(step.tool for step in answer.steps if step.status == "undone")
    assert undone.total() > PLANS  # The plans do real work.
    assert {"insert_lines", "rename_symbol"} <= undone.keys()

"""The repository that holds the workspace, as it is now. Its paths start from its own top, which may be higher up."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gateway.workspace.git.program import Git
from gateway.workspace.sandbox import Refused, Sandbox
from gateway.workspace.secret_marks import Marks
from gateway.workspace.text import carried, released

HEADS = "refs/heads/"
PREVIOUS, CURRENT = "-", "HEAD"
"""As git writes the branch before, and this one."""
_NO_REPOSITORY = "The workspace isn't in a git repository."
_FIELDS = {"1": 8, "u": 10, "?": 1}
_MOST_NAMED = 4


@dataclass(frozen=True)
class Changed:
    """A line of git's status. Each side is one of its letters, or "" if it is unchanged."""

    path: str
    staged: str = ""
    unstaged: str = ""
    untracked: bool = False
    conflicted: bool = False
    blobs: tuple[str, ...] = ()
    """What the index holds for it that HEAD may not."""


def is_in_repository(folder: Path) -> bool:
    return any(os.path.lexists(one / ".git") for one in (folder, *folder.parents))


class Repository:
    def __init__(self, sandbox: Sandbox, marks: Marks) -> None:
        """Raises Refused if there is none."""
        self.sandbox, self._marks = sandbox, marks
        if not is_in_repository(sandbox.root):
            raise Refused(_NO_REPOSITORY)
        asked = ("--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
        places = Git(sandbox.root).lines("rev-parse", *asked)
        self.top, self.git_folder, self.common_folder = (Path(released(one)).resolve() for one in places)
        if not sandbox.root.is_relative_to(self.top):
            raise Refused(_NO_REPOSITORY)
        self.prefix = "" if sandbox.root == self.top else carried(sandbox.root.relative_to(self.top).as_posix())
        self.git = Git(self.top)
        self.settings = self.read_settings()
        self.git.switched_off["core.hooksPath"] = os.devnull  # Only now, or it would be read as the user's.
        for name in self.settings:
            if driver := re.fullmatch(r"(filter\..+)\.(clean|smudge|process)", name):
                self.git.switched_off |= {name: "", f"{driver[1]}.required": "false"}
            elif hook := re.fullmatch(r"(hook\..+)\.command", name):
                self.git.switched_off[f"{hook[1]}.enabled"] = "false"
        if self.prefix and self.git.text("check-ignore", "-z", "--stdin", given=f"./{self.prefix}\0", fine=(0, 1)):
            raise Refused(f"{_NO_REPOSITORY} The one in {self.top.name} ignores it.")

    def read_settings(self) -> dict[str, str]:
        pairs = (item.partition("\n") for item in self.git.items("config", "--list", "-z"))
        return {name: value if has_value else "true" for name, has_value, value in pairs}

    def is_set(self, name: str) -> bool:
        return self.settings.get(name, "").lower() not in ("", "false", "no", "off", "0")

    # Paths

    def path(self, name: str) -> str:
        """For a caller's name. The top is ""."""
        entry = self.sandbox.entry(name)
        return "" if entry == self.top else carried(entry.relative_to(self.top).as_posix())

    def name(self, path: str) -> str:
        """As callers know it: from the workspace's root."""
        return posixpath.relpath(f"/{path}", f"/{self.prefix}")

    def names(self, paths: Iterable[str]) -> list[str]:
        return [self.name(path) for path in paths]

    def place(self, path: str) -> Path:
        return self.top / released(path)

    def holds(self, path: str) -> bool:
        """Whether it is the workspace's: not above it, and none of Saychain's own data."""
        try:
            return is_under(path, self.prefix) and bool(self.sandbox.entry(self.name(path)))
        except Refused:
            return False

    def secrets_among(self, paths: Iterable[str]) -> list[str]:
        is_marked = self._marks.test()
        return [path for path in paths if self.sandbox.has_secret_name(path) or is_marked(self.place(path))]

    # Changes

    @cached_property
    def status(self) -> list[Changed]:
        options = ("--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
        lines = (line for line in self.git.items("status", *options) if line[0] in _FIELDS)
        # A name with a slash at its end is another repository.
        return sorted((_changed(line) for line in lines if not line.endswith("/")), key=lambda one: one.path)

    def changes_in(self, names: Iterable[str]) -> list[Changed]:
        """Those to the caller's files and folders."""
        tops = [self.changed_path(name) for name in names]
        return [one for one in self.status if any(is_under(one.path, top) for top in tops) and self.holds(one.path)]

    def changed_path(self, name: str) -> str:
        """A deleted file can't be matched to what exists, so its name alone is enough here."""
        path = self.path(name)
        if os.path.lexists(self.place(path)) or any(is_under(one.path, path) for one in self.status):
            return path
        alike = {one.path for one in self.status if one.path.casefold().endswith(f"/{name.casefold()}")}
        if len(alike) != 1:
            raise Refused(f"That could be {listed(self.names(sorted(alike)))}." if alike else f"{name} doesn't exist.")
        return alike.pop()

    def differing(self, first: str, second: str) -> list[str]:
        return self.git.items("diff-tree", "-r", "-z", "--name-only", "--no-renames", first, second)

    @property
    def is_merging(self) -> bool:
        return (self.git_folder / "MERGE_HEAD").exists()

    def check_settled(self) -> None:
        """Raises Refused in the middle of a merge, a rebase or a conflict."""
        if any((self.git_folder / name).exists() for name in ("rebase-merge", "rebase-apply")):
            raise Refused("A rebase is under way. Finish it first.")
        if self.is_merging or any(one.conflicted for one in self.status):
            raise Refused('A merge is under way. Settle it and commit, or say "abort the merge".')

    # Commits and branches

    @cached_property
    def branch(self) -> str | None:
        """None when HEAD is detached."""
        return self.git.text("symbolic-ref", "-q", "HEAD", fine=(0, 1)).removeprefix(HEADS) or None

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self.find_commit("HEAD")

    @cached_property
    def head_or_empty(self) -> str:
        return self.head or self.git.text("hash-object", "-t", "tree", "--stdin")

    def require_head(self) -> str:
        if self.head is None:
            raise Refused("There are no commits yet.")
        return self.head

    def find_commit(self, revision: str) -> str | None:
        """Never a file or a tree, so that `HEAD:.env` shows nothing."""
        asked = ("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        found = self.git.text(*asked, fine=(0, 1, 128))
        return found if found.isalnum() else None

    def stashes(self) -> list[tuple[str, str]]:
        """Each one's commit and message, the latest first. There must be one."""
        return [line.partition(" ")[::2] for line in self.git.lines("log", "-g", "--format=%H %gs", "refs/stash", "--")]

    def require_commit(self, revision: str) -> str:
        """A branch comes before a tag of its name."""
        self.require_head()
        name = self.branch_named(revision) if revision == PREVIOUS else revision
        found = self.branches.get(name) or self.find_commit(name) or self.find_commit(self.on_remote(name) or name)
        if found is None:
            raise Refused(f"There is no branch or commit called {revision}.")
        return found

    @cached_property
    def branches(self) -> dict[str, str]:
        """Each with its commit, the latest first."""
        lines = self.git.lines(
            "for-each-ref", "--sort=-committerdate", "--format=%(refname:strip=2) %(objectname)", HEADS
        )
        return dict(line.split(" ") for line in lines)

    @cached_property
    def remote_branches(self) -> list[str]:
        names = self.git.lines("for-each-ref", "--format=%(refname:strip=2)", "refs/remotes/")
        return [name for name in names if not name.endswith("/HEAD")]

    def on_remote(self, name: str) -> str | None:
        """`origin/dev` for itself, and for `dev` if only one remote has it."""
        found = [one for one in self.remote_branches if name in (one, one.partition("/")[2])]
        return found[0] if len(found) == 1 else None

    def branch_named(self, name: str) -> str:
        if name == PREVIOUS:
            full = self.git.text("rev-parse", "--symbolic-full-name", "@{-1}", fine=(0, 128))
            if not full.startswith(HEADS):
                raise Refused("There is no branch to go back to.")
            return full.removeprefix(HEADS)
        if name != CURRENT:
            return name
        if self.branch is None:
            raise Refused("You aren't on a branch. Create one first, or switch to one.")
        return self.branch

    def count(self, *revisions: str) -> int:
        return int(self.git.text("rev-list", "--count", *revisions, "--"))

    def is_pushed(self, commit: str) -> bool:
        return bool(self.git.text("for-each-ref", "--count=1", "--contains", commit, "refs/remotes/"))

    def check_identity(self) -> None:
        """Otherwise git may make one up from the machine's name."""
        asked = ("-c", "user.useConfigOnly=true", "var")
        if not all(self.git.text(*asked, f"GIT_{who}_IDENT", fine=(0, 128)) for who in ("AUTHOR", "COMMITTER")):
            raise Refused("Git doesn't know who you are. Set user.name and user.email with git config first.")


def is_under(path: str, top: str) -> bool:
    return top in ("", path) or path.startswith(f"{top}/")


def listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def _changed(line: str) -> Changed:
    *fields, path = line.split(" ", _FIELDS[line[0]])
    if line[0] == "?":
        return Changed(path, untracked=True)
    if line[0] == "u":
        return Changed(path, conflicted=True, blobs=_files(zip(fields[3:6], fields[7:10], strict=True)))
    staged, unstaged = (letter.strip(".") for letter in fields[1])
    return Changed(path, staged, unstaged, blobs=_files([(fields[4], fields[7])]) if staged else ())


def _files(entries: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """Not what is absent, nor a submodule's commit."""
    return tuple(blob for mode, blob in entries if mode not in ("000000", "160000"))

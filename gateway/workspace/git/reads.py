"""Tools that only look at the repository."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from gateway.workspace.git import diffs, history
from gateway.workspace.git.commits import Target
from gateway.workspace.git.operation import Json
from gateway.workspace.git.program import literal
from gateway.workspace.git.repository import HEADS, Repository, is_under

_WORDS = {"A": "added", "D": "deleted"}


class GitViews:
    def __init__(self, find: Callable[[], Repository]) -> None:
        self._find = find

    def git_status(self) -> Json:
        """Tell the branch, and which of the workspace's files have changed since the last commit."""
        repository = self._find()
        changes = repository.changes_in(["."])
        files = [
            {
                "path": repository.name(one.path),
                "change": "conflict" if one.conflicted else "new" if one.untracked else _word(one.staged, one.unstaged),
                "staged": bool(one.staged),
                "unstaged": bool(one.unstaged),
            }
            for one in changes
        ]
        paths = list(dict.fromkeys(repository.name(one.path) for one in changes))
        return {
            **_position(repository),
            "changed": bool(changes),
            "files": files,
            "paths": paths,
            "content": "\n".join(f"{one['change']}: {one['path']}" for one in files),
            "outside": sum(not is_under(one.path, repository.prefix) for one in repository.status),
        }

    def git_current_branch(self) -> Json:
        """Tell which branch this is, and how it stands to its upstream."""
        return _position(self._find())

    def git_branches(self) -> Json:
        """List the local branches, the latest first, and those that only a remote has."""
        repository = self._find()
        local = list(repository.branches)
        remote = [name for name in repository.remote_branches if name.partition("/")[2] not in local]
        return {"branches": local, "current": repository.branch, "remote": remote, "content": "\n".join(local)}

    def git_diff(
        self,
        path: Target = ".",
        staged: Annotated[bool, Field(description="Only what is staged.")] = False,
        against: Annotated[str | None, Field(description="A branch or a commit, in place of the last one.")] = None,
        branch: Annotated[str | None, Field(description="A branch or a commit, in place of the files.")] = None,
    ) -> Json:
        """Give the uncommitted changes, staged or not, as a unified diff. Those to likely secrets are left out."""
        repository = self._find()
        top = repository.changed_path(path)
        new = [] if staged or branch else [one.path for one in repository.changes_in([path]) if one.untracked]
        if new == [top] and not against:
            return diffs.of_a_new_file(repository, top) | {"untracked": []}
        base = repository.require_commit(against) if against else repository.head_or_empty
        sides = [base, repository.require_commit(branch)] if branch else ["--cached", base] if staged else [base]
        return diffs.diff(repository, sides, top) | {"untracked": repository.names(new)}

    def git_log(
        self, count: Annotated[int, Field(ge=1, le=1000)] = 5, path: Target = ".", branch: str | None = None
    ) -> Json:
        """List the latest commits, in all or of one file, on this branch or another."""
        repository = self._find()
        only = [] if path == "." else [literal(repository.changed_path(path))]
        tip = repository.require_commit(branch) if branch else repository.head
        commits = history.commits(repository, count, tip, *only) if tip else []
        return {"commits": commits, "content": "\n".join(f"{one['commit']} {one['subject']}" for one in commits)}

    def git_stashes(self) -> Json:
        """List the stashes, the latest first, each with its message and the files that it changes."""
        repository = self._find()
        logged = repository.stashes() if repository.find_commit("refs/stash") else []
        stashes = [
            {"message": message, "paths": repository.names(repository.differing(f"{commit}^", commit))}
            for commit, message in logged
        ]
        content = "\n".join(f"stash@{{{at}}}: {one['message']}" for at, one in enumerate(stashes))
        return {"stashes": stashes, "count": len(stashes), "content": content}

    def git_show(self, revision: str = "HEAD") -> Json:
        """Give one commit's message, author, date and diff. The changes to likely secrets are left out."""
        repository = self._find()
        commit = repository.require_commit(revision)
        parent = repository.find_commit(f"{commit}~") or repository.git.text("hash-object", "-t", "tree", "--stdin")
        return history.commit_at(repository, commit) | diffs.diff(repository, [parent, commit], repository.prefix)


def _word(staged: str, unstaged: str) -> str:
    return _WORDS.get(unstaged) or _WORDS.get(staged, "modified")


def _position(repository: Repository) -> Json:
    branch, head = repository.branch, repository.head
    upstream = repository.git.text("for-each-ref", "--format=%(upstream:short)", HEADS + branch) if branch else ""
    known = repository.find_commit(upstream) if upstream and head else None
    return {
        "branch": branch,
        "commit": head and head[:7],
        "merging": repository.is_merging,
        "upstream": upstream if known else None,
        "ahead": repository.count(f"{known}..{head}") if known else 0,
        "behind": repository.count(f"{head}..{known}") if known else 0,
    }

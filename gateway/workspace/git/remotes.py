"""Tools that pull and push. They may start a credential helper or ssh, but those can't prompt."""

from __future__ import annotations

import re
from dataclasses import replace

from gateway.workspace.git.branches import Branch, merge
from gateway.workspace.git.operation import CHECKOUT_HOOKS, MERGE_HOOKS, REF_HOOKS, Json, Operation, Performer
from gateway.workspace.git.program import Command, command, complaint
from gateway.workspace.git.repository import CURRENT, HEADS, Repository
from gateway.workspace.orphans import Strays
from gateway.workspace.sandbox import Refused

_REBASE_HOOKS = ("pre-rebase", "post-rewrite", "post-commit", *CHECKOUT_HOOKS, *MERGE_HOOKS)
_WANTS_CREDENTIALS = re.compile(r"could not read (Username|Password)|Authentication failed|Permission denied \(")


class Syncing:
    def __init__(self, performer: Performer, strays: Strays) -> None:
        self._performer, self._strays = performer, strays

    def git_pull(self) -> Json:
        """Fetch the current branch's upstream, and merge it. A conflict is an error that leaves the merge open."""
        with self._performer.opened() as repository:
            branch = repository.branch_named(CURRENT)
            repository.require_head()
            repository.check_settled()
            remote = repository.settings.get(f"branch.{branch}.remote") or _only_remote(repository)
            source = repository.settings.get(f"branch.{branch}.merge", HEADS + branch)
            fetch = command("fetch", "-q", "--no-recurse-submodules", "--end-of-options", remote, source)
            if self._performer.only_looks:
                hooks = _REBASE_HOOKS if _rebases(repository) else MERGE_HOOKS
                return self._performer.perform(repository, Operation({}, [fetch], hooks, signs=True, merges=True))
        self._reach(repository, fetch, remote)  # Other changes needn't wait for the network.
        fetched = repository.require_commit("FETCH_HEAD")
        with self._performer.opened() as repository:
            if repository.branch != branch:
                raise Refused("You switched branches while I was fetching, so I merged nothing.")
            return self._performer.perform(
                repository, _take_in(repository, f"{remote}/{source.removeprefix(HEADS)}", fetched)
            )

    def git_push(self, branch: Branch = CURRENT) -> Json:
        """Push a branch to the one of its name on its remote, never by force. A push can't be undone."""
        with self._performer.opened() as repository:
            name, settings = repository.branch_named(branch), repository.settings
            repository.require_head()
            repository.check_settled()
            if name not in repository.branches:
                raise Refused(f"There is no local branch called {name}.")
            chosen = (f"branch.{name}.pushremote", "remote.pushdefault", f"branch.{name}.remote")
            remote = next((settings[key] for key in chosen if settings.get(key, ".") != "."), None) or _only_remote(
                repository
            )
            new = (repository.branches[name], "--not", f"--remotes={remote}")
            follow = [] if f"branch.{name}.merge" in settings else ["--set-upstream"]
            options = ["--porcelain", "--no-recurse-submodules", *follow, "--end-of-options"]
            push = command("push", *options, remote, f"{HEADS}{name}:{HEADS}{name}")
            if self._performer.only_looks:
                sent = repository.git.items("log", "-z", "--format=", "--name-only", "--diff-filter=d", *new, "--")
                secrets = repository.names(repository.secrets_among(dict.fromkeys(sent)))
                return self._performer.perform(
                    repository, Operation({}, [push], ("pre-push", *REF_HOOKS), warnings={"secrets": secrets})
                )
            commits = repository.count(*new)
        output = self._reach(repository, push, remote)
        return {"branch": name, "remote": remote, "commits": commits, "changed": "[up to date]" not in output}

    def _reach(self, repository: Repository, order: Command, remote: str) -> str:
        ended = repository.git.run(order, self._strays)
        if not ended.code:
            return ended.output
        if _WANTS_CREDENTIALS.search(ended.output):
            raise Refused(
                f"{remote} wants you to sign in, and I can't ask for a password. Set up a credential helper or a key."
            )
        if re.search(r"\[rejected\] \((fetch first|non-fast-forward)\)", ended.output):
            raise Refused(f"{remote} has commits that you don't. Pull first.")
        raise Refused(complaint(ended.output))


def _only_remote(repository: Repository) -> str:
    remotes = repository.git.lines("remote")
    if "origin" in remotes:
        return "origin"
    if len(remotes) != 1:
        raise Refused(
            "This branch doesn't say which remote is its own." if remotes else "This repository has no remote."
        )
    return remotes[0]


def _rebases(repository: Repository) -> bool:
    own = f"branch.{repository.branch}.rebase"
    return repository.is_set(own if own in repository.settings else "pull.rebase")


def _take_in(repository: Repository, name: str, fetched: str) -> Operation:
    """As the user's settings have `git pull` do it."""
    head = repository.require_head()
    merging = merge(repository, name, head, fetched)
    if not (merging.commands and repository.count(f"{fetched}..{head}")):
        forward = command("merge", "-q", "--ff-only", "--no-autostash", "--no-overwrite-ignore", fetched)
        return replace(merging, commands=[forward] if merging.commands else [])
    if not _rebases(repository):
        if repository.settings.get("pull.ff") == "only":
            raise Refused(f"This branch and {name} have both moved on, and pull.ff only allows a fast-forward.")
        return merging
    replayed = repository.git.items("log", "-z", "--format=", "--name-only", "--no-renames", f"{fetched}..{head}", "--")
    return replace(
        merging,
        commands=[command("rebase", "-q", "--no-autostash", fetched)],
        hooks=_REBASE_HOOKS,
        rewrites=[*merging.rewrites, *replayed],
        drops=[head, f"^{fetched}"],
        on_failure=command("rebase", "--abort"),
    )

"""Tools that make, switch, merge and delete branches."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from gateway.workspace.git.operation import CHECKOUT_HOOKS, MERGE_HOOKS, REF_HOOKS, Json, Operation, Performer
from gateway.workspace.git.program import command
from gateway.workspace.git.repository import CURRENT, HEADS, Repository
from gateway.workspace.git.stashes import check_not_in_the_way
from gateway.workspace.sandbox import Refused

Branch = Annotated[str, Field(min_length=1, description='"-" is the branch before, and "HEAD" the current one.')]
Base = Annotated[str | None, Field(description="Where a new branch starts, if not at the current commit.")]
_SWITCH = ("switch", "-q", "--no-overwrite-ignore")


class Branching:
    def __init__(self, performer: Performer) -> None:
        self._performer = performer

    def git_create_branch(self, branch: Branch, base: Base = None) -> Json:
        """Create a branch, and stay on the current one."""
        with self._performer.opened() as repository:
            _check_new(repository, branch)
            order = command("branch", "--no-track", branch, repository.require_commit(base or CURRENT))
            return self._performer.perform(repository, Operation({"created": branch}, [order], REF_HOOKS))

    def git_switch(self, branch: Branch, create: bool = False, base: Base = None) -> Json:
        """Switch to a branch, or `create` it and switch. Uncommitted changes come along, unless they are in the way."""
        with self._performer.opened() as repository:
            switching = _to_a_new(repository, branch, base) if create else _switch(repository, branch)
            return self._performer.perform(repository, switching)

    def git_delete_branch(self, branch: Branch) -> Json:
        """Delete a local branch, merged or not."""
        with self._performer.opened() as repository:
            name = _local(repository, branch)
            if name == repository.branch:
                raise Refused(f"You are on {name}. Switch to another branch first.")
            own = [
                repository.branches[name],
                *(f"^{tip}" for other, tip in repository.branches.items() if other != name),
            ]
            unmerged = {"unmerged": int(repository.git.text("rev-list", "--count", "--stdin", given="\n".join(own)))}
            order = command("branch", "-q", "-D", "--", name)
            deleting = Operation({"branch": name} | unmerged, [order], REF_HOOKS, drops=own, warnings=unmerged)
            return self._performer.perform(repository, deleting)

    def git_rename_branch(self, name: Annotated[str, Field(min_length=1)], branch: Branch = CURRENT) -> Json:
        """Give a local branch a new name."""
        with self._performer.opened() as repository:
            old = _local(repository, branch)
            _check_new(repository, name)
            order = command("branch", "--move", "--", old, name)
            return self._performer.perform(repository, Operation({"old": old, "created": name}, [order], REF_HOOKS))

    def git_merge(
        self, branch: Branch, into: Annotated[str | None, Field(description="A branch to switch to first.")] = None
    ) -> Json:
        """Merge a branch. A conflict is an error that leaves the merge open, for git_abort or git_commit."""
        with self._performer.opened() as repository:
            name = repository.branch_named(branch)
            theirs = repository.require_commit(name)
            switching = _switch(repository, into) if into else Operation({"branch": repository.branch})
            target = switching.answer["branch"]
            if name == target:
                raise Refused(f"{name} can't be merged into itself. Say which branch goes into which.")
            source = name if name in repository.branches else repository.on_remote(name) or name
            merging = merge(repository, source, repository.require_commit(target or CURRENT), theirs)
            both = replace(
                merging,
                answer=merging.answer | {"branch": target, "switched": bool(switching.commands)},
                commands=[*switching.commands, *merging.commands],
                hooks=[*switching.hooks, *merging.hooks],
                rewrites=[*switching.rewrites, *merging.rewrites],
                drops=switching.drops,
                warnings=switching.warnings,
            )
            return self._performer.perform(repository, both)

    def git_abort(self) -> Json:
        """Back out of a merge, or of a stash's conflict. Changes that weren't a part of it stay."""
        with self._performer.opened() as repository:
            if any((repository.git_folder / name).exists() for name in ("rebase-merge", "rebase-apply")):
                repository.check_settled()
            if not (repository.is_merging or any(one.conflicted for one in repository.status)):
                if repository.find_commit("HEAD^2"):
                    raise Refused('That merge is finished. To take it back, say "undo the last commit".')
                raise Refused("No merge is under way.")
            aborting = Operation(
                {"branch": repository.branch},
                [command("reset", "-q", "--merge")],
                CHECKOUT_HOOKS,
                rewrites=[one.path for one in repository.status if one.staged or one.conflicted],
            )
            return self._performer.perform(repository, aborting)


def merge(repository: Repository, name: str, ours: str, theirs: str) -> Operation:
    repository.check_settled()
    incoming = repository.count(f"{ours}..{theirs}")
    answer = {"merged": name, "commits": incoming, "branch": repository.branch}
    if not incoming:
        return Operation(answer)
    diverged = bool(repository.count(f"{theirs}..{ours}"))
    if diverged:
        repository.check_identity()
        if any(one.staged for one in repository.status):
            raise Refused("Some changes are staged. Commit or stash them first.")
    base = repository.git.text("merge-base", ours, theirs, fine=(0, 1))
    if not base:
        raise Refused(f"{name} has no commit in common with this branch.")
    coming, rewrites = repository.differing(base, theirs), repository.differing(ours, theirs)
    check_not_in_the_way(repository, list(set(coming) & set(rewrites)))
    # By name, for the commit's message, unless a tag of that name would be taken instead.
    source = name if repository.find_commit(name) == theirs else theirs
    order = command("merge", "-q", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "--end-of-options", source)
    return Operation(answer, [order], MERGE_HOOKS, rewrites=rewrites, signs=True, merges=True)


def _switch(repository: Repository, branch: str) -> Operation:
    name = repository.branch_named(branch)
    if name == repository.branch:
        return Operation({"branch": name})
    if name in repository.branches:
        return _moving(repository, {"branch": name}, repository.branches[name], "--no-guess", "--end-of-options", name)
    remote = repository.on_remote(name)
    if remote is None:
        raise Refused(f"There is no branch called {name}.")
    local, ref = remote.partition("/")[2], f"refs/remotes/{remote}"
    if local in repository.branches:
        return _switch(repository, local)
    return _moving(repository, {"branch": local}, repository.require_commit(ref), "--track", f"--create={local}", ref)


def _to_a_new(repository: Repository, name: str, base: str | None) -> Operation:
    _check_new(repository, name)
    start = [repository.require_commit(base)] if base else []
    answer = {"branch": name, "created": name}
    return _moving(
        repository, answer, next(iter(start), repository.head_or_empty), "--no-track", f"--create={name}", *start
    )


def _moving(repository: Repository, answer: Json, commit: str, *arguments: str) -> Operation:
    repository.check_settled()
    rewrites = repository.differing(repository.head_or_empty, commit)
    check_not_in_the_way(repository, rewrites)
    behind, stranded = list[str](), 0
    if repository.branch is None and repository.head:
        behind = [repository.head, f"^{commit}", *(f"^{tip}" for tip in repository.branches.values())]
        stranded = repository.count(repository.head, "--not", commit, "--branches", "--tags", "--remotes")
    carried = [one.path for one in repository.changes_in(["."]) if not one.untracked]
    return Operation(
        answer | {"carried": repository.names(carried)},
        [command(*_SWITCH, *arguments)],
        CHECKOUT_HOOKS,
        rewrites=rewrites,
        drops=behind,
        warnings={"stranded": stranded},
    )


def _local(repository: Repository, branch: str) -> str:
    name = repository.branch_named(branch)
    if name not in repository.branches:
        raise Refused(f"There is no local branch called {name}.")
    return name


def _check_new(repository: Repository, name: str) -> None:
    valid = repository.git.text("check-ref-format", "--normalize", HEADS + name, fine=(0, 1)) == HEADS + name
    if not valid or name.startswith("-") or name == CURRENT:
        raise Refused(f"{name} can't be the name of a branch.")
    if name in repository.branches:
        raise Refused(f"There is already a branch called {name}.")

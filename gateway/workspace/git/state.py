"""A repository's state as tables of plain values: take it, compare two, and put an earlier one back."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from gateway.workspace import disk
from gateway.workspace.git import files
from gateway.workspace.git.program import joined, on_paths
from gateway.workspace.git.repository import HEADS, Repository

Part = Literal["head", "refs", "stash", "settings", "merge", "index", "files"]
State = dict[Part, dict[str, str]]
Wanted = dict[Part, dict[str, str | None]]
"""Some entries of a State. None is for one that is absent."""
_MERGE_FILES = ("MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD")
_INTENDED, _SKIPPED = "N", "S"
_REASON = "saychain: undo"


def taken(repository: Repository, paths: Iterable[str]) -> State:
    """With only these of the working files."""
    git = repository.git
    refs = dict(
        line.split(" ") for line in git.lines("for-each-ref", "--format=%(refname) %(objectname)", HEADS, "refs/stash")
    )
    branch = git.text("symbolic-ref", "-q", "HEAD", fine=(0, 1))
    commit = refs.get(branch, "") if branch else git.text("rev-parse", "HEAD")
    stashes = repository.stashes() if refs.pop("refs/stash", None) else []
    merging = (repository.git_folder / name for name in _MERGE_FILES)
    return {
        "head": {"name": branch or commit, "commit": commit},
        "refs": refs,
        "stash": dict(stashes),
        "settings": {name: value for name, value in repository.read_settings().items() if name.startswith("branch.")},
        "merge": {file.name: file.read_bytes().decode("latin-1") for file in merging if file.exists()},
        "index": _index(repository),
        "files": files.described(repository, paths),
    }


def differences(before: State, after: State) -> tuple[Wanted, Wanted]:
    """Each side's entries where the two differ."""
    keys = {
        part: sorted(key for key in old.keys() | after[part].keys() if old.get(key) != after[part].get(key))
        for part, old in before.items()
    }
    old, new = ({part: {key: side[part].get(key) for key in keys[part]} for part in keys} for side in (before, after))
    return old, new


def put_back(repository: Repository, wanted: Wanted, archive: Path, times: Mapping[str, int]) -> None:
    """HEAD goes before the refs, so that at every moment it is where it was before or after the change."""
    git = repository.git
    if wanted["files"]:
        files.put_back(repository, wanted["files"], archive, times)
    if wanted["index"]:
        _set_index(repository, wanted["index"])
    for name, content in wanted["merge"].items():
        _set_file(repository.git_folder / name, content)
    with disk.fault_points("refs"):
        if (head := wanted["head"].get("name")) and head.startswith(HEADS):
            git.text("symbolic-ref", "-m", _REASON, "HEAD", head)
        elif head:
            git.text("update-ref", "--no-deref", "-m", _REASON, "HEAD", head)
        for ref, commit in wanted["refs"].items():
            git.text("update-ref", "-m", _REASON, *((ref, commit) if commit else ("-d", ref)))
    for name, value in wanted["settings"].items():
        git.text("config", "--local", *(("--unset-all", name) if value is None else ("--replace-all", name, value)))
    for stash, message in wanted["stash"].items():
        if message is None:
            position = [commit for commit, _ in repository.stashes()].index(stash)
            git.text("stash", "drop", "-q", f"stash@{{{position}}}")
        else:
            git.text("stash", "store", "-q", "-m", message, stash)


def last_touched(repository: Repository, changed: Wanted) -> int:
    """When any of these entries was last written."""
    places = [
        *(repository.git_folder / name for name in ("index", "HEAD", *changed["merge"])),
        *(repository.common_folder / name for name in ("refs/stash", "reftable/tables.list", *changed["refs"])),
        *map(repository.place, changed["files"]),
    ]
    return max(place.lstat().st_ctime_ns for place in places if os.path.lexists(place))


def _index(repository: Repository) -> dict[str, str]:
    """Each path's entries, one a line: a tag, the mode, the blob and the stage."""
    git, entries = repository.git, dict[str, str]()
    intended = set(git.items("diff-files", "-z", "--name-only", "--diff-filter=A", "--ignore-submodules"))
    for line in git.items("ls-files", "-z", "--stage", "-t"):
        entry, _, path = line.partition("\t")
        entries[path] = f"{entries.get(path, '')}{_INTENDED if path in intended else entry[0]}{entry[1:]}\n"
    return entries


@disk.fault_points("index")
def _set_index(repository: Repository, wanted: Mapping[str, str | None]) -> None:
    git, nothing = repository.git, "0" * len(repository.head_or_empty)
    entries = [(line[0], line[2:], path) for path, lines in wanted.items() for line in (lines or "").splitlines()]
    cleared = (f"0 {nothing}\t{path}" for path in wanted)
    added = (f"{entry}\t{path}" for tag, entry, path in entries if tag != _INTENDED)
    git.text("update-index", "-z", "--index-info", given=joined([*cleared, *added]))
    if skipped := [path for tag, _, path in entries if tag == _SKIPPED]:
        git.text("update-index", "--skip-worktree", "-z", "--stdin", given=joined(skipped))
    if intended := [path for tag, _, path in entries if tag == _INTENDED and os.path.lexists(repository.place(path))]:
        order = on_paths("add", "--intent-to-add", "--force", paths=intended)
        git.text(*order.arguments, given=order.given)
    git.text("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh", fine=(0, 1))


def _set_file(file: Path, content: str | None) -> None:
    if content is None:
        file.unlink(missing_ok=True)
        return
    staged = file.with_suffix(".saychain")
    staged.unlink(missing_ok=True)
    disk.write(staged, content.encode("latin-1"))
    disk.rename_over(staged, file)

"""The workspace's own git, by sentences."""

import os

import anyio
import pytest
from starlette.responses import Response

from tests.support import repos
from tests.support.gateway import open_gateway
from tests.support.repos import git, shell
from tests.support.upstreams import serving

EDITS = "echo more >> README.md; echo two >> docs/CHANGELOG.md; echo n > notes.txt"
CONFLICT = "printf 'A = 1\\nB = 4\\n' > app.py; git commit -qam Four"
STATUS = ("status", "--short")
LOG = ("log", "--format=%s", "--name-only", "-1")
BRANCH = ("branch", "--show-current")


@pytest.fixture(scope="module")
async def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("git")
    with pytest.MonkeyPatch.context() as patch:
        repos.isolate(patch)
        (folder / "model").mkdir()
        repos.project(folder / "model")
        async with open_gateway(folder) as gateway:
            yield gateway


@pytest.fixture
def dev(shared):
    shared.start_over({})
    repos.copy(shared.workspace.parent / "model", shared.workspace)
    return shared


@pytest.fixture
def remote(dev, tmp_path):
    """A colleague's clone of the workspace's remote."""
    shell(
        dev.workspace,
        f"git init -q --bare -b main {tmp_path}/r; git remote add origin {tmp_path}/r; git push -qu origin main",
    )
    shell(tmp_path, "git clone -q r theirs; cd theirs; git config user.name Bo; git config user.email bo@localhost")
    return tmp_path / "theirs"


@pytest.mark.parametrize(
    ("setup", "text", "said"),
    [
        ("", "git status", "On main, with no changes."),
        (
            f"{EDITS}; git add README.md; rm app.py",
            "git status",
            "4 changed files. Staged: README.md. Not staged: docs/CHANGELOG.md. Deleted: app.py. New: notes.txt.",
        ),
        ("git switch -q --detach", "what branch am I on", "You're on no branch, at the commit "),
        (
            f"{EDITS}; sed -i s/2/5/ app.py",
            "show the diff of app.py",
            'In app.py: Line 2 was "B = 2", and is now "B = 5".',
        ),
        (EDITS, "show the diff", "README.md has 1 line added. docs/CHANGELOG.md has 1 line added. New, and not in the"),
        (EDITS, "show the diff of notes.txt", "notes.txt is new, with 1 line."),
        (EDITS, "what is staged", "Nothing is staged."),
        ("", "compare with zone prices", "app.py has 1 line added and 1 removed. new/zones.py is deleted."),
        (
            "for n in 1 2 3; do git commit -q --allow-empty -m c$n; done",
            "show the last three commits",
            'The last 3 commits, latest first: "c3"; "c2"; "c1". The latest was made ',
        ),
        (
            "git commit -q --allow-empty -m Hi --author 'Bo <b@c>'",
            "who made the last commit",
            'The last commit is "Hi", by Bo',
        ),
        ("git branch -qD fix/zone-prices", "list the branches", "The only branch is main."),
        (
            "",
            "commit everything as wip",
            'I couldn\'t commit everything with the message "wip". There is nothing to',
        ),
        ("echo x > a.log", "stage a.log", "Git ignores a.log, so I didn't stage it."),
        ("", "what is in the stash", "Nothing is stashed."),
        (f"{EDITS}; git stash -qm half", "list the stashes", '1 stash, which is "On main: half", with README.md and'),
        (EDITS, "compare zone prices with main", "app.py has 1 line added and 1 removed. new/zones.py is new"),
        ("", "rename the zone prices branch to main", "There is already a branch called main."),
        ("", "pop the stash", "I couldn't pop the stash. Nothing is stashed."),
        ("", "merge the payments branch", 'I don\'t know "payments", so I did nothing.'),
        ("git branch fix/login", "merge the fix branch", "That could be fix/"),
        ("", "push it", "I couldn't push this branch to its remote. This repository has no remote."),
        (
            "echo x > app.py",
            "switch to zone prices",
            "I couldn't switch to the branch fix/zone-prices. That would overwrite",
        ),
        (f"{EDITS}; git config --unset user.name", "commit everything as x", "Git doesn't know who you are."),
        ("rm -rf .git", "git status", "I couldn't check git's status. The workspace isn't in a git repository."),
        ("rm -rf .git; git init -q", "show the git log", "There are no commits yet."),
    ],
)
async def test_the_reply_gives_the_answer_and_nothing_changes(dev, setup, text, said):
    shell(dev.workspace, setup)
    before = repos.state(dev.workspace)
    assert said in (await dev.do(text)).speech
    assert repos.state(dev.workspace) == before


@pytest.mark.parametrize(
    ("setup", "text", "look", "seen"),
    [
        (
            f"{EDITS}; git add -A",
            "I staged notes.txt by mistake, take it back out",
            ("diff", "--cached", "--name-only"),
            "README.md docs/CHANGELOG.md",
        ),
        ("", "rename this branch to old trunk", BRANCH, "old-trunk"),
        (EDITS, 'git commit -am "Say more"', LOG, "Say more README.md docs/CHANGELOG.md"),
        (EDITS, "stage notes.txt", STATUS, "M README.md M docs/CHANGELOG.md A notes.txt"),
        (f"{EDITS}; git add -u", "unstage the changelog", ("diff", "--cached", "--name-only"), "README.md"),
        (EDITS, "commit everything as #1 fixed", LOG, "#1 fixed README.md docs/CHANGELOG.md notes.txt"),
        (EDITS, "commit the readme as Tidy up, stash my changes", LOG, "Tidy up README.md"),
        (EDITS, "commit everything as Tidy up, update docs", ("log", "--format=%s", "-1"), "Tidy up, update docs"),
        (EDITS, "commit with message tracked", LOG, "tracked README.md docs/CHANGELOG.md"),
        (f"{EDITS}; git add README.md", "commit notes.txt as only", LOG, "only notes.txt"),
        (EDITS, 'add "x" to app.py and commit it as that one', LOG, "that one app.py"),
        (
            f"{EDITS}; git add README.md",
            "amend the last commit with message Begin",
            ("status", "-suno"),
            "M README.md M docs/CHANGELOG.md",
        ),
        (f"{CONFLICT}; {EDITS}", "add the readme to the last commit", LOG, "Four README.md app.py"),
        (CONFLICT, "undo the last commit", ("diff", "--cached", "--name-only"), "app.py"),
        ("", "undo the last commit", ("branch", "--list", "main"), ""),
        ("", "create a branch called fix slash big thing and switch to it", BRANCH, "fix/big-thing"),
        (EDITS, "switch to the zone branch", BRANCH, "fix/zone-prices"),
        ("git switch -q --detach; git commit -q --allow-empty -m Astray", "switch to main", BRANCH, "main"),
        (
            "git switch -q fix/zone-prices",
            "merge this branch into main",
            ("log", "--format=%s", "-1", "main"),
            "Fix zones",
        ),
        ("git commit -q --allow-empty -m Ours", "merge the fix branch", LOG, "Merge branch 'fix/zone-prices'"),
        ("", "delete the fix branch", ("branch",), "* main"),
        (f"{EDITS}; git add README.md", "stash my changes", STATUS, "?? notes.txt"),
        (f"{EDITS}; git stash -qu", "pop the stash", STATUS, "M README.md M docs/CHANGELOG.md ?? notes.txt"),
        (f"{EDITS}; git add -u", "undo my changes to the readme", STATUS, "M docs/CHANGELOG.md ?? notes.txt"),
        (f"{CONFLICT}; git merge fix/zone-prices || true", "abort the merge", STATUS, ""),
        ("rm -rf .git/refs/heads/* .git/index", "commit app.py as First", LOG, "First app.py"),
    ],
)
async def test_it_is_done_and_comes_back_even_after_gc(dev, setup, text, look, seen):
    shell(dev.workspace, setup)
    before, answer = repos.state(dev.workspace), await dev.do(text)
    assert (answer.status, git(dev.workspace, *look).split()) == ("completed", seen.split()), answer.speech
    shell(
        dev.workspace,
        "rm -rf .git/ORIG_HEAD .git/logs/HEAD .git/logs/refs/heads; git prune",
    )
    assert ((await dev.say("undo that")).status, repos.state(dev.workspace)) == ("completed", before)
    git(dev.workspace, "fsck", "--connectivity-only")


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("commit notes.txt with the message hi and then move it to docs", ["notes.txt"]),
        ("commit notes.txt and README.md with the message hi, then move them to docs", ["README.md", "notes.txt"]),
    ],
)
async def test_the_files_of_a_commit_can_be_spoken_of_afterwards(dev, text, moved):
    shell(dev.workspace, EDITS)
    assert (await dev.do(text)).status == "completed"
    assert sorted(path.name for path in (dev.workspace / "docs").iterdir()) == ["CHANGELOG.md", *moved]


async def test_a_misheard_branch_is_matched_by_sound_but_a_typed_one_isnt(dev):
    assert (await dev.say("switch to the fix zone prizes branch")).status == "not_understood"
    assert (
        await dev.say("Switch to the fix zone prizes branch.", spoken=True)
    ).speech == "Switched to fix/zone-prices."


async def test_odd_names_are_only_names(dev):
    for name in ("*.py", "-f", ":(top)x", 'a "b"\n.txt', os.fsdecode(b"caf\xe9")):
        (dev.workspace / name).write_text("odd")
    shell(dev.workspace, "echo x >> app.py")
    before = repos.state(dev.workspace)
    await dev.call(("workspace", "git_commit", {"message": "star", "paths": ["*.py"]}))
    assert git(dev.workspace, *LOG).split() == ["star", "*.py"]
    await dev.do("stage everything and stash my changes")
    assert git(dev.workspace, *STATUS) == ""
    for _ in range(2):
        await dev.say("undo that")
    assert repos.state(dev.workspace) == before


@pytest.mark.parametrize(
    ("text", "since", "said"),
    [
        ("discard my changes to the readme", "echo mine > README.md", "README.md has changed since."),
        ("commit everything as x", "git commit -q --allow-empty -m Mine", "The branch main has changed since."),
        ("merge the fix branch", "echo mine >> new/zones.py", "new/zones.py has changed since."),
        ("stage the readme", "git commit -qm Mine", "There has been another commit since."),
        ("stash my changes", "git switch -qc other", "You have switched branches since."),
        ("create a branch called x", "git switch -q x", "The branch x is in use."),
    ],
)
async def test_undo_spares_later_work_and_says_so(dev, text, since, said):
    shell(dev.workspace, EDITS)
    await dev.do(text)
    shell(dev.workspace, since)
    left = repos.state(dev.workspace)
    assert said in (await dev.say("undo that")).speech
    assert repos.state(dev.workspace) == left


async def test_undo_of_a_discard_brings_back_the_files_that_it_can(dev):
    shell(dev.workspace, EDITS)
    await dev.do("discard all my changes")
    shell(dev.workspace, "echo mine > README.md")
    assert "README.md has changed since. I put back the other files." in (await dev.say("undo that")).speech
    assert [(dev.workspace / name).read_text() for name in ("README.md", "docs/CHANGELOG.md")] == [
        "mine\n",
        "one\ntwo\n",
    ]


async def test_undo_the_last_commit_is_our_own_undo_only_for_that_very_commit(dev):
    await dev.do('add "x" to app.py')
    await dev.do("commit everything as Ours")
    assert (await dev.do("undo the last commit")).speech == 'Undid "commit everything as Ours".'
    await dev.do("commit everything as Ours")
    shell(dev.workspace, "git commit -q --allow-empty -m Theirs")
    assert (await dev.do("undo the last commit")).speech.startswith('Took back the commit "Theirs".')
    await dev.do('add "y" to app.py and commit everything as Both')
    await dev.do("undo the last commit")
    assert (dev.workspace / "app.py").read_text().endswith("x\ny\n")


async def test_a_conflict_stops_the_chain_and_can_be_settled_or_undone(dev):
    shell(dev.workspace, CONFLICT)
    before, answer = repos.state(dev.workspace), await dev.do("merge the fix branch and create done.txt")
    assert (answer.status, [step.status for step in answer.steps]) == ("failed", ["failed", "skipped"])
    assert "met a conflict in app.py" in answer.speech
    assert ((await dev.say("undo that")).status, repos.state(dev.workspace)) == ("completed", before)
    await dev.do("merge the fix branch")
    assert "still conflict markers in app.py" in (await dev.do("commit everything as Merge")).speech
    await dev.do("write settled to app.py")
    await dev.do("commit everything as Merge")
    assert len(git(dev.workspace, "log", "-1", "--format=%p").split()) == 2


async def test_a_push_is_asked_about_and_a_pull_comes_back(dev, remote):
    shell(remote, "echo theirs > t.txt; git add .; git commit -qm Theirs; git push -q")
    shell(dev.workspace, CONFLICT)
    assert "origin has commits that you don't. Pull first." in (await dev.do("push it")).speech
    for rebases, parents in (("true", 1), ("false", 2)):
        shell(dev.workspace, f"git fetch -q; git config pull.rebase {rebases}")
        before = repos.state(dev.workspace)
        assert (await dev.do("git pull")).speech == "Pulled 1 commit from origin/main."
        assert len(git(dev.workspace, "log", "-1", "--format=%p").split()) == parents
        assert ((await dev.say("undo that")).status, repos.state(dev.workspace)) == ("completed", before)
    await dev.do("git pull")
    assert "can't be undone" in (await dev.say("push it")).speech
    assert (await dev.say("confirm")).speech == "Pushed main to origin, with 2 commits."
    assert git(remote.parent / "r", "rev-parse", "main") == git(dev.workspace, "rev-parse", "HEAD")
    assert "That commit has already been pushed." in (await dev.say("undo the last commit")).speech


async def test_a_new_branch_is_pushed_and_a_remote_one_is_followed(dev, remote):
    shell(remote, "git push -q origin main:lockers")
    shell(dev.workspace, f"git fetch -q; {EDITS}")
    await dev.do("switch to a new branch called mine and commit everything as Mine and push it")
    assert "That commit has been pushed since." in (await dev.say("undo that")).speech
    assert git(dev.workspace, "rev-parse", "--abbrev-ref", "@{u}") == "origin/mine\n"
    await dev.do("switch to lockers")
    assert git(dev.workspace, "rev-parse", "--abbrev-ref", "@{u}") == "origin/lockers\n"


async def test_secrets_stay_out_of_diffs_and_are_asked_about(dev):
    (dev.workspace / ".env").write_text("KEY=swordfish\n")
    await dev.do("copy .env to plain.txt")
    for text in ("stage everything", "commit everything as Keys"):
        assert "It takes in .env, plain.txt, which may be secret." in (await dev.say(text)).speech
    await dev.say("confirm")
    answers = [await dev.say("show the last commit")]
    shell(
        dev.workspace, "git mv .env moved.txt; echo swordfish >> plain.txt; echo x >> app.py; echo swordfish > id_rsa"
    )
    answers += [
        await dev.say(text) for text in ("show the diff", "show the diff of moved.txt", "show the diff of id_rsa")
    ]
    assert all("which may be secret" in one.speech for one in answers)
    answers.append(await dev.call(("workspace", "git_show", {"revision": "HEAD:.env"})))
    assert "swordfish" not in repr(answers)
    assert "\n+x\n" in answers[1].steps[0].result["diff"]


async def test_no_program_runs_unasked(dev, tmp_path):
    spy, ran = tmp_path / "spy", tmp_path / "ran"
    spy.write_text(f"#!/bin/sh\necho $0 $* >> {ran}\ncat\n")
    spy.chmod(0o755)
    shell(dev.workspace, f"{EDITS}; echo '*.md filter=s=1 diff=s' > .gitattributes; touch app.py")
    for name in ("core.fsmonitor", "diff.external", "diff.s.textconv", "filter.s=1.clean", "core.pager", "gpg.program"):
        git(dev.workspace, "config", name, str(spy))
    git(dev.workspace, "config", "commit.gpgsign", "true")
    repos.hook(dev.workspace, "post-checkout", spy)
    for text in (
        "git status",
        "show the diff",
        "show the last commit",
        "show the git log",
        "stage notes.txt",
        "undo that",
    ):
        assert (await dev.say(text)).status == "completed"
    for text, program in [
        ("stage the readme", "s=1 filter"),
        ("commit notes.txt as x", "signing program"),
        ("switch to fix", "post-checkout hook"),
    ]:
        assert f"That runs the repository's {program}." in (await dev.say(text)).speech
    assert not ran.exists()
    assert ((await dev.say("confirm")).status, ran.exists()) == ("completed", True)


async def test_a_hook_that_comes_with_another_branch_doesnt_run_unasked(dev, tmp_path):
    repos.hook(dev.workspace, "post-checkout", f"touch {tmp_path}/ran")
    shell(
        dev.workspace,
        "mv .git/hooks hooks; cp hooks/post-checkout hooks/pre-commit; git switch -qc hooked;"
        "git add hooks; git commit -qm Hooks; git switch -q main; git config core.hooksPath hooks; echo x >> app.py",
    )
    await dev.say("switch to hooked and commit everything as x")
    assert "That runs the repository's pre-commit hook." in (await dev.say("confirm")).speech
    assert not (tmp_path / "ran").exists()


async def test_whoever_may_run_no_program_runs_no_hook(dev, tmp_path):
    barred = await dev.token(deny=("execute_command",))
    assert (await dev.do('add "x" to app.py and commit everything as x', caller=barred)).status == "completed"
    repos.hook(dev.workspace, "pre-commit", f"touch {tmp_path}/ran")
    shell(dev.workspace, EDITS)
    before = repos.state(dev.workspace)
    for text in ("commit everything as y", "create z.txt and commit everything as y"):
        refused = await dev.say(text, caller=barred)
        assert "pre-commit hook. This token isn't allowed to use execute_command." in refused.speech
    assert ((tmp_path / "ran").exists(), repos.state(dev.workspace)) == (False, before)


async def test_a_pull_that_rebases_names_that_hook(dev, remote):
    repos.hook(dev.workspace, "pre-rebase", "true")
    git(dev.workspace, "config", "pull.rebase", "true")
    assert "pre-rebase hook" in (await dev.say("pull")).speech


async def test_a_hook_that_refuses_doesnt_revert_the_edit_before_it(dev):
    repos.hook(dev.workspace, "pre-commit", "echo line too long; exit 1")
    answer = await dev.do('add "x" to app.py and commit everything as x')
    assert (answer.status, "line too long" in answer.speech) == ("failed", True)
    assert (dev.workspace / "app.py").read_text().endswith("x\n")


async def test_cancel_stops_a_hook_and_leaves_no_lock(dev, tmp_path):
    os.mkfifo(tmp_path / "started")
    repos.hook(dev.workspace, "pre-commit", f"echo > {tmp_path}/started; exec tail -f /dev/null")
    shell(dev.workspace, EDITS)
    before = repos.state(dev.workspace)
    await dev.say("commit everything as x")
    running = await dev.begin("confirm")
    with anyio.fail_after(30):
        await anyio.to_thread.run_sync((tmp_path / "started").read_text, abandon_on_cancel=True)
        await dev.say("cancel")
        assert (await running.answer()).status == "cancelled"
    assert (await dev.say("unstage everything")).speech == "Nothing was staged."
    assert repos.state(dev.workspace) == before


async def test_a_remote_that_wants_a_password_is_never_waited_for(dev, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    git(dev.workspace, "config", "core.askPass", f"tail -f {os.devnull}")
    async with serving(Response(status_code=401, headers={"WWW-Authenticate": "Basic"})) as address:
        git(dev.workspace, "remote", "add", "origin", f"{address}/r.git")
        assert "origin wants you to sign in" in (await dev.do("push it")).speech


async def test_a_workspace_in_a_subfolder_keeps_to_itself(dev, tmp_path):
    repos.copy(dev.workspace, tmp_path / "top")
    shell(
        tmp_path / "top",
        "git mv docs workspace; git commit -qm Move; echo two >> workspace/CHANGELOG.md;"
        "echo more >> README.md; git add README.md; echo n > notes.txt",
    )
    async with open_gateway(tmp_path / "top", tmp_path / "top/workspace/home") as inner:
        assert (await inner.say("git status")).speech == (
            "On main, with 1 changed file. Modified: CHANGELOG.md. "
            "Outside the workspace, the repository has 2 changed files."
        )
        assert (await inner.say("show the diff")).steps[0].result["diff"].startswith("diff --git a/CHANGELOG.md b/")
        assert "outside the workspace, such as ../README.md" in (await inner.say("commit with message x")).speech
        before = repos.state(tmp_path / "top")[0]
        for text in ("stash my changes", "pop the stash", "commit everything as Inner"):
            assert (await inner.do(text)).status == "completed"
        assert git(tmp_path / "top", *LOG).split() == ["Inner", "workspace/CHANGELOG.md"]
        assert "outside the workspace" in (await inner.say("switch to fix", session="other")).speech
        for _ in range(3):
            await inner.say("undo that")
        assert repos.state(tmp_path / "top")[0] == before

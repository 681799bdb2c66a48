"""Know a program line for a test run, and ask its runner for a report. Nothing is written into the project."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gateway.workspace import project
from gateway.workspace.testing import reports
from gateway.workspace.testing.cases import Outcome

_RUNNERS = {
    "pytest": r"py\.?test",
    "unittest": r"-m\s+unittest",
    "node": r"node\s(?:[^;&|\n]*\s)?--test",
    "vitest": r"vitest",
    "jest": r"jest",
    "go": r"go\s+test",
    "cargo": r"cargo\s+test",
}
_LAUNCHERS = (
    r"(?:(?:uv|poetry|pdm|pipenv|hatch|coverage) run (?:-m (?=py))?|(?:npx|yarn|pnpm(?: exec)?) "
    r"|python[\d.]* (?:-[^m\s]\S* )*(?:-m (?=py))?)*"
)
_PYTEST_SETTINGS = ("pyproject.toml", "pytest.ini", "pytest.toml", "tox.ini", "setup.cfg")
_FIRST_NODE_WITH_JUNIT = (20, 8)
_COULD_NOT_START = (126, 127)
"""A shell's exit codes."""


@dataclass(frozen=True)
class Capture:
    words: list[str]
    """The line's, with any option that asks for the report."""
    variables: Mapping[str, str] = field(default_factory=dict)
    reader: Callable[[str, Path], Iterable[Outcome]] | None = None
    file: Path | None = None
    """With none, the report is what the program prints."""
    readable: Callable[[str], str] = str
    """Turns whole lines of what it prints into text for people."""

    def outcomes(self, printed: str, folder: Path) -> list[Outcome] | None:
        """None if no report came of it."""
        try:
            report = self.file.read_text("utf-8", "replace") if self.file else printed
            found = list(self.reader(report, folder)) if self.reader else None
        except (OSError, ValueError, LookupError, TypeError):
            return None
        # JavaScript's runners count the tests that weren't asked for as skipped.
        picked = any(word == "-t" or word.startswith("--test-name-pattern") for word in self.words)
        return [one for one in found if one.status != "skipped"] if found and picked else found

    def is_untested(self, code: int, outcomes: list[Outcome] | None) -> bool:
        """The runner crashed, couldn't start or ran no test, so the tests have neither passed nor failed."""
        if outcomes is not None:
            return not any(one.loaded and one.status != "skipped" for one in outcomes)
        return code != 0 and (self.reader is not None or code < 0 or code in _COULD_NOT_START)


def runners_in(script: str) -> list[str]:
    """One entry for each time that a runner is started. Installing one doesn't count."""
    lines = (line for line in script.splitlines() if not re.search(r"^\s*@?(#|echo\s)|\binstall\b", line))
    return [
        name
        for line in lines
        for name, pattern in _RUNNERS.items()
        for _ in re.finditer(rf"(?<![\w.=-]){pattern}(?![\w./=-])", line, re.IGNORECASE)
    ]


def capture(words: list[str], folder: Path, scratch: Path, environment: Mapping[str, str]) -> Capture | None:
    """None if it isn't a test run. The report goes into `scratch`."""
    line = " ".join([Path(words[0]).stem if words[0].endswith(".exe") else Path(words[0]).name, *words[1:]])
    task = project.task_in(words, folder)
    if task:
        script, runners = f"{task.script} {line}", runners_in(task.script)
    else:
        script = line
        runners = [name for name, pattern in _RUNNERS.items() if re.match(rf"{_LAUNCHERS}{pattern}(\s|$)", line)][:1]
    if len(runners) != 1:  # Several runs would each write over the report of the one before.
        return Capture(words) if runners or (task and re.search(r"(?<![a-z])tests?\b", task.name)) else None
    file = scratch / "report"
    match runners[0]:
        case "pytest":
            return _pytest(words, script, folder, file, environment)
        case "unittest":
            return _unittest(words, file, environment)
        case "node" if "--test-reporter" not in script + environment.get("NODE_OPTIONS", "") and _node_has_junit():
            options = "--test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit"
            options += f' --test-reporter-destination="{file.as_posix()}"'
            return Capture(words, _adding(environment, "NODE_OPTIONS", options), reports.node_junit, file)
        case "jest" | "vitest" if not re.search(r"--(json|outputFile|reporter)", script):
            return _jest(words, runners[0], task, file)
        case "go" if words[1:2] == ["test"] and not task:
            if "-json" in words:
                return Capture(words, reader=reports.go_json)
            return Capture([*words[:2], "-json", *words[2:]], reader=reports.go_json, readable=reports.go_text)
        case "cargo":
            return Capture(words, reader=reports.libtest)
    return Capture(words)


def _pytest(words: list[str], script: str, folder: Path, file: Path, environment: Mapping[str, str]) -> Capture:
    own = " ".join(
        [script, environment.get("PYTEST_ADDOPTS", ""), *(project.text_of(folder / name) for name in _PYTEST_SETTINGS)]
    )
    options = []
    reports_here = not re.search(r"--junit-?xml|no:junitxml", own)  # The project's own report must still be written.
    if reports_here:
        options += [f"--junitxml={file}", "-o", "junit_family=xunit1"]
    if not re.search(r"--(lf|ff|nf|sw|last-failed|failed-first|new-first|stepwise|cache)|cacheprovider|cache_dir", own):
        options += ["-o", f"cache_dir={file.with_name('cache')}"]
    variables = _adding(environment, "PYTEST_ADDOPTS", shlex.join(options))
    return Capture(
        words, variables | {"PYTHONDONTWRITEBYTECODE": "1"}, reports.python_junit if reports_here else None, file
    )


def _unittest(words: list[str], file: Path, environment: Mapping[str, str]) -> Capture:
    path = os.pathsep.join(filter(None, [str(Path(__file__).with_name("hook")), environment.get("PYTHONPATH")]))
    variables = {"PYTHONPATH": path, "SAYCHAIN_UNITTEST_REPORT": str(file), "PYTHONDONTWRITEBYTECODE": "1"}
    return Capture(words, variables, reports.python_junit, file)


def _jest(words: list[str], runner: str, task: project.Task | None, file: Path) -> Capture:
    """These only take options, which a package's script hands to its last command."""
    if task and not (task.takes_arguments and runners_in(re.split(r"[;&|\n]", task.script)[-1])):
        return Capture(words)
    if runner == "jest":
        options = ["--json", f"--outputFile={file}"]
    else:
        options = ["--reporter=default", "--reporter=json", f"--outputFile.json={file}"]
    return Capture(project.with_arguments(words, options), reader=reports.jest_json, file=file)


def _adding(environment: Mapping[str, str], name: str, options: str) -> dict[str, str]:
    return {name: f"{environment.get(name, '')} {options}".strip()}


def _node_has_junit() -> bool:
    """An older one wouldn't start with those options."""
    try:
        told = subprocess.run(["node", "--version"], check=False, capture_output=True, text=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return tuple(map(int, re.findall(r"\d+", told.stdout)[:2])) >= _FIRST_NODE_WITH_JUNIT

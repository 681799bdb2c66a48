"""Take a turn that saves, lists, shows, changes or deletes a workflow."""

from __future__ import annotations

from dataclasses import dataclass

import anyio

from chains.execution.ports import Denied
from chains.plan.catalog import ToolSpec, Traits
from chains.plan.nodes import Call, Plan
from chains.plan.references import Constant
from chains.symbolic.names import folded
from chains.symbolic.problems import did_you_mean
from chains.workflows.definition import WORKFLOWS, Workflow
from chains.workflows.frontmatter import Malformed
from chains.workflows.reading import name_fault, read_workflow
from gateway.conversation.turn import Turn
from gateway.conversation.understanding import Understanding
from gateway.library.keeper import KEEPER
from gateway.library.library import NotInLibrary
from gateway.library.saving import file_for
from gateway.library.shelf import name_in, read_typed
from gateway.runs.answers import Status
from gateway.runs.runner import Runner
from gateway.sessions import Session
from security.permissions import Caller
from voice.dialogue.workflows import WorkflowRequest, said

_MOST_SEARCHED = 20


class Unfit(Exception):
    """A name or a text that no workflow can have."""


def keeper_plan(tool: str, words: str, **arguments: str) -> Plan:
    values = {name: Constant(value=value) for name, value in arguments.items()}
    return Plan(root=Call(index=0, command=0, server=KEEPER, tool=tool, arguments=dict(values), text=words))


@dataclass
class WorkflowHandler:
    understanding: Understanding
    runner: Runner

    async def answer(self, request: WorkflowRequest, turn: Turn, session: Session) -> Plan | tuple[Status, str] | None:
        """A Plan to run, or what to say. None if it is for the mapper after all."""
        library = self.understanding.library
        library.refresh()
        if not self._is_meant(request):
            return None
        if request.kind in ("save", "delete", "rename", "edit") and not turn.caller.speaks_for_user:
            return "failed", said("onlyAPerson")
        if request.kind == "list":
            return "completed", said("workflows", names=[one.name for one in library.newest], problems=library.problems)
        if request.kind == "delete" and library.files_of(request.name):
            return keeper_plan("delete_workflow", turn.text, name=request.name)
        try:
            if request.kind == "save":
                return await self._save(request.name, turn, session)
            return await self._about(library.workflow(request.name), request, turn, session)
        except (NotInLibrary, Unfit) as refusal:
            return "not_understood", str(refusal)
        except Denied as denial:
            return "failed", str(denial)

    async def renaming(self, workflow: Workflow, name: str, caller: Caller, words: str) -> Plan:
        """Raises Unfit and Denied."""
        self._check_may_change(workflow, caller)
        await self._check_name(name, caller.user)
        chaining = self.understanding.settings.chaining
        if "commit_with" in chaining.model_fields_set and folded(chaining.commit_with) == folded(workflow.name):
            raise Unfit(said("namedInSettings"))
        return keeper_plan("rename_workflow", words, name=workflow.name, to=" ".join(name.split()))

    async def editing(self, workflow: Workflow, markdown: str, digest: str, caller: Caller, words: str) -> Plan:
        """Raises Unfit and Denied."""
        self._check_may_change(workflow, caller)
        file = next(file for file, one in self.understanding.library.workflows.items() if one is workflow)
        edited = await self._checked(markdown, name_in(file), caller.user)
        if folded(edited.name) != folded(workflow.name):
            raise Unfit(said("nameInFile"))
        return keeper_plan("edit_workflow", words, name=workflow.name, markdown=markdown, digest=digest)

    def _is_meant(self, request: WorkflowRequest) -> bool:
        library, name = self.understanding.library, folded(request.name)
        is_shipped = name in (folded(one.name) for one in library.shipped_workflows)
        if request.kind == "runLoosely":  # The name of a file that is broken must not be run as a program.
            return is_shipped or name in (folded(one.name) for one in library.broken)
        ours = library.files_of(request.name) if request.name else library.workflows or library.broken
        if ours or is_shipped or request.kind == "save":
            return True
        if request.kind in ("rename", "edit"):  # It may be a file, such as workflow.yml.
            return bool(did_you_mean(request.name, (one.name for one in library.newest)))
        # "Run the deploy workflow" may be meant for a server.
        tools = (spec for spec in self.understanding.mapper.phrasebook.catalog if spec.kind == "tool")
        return not any(WORKFLOWS in spec.name.casefold() for spec in tools)

    async def _about(
        self, workflow: Workflow, request: WorkflowRequest, turn: Turn, session: Session
    ) -> Plan | tuple[Status, str] | None:
        library = self.understanding.library
        if request.kind == "show":
            about = {"name": workflow.name, "description": workflow.description, "text": workflow.text}
            return "completed", said("shown", parameters=workflow.parameters, **about)
        if request.kind == "rename":
            return await self.renaming(workflow, request.new_name, turn.caller, turn.text)
        if request.kind in ("edit", "delete"):
            self._check_may_change(workflow, turn.caller)
            return "not_understood", said(
                "editThere", name=workflow.name, file=library.files_of(workflow.name)[-1].name
            )
        if workflow not in library.shipped_workflows:
            return None
        scripts = await self.understanding.scripts(turn.user)
        result = scripts.read(f">>{WORKFLOWS}.{workflow.spec.name}", session.context)
        return result.plan or ("not_understood", result.speech)

    async def _save(self, name: str, turn: Turn, session: Session) -> Plan:
        """Raises Unfit."""
        stored = await self.runner.journal.history(turn.user, session.id, None, _MOST_SEARCHED)
        chains = sorted([*(run.chain for run in self.runner.running(session)), *stored], key=lambda c: -c.created_at)
        last = next((one for one in chains if one.plan.calls[min(one.plan.calls)].server != KEEPER), None)
        # After words that came to nothing, "that" may well mean those.
        if last is None or session.dialogue.refused_at > last.created_at or last.workspace != session.workspace:
            raise Unfit(said("saveWhat"))
        if last.plan.secrets:
            raise Unfit(said("holdsASecret"))
        await self._check_name(name, turn.user)
        scripts = await self.understanding.scripts(turn.user)
        try:
            markdown = await anyio.to_thread.run_sync(file_for, name, last, scripts.compiler, scripts.mapper.phrasebook)
            workflow = read_workflow(markdown, name)
        except Malformed as error:
            raise Unfit(said("unsavable", reason=str(error))) from None
        given = {one.name: one.default for one in workflow.parameters}
        if problems := scripts.compiler.compile(workflow.text, values=given).problems:
            raise Unfit(said("unsavable", reason=problems[0].message))
        return keeper_plan("save_workflow", turn.text, name=name, markdown=markdown)

    async def _checked(self, markdown: str, default_name: str, user: str) -> Workflow:
        """Raises Unfit."""
        try:
            workflow = read_typed(markdown, default_name, read_workflow)
        except Malformed as error:
            raise Unfit(f"Line {error.line}: {error}" if error.line else str(error)) from None
        if problems := (await self.understanding.scripts(user)).compiler.check(workflow):
            raise Unfit(f"{problems[0].message} {problems[0].suggestion}".strip())
        return workflow

    async def _check_name(self, name: str, user: str) -> None:
        """Raises Unfit."""
        if problem := name_fault(name) if name else said("nameIt"):
            raise Unfit(problem)
        taken = (await self.understanding.scripts(user)).compiler.names.get(name)
        if taken and taken.kind != "workflow" and not taken.gives_way:
            raise Unfit(said("nameTaken", kind=taken.kind, name=taken.name))

    def _check_may_change(self, workflow: Workflow, caller: Caller) -> None:
        """Raises Unfit and Denied. Under another name, one that is barred would be free to run."""
        if not caller.speaks_for_user:
            raise Denied(said("onlyAPerson"))
        if workflow in self.understanding.library.shipped_workflows:
            raise Unfit(said("shipped", name=workflow.name))
        named = ToolSpec(server=WORKFLOWS, name=workflow.spec.name, traits=Traits(read_only=True))
        self.understanding.settings.tools.check(caller, named, as_undo=True)

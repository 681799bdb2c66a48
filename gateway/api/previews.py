"""What /v1/plans answers: how a turn would be understood, and how risky it would be."""

from __future__ import annotations

from jsonschema import Draft202012Validator, SchemaError
from mcp.types import Tool

from chains.approval import ConfirmationMode
from chains.catalog import Catalog
from chains.model import Json
from gateway.api.errors import ApiError
from gateway.conversation.core import Core
from gateway.upstream.servers import spec
from security.risk import assess_plan
from voice.language.mapper import VoiceCommandMapper
from voice.language.phrasebook import Phrasebook
from voice.language.result import MultiCommandResult

REQUEST_SERVER = "request"


def mapper_for(tools: list[Tool] | None, core: Core) -> VoiceCommandMapper:
    """The usual mapper, or one whose catalog is the request's tools. A tool that a server offers keeps its pack."""
    usual = core.conversation.understanding.mapper
    if tools is None:
        return usual
    offered = {known.name: known for known in core.servers.catalog}
    specs = []
    for tool in tools:
        try:
            Draft202012Validator.check_schema(tool.input_schema)
        except SchemaError as error:
            raise ApiError(422, "invalid_request", f"tools: {tool.name}: {error.message}") from None
        known = offered.get(tool.name)
        specs.append(known if known and known.input_schema == tool.input_schema else spec(REQUEST_SERVER, tool, None))
    phrasebook = Phrasebook(usual.phrasebook.packs, Catalog(specs), usual.idioms.lexicon)
    return usual.with_phrasebook(phrasebook)


def preview(result: MultiCommandResult, catalog: Catalog) -> Json:
    if result.plan is None:
        return result.to_json() | {"riskAssessment": None}
    risk = assess_plan(result.plan, catalog)
    return result.to_json() | {
        "requiresConfirmation": risk.confirmation_mode is not ConfirmationMode.NONE,
        "riskAssessment": risk.to_json(),
    }

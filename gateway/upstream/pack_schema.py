"""The JSON Schema of a pack, with each field's docstring as its description."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from itertools import pairwise

from pydantic.alias_generators import to_camel
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core.core_schema import ModelSchema

from chains.model import Frozen, Json
from gateway.upstream.packfile import Pack


def pack_schema() -> Json:
    schema = Pack.model_json_schema(by_alias=True, schema_generator=_Described)
    phrase = schema["$defs"]["Phrase"]
    schema["$defs"]["Phrase"] = {"anyOf": [{"type": "string"}, phrase]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


class _Described(GenerateJsonSchema):
    """Pydantic's `use_attribute_docstrings` would read the source at every start, which takes a tenth of a second."""

    def model_schema(self, schema: ModelSchema) -> Json:
        described = super().model_schema(schema)
        for model in reversed(schema["cls"].__mro__):
            if issubclass(model, Frozen):
                for field, text in _docstrings(model):
                    described["properties"][to_camel(field)]["description"] = text
        return described


def _docstrings(model: type) -> Iterator[tuple[str, str]]:
    definition = ast.parse(inspect.getsource(model)).body[0]
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(text))):
                yield field, inspect.cleandoc(text)

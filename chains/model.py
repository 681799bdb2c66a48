"""Base classes for everything that is stored or sent as JSON."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

Json = dict[str, Any]


class Record(BaseModel):
    """snake_case in Python, camelCase in JSON and YAML. An unknown key is an error."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, serialize_by_alias=True, extra="forbid")

    def to_json(self) -> Json:
        return self.model_dump(mode="json")


class Frozen(Record):
    model_config = ConfigDict(frozen=True)

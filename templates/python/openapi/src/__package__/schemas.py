"""What a tool's parameters need where pydantic alone cannot say it."""

from dataclasses import dataclass
from typing import Any

from pydantic import MISSING, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

OMITTED: Any = MISSING
"""The default of a parameter for which leaving it out and passing null are not the same."""


@dataclass(eq=False)
class JsonSchema:
    """In `Annotated[Any, JsonSchema({...})]`, the value is listed and checked by that schema."""

    schema: dict[str, Any]

    def __get_pydantic_core_schema__(self, _: Any, __: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(self.check)

    def __get_pydantic_json_schema__(self, _: Any, __: GetJsonSchemaHandler) -> dict[str, Any]:
        return dict(self.schema)

    def check(self, value: Any) -> Any:
        # The SDK brings it. It is imported here so that it does not slow the start.
        from jsonschema import Draft202012Validator  # type: ignore[import-untyped]

        for error in Draft202012Validator(self.schema).iter_errors(value):
            raise ValueError(f"{error.json_path}: {error.message}")
        return value

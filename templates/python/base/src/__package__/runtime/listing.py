"""Lists tools and prompts in the forms that every host takes."""

import inspect
import json
import re
from copy import deepcopy
from textwrap import dedent
from typing import Any

from mcp.types import Prompt, Tool

ARGS_SECTION = re.compile(r"^(?:Args|Arguments|Parameters):\n((?:\n*[ \t].*)+)\n*", re.MULTILINE)
ARGS_ENTRY = re.compile(r"^(\w+)(?: *\(.*?\))?:(.*(?:\n+[ \t].*)*)", re.MULTILINE)


def tidy_tool(tool: Tool) -> Tool:
    tool = tool.model_copy(deep=True)
    tool.description, described = read_docstring(tool.description)
    for name, parameter in tool.input_schema.get("properties", {}).items():
        optional_not_nullable(parameter)
        if name in described:
            parameter.setdefault("description", described[name])
    models = tool.input_schema.pop("$defs", {})
    tidy(tool.input_schema, models)
    if "#/$defs/" in json.dumps(tool.input_schema):
        tool.input_schema["$defs"] = models
    tidy(tool.output_schema, {})
    return tool


def tidy_prompt(prompt: Prompt) -> Prompt:
    prompt.description, described = read_docstring(prompt.description)
    for argument in prompt.arguments or ():
        argument.description = argument.description or described.get(argument.name)
    return prompt


def read_docstring(docstring: str | None) -> tuple[str, dict[str, str]]:
    """The text without its `Args:` section, and what that section says of each parameter."""
    text = inspect.cleandoc(docstring or "")
    section = ARGS_SECTION.search(text)
    entries = ARGS_ENTRY.findall(dedent(section[1])) if section else []
    if section and entries:
        text = text.replace(section[0], "").strip()
    return text, {name: " ".join(words.split()) for name, words in entries}


def tidy(schema: object, models: dict[str, Any]) -> None:
    """Write these models out in place and drop pydantic's titles, for hosts that take no more."""
    if not isinstance(schema, dict):
        return
    if (name := schema.get("$ref", "").removeprefix("#/$defs/")) in models:
        del schema["$ref"]
        schema.update(deepcopy(models[name]) | schema)
        # A model that holds itself keeps its reference.
        models = {other: model for other, model in models.items() if other != name}
    schema.pop("title", None)
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    for inner in (*schema.get("properties", {}).values(), *schema.get("anyOf", ())):
        tidy(inner, models)
    for keyword in ("items", "additionalProperties"):
        tidy(schema.get(keyword), models)
    for model in schema.get("$defs", {}).values():
        tidy(model, {})


def optional_not_nullable(parameter: dict[str, Any]) -> None:
    """List `x: T | None = None` as an optional T, since some hosts reject a union with null."""
    match parameter:
        case {"anyOf": [inner, {"type": "null"}], "default": None}:
            del parameter["anyOf"], parameter["default"]
            parameter.update(inner | parameter)

"""Hosts and models send imperfect arguments.

Guided by a tool's JSON Schema, this takes what has one meaning, such as "5" for a number, and
refuses the rest. pydantic, which would read true as 1, then checks limits and formats.
"""

import json
import re
import sys
from decimal import Decimal
from typing import Annotated, Any

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field, TypeAdapter, ValidationError

from .schema_forms import Schema, forms_of

Fields = dict[str, Any]
Path = tuple[str, ...]

# Gemini CLI adds this parameter to every tool for its own use, and sends it on.
HOST_PARAMETER = "wait_for_previous"
MAX_DEPTH = 100
TYPES = {"string": str, "boolean": bool, "array": list, "object": dict, "null": type(None)}
UNFIT = object()
FIXED_FORMAT = re.compile(r"uuid|date|time|duration|uri|email|ip")
"""The formats in which no text looks like a number or a boolean."""


def normalize_arguments(sent: Fields, root: Schema) -> Fields:
    if HOST_PARAMETER not in root.get("properties", {}):
        sent = {name: value for name, value in sent.items() if name != HOST_PARAMETER}
    return normalize_object(sent, [root], root, ())


def refusal(problems: str) -> ToolError:
    return ToolError(f"Invalid arguments. {problems}")


def normalize(sent: Any, forms: list[Schema], root: Schema, path: Path) -> Any:
    if len(path) > MAX_DEPTH:
        raise refusal("They are nested too deeply")
    value = read(sent, forms)
    if value is UNFIT:
        raise refusal(mismatch(forms, path))
    fitting = [form for form in forms if fits(value, form)]
    if any("type" not in form and "properties" not in form for form in fitting):
        return value
    if isinstance(value, dict):
        return normalize_object(value, fitting, root, path)
    if isinstance(value, list):
        return [
            normalize(item, item_forms(index, fitting, root), root, (*path, str(index)))
            for index, item in enumerate(value)
        ]
    return int(value) if any(form.get("type") == "integer" for form in fitting) else value


def normalize_object(fields: Fields, forms: list[Schema], root: Schema, path: Path) -> Fields:
    problems = [problems_of(fields, form, root, path) for form in forms]
    fitting = [form for form, problem in zip(forms, problems, strict=True) if not problem]
    if not fitting:
        raise refusal(". Or else: ".join(dict.fromkeys(problems)))
    normalized = {}
    for name, value in fields.items():
        inner = forms_of([one for form in fitting for one in schemas_for(name, form)], root)
        if value is not None or read(value, inner) is not UNFIT:
            normalized[name] = normalize(value, inner, root, (*path, name))
    return normalized


def problems_of(fields: Fields, form: Schema, root: Schema, path: Path) -> str:
    """What keeps an object's own names and values from having this form. Empty if nothing does."""
    names = form.get("properties", {})
    problems, unknown = [], []
    for name, value in fields.items():
        if value is None and name in names and name not in form.get("required", ()):
            continue
        inner = forms_of(schemas_for(name, form), root)
        if not inner:
            unknown.append(".".join((*path, name)))
        elif read(value, inner) is UNFIT:
            problems.append(mismatch(inner, (*path, name)))
    if unknown:
        owner = ".".join(path) or "This tool"
        known = ", ".join(names) or "no arguments"
        problems.append(f"{', '.join(unknown)}: unknown name. {owner} takes {known}")
    return "; ".join(problems[-10:])


def schemas_for(name: str, form: Schema) -> list[object]:
    """An object that lists its properties has no others, unless its schema says so."""
    if name in form.get("properties", {}):
        return [form["properties"][name]]
    patterned = form.get("patternProperties", {}).values()
    others = form.get("additionalProperties", "properties" not in form and not patterned)
    return [*patterned] if others is False else [*patterned, others]


def item_forms(index: int, forms: list[Schema], root: Schema) -> list[Schema]:
    schemas = []
    for form in forms:
        first = form.get("prefixItems", ())
        schemas.append(first[index] if index < len(first) else form.get("items"))
    return forms_of(schemas, root)


def read(value: Any, forms: list[Schema]) -> Any:
    """The value if it fits, or else what its text says if that fits. Otherwise UNFIT."""
    types = {form.get("type") for form in forms}
    is_ambiguous = "string" in types and types & {"integer", "number", "boolean"}
    if is_ambiguous and isinstance(value, str) and is_valid(value, float | bool):
        # Where a string's limits refuse "1_0", pydantic would go on to read it as a number.
        forms = [form for form in forms if form.get("type") != "string" or allows(value, form)]
    if any(fits(value, form) for form in forms):
        return value
    parsed = parse(value) if isinstance(value, str) else UNFIT
    return parsed if any(fits(parsed, form) for form in forms) else UNFIT


def is_valid(text: str, annotation: Any) -> bool:
    try:
        TypeAdapter(annotation).validate_python(text)
    except ValidationError:
        return False
    return True


def allows(text: str, form: Schema) -> bool:
    """Whether a string's limits allow a text that looks like a number or a boolean."""
    if FIXED_FORMAT.match(form.get("format", "")):
        return False
    if not form.get("minLength", 0) <= len(text) <= form.get("maxLength", len(text)):
        return False
    try:
        return bool(re.search(form.get("pattern", ""), text))
    except re.error:
        # Such as \p{L}, which only pydantic's own engine knows.
        return is_valid(text, Annotated[str, Field(pattern=form["pattern"])])


def fits(value: Any, form: Schema) -> bool:
    if "enum" in form:
        # To Python, True equals 1.
        is_boolean = isinstance(value, bool)
        return any(one == value and isinstance(one, bool) == is_boolean for one in form["enum"])
    wanted = form.get("type", "")
    if wanted not in ("integer", "number"):
        return isinstance(value, TYPES.get(wanted, object))
    if type(value) not in (int, float) or not abs(value) <= sys.float_info.max:
        return False
    if wanted == "number":
        return is_exact(str(value))
    # A larger float may have been rounded on its way here.
    return isinstance(value, int) or (value.is_integer() and abs(value) < 2**53)


def parse(text: str) -> Any:
    """The number, boolean, object or array in JSON text, unless a number would be rounded."""
    try:
        value = json.loads(text, parse_float=exact_float, parse_constant=exact_float)
    except (ValueError, ArithmeticError, RecursionError):
        return UNFIT
    is_scalar = isinstance(value, int | float) and text == text.strip()
    return value if is_scalar or isinstance(value, dict | list) else UNFIT


def exact_float(number: str) -> float:
    if not is_exact(number):
        raise ValueError("It would be rounded")
    return float(number)


def is_exact(number: str) -> bool:
    return Decimal(number).is_finite() and Decimal(number) == Decimal(str(float(number)))


def mismatch(forms: list[Schema], path: Path) -> str:
    wanted = []
    for form in forms:
        choices = [json.dumps(one, ensure_ascii=False) for one in form.get("enum", ())]
        wanted += choices or [form.get("type", "nothing")]
    return f"{'.'.join(path)}: expected {' or '.join(dict.fromkeys(wanted))}"

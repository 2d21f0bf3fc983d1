"""A JSON Schema -> the forms that it allows a value."""

from collections.abc import Iterable
from typing import Any

Schema = dict[str, Any]

COMBINATORS = ("$ref", "allOf", "anyOf", "oneOf")


def forms_of(schemas: Iterable[object], root: Schema) -> list[Schema]:
    """Each form has one type, and no reference or union."""
    distinct = {id(schema): schema if isinstance(schema, dict) else {} for schema in schemas}
    return [form for schema in distinct.values() for form in expand(schema, root)]


def expand(schema: Schema, root: Schema) -> list[Schema]:
    own = {keyword: value for keyword, value in schema.items() if keyword not in COMBINATORS}
    if "const" in own:
        own["enum"] = [own["const"]]
    types = own.get("type")
    forms = [own | {"type": one} for one in types] if isinstance(types, list) else [own]
    unions = [schema.get("anyOf"), schema.get("oneOf"), *([one] for one in schema.get("allOf", ()))]
    if "$ref" in schema:
        unions.append([resolve(schema["$ref"], root)])
    for union in filter(None, unions):
        forms = [merge(form, one) for one in forms_of(union, root) for form in forms]
    return forms


def merge(first: Schema, second: Schema) -> Schema:
    merged = first | second
    if "properties" in first:
        merged["properties"] = first["properties"] | second.get("properties", {})
    return merged | {"required": [*first.get("required", ()), *second.get("required", ())]}


def resolve(reference: str, root: Schema) -> object:
    target: object = root
    for step in reference.split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        target = target.get(key) if isinstance(target, dict) else None
    return target

import { type Fields, isFields } from "../../util/json.ts";
import { referredTo } from "../../util/json-pointer.ts";
import { error, type Finding, warning } from "../finding.ts";

type Role = "inputSchema" | "outputSchema";

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
const COMBINATORS = ["anyOf", "oneOf", "allOf"];
const NAMED_SCHEMAS = ["properties", "patternProperties", "$defs", "definitions"];
const INNER_SCHEMAS = [...COMBINATORS, "items", "prefixItems", "additionalProperties", "not"];
/** JSON Schema keywords that some hosts reject, each with what to use instead. `$schema` and `additionalProperties` are not here: every SDK emits them. */
const UNPORTABLE = {
  $ref: "the schema written out in place",
  const: "an enum of one value",
  oneOf: "anyOf",
  propertyNames: "named properties",
  exclusiveMinimum: "minimum",
  exclusiveMaximum: "maximum",
};

/** The first problem of each kind in a tool's schema. */
export function schemaFindings(root: unknown, role: Role): Finding[] {
  // Revision 2026-07-28 lets a tool give any JSON value.
  if (!isFields(root) || (role === "inputSchema" && root.type !== "object")) {
    const message = `has no ${role} of type "object", and clients then drop the whole tool list`;
    return [error("schema-invalid", message, 'Give it { "type": "object", "properties": {...} }.')];
  }
  const findings = new Map<string, Finding>();
  const keep = (finding: Finding | undefined) => {
    if (finding && !findings.has(finding.fix)) findings.set(finding.fix, finding);
  };
  if (role === "inputSchema") for (const finding of rootFindings(root)) keep(finding);
  for (const [schema, path] of subschemas(root, role)) {
    keep(malformed(schema, path, root));
    // Only the input schema goes to the model's API.
    if (role === "inputSchema") for (const finding of unportable(schema, path)) keep(finding);
  }
  return [...findings.values()];
}

function subschemas(root: Fields, role: Role): [Fields, string][] {
  const found: [Fields, string][] = [[root, role]];
  // The loop also visits what it appends.
  for (const [schema, path] of found) {
    for (const keyword of [...NAMED_SCHEMAS, ...INNER_SCHEMAS]) {
      for (const inner of schemasUnder(keyword, schema[keyword], `${path}.${keyword}`))
        found.push(inner);
    }
  }
  return found;
}

function schemasUnder(keyword: string, value: unknown, path: string): [Fields, string][] {
  if (typeof value !== "object" || value === null) return [];
  if (isFields(value) && !NAMED_SCHEMAS.includes(keyword)) return [[value, path]];
  return Object.entries(value)
    .filter(([, inner]) => isFields(inner))
    .map(([key, inner]) => [inner, `${path}.${key}`]);
}

function* rootFindings(root: Fields): Iterable<Finding> {
  const combinator = COMBINATORS.find((keyword) => keyword in root);
  if (combinator) {
    yield error(
      "schema-rejected",
      `has ${combinator} at the root of its inputSchema, which Claude refuses`,
      "Use one plain object with optional properties, or make a tool of each case.",
    );
  }
  for (const [name, schema] of Object.entries(isFields(root.properties) ? root.properties : {})) {
    if (!isFields(schema)) {
      const message = `has ${JSON.stringify(schema)} in place of a schema for "${name}"`;
      yield error("schema-invalid", message, "Give each property a schema with a type.");
    }
    const has = `has a parameter called "${name}"`;
    if (!/^[\w.-]{1,64}$/.test(name)) {
      const fix = "Name parameters with up to 64 ASCII letters, digits and _.";
      yield error("schema-rejected", `${has}, which Claude refuses`, fix);
    } else if (/[.-]/.test(name)) {
      const fix = "Use _ in place of - and . in parameters' names.";
      yield warning("schema-unportable", `${has}, which some Gemini hosts refuse`, fix);
    }
  }
}

function malformed(schema: Fields, path: string, root: Fields): Finding | undefined {
  const { type = [], required = [], properties = {}, $ref } = schema;
  const invalid = (what: string, fix: string) =>
    error("schema-invalid", `has ${what} at ${path}`, fix);
  if (![type].flat().every((name) => TYPES.includes(name as string))) {
    return invalid(`the type ${JSON.stringify(type)}`, `Use one of: ${TYPES.join(", ")}.`);
  }
  if (!Array.isArray(required) || required.some((name) => typeof name !== "string")) {
    return invalid(
      'a "required" that is not a list of names',
      'List required names beside "properties", as in "required": ["city"].',
    );
  }
  if (!isFields(properties)) {
    return invalid('"properties" that are not an object', "Map each name to its schema.");
  }
  if (typeof $ref === "string" && $ref.startsWith("#/") && !referredTo($ref, root)) {
    return invalid(`a $ref to ${$ref}, which is not there,`, "Include what the $ref points to.");
  }
  return undefined;
}

function* unportable(schema: Fields, path: string): Iterable<Finding> {
  if ([schema.type].flat().includes("array") && !("items" in schema || "prefixItems" in schema)) {
    yield error(
      "schema-rejected",
      `has an array without "items" at ${path}, which OpenAI refuses`,
      'Say what the array holds, as in "items": { "type": "string" }.',
    );
  }
  for (const [keyword, instead] of Object.entries(UNPORTABLE)) {
    if (!(keyword in schema)) continue;
    const message = `uses ${keyword} at ${path}, which some hosts refuse`;
    yield warning("schema-unportable", message, `In place of ${keyword}, use ${instead}.`);
  }
}

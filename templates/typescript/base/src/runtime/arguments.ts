// Hosts and models send imperfect arguments. Guided by a tool's JSON Schema, this takes what has
// one meaning, such as "5" for a number, and refuses the rest. zod then checks limits and formats.
import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { ToolError } from "../errors.ts";
import { formsOf, isObject, type Schema } from "./schema-forms.ts";

type Fields = Record<string, unknown>;

/** Gemini CLI adds this parameter to every tool for its own use, and sends it on. */
const HOST_PARAMETER = "wait_for_previous";
const MAX_DEPTH = 100;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const SIGNIFICANT_DIGITS = /^[-0.]*([1-9](?:[\d.]*[1-9])?)?/;

/** `listed` is the schema as clients see it. */
export async function readArguments(
  sent: unknown,
  schema: StandardSchemaWithJSON,
  listed: StandardSchemaWithJSON,
): Promise<unknown> {
  const root: Schema = listed["~standard"].jsonSchema.input({ target: "draft-2020-12" });
  const given = isObject(sent) ? { ...sent } : {};
  const forms = formsOf([root], root);
  if (!forms.some(({ properties }) => properties?.[HOST_PARAMETER])) delete given[HOST_PARAMETER];
  const input = normalize(given, forms, root, []);
  const result = await schema["~standard"].validate(input);
  if (!result.issues) {
    refuseLostNames(input, result.value, forms, root, []);
    return result.value;
  }
  const issues = result.issues.map(({ path, message }) =>
    path?.length ? `${path.join(".")}: ${message}` : message,
  );
  throw refusal(issues.join("; "));
}

const refusal = (problems: string) => new ToolError(`Invalid arguments. ${problems}`);

function normalize(sent: unknown, forms: Schema[], root: Schema, path: string[]): unknown {
  if (path.length > MAX_DEPTH) throw refusal("They are nested too deeply");
  const value = read(sent, forms);
  if (value === undefined) throw refusal(mismatch(forms, path));
  const fitting = forms.filter((form) => fits(value, form));
  if (fitting.some(({ type, properties }) => !type && !properties)) return value;
  if (isObject(value)) return normalizeObject(value, fitting, root, path);
  if (!Array.isArray(value)) return value;
  return value.map((item, index) => {
    const schemas = fitting.map((form) => itemAt(index, form));
    return normalize(item, formsOf(schemas, root), root, [...path, String(index)]);
  });
}

function normalizeObject(object: Fields, forms: Schema[], root: Schema, path: string[]): Fields {
  const problems = forms.map((form) => problemsOf(object, form, root, path));
  const fitting = forms.filter((_, index) => !problems[index]);
  if (fitting.length === 0) throw refusal([...new Set(problems)].join(". Or else: "));
  const entries = Object.entries(object).flatMap(([name, value]) => {
    const schemas = fitting.flatMap((form) => schemasFor(name, form));
    const inner = formsOf(schemas, root);
    if (value === null && read(value, inner) === undefined) return [];
    return [[name, normalize(value, inner, root, [...path, name])]];
  });
  return Object.fromEntries(entries);
}

/** A z.union takes the first object that matches, and drops the names that only a later one has. */
function refuseLostNames(
  sent: unknown,
  kept: unknown,
  forms: Schema[],
  root: Schema,
  path: string[],
): void {
  const isList = Array.isArray(sent) && Array.isArray(kept);
  if (sent === kept || !(isList || (isObject(sent) && kept?.constructor === Object))) return;
  const fields = kept as Fields;
  const droppedBy = (form: Schema, name: string) =>
    form.properties &&
    schemasFor(name, form).length === 0 &&
    (form.required ?? []).every((needed) => needed in fields) &&
    !problemsOf(fields, form, root, path);
  for (const [name, value] of Object.entries(sent as Fields)) {
    if (!Object.hasOwn(fields, name) && forms.some((form) => droppedBy(form, name))) {
      const problem = "would be ignored, since the other values match a form that does not have it";
      throw refusal(`${[...path, name].join(".")}: ${problem}`);
    }
    if (typeof value !== "object") continue;
    const schemas = forms.flatMap((form) =>
      isList ? [itemAt(Number(name), form)] : schemasFor(name, form),
    );
    refuseLostNames(value, fields[name], formsOf(schemas, root), root, [...path, name]);
  }
}

const itemAt = (index: number, form: Schema) => form.prefixItems?.[index] ?? form.items ?? true;

/** What keeps an object's own names and values from having this form. Empty if nothing does. */
function problemsOf(object: Fields, form: Schema, root: Schema, path: string[]): string {
  const names = Object.keys(form.properties ?? {});
  const problems: string[] = [];
  const unknown: string[] = [];
  for (const [name, value] of Object.entries(object)) {
    if (value === null && names.includes(name) && !form.required?.includes(name)) continue;
    const inner = formsOf(schemasFor(name, form), root);
    if (inner.length === 0) unknown.push([...path, name].join("."));
    else if (read(value, inner) === undefined) problems.push(mismatch(inner, [...path, name]));
  }
  if (unknown.length > 0) {
    const owner = path.join(".") || "This tool";
    const known = names.join(", ") || "no arguments";
    problems.push(`${unknown.join(", ")}: unknown name. ${owner} takes ${known}`);
  }
  return problems.slice(-10).join("; ");
}

/** An object that lists its properties has no others, unless its schema says so. */
function schemasFor(name: string, form: Schema): unknown[] {
  const { properties, patternProperties = {}, additionalProperties = !properties } = form;
  if (properties && Object.hasOwn(properties, name)) return [properties[name]];
  const patterned = Object.values(patternProperties);
  if (patterned.length > 0) return [...patterned, form.additionalProperties].filter(Boolean);
  return additionalProperties ? [additionalProperties] : [];
}

/** The value if it fits, or else what its text says if that fits. Otherwise undefined. */
function read(value: unknown, forms: Schema[]): unknown {
  if (forms.some((form) => fits(value, form))) return value;
  const parsed = typeof value === "string" ? parse(value) : undefined;
  return forms.some((form) => fits(parsed, form)) ? parsed : undefined;
}

function fits(value: unknown, { type, enum: choices }: Schema): boolean {
  if (choices) return choices.some((choice) => JSON.stringify(choice) === JSON.stringify(value));
  if (type === "integer") return Number.isSafeInteger(value);
  if (type === "number") return Number.isFinite(value);
  if (type === "array") return Array.isArray(value);
  if (type === "object") return isObject(value);
  if (type === "null") return value === null;
  return !type || typeof value === type;
}

/** The number, boolean, object or array that JSON text holds, unless a number would be rounded. */
function parse(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    if (value === null || typeof value === "string") return undefined;
    if (typeof value !== "object" && text !== text.trim()) return undefined;
    const tokens = text.match(STRING_OR_NUMBER) ?? [];
    return tokens.every((token) => token.startsWith('"') || isExact(token)) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isExact(number: string): boolean {
  const digitsOf = (text: string) => text.match(SIGNIFICANT_DIGITS)?.[1]?.replace(".", "");
  return digitsOf(number) === digitsOf(String(Number(number)));
}

function mismatch(forms: Schema[], path: string[]): string {
  const wanted = forms.flatMap((form) => form.enum?.map((one) => JSON.stringify(one)) ?? form.type);
  return `${path.join(".")}: expected ${[...new Set(wanted)].join(" or ")}`;
}

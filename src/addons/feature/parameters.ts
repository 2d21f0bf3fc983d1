import type { FeatureKind } from "../../schema/feature.ts";
import type { JsonSchema, Property } from "../../schema/json-schema.ts";
import { wordsOf } from "../../util/case.ts";
import { UsageError } from "../../util/errors.ts";

const LIST_TYPE = /^(?:(.+?)\s*\[\s*\]|(?:array|list)\s*[<[(](.+)[>\])])$/is;

const NAME_AND_REST = /^([^:?]*)(\?\s*)?:(.*)$/s;

/** An enum's values and a quoted description are single tokens, whatever they hold. */
const TOKENS = /\benum\s*(?:\([^)]*\)?|\[[^\]]*\]?)|(?<=:)\s*"[^"]*"|[{},:]/gi;

const FREE_FORM = /^(object|dict|\{\s*\})$/i;

const MAX_DEPTH = 10;

const SCALARS: Record<string, string> = {
  ...{ string: "string", str: "string", number: "number", float: "number" },
  ...{ integer: "integer", int: "integer", boolean: "boolean", bool: "boolean" },
};

export const TYPE_HELP =
  "string, integer, number, boolean, enum(a,b), {x:number,label?:string}, object (any keys), or any of them with [] for a list";

/** Reads `NAME[?]:TYPE[:DESCRIPTION]`. An enum's values and the description may hold colons. */
export function parseParameter(typed: string): Property {
  try {
    return parseProperty(typed, 0);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`--param cannot be "${typed}". ${error.message}`, error.hint);
  }
}

export function typeProblem(type: string): string | undefined {
  try {
    parseType(type.trim(), 0);
    return undefined;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return error.message;
  }
}

function parseProperty(typed: string, depth: number): Property {
  const [, writtenName = "", markedName, rest = ""] = typed.match(NAME_AND_REST) ?? [];
  const name = writtenName.trim();
  if (!name && depth > 0) {
    throw new UsageError(
      `The field "${typed.trim()}" is not NAME[?]:TYPE[:DESCRIPTION].`,
      "Put a field's description in double quotes if it has a comma or a brace.",
    );
  }
  const problem = name ? parameterNameProblem(name) : "It takes NAME[?]:TYPE[:DESCRIPTION].";
  if (problem) throw new UsageError(problem);
  const [written = "", ...words] = splitOutsideBraces(rest, ":");
  const type = written.trim().replace(/\?$/, "");
  const text = words.join(":").trim();
  const description = depth > 0 ? text.replace(/^"([^"]*)"$/, "$1") : text;
  return {
    name,
    required: !markedName && type === written.trim(),
    schema: { ...parseType(type.trim(), depth), description: description || sentenceOf(name) },
  };
}

function splitOutsideBraces(text: string, separator: "," | ":"): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    if (token === "{") depth++;
    else if (token === "}") depth--;
    else if (token === separator && depth === 0) {
      parts.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return [...parts, text.slice(start)];
}

export function parameterNameProblem(name: string): string | undefined {
  if (name in Object.prototype)
    return `Every JavaScript object already has a "${name}", so clients mishandle it.`;
  if (/^[A-Za-z]\w{0,63}$/.test(name)) return undefined;
  return "For every host to take it, a parameter's name is a letter, then up to 63 letters, digits or underscores.";
}

function parseType(type: string, depth: number): JsonSchema {
  if (depth > MAX_DEPTH) throw new UsageError(`A type has at most ${MAX_DEPTH} levels.`);
  const item = type.match(LIST_TYPE);
  if (item) {
    return { type: "array", items: parseType((item[1] ?? item[2] ?? "").trim(), depth + 1) };
  }
  if (FREE_FORM.test(type)) return { type: "object", additionalProperties: true };
  if (type.startsWith("{") && type.endsWith("}")) {
    const fields = splitOutsideBraces(type.slice(1, -1), ",").filter((field) => field.trim());
    return objectOf(fields.map((field) => parseProperty(field, depth + 1)));
  }
  if (isScalar(type)) return { type: SCALARS[type.toLowerCase()] };
  const values = enumValues(type);
  if (values) return { type: "string", enum: values };
  throw new UsageError(
    `"${type}" is not a type.`,
    `A type is ${TYPE_HELP}. Quote it, since a shell expands braces.`,
  );
}

const isScalar = (type: string) => Object.hasOwn(SCALARS, type.toLowerCase());

function enumValues(type: string): string[] | undefined {
  const listed =
    type.match(/^enum\s*[([](.*)[)\]]$/is)?.[1] ??
    (type.includes("|") ? type.replace(/^\(|\)$/g, "") : undefined);
  if (listed === undefined) return undefined;
  const parts = listed.split(/[,|]/).map((part) => part.trim());
  const values = [...new Set(parts.map((part) => part.replace(/^(["'])(.*)\1$/s, "$2")))];
  // `string|null` is someone's union of types, and not a choice between two words.
  const isUnion = !/^enum/i.test(type) && parts.some(looksLikeType);
  return values.includes("") || isUnion ? undefined : values;
}

const looksLikeType = (word: string) =>
  isScalar(word) || LIST_TYPE.test(word) || /^null$|[{}]/i.test(word);

function objectOf(properties: Property[]): JsonSchema {
  const names = new Set<string>();
  for (const { name } of properties) {
    if (names.has(name)) throw new UsageError(`The parameter ${name} is given twice.`);
    names.add(name);
  }
  return {
    type: "object",
    properties: Object.fromEntries(properties.map(({ name, schema }) => [name, schema])),
    required: properties.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** `max_results` gives "Max results". It stands in until the owner writes a real description. */
export function sentenceOf(name: string): string {
  const words = wordsOf(name).join(" ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function inputSchemaOf(kind: FeatureKind, parameters: Property[]): JsonSchema {
  for (const { name, schema, required } of parameters) {
    if (kind !== "tool" && schema.type !== "string") {
      throw new UsageError(`${name} must be a string: the protocol gives a ${kind} only text.`);
    }
    if (kind === "resource" && (!required || schema.enum)) {
      throw new UsageError(
        `${name} must be a plain, required string: it is a part of the resource's URI.`,
      );
    }
  }
  return objectOf(parameters);
}

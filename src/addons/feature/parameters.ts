import type { FeatureKind } from "../../schema/feature.ts";
import type { JsonSchema, Property } from "../../schema/json-schema.ts";
import { wordsOf } from "../../util/case.ts";
import { UsageError } from "../../util/errors.ts";

const LIST_TYPE = /^(?:(.+?)\s*\[\s*\]|(?:array|list)\s*[<[(](.+)[>\])])$/is;

const NAME_TYPE_DESCRIPTION =
  /^\s*([^:?]*?)\s*(\?)?\s*:\s*(enum\s*\([^)]*\)[^:]*|[^:]*)(?::(.*))?$/is;

const SCALARS: Record<string, string> = {
  ...{ string: "string", str: "string", number: "number", float: "number" },
  ...{ integer: "integer", int: "integer", boolean: "boolean", bool: "boolean" },
};

export const TYPE_HELP =
  "string, integer, number, boolean, enum(a,b), or any of them with [] for a list";

/** Reads `NAME[?]:TYPE[:DESCRIPTION]`. An enum's values and the description may hold colons. */
export function parseParameter(typed: string): Property {
  const [, name = "", markedName, written = "", description = ""] =
    typed.match(NAME_TYPE_DESCRIPTION) ?? [];
  const type = written.replace(/\?\s*$/, "");
  const optional = markedName || type !== written;
  const problem = name ? parameterNameProblem(name) : "It takes NAME[?]:TYPE[:DESCRIPTION].";
  const schema = parseType(type.trim());
  if (problem || !schema) {
    throw new UsageError(
      `--param cannot be "${typed}". ${problem ?? `"${type.trim()}" is not a type.`}`,
      schema ? undefined : `A type is ${TYPE_HELP}.`,
    );
  }
  return {
    name,
    required: !optional,
    schema: { ...schema, description: description.trim() || sentenceOf(name) },
  };
}

export function parameterNameProblem(name: string): string | undefined {
  if (name in Object.prototype)
    return `Every JavaScript object already has a "${name}", so clients mishandle it.`;
  if (/^[A-Za-z]\w{0,63}$/.test(name)) return undefined;
  return "For every host to take it, a parameter's name is a letter, then up to 63 letters, digits or underscores.";
}

export function parseType(type: string): JsonSchema | undefined {
  const item = type.match(LIST_TYPE);
  if (item) {
    const items = parseType((item[1] ?? item[2] ?? "").trim());
    return items && { type: "array", items };
  }
  const listed =
    type.match(/^enum\s*[([](.*)[)\]]$/is)?.[1] ??
    (type.includes("|") ? type.replace(/^\(|\)$/g, "") : undefined);
  if (listed === undefined) {
    return Object.hasOwn(SCALARS, type.toLowerCase())
      ? { type: SCALARS[type.toLowerCase()] }
      : undefined;
  }
  const parts = listed.split(/[,|]/).map((part) => part.trim());
  const values = [...new Set(parts.map((part) => part.replace(/^(["'])(.*)\1$/s, "$2")))];
  // `string|null` is someone's union of types, and not a choice between two words.
  const isUnion =
    !/^enum/i.test(type) && parts.some((part) => part.toLowerCase() === "null" || parseType(part));
  return values.includes("") || isUnion ? undefined : { type: "string", enum: values };
}

/** `max_results` gives "Max results". It stands in until the owner writes a real description. */
export function sentenceOf(name: string): string {
  const words = wordsOf(name).join(" ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function inputSchemaOf(kind: FeatureKind, parameters: Property[]): JsonSchema {
  const names = parameters.map(({ name }) => name);
  for (const [index, { name, schema, required }] of parameters.entries()) {
    if (names.indexOf(name) !== index)
      throw new UsageError(`The parameter ${name} is given twice.`);
    if (kind !== "tool" && schema.type !== "string") {
      throw new UsageError(`${name} must be a string: the protocol gives a ${kind} only text.`);
    }
    if (kind === "resource" && (!required || schema.enum)) {
      throw new UsageError(
        `${name} must be a plain, required string: it is a part of the resource's URI.`,
      );
    }
  }
  return {
    type: "object",
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

// Small pieces that portable schemas are made of.
import { type JsonSchema, optionsOf } from "../../../schema/json-schema.ts";
import type { Fields } from "../../../util/json.ts";
import { itemsOf } from "../read/document.ts";
import { isScalar } from "./constraints.ts";

const TYPES = ["string", "integer", "number", "boolean", "array", "object"];
const TYPE_ALIASES: Record<string, string> = {
  int: "integer",
  long: "integer",
  bool: "boolean",
  file: "string",
};

/** How a tool takes a file: from the model, never from this machine's disk. */
export const FILE: JsonSchema = {
  type: "object",
  properties: {
    content: { type: "string", description: "The file's text, or its bytes in base64" },
    encoding: { type: "string", enum: ["text", "base64"], description: "Default: text" },
    filename: { type: "string" },
    content_type: { type: "string", description: "Such as image/png" },
  },
  required: ["content"],
  additionalProperties: false,
};

export const isUpload = (schema: JsonSchema | undefined) => schema?.properties === FILE.properties;

export function described(schema: JsonSchema, description: string): JsonSchema {
  return description ? { ...schema, description } : schema;
}

/** A union. It allows any value if it is empty, or if one of its options does. */
export function anyOf(options: JsonSchema[]): JsonSchema {
  const flat = options.flatMap((option) => optionsOf(option));
  if (flat.some(({ type }) => !type)) return {};
  const distinct = new Map(
    flat.map((option) => [JSON.stringify({ ...option, description: undefined }), option]),
  );
  return distinct.size > 1 ? { anyOf: [...distinct.values()] } : (flat[0] ?? {});
}

export function enumValuesOf(schema: Fields): (string | number | boolean)[] {
  const values = "const" in schema ? [schema.const] : itemsOf(schema.enum);
  return values.every((value) => value === null || isScalar(value)) ? values.filter(isScalar) : [];
}

export const typeOfValue = (value: unknown) => (Number.isInteger(value) ? "integer" : typeof value);

/** As declared, or else as the other keywords imply. */
export function typesOf(schema: Fields): string[] {
  const declared = [schema.type]
    .flat()
    .map((type) => (typeof type === "string" ? type.toLowerCase() : ""))
    .map((type) => TYPE_ALIASES[type] ?? type)
    .filter((type) => TYPES.includes(type));
  if (declared.length > 0 || schema.type === "null") return declared;
  if (schema.properties || schema.additionalProperties || Array.isArray(schema.required))
    return ["object"];
  if (schema.items || schema.prefixItems) return ["array"];
  if (schema.pattern || schema.maxLength || schema.contentMediaType || schema.format === "binary")
    return ["string"];
  return [...new Set(enumValuesOf(schema).map(typeOfValue))];
}

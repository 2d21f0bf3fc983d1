// The limits on one value. What cannot be checked the same everywhere is said in words instead.

import { textMatching } from "../../../schema/example.ts";
import type { JsonSchema } from "../../../schema/json-schema.ts";
import type { Fields } from "../../../util/json.ts";
import { prose } from "./prose.ts";

/** Formats that say nothing that the type does not. */
const PLAIN_FORMATS = /^(u?int\d*|integer|long|float|double|number|string|text|boolean|password)$/i;
const LONGEST_NOTE = 80;

/** Each type's size keywords, and the largest minimum that a generated test's example can meet. */
const SIZES: Record<string, [least: string, most: string, highest: number]> = {
  string: ["minLength", "maxLength", 256],
  array: ["minItems", "maxItems", 10],
  object: ["minProperties", "maxProperties", 1],
};

/** The constraints that can be checked. The others are added to `notes`, for the description. */
export function constraintsOf(type: string, schema: Fields, notes: string[]): JsonSchema {
  if (type === "integer" || type === "number") return numberConstraints(type, schema, notes);
  const isUnique = type === "array" && schema.uniqueItems === true;
  const sizes = sizeConstraints(type, schema, isUnique, notes);
  if (isUnique) return { ...sizes, uniqueItems: true };
  return type === "string" ? withPattern(sizes, schema.pattern, notes) : sizes;
}

const asSize = (size: unknown) =>
  Number.isInteger(size) && Number(size) > 0 && Number(size) < 2 ** 31 - 1
    ? Number(size)
    : undefined;

function sizeConstraints(
  type: string,
  schema: Fields,
  isUnique: boolean,
  notes: string[],
): JsonSchema {
  if (!SIZES[type]) return {};
  const [least, most, highest] = SIZES[type];
  const [low = 0, high] = [schema[least], schema[most]].map(asSize);
  const kept: Fields = {};
  if (low > (isUnique ? 1 : highest)) notes.push(`Size: at least ${low}`);
  else if (low > 0) kept[least] = low;
  if (high && high >= low) kept[most] = high;
  return kept;
}

function numberConstraints(type: string, schema: Fields, notes: string[]): JsonSchema {
  const range = {
    ...bound(type, schema, "minimum", notes),
    ...bound(type, schema, "maximum", notes),
  };
  const { multipleOf } = schema;
  if (typeof multipleOf === "number" && multipleOf !== 1) notes.push(`A multiple of ${multipleOf}`);
  return Number(range.minimum) > Number(range.maximum) ? {} : range;
}

function withPattern(sizes: JsonSchema, pattern: unknown, notes: string[]): JsonSchema {
  if (typeof pattern !== "string" || !pattern) return sizes;
  // A pattern that nothing seems to match, such as /^a$/ with its slashes, would make the tool useless.
  if (isPortablePattern(pattern) && textMatching({ ...sizes, pattern }))
    return { ...sizes, pattern };
  if (pattern.length <= LONGEST_NOTE) notes.push(`Pattern: ${prose(pattern, LONGEST_NOTE)}`);
  return sizes;
}

/** The API applies its own defaults. Were we to send them, an update would reset those fields. */
export function notesOn({ format, default: fallback, deprecated }: Fields): string[] {
  const shown = isShallow(fallback) && fallback !== "" ? JSON.stringify(fallback) : "";
  return [
    typeof format === "string" && format && !PLAIN_FORMATS.test(format)
      ? `Format: ${format === "byte" ? "base64" : prose(format, LONGEST_NOTE)}`
      : "",
    shown && shown.length <= LONGEST_NOTE ? `Default: ${shown}` : "",
    deprecated === true ? "Deprecated" : "",
  ].filter(Boolean);
}

export const isScalar = (value: unknown): value is string | number | boolean =>
  typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);

const isShallow = (value: unknown) => [value].flat().every(isScalar);

function bound(
  type: string,
  schema: Fields,
  side: "minimum" | "maximum",
  notes: string[],
): JsonSchema {
  const isLower = side === "minimum";
  // A number from 3.1 on, and before that a flag beside the inclusive bound.
  const exclusive = schema[isLower ? "exclusiveMinimum" : "exclusiveMaximum"];
  const limit = typeof exclusive === "number" ? exclusive : schema[side];
  const isExclusive = exclusive === true || typeof exclusive === "number";
  if (typeof limit !== "number" || !(Math.abs(limit) < Number.MAX_SAFE_INTEGER)) return {};
  if (type === "number") {
    if (isExclusive) notes.push(`${isLower ? "More" : "Less"} than ${limit}`);
    return { [side]: limit };
  }
  if (isLower) return { minimum: isExclusive ? Math.floor(limit) + 1 : Math.ceil(limit) };
  return { maximum: isExclusive ? Math.ceil(limit) - 1 : Math.floor(limit) };
}

const ESCAPE = String.raw`\\[dsw.\\/+*?()[\]{}|^$-]`;
const IN_CLASS = String.raw`(?:${ESCAPE}|(?!&&|--|~~|\|\|)[^\\[\]])`;
const ATOM = String.raw`(?:${ESCAPE}|\[${IN_CLASS}+\]|[^\\[\]{}()*+?|^$])`;
const PORTABLE = new RegExp(
  String.raw`^(?:${ATOM}(?:[*+?]|\{\d+(?:,\d*)?\})?|\((?:\?:)?|\)\??|[|^$])+$`,
);

/**
 * Whether JavaScript, Python and pydantic's Rust engine all take it, and match it quickly: no
 * look-around, no repeated group, and few repeats. One that fails to compile would stop a server.
 */
export function isPortablePattern(pattern: string): boolean {
  if (!/^[ -~]{1,200}$/.test(pattern) || / {2}|\[\^\]/.test(pattern)) return false;
  if (!PORTABLE.test(pattern)) return false;
  const repeats = [...pattern.matchAll(/(\d+),?\}/g)].reduce((sum, [, n]) => sum + Number(n), 0);
  const choices = pattern.replace(/\\.|\[[^\]]*\]/g, "x").match(/[*+]|,\d*\}/g) ?? [];
  if (choices.length > 2 || repeats > (pattern.includes("\\w") ? 64 : 512)) return false;
  try {
    return Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

import { type JsonSchema, propertiesOf } from "./json-schema.ts";

/** A value that the schema accepts, for a generated test, with at most `optional` optional properties. */
export function exampleOf(schema: JsonSchema, optional = Number.POSITIVE_INFINITY): unknown {
  const { type, minimum = -Infinity, maximum = Infinity } = schema;
  if (schema.anyOf) return exampleOf(schema.anyOf[0] ?? {}, optional);
  if (schema.enum) return schema.enum.find((value) => /\w/.test(String(value))) ?? schema.enum[0];
  if (type === "array")
    return Array(schema.minItems ?? 1).fill(exampleOf(schema.items ?? {}, optional));
  if (type === "object") return exampleObject(schema, optional);
  if (type === "integer" || type === "number") {
    return Math.min(Math.max(type === "integer" ? 1 : 1.5, minimum), maximum);
  }
  if (type === "null") return null;
  return type === "boolean" || (textMatching(schema) ?? "example");
}

function exampleObject(schema: JsonSchema, optional: number): unknown {
  const inner = (part: JsonSchema) => exampleOf(part, optional - 2);
  const others = schema.additionalProperties;
  const properties = propertiesOf(schema);
  if (properties.length === 0 && others !== false && (others || schema.minProperties)) {
    return { key: inner(typeof others === "object" ? others : {}) };
  }
  const needed = properties.filter(({ required }) => required).length;
  const room = (schema.maxProperties ?? Infinity) - needed;
  const extras = properties
    .filter(({ name, required }) => !required && !(name in Object.prototype))
    .slice(0, Math.max(0, Math.min(room, Math.max(optional, needed ? 0 : 1))));
  const chosen = properties.filter((property) => property.required || extras.includes(property));
  return Object.fromEntries(chosen.map((property) => [property.name, inner(property.schema)]));
}

const PIECE = /(\\.|\[(?:\\.|[^\]])+\]|\(\?:|.)(?:([*+?])|\{(\d+)(?:(,)(\d*))?\})?/g;
const CHARACTERS = [..."a1A0"].concat(
  Array.from({ length: 95 }, (_, n) => String.fromCharCode(126 - n)),
);

/** A text within the schema's lengths that its pattern matches, if a simple search finds one. */
export function textMatching({
  pattern,
  minLength = 1,
  maxLength = Infinity,
}: JsonSchema): string | undefined {
  const plain = "example".padEnd(minLength, "x").slice(0, maxLength);
  const matcher = new RegExp(pattern ?? "", "u");
  if (matcher.test(plain)) return plain;
  const pieces = firstChoices(pattern ?? "");
  let missing = minLength - pieces.reduce((sum, { least }) => sum + least, 0);
  const text = pieces
    .map(({ character, least, most }) => {
      const more = Math.max(0, Math.min(missing, most - least));
      missing -= more;
      return character.repeat(least + more);
    })
    .join("");
  return missing <= 0 && text.length <= maxLength && matcher.test(text) ? text : undefined;
}

/** The characters of a pattern with no repeated group, taking the first of each alternative. */
function firstChoices(pattern: string) {
  const pieces: { character: string; least: number; most: number }[] = [];
  /** For each open group, whether we are past its first alternative. */
  const skipping = [false];
  for (const [, atom = "", ...quantifier] of pattern.matchAll(PIECE)) {
    if (atom.startsWith("(")) skipping.push(false);
    else if (atom === ")") skipping.pop();
    else if (atom === "|") skipping[skipping.length - 1] = true;
    else if (atom !== "^" && atom !== "$" && !skipping.includes(true)) {
      const matcher = new RegExp(atom, "u");
      const character = CHARACTERS.find((one) => matcher.test(one)) ?? "";
      pieces.push({ character, ...repeatsOf(quantifier) });
    }
  }
  return pieces;
}

/** How often a quantifier such as `*` or `{2,5}` lets its character occur. */
function repeatsOf([sign, from, comma, to]: (string | undefined)[]) {
  if (sign) return { least: sign === "+" ? 1 : 0, most: sign === "?" ? 1 : Infinity };
  return { least: Number(from ?? 1), most: comma && !to ? Infinity : Number(to ?? from ?? 1) };
}

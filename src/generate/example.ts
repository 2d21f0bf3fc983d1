import { type JsonSchema, propertiesOf } from "./schema.ts";

/** A value that the schema accepts, for a generated test, with so many optional properties. */
export function exampleOf(schema: JsonSchema, optional = Number.POSITIVE_INFINITY): unknown {
  const { type, minimum = -Infinity, maximum = Infinity, additionalProperties: others } = schema;
  const inner = (part: JsonSchema) => exampleOf(part, optional - 2);
  if (schema.anyOf) return exampleOf(schema.anyOf[0] ?? {}, optional);
  if (schema.enum) return schema.enum.find((value) => /\w/.test(String(value))) ?? schema.enum[0];
  if (type === "array")
    return Array(schema.minItems ?? 1).fill(exampleOf(schema.items ?? {}, optional));
  if (type === "object") {
    const properties = propertiesOf(schema);
    const needed = properties.filter(({ required }) => required).length;
    const room = (schema.maxProperties ?? Infinity) - needed;
    const extras = properties
      .filter(({ name, required }) => !required && !(name in Object.prototype))
      .slice(0, Math.max(0, Math.min(room, Math.max(optional, needed ? 0 : 1))));
    const chosen = properties.filter((property) => property.required || extras.includes(property));
    if (properties.length === 0 && others !== false && (others || schema.minProperties)) {
      return { key: inner(typeof others === "object" ? others : {}) };
    }
    return Object.fromEntries(chosen.map((property) => [property.name, inner(property.schema)]));
  }
  if (type === "integer" || type === "number") {
    return Math.min(Math.max(type === "integer" ? 1 : 1.5, minimum), maximum);
  }
  if (type === "null") return null;
  return type === "boolean" || (textMatching(schema) ?? "example");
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
  for (const [, atom = "", sign, from, comma, to] of pattern.matchAll(PIECE)) {
    if (atom.startsWith("(")) skipping.push(false);
    else if (atom === ")") skipping.pop();
    else if (atom === "|") skipping[skipping.length - 1] = true;
    else if (atom !== "^" && atom !== "$" && !skipping.includes(true)) {
      const matcher = new RegExp(atom, "u");
      const least = from ? Number(from) : sign === "*" || sign === "?" ? 0 : 1;
      const isOpen = sign === "*" || sign === "+" || (comma && !to);
      const character = CHARACTERS.find((one) => matcher.test(one)) ?? "";
      pieces.push({ character, least, most: isOpen ? Infinity : Number(to ?? from ?? 1) });
    }
  }
  return pieces;
}

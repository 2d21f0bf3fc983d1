// Text -> data, within limits that keep a document from exhausting time or memory.
import { messageOf } from "../errors.ts";

export const MAX_NESTING = 200;
export const MAX_ALIASES = 10_000;
/** Of a YAML document with its aliases written out. */
const MAX_VALUES = 20_000_000;

/** Why a file or an operation cannot be used, as the end of a sentence about it. */
export class Unusable extends Error {}

const tooDeep = () => new Unusable(`is nested more than ${MAX_NESTING} levels deep`);

export async function parseText(text: string): Promise<unknown> {
  if (!/^\s*[{[]/.test(text)) return parseYaml(text);
  checkJsonNesting(text);
  try {
    return JSON.parse(text);
  } catch {
    // YAML takes JSON with trailing commas too, and its errors name a line.
    return parseYaml(text);
  }
}

/** Before parsing, since megabytes of `[` would take gigabytes as arrays. */
function checkJsonNesting(text: string): void {
  const untilBracket = /(?:[^"{}[\]]+|"[^"\\]*(?:\\.[^"\\]*)*"){0,1000}/y;
  let depth = 0;
  for (let at = 0; at < text.length; ) {
    untilBracket.lastIndex = at;
    untilBracket.test(text);
    const character = text[untilBracket.lastIndex];
    // A string that never ends is for the parser to report.
    if (character === '"' && untilBracket.lastIndex === at) return;
    if (character === "}" || character === "]") depth--;
    else if ((character === "{" || character === "[") && ++depth > MAX_NESTING) throw tooDeep();
    at = untilBracket.lastIndex + Number(character !== '"');
  }
}

async function parseYaml(text: string): Promise<unknown> {
  const { CORE_SCHEMA, load, mergeTag } = await import("js-yaml");
  let data: unknown;
  try {
    data = load(text, {
      schema: CORE_SCHEMA.withTags(mergeTag),
      // A repeated key overrides the earlier one, as it does in JSON.
      json: true,
      maxDepth: MAX_NESTING,
      maxAliases: MAX_ALIASES,
      maxTotalMergeKeys: MAX_ALIASES * 100,
    });
  } catch (error) {
    // The later lines quote the file, which a reference may have pointed at a secret.
    const [reason = ""] = messageOf(error).split("\n");
    if (reason.includes("maxDepth")) throw tooDeep();
    if (reason.includes("maxAliases"))
      throw new Unusable(`has more than ${MAX_ALIASES} YAML aliases`);
    throw new Unusable(`is not valid JSON or YAML: ${reason}`);
  }
  if (countValues(data, 0, new Map()) > MAX_VALUES) {
    throw new Unusable(`has YAML aliases that expand to more than ${MAX_VALUES} values`);
  }
  return data;
}

function countValues(value: unknown, depth: number, counted: Map<object, number>): number {
  if (typeof value !== "object" || value === null) return 1;
  if (depth > MAX_NESTING) throw tooDeep();
  let count = counted.get(value);
  if (count === undefined) {
    // An alias inside its own anchor is a circular reference, and counts once.
    counted.set(value, 1);
    count = 1;
    for (const inner of Object.values(value)) count += countValues(inner, depth + 1, counted);
    counted.set(value, count);
  }
  return count;
}

import {
  boolCoreTag,
  CORE_SCHEMA,
  defineScalarTag,
  floatCoreTag,
  intCoreTag,
  load,
  mergeTag,
  NOT_RESOLVED,
  type ScalarTagDefinition,
} from "js-yaml";
import type { Fields } from "../config/format.ts";
import { messageOf } from "../errors.ts";
import { MAX_NESTING, tooDeep, Unusable } from "./parse.ts";

const MAX_ALIASES = 10_000;
/** Of a document with its aliases written out. */
const MAX_VALUES = 20_000_000;

/** An unquoted number or boolean that would not be written the same again, such as 1.0 or 007. */
interface Oddity {
  value: unknown;
  written: string;
}

/** With its index, it stands in for an oddity until the whole document is read. */
const STAND_IN = "\0oddity ";

export function parseYaml(text: string): unknown {
  const oddities: Oddity[] = [];
  const tags = [boolCoreTag, intCoreTag, floatCoreTag].map((tag) => noting(tag, oddities));
  let data: unknown;
  try {
    data = load(text, {
      schema: CORE_SCHEMA.withTags(mergeTag, ...tags),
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
  return oddities.length > 0 ? settleOddities(data, oddities) : data;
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

function noting(tag: ScalarTagDefinition, oddities: Oddity[]): ScalarTagDefinition {
  return defineScalarTag(tag.tagName, {
    ...tag,
    resolve(written, ...rest) {
      const value = tag.resolve(written, ...rest);
      if (value === NOT_RESOLVED || String(value) === written) return value;
      return `${STAND_IN}${oddities.push({ value, written }) - 1}`;
    },
  });
}

/** Puts each oddity back: as it was written where the document wants text, else as its value. */
function settleOddities(data: unknown, oddities: Oddity[]): unknown {
  const oddityAt = (value: unknown) =>
    typeof value === "string" && value.startsWith(STAND_IN)
      ? oddities[Number(value.slice(STAND_IN.length))]
      : undefined;
  const seen = new Set<object>();
  const serverVariables = new Set<unknown>();

  function settle(value: unknown, wantsText: boolean): unknown {
    const oddity = oddityAt(value);
    if (oddity) return wantsText ? oddity.written : oddity.value;
    if (typeof value !== "object" || value === null || seen.has(value)) return value;
    seen.add(value);
    const fields = value as Fields;
    if (typeof fields.url === "string") {
      for (const variable of Object.values(fields.variables ?? {})) serverVariables.add(variable);
    }
    const isText = serverVariables.has(value) || [fields.type].flat().includes("string");
    for (const [name, inner] of Object.entries(fields)) {
      const isTextHere = Array.isArray(value)
        ? wantsText
        : isText && /^(enum|const|default)$/.test(name);
      const settled = settle(inner, isTextHere);
      const asWritten = oddityAt(name)?.written;
      if (asWritten) delete fields[name];
      if (asWritten || settled !== inner) fields[asWritten ?? name] = settled;
    }
    return value;
  }
  return settle(data, false);
}

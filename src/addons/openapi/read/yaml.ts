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
import { messageOf } from "../../../util/errors.ts";
import type { Fields } from "../../../util/json.ts";
import { MAX_NESTING, tooDeep, UnusableError } from "./limits.ts";

const MAX_ALIASES = 10_000;
/** Of a document with its aliases written out. */
const MAX_VALUES = 20_000_000;

/** An unquoted number or boolean that would not be written the same again, such as 1.0 or 007. */
interface AmbiguousScalar {
  value: unknown;
  written: string;
}

/** With its index, it stands in for such a scalar until the whole document is read. */
const PLACEHOLDER = "\0scalar ";

export function parseYaml(text: string): unknown {
  const scalars: AmbiguousScalar[] = [];
  const tags = [boolCoreTag, intCoreTag, floatCoreTag].map((tag) => recordingTag(tag, scalars));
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
      throw new UnusableError(`has more than ${MAX_ALIASES} YAML aliases`);
    throw new UnusableError(`is not valid JSON or YAML: ${reason}`);
  }
  if (countValues(data, 0, new Map()) > MAX_VALUES) {
    throw new UnusableError(`has YAML aliases that expand to more than ${MAX_VALUES} values`);
  }
  return scalars.length > 0 ? restoreScalars(data, scalars) : data;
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

function recordingTag(tag: ScalarTagDefinition, scalars: AmbiguousScalar[]): ScalarTagDefinition {
  return defineScalarTag(tag.tagName, {
    ...tag,
    resolve(written, ...rest) {
      const value = tag.resolve(written, ...rest);
      if (value === NOT_RESOLVED || String(value) === written) return value;
      return `${PLACEHOLDER}${scalars.push({ value, written }) - 1}`;
    },
  });
}

/** Puts each scalar back: as it was written where the document wants text, else as its value. */
function restoreScalars(data: unknown, scalars: AmbiguousScalar[]): unknown {
  const scalarAt = (value: unknown) =>
    typeof value === "string" && value.startsWith(PLACEHOLDER)
      ? scalars[Number(value.slice(PLACEHOLDER.length))]
      : undefined;
  const seen = new Set<object>();
  const serverVariables = new Set<unknown>();

  function restore(value: unknown, wantsText: boolean): unknown {
    const scalar = scalarAt(value);
    if (scalar) return wantsText ? scalar.written : scalar.value;
    if (typeof value !== "object" || value === null || seen.has(value)) return value;
    seen.add(value);
    restoreMembers(value as Fields, textMembersOf(value as Fields, wantsText));
    return value;
  }

  /** Which members should be text: a string schema's or a server variable's values. */
  function textMembersOf(fields: Fields, wantsText: boolean): (name: string) => boolean {
    if (Array.isArray(fields)) return () => wantsText;
    if (typeof fields.url === "string") {
      for (const variable of Object.values(fields.variables ?? {})) serverVariables.add(variable);
    }
    const isText = serverVariables.has(fields) || [fields.type].flat().includes("string");
    return (name) => isText && /^(enum|const|default)$/.test(name);
  }

  function restoreMembers(fields: Fields, wantsText: (name: string) => boolean): void {
    for (const [name, inner] of Object.entries(fields)) {
      const restored = restore(inner, wantsText(name));
      const asWritten = scalarAt(name)?.written;
      if (asWritten) delete fields[name];
      if (asWritten || restored !== inner) fields[asWritten ?? name] = restored;
    }
  }

  return restore(data, false);
}

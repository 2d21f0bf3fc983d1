import { createHash } from "node:crypto";
import { wordsOf } from "../../util/case.ts";
import type { Operation } from "./read/operations.ts";

const TITLE_FILLER = /^(the|api|apis|rest|restful|openapi|swagger|spec|documentation|v?\d+)$/;

const LONGEST = 40;
const LONGEST_SOURCE = 300;
const VERB =
  /^(add|cancel|check|create|delete|disable|enable|get|list|patch|post|put|query|read|remove|replace|search|set|start|stop|update)$/;
const FILLER = /^(a|an|the|for|of|to|in|on|api|rest|using|controller|v\d+)$/;

/** Claude Code calls a tool `mcp__SERVER__TOOL`, and allows that 64 characters. */
export const longestName = (server: string) => Math.max(24, Math.min(LONGEST, 57 - server.length));

/** Names that differ only in underscores would be one identifier in TypeScript. */
const essence = (name: string) => name.replace(/[_.-]/g, "").toLowerCase();

interface Constraints {
  longest?: number;
  /** By key, the names that operations were given earlier, and keep. */
  earlier?: Record<string, string>;
  /** What the project already has, by the names of its tools and files. */
  taken?: string[];
}

/**
 * A name for each operation of a document, by its key. Where two would share one, neither gets
 * it, so a name depends neither on the order of the document nor on what was chosen from it.
 */
export function nameTools(
  operations: Operation[],
  { longest = LONGEST, earlier = {}, taken = [] }: Constraints = {},
): Map<string, string> {
  const names = new Map(Object.entries(earlier));
  const used = new Set([...names.values(), ...taken].map(essence));
  let unnamed = operations.filter(({ key }) => !names.has(key));
  for (let round = 0; unnamed.length > 0; round++) {
    const claims = new Map<string, number>();
    const candidates = unnamed.map((operation) => {
      const name = candidate(operation, round, longest);
      const claim = essence(name);
      claims.set(claim, (claims.get(claim) ?? 0) + 1);
      return { key: operation.key, name, claim };
    });
    for (const { key, name, claim } of candidates) {
      if (claims.get(claim) !== 1 || used.has(claim)) continue;
      names.set(key, name);
      used.add(claim);
    }
    unnamed = unnamed.filter(({ key }) => !names.has(key));
  }
  return names;
}

/** Round 0 uses the operation id, round 1 the method and path, and later rounds add a hash. */
function candidate({ id, key, method, path }: Operation, round: number, longest: number): string {
  const byId = round === 1 ? [] : wordsOf(id.slice(-LONGEST_SOURCE));
  const words = byId.length > 0 ? byId : wordsOf(`${method} ${spokenPath(path)}`);
  if (/^\d/.test(words[0] ?? "")) words.unshift(method.toLowerCase());
  if (round < 2) return shorten(words, longest);
  const mark = createHash("sha256")
    .update(key)
    .digest("hex")
    .slice(round - 2, round + 2);
  return `${shorten(words, longest - 5)}_${mark}`;
}

/** `/users/{user}/keys/{key}` is said "users keys by key". */
const spokenPath = (path: string) =>
  path
    .slice(-LONGEST_SOURCE)
    .replace(/\{[^{}]*\}(?=.*[\w{])/g, " ")
    .replace("{", " by ");

/** Drops fillers and repeats, then the words that follow the first, but never a verb or the last. */
function shorten(all: string[], longest: number): string {
  if (all.join("_").length <= longest) return all.join("_");
  const words = all.filter(
    (word, at) => at === 0 || (!FILLER.test(word) && all.indexOf(word) === at),
  );
  while (words.length > 2 && words.join("_").length > longest) {
    const at = words.findIndex((word, index) => index > 0 && !VERB.test(word));
    words.splice(at === -1 || at === words.length - 1 ? 0 : at, 1);
  }
  return words.join("_").slice(0, longest).replace(/_$/, "");
}

/** A short name for an API, for its module and its entry in the record. */
export function apiName(title: string, { whole = false } = {}): string {
  const words = wordsOf(title.toLowerCase().replace(/['’]s\b/g, "")).filter(
    (word) => whole || !TITLE_FILLER.test(word),
  );
  return words
    .slice(0, whole ? undefined : 3)
    .join("_")
    .slice(0, 40)
    .replace(/^(?![a-z])/, "api_")
    .replace(/_$/, "");
}

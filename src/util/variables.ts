import type { Variables } from "./host.ts";

/**
 * Sets of variables as one, in which a later set wins. On Windows the result ignores letter case, as
 * `process.env` does there and a plain copy does not: `PATH` finds and replaces `Path`.
 */
export function mergeVariables(platform: NodeJS.Platform, ...sets: Variables[]): Variables {
  if (platform !== "win32") return Object.assign({}, ...sets);
  const merged: Variables = {};
  const spellings = new Map<string, string>();
  const spelled = (name: string | symbol) =>
    (typeof name === "string" && spellings.get(name.toUpperCase())) || name;
  for (const [name, value] of sets.flatMap((set) => Object.entries(set))) {
    const first = spellings.get(name.toUpperCase()) ?? name;
    spellings.set(name.toUpperCase(), first);
    merged[first] = value;
  }
  return new Proxy(merged, {
    get: (target, name) => Reflect.get(target, spelled(name)),
    has: (target, name) => Reflect.has(target, spelled(name)),
  });
}

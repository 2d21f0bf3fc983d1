import { isHttp, type ServerEntry } from "../server/entry.ts";
import { expand } from "./expansion.ts";
import type { ConfigLocation } from "./locations.ts";
import type { ConfigRoots } from "./roots.ts";
import { fromFields, inlined, valuesOf, withValues } from "./shape.ts";

interface Launch {
  entry: ServerEntry;
  /** Variables that the entry refers to, and that have no value here. */
  unset: string[];
}

/** What a client would start or connect to for an entry, with its references expanded. */
export function launchOf(
  raw: unknown,
  location: ConfigLocation,
  roots: ConfigRoots,
): Launch | undefined {
  const server = fromFields(raw, location.shape);
  if (!server) return undefined;
  const unset = new Set<string>();
  const onUnset = (variable: string) => void unset.add(variable);
  const text = (value: string, inEnv = false) =>
    expand(value, location.expansion, roots, { inEnv, onUnset });

  const references = Object.entries(server.references).filter(([, { variable }]) => {
    if (roots.host.env[variable] === undefined) onUnset(variable);
    return !unset.has(variable);
  });
  const { entry } = server;
  const line = isHttp(entry)
    ? { ...entry, url: text(entry.url) }
    : {
        ...entry,
        command: text(entry.command),
        args: entry.args.map((arg) => text(arg)),
        ...(entry.cwd && { cwd: text(entry.cwd) }),
      };
  const values = Object.entries(valuesOf(entry)).map(([key, value]) => [
    key,
    text(value, !isHttp(entry)),
  ]);
  const expanded = {
    entry: withValues(line, Object.fromEntries(values)),
    references: Object.fromEntries(references),
  };
  return {
    entry: inlined(expanded, (variable) => roots.host.env[variable] ?? ""),
    unset: [...unset],
  };
}

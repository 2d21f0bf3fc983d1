import type { EntryStatus, StatusQuery } from "../clients/client.ts";
import type { ConfigRoots } from "../clients/roots.ts";
import { settingsAt } from "../clients/settings.ts";
import { isDisabled } from "../clients/shape.ts";
import type { Fields } from "../util/json.ts";
import type { RegisteredEntry } from "./inventory.ts";

/** Reads each file once, however many entries it is asked about. */
export function entryStatusReader(
  roots: ConfigRoots,
): (entry: RegisteredEntry) => Promise<EntryStatus> {
  const tables = new Map<string, Promise<Fields>>();
  const read: StatusQuery["read"] = (...args) => {
    const key = JSON.stringify(args);
    const table = tables.get(key) ?? settingsAt(...args);
    tables.set(key, table);
    return table;
  };
  return async (entry) => {
    if (isDisabled(entry.raw)) return "disabled";
    const { client, scope, path } = entry.location;
    return (
      client.entryStatus?.({ name: entry.name, client, scope, path, roots, read }) ?? "enabled"
    );
  };
}

// Tells the servers in a table from whatever else is kept there.

import type { Config } from "../config/config.ts";
import { type Fields, isFields, own } from "../util/json.ts";
import type { ConfigLocation } from "./locations.ts";
import { URL_KEYS } from "./shape.ts";

const LAUNCH_KEYS = ["command", ...URL_KEYS];
/** What is left of an entry that has lost its command, or that only adjusts another. */
const OTHER_KEYS = ["type", "args", "enabled", "disabled"];

/** A key with an object value does not count, since it may be a server named `url` or `type`. */
function hasValue(fields: unknown, keys: string[]): boolean {
  return keys
    .map((key) => own(fields, key))
    .some((value) => value !== undefined && !isFields(value));
}

const hasEntryKey = (value: unknown) => hasValue(value, [...LAUNCH_KEYS, ...OTHER_KEYS]);

function hasLaunch(value: unknown): boolean {
  return (
    hasValue(value, LAUNCH_KEYS) ||
    hasValue(own(value, "transport"), LAUNCH_KEYS) ||
    hasValue(own(value, "command"), ["path"])
  );
}

/** Whether a value is one server, even a faulty one, and not a note, a setting or a group of servers. */
export function isEntry(value: unknown): value is Fields {
  if (!isFields(value)) return false;
  return hasLaunch(value) || (hasEntryKey(value) && !Object.values(value).some(hasLaunch));
}

/** Whether `location` is an inner table whose key is taken by a server of that name. */
export function isServerItself(config: Config, location: ConfigLocation): boolean {
  return location.isInner === true && hasEntryKey(config.servers);
}

/** All that the client tries to load as servers: the table, less the client's own settings. */
export function membersOf(config: Config, { settingKeys = [] }: ConfigLocation): Fields {
  const members = Object.entries(config.servers).filter(
    ([name, value]) => !settingKeys.includes(name) || hasEntryKey(value),
  );
  return Object.fromEntries(members);
}

/** The servers in a table. Nothing else there may be listed, replaced or removed. */
export function entriesOf(config: Config, location: ConfigLocation): Fields {
  const entries = Object.entries(membersOf(config, location)).filter(
    ([, value]) => isEntry(value) || (isFields(value) && location.client.suppliedBy?.(value)),
  );
  return Object.fromEntries(entries);
}

import { type Config, readConfig } from "../config/config.ts";
import { refuseUnwritable } from "../config/snapshot.ts";
import type { EntryEdit } from "../config/write.ts";
import { CliError, UsageError } from "../util/errors.ts";
import { type Fields, own } from "../util/json.ts";
import { adapt } from "./adapt.ts";
import type { GivenServer } from "./committed.ts";
import { entriesOf } from "./entries.ts";
import { skippedReferenceIn } from "./expansion.ts";
import { readAll } from "./inventory.ts";
import {
  type ClientSelection,
  type ConfigLocation,
  fileOf,
  groupByTable,
  type SharedLocation,
  selectedLocations,
} from "./locations.ts";
import { merge } from "./merge.ts";
import { serverNameProblem } from "./names.ts";
import type { ConfigRoots } from "./roots.ts";
import { fromFields } from "./shape.ts";

/** What is to happen to one entry in one file. */
export interface ConfigChange extends EntryEdit {
  locations: SharedLocation;
  action: "add" | "replace" | "remove" | "none";
  kept: string[];
  dropped: string[];
  /** Variables that must be set where the client runs. */
  variables: string[];
}

/** Reads and checks every file, and writes none. */
export async function planInstall(
  name: string,
  server: GivenServer,
  selection: ClientSelection,
  roots: ConfigRoots,
): Promise<ConfigChange[]> {
  const problem = serverNameProblem(name, selection.clients);
  if (problem) throw new UsageError(problem, "Choose another with --name.");
  const targets: ConfigLocation[] = [];
  for (const locations of selectedLocations(selection, roots)) {
    targets.push(...(await targetsOf(locations, name)));
  }

  const visible = targets.map((location) => {
    const cover = targets.find(({ path }) => path === location.hiddenBy);
    return cover ? { ...location, path: cover.path } : location;
  });

  const changes: ConfigChange[] = [];
  for (const locations of groupByTable(visible)) {
    const { fields, variables } = adapt(name, server, locations, roots);
    const config = await readConfig(fileOf(locations));
    if (config.rejection) throw config.rejection;
    await refuseHidingBareServers(config, locations);
    const old = replaceableEntry(config, locations[0], name);
    const {
      fields: entry,
      kept,
      dropped,
    } = merge(old, fields, locations[0].shape, server.portable);
    refuseSkippedReference(name, entry, locations[0]);
    const action = actionFor(old, entry);
    changes.push(checked({ config, name, entry, locations, action, kept, dropped, variables }));
  }
  return changes;
}

/**
 * Of files that a client merges, the one that has the entry already, or else the first there is.
 * A new entry goes in that file's inner table if it has one. An entry in both tables is set in
 * both, since versions of the client differ on which one wins.
 */
async function targetsOf(locations: ConfigLocation[], name: string): Promise<ConfigLocation[]> {
  const current = locations.filter((location) => !location.status);
  const tables: ConfigLocation[] = [];
  const holding: ConfigLocation[] = [];
  for (const { locations, config, error } of current.length > 1 ? await readAll(current) : []) {
    if (error && holding.length === 0) throw error;
    tables.push(locations[0]);
    if (config && own(entriesOf(config, locations[0]), name)) holding.push(locations[0]);
  }
  const inFirstFile = (list: ConfigLocation[]) => list.filter(({ path }) => path === list[0]?.path);
  if (holding.length > 0) return inFirstFile(holding);
  return tables.length > 0 ? inFirstFile(tables).slice(-1) : current.slice(0, 1);
}

/** The entry of this name, if any. Throws if the name is taken by something else. */
function replaceableEntry(config: Config, location: ConfigLocation, name: string): unknown {
  const old = own(entriesOf(config, location), name);
  if (old !== undefined || own(config.servers, name) === undefined) return old;
  throw new CliError(
    "not-a-server",
    `In ${location.path}, "${name}" holds something other than a server.`,
    {
      hint: "It was left as it is. Choose another name with --name, or edit the file yourself.",
    },
  );
}

/** A secret here can only come from the old entry, whose variables and headers are kept. */
function refuseSkippedReference(
  name: string,
  fields: Fields,
  { shape, expansion, path }: ConfigLocation,
) {
  const entry = fromFields(fields, shape)?.entry;
  const reference = entry && skippedReferenceIn(entry, expansion);
  if (!reference) return;
  throw new CliError(
    "no-variable-reference",
    `"${name}" in ${path} holds ${reference}, which ${expansion.skippedBy} passes on as text.`,
    { hint: "Give the value itself with --env or --header, and pass --force." },
  );
}

/** Copilot CLI reads servers at the top of a project's file, but only while it has no table. */
async function refuseHidingBareServers({ file }: Config, [{ scope, shape }]: SharedLocation) {
  if (scope !== "project" || !/(\.|\.github[\\/])mcp\.json$/.test(file.path)) return;
  const { servers: top } = await readConfig({ ...file, table: [] });
  if ("mcpServers" in top || !Object.values(top).some((value) => fromFields(value, shape))) return;
  const message = `${file.path} has servers outside "mcpServers", and adding that key would hide them from Copilot CLI.`;
  throw new CliError("config-layout", message, {
    hint: 'Move them under "mcpServers", then try again.',
  });
}

function actionFor(old: unknown, entry: Fields): ConfigChange["action"] {
  if (old === undefined) return "add";
  return old === entry ? "none" : "replace";
}

export function planRemoval(config: Config, locations: SharedLocation, name: string): ConfigChange {
  const nothingElse = { kept: [], dropped: [], variables: [] };
  return checked({ config, name, entry: undefined, locations, action: "remove", ...nothingElse });
}

/** Whether the file is to be written. A client may reject it for its byte-order mark alone. */
export function needsWrite({ action, config }: ConfigChange): boolean {
  const markRejected = config.file.rejectedBy?.["a byte-order mark"] !== undefined;
  return action !== "none" || (config.hasByteOrderMark && markRejected);
}

function checked(change: ConfigChange): ConfigChange {
  change.config.draft(change.name, change.entry);
  if (needsWrite(change)) refuseUnwritable(change.config.snapshot);
  return change;
}

// What a run of doctor covers, and what of that it may start.

import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { ConfigReading } from "../clients/inventory.ts";
import { launchOf } from "../clients/launch.ts";
import { LANGUAGES } from "../languages/index.ts";
import type { Project } from "../languages/language.ts";
import { openProject } from "../project/open.ts";
import { isHttp } from "../server/entry.ts";
import { dependsOnProject, type Inventory, type RegisteredEntry } from "../targets/inventory.ts";
import type { Target } from "../targets/target.ts";
import { CliError } from "../util/errors.ts";
import { isFile, isWithin, readText } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { mainPathOf } from "./rules/paths.ts";

export interface Checklist {
  inventory: Inventory;
  /** The files to check. */
  readings: ConfigReading[];
  entries: RegisteredEntry[];
  /** Set where only entries of one name matter. */
  name?: string;
  project?: Project;
  /** Why the project could not be read, which must not hold up the rest. */
  projectError?: CliError;
  /** A command line or a URL. */
  direct?: Target;
  /** Whether the person named, or agreed to, what the project's folder defines. */
  trusted: boolean;
}

/** Any folder may have a package.json, and only a server is to be started. */
function serverProjectIn(dir: string, host: Host): Project | undefined {
  const usesMcp = LANGUAGES.flatMap(({ serverSigns }) => Object.entries(serverSigns)).some(
    ([name, sign]) => isFile(join(dir, name)) && sign.test(readText(join(dir, name))),
  );
  if (!usesMcp) return undefined;
  try {
    return openProject(dir, host);
  } catch (error) {
    if (error instanceof CliError && error.code === "project-unknown") return undefined;
    throw error;
  }
}

/** Whether an entry runs something in the inventory's project folder. */
function leadsIntoProject({ raw, location }: RegisteredEntry, { roots }: Inventory): boolean {
  const entry = launchOf(raw, location, roots)?.entry;
  if (!entry || isHttp(entry)) return false;
  const path = mainPathOf(entry) ?? entry.command;
  return isAbsolute(path)
    ? isWithin(path, roots.projectDir)
    : /[\\/.]/.test(path) && existsSync(join(roots.projectDir, path));
}

export function checklistForAll(inventory: Inventory): Checklist {
  const { roots, readings, entries } = inventory;
  const checklist = { inventory, readings, entries, trusted: false };
  try {
    return { ...checklist, project: serverProjectIn(roots.projectDir, roots.host) };
  } catch (error) {
    if (error instanceof CliError) return { ...checklist, projectError: error };
    throw error;
  }
}

/** The folder's own project and files, and the user's entries for that project. */
export function checklistForFolder(inventory: Inventory): Checklist {
  const { roots } = inventory;
  const found = serverProjectIn(roots.projectDir, roots.host);
  const entries = inventory.entries.filter(
    (entry) =>
      entry.location.scope !== "user" ||
      entry.name === found?.name ||
      dependsOnProject(entry, roots) ||
      leadsIntoProject(entry, inventory),
  );
  const isOwn = ({ locations, config }: ConfigReading) =>
    locations[0].scope === "project" || entries.some((entry) => entry.config === config);
  // A file that does not parse may well hold an entry for this project.
  const readings = inventory.readings.filter((reading) => isOwn(reading) || reading.error);
  const project = readings.some(isOwn)
    ? found
    : (found ?? openProject(roots.projectDir, roots.host));
  return { inventory, readings, entries, project, trusted: true };
}

export function checklistForName(inventory: Inventory, name: string): Checklist {
  const entries = inventory.entries.filter((entry) => entry.name === name);
  // If no entry has the name, it may be in any file that could not be read.
  const readings = inventory.readings.filter(
    ({ config }) => entries.length === 0 || entries.some((entry) => entry.config === config),
  );
  // A repository could give its entry the name of one of the user's own.
  const trusted = entries.every((entry) => dependsOnProject(entry, inventory.roots));
  return { inventory, readings, entries, name, trusted };
}

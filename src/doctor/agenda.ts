// What a run of doctor covers, and what of that it may start.
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Reading } from "../clients/inventory.ts";
import { launchOf } from "../clients/launch.ts";
import { isHttp } from "../entry.ts";
import { CliError } from "../errors.ts";
import { isFile, isWithin, readText } from "../files.ts";
import type { Host } from "../host.ts";
import { openProject } from "../languages/open.ts";
import type { Project } from "../languages/project.ts";
import { mainPathOf } from "./path-rules.ts";
import { dependsOnProject, type Inventory, type Registered } from "./registered.ts";
import type { Subject } from "./subject.ts";

export interface Agenda {
  inventory: Inventory;
  /** The files to check. */
  readings: Reading[];
  entries: Registered[];
  /** Set where only entries of one name matter. */
  name?: string;
  project?: Project;
  /** Why the project could not be read, which must not hold up the rest. */
  unopened?: CliError;
  /** A command line or a URL. */
  direct?: Subject;
  /** Whether the person named, or agreed to, what the project's folder defines. */
  trusted: boolean;
}

const IN_PYTHON = /(^|["']|(from|import) )(fast)?mcp(?=[[<>=~."']|\s*$| [<>=~i])/m;
const SIGNS_OF_MCP = {
  "package.json": /"(@modelcontextprotocol\/(sdk|server)|fastmcp|xmcp|mcp-framework)"\s*:/,
  "pyproject.toml": IN_PYTHON,
  "requirements.txt": IN_PYTHON,
  "server.py": IN_PYTHON,
  "main.py": IN_PYTHON,
};

/** Any folder may have a package.json, and only a server is to be started. */
function serverProjectIn(dir: string, host: Host): Project | undefined {
  const usesMcp = Object.entries(SIGNS_OF_MCP).some(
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
function leadsIntoProject({ raw, place }: Registered, { where }: Inventory): boolean {
  const entry = launchOf(raw, place, where)?.entry;
  if (!entry || isHttp(entry)) return false;
  const path = mainPathOf(entry) ?? entry.command;
  return isAbsolute(path)
    ? isWithin(path, where.projectDir)
    : /[\\/.]/.test(path) && existsSync(join(where.projectDir, path));
}

export function everything(inventory: Inventory): Agenda {
  const { where, readings, entries } = inventory;
  const agenda = { inventory, readings, entries, trusted: false };
  try {
    return { ...agenda, project: serverProjectIn(where.projectDir, where.host) };
  } catch (error) {
    if (error instanceof CliError) return { ...agenda, unopened: error };
    throw error;
  }
}

/** The folder's own project and files, and the user's entries for that project. */
export function forFolder(inventory: Inventory): Agenda {
  const { where } = inventory;
  const found = serverProjectIn(where.projectDir, where.host);
  const entries = inventory.entries.filter(
    (entry) =>
      entry.place.scope !== "user" ||
      entry.name === found?.name ||
      dependsOnProject(entry, where) ||
      leadsIntoProject(entry, inventory),
  );
  const isOwn = ({ places, config }: Reading) =>
    places[0].scope === "project" || entries.some((entry) => entry.config === config);
  // A file that does not parse may well hold an entry for this project.
  const readings = inventory.readings.filter((reading) => isOwn(reading) || reading.error);
  const project = readings.some(isOwn)
    ? found
    : (found ?? openProject(where.projectDir, where.host));
  return { inventory, readings, entries, project, trusted: true };
}

export function forName(inventory: Inventory, name: string): Agenda {
  const entries = inventory.entries.filter((entry) => entry.name === name);
  // Where it is nowhere to be seen, any file may be the reason.
  const readings = inventory.readings.filter(
    ({ config }) => entries.length === 0 || entries.some((entry) => entry.config === config),
  );
  // A repository could give its entry the name of one of the user's own.
  const trusted = entries.every((entry) => dependsOnProject(entry, inventory.where));
  return { inventory, readings, entries, name, trusted };
}

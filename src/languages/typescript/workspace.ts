// Finds the npm, pnpm, Yarn or Bun workspace that a folder is a member of.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { LOCKS } from "package-manager-detector/constants";
import { Draft, type FileChange } from "../../draft/draft.ts";
import { CliError } from "../../util/errors.ts";
import { readText } from "../../util/files.ts";
import { foldersAbove } from "../../util/folders-above.ts";
import { own } from "../../util/json.ts";
import { matchesFolder, settingsOf, textsIn, type Workspace } from "../workspace.ts";
import { PACKAGE_JSON } from "./manifest.ts";
import { addPnpmSetting, PNPM_SETTINGS } from "./pnpm-settings.ts";

export const NODE_PACKAGE_MANAGERS = ["npm", "pnpm", "yarn", "bun"];

const YARN_SETTINGS = ".yarnrc.yml";
const YARN_2_OR_LATER = /^yarn@(?!1\.)/;

export const asManager = (text: unknown) =>
  NODE_PACKAGE_MANAGERS.find((name) => String(text).split(/[/@]/)[0] === name);

export function lockedManager(dir: string): string | undefined {
  const lock = Object.keys(LOCKS).find((name) => existsSync(join(dir, name)));
  return lock && asManager(LOCKS[lock]);
}

const manifestIn = (dir: string) => settingsOf(() => JSON.parse(readText(join(dir, PACKAGE_JSON))));

const yamlIn = (dir: string, name: string) => settingsOf(() => load(readText(join(dir, name))));

export function findNodeWorkspace(dir: string): Workspace | undefined {
  // A lock file of its own sets a project apart.
  if (lockedManager(dir)) return undefined;
  for (const root of foldersAbove(dir)) {
    const manager = managerOf(root);
    if (!covers(root, manager, dir)) continue;
    return {
      root,
      packageManagers: manager ? [manager] : ["npm", "yarn", "bun"],
      installFiles: [...Object.keys(LOCKS), YARN_SETTINGS],
      installFolder: "node_modules",
      changesToJoin: () => changesToJoin(root, manager),
    };
  }
  return undefined;
}

function managerOf(root: string): string | undefined {
  const { packageManager, devEngines } = manifestIn(root);
  return (
    asManager(packageManager) ??
    asManager(devEngines?.packageManager?.name) ??
    lockedManager(root) ??
    (existsSync(join(root, YARN_SETTINGS)) ? "yarn" : undefined)
  );
}

function covers(root: string, manager: string | undefined, dir: string): boolean {
  const listed = manager === "pnpm" ? yamlIn(root, PNPM_SETTINGS) : manifestIn(root).workspaces;
  const patterns = textsIn(own(listed, "packages") ?? listed);
  const included = patterns.filter((pattern) => !pattern.startsWith("!"));
  const excluded = patterns.flatMap((pattern) => (pattern.startsWith("!") ? pattern.slice(1) : []));
  // The patterns are for manifests, so `apps/**` covers `apps` too, and `!**/test/**` leaves out `test`.
  const matches = (folders: string[]) =>
    matchesFolder(
      root,
      folders.map((folder) => `${folder.replace(/\/$/, "")}/${PACKAGE_JSON}`),
      join(dir, PACKAGE_JSON),
    );
  return matches(included) && !matches(excluded);
}

/** Whether the Yarn of this folder is version 2 or later, if its files say. */
export function usesModernYarn(dir: string): boolean | undefined {
  const lock = new Draft(dir).peek("yarn.lock");
  if (lock) return lock.includes("__metadata:");
  const { packageManager } = manifestIn(dir);
  if (packageManager) return YARN_2_OR_LATER.test(packageManager);
  return existsSync(join(dir, YARN_SETTINGS)) || undefined;
}

function changesToJoin(root: string, manager: string | undefined): FileChange[] {
  if (manager === "yarn" && usesModernYarn(root)) refusePlugAndPlay(root);
  const draft = new Draft(root);
  if (manager === "pnpm" && !hasBuildPolicy(draft))
    addPnpmSetting(draft, "allowBuilds", "esbuild", false);
  return draft.changes();
}

/** pnpm's install fails until it is told whether to run esbuild's script, which is not needed. */
function hasBuildPolicy(draft: Draft): boolean {
  const settings = { ...manifestIn(draft.dir).pnpm, ...yamlIn(draft.dir, PNPM_SETTINGS) };
  const named = [settings.onlyBuiltDependencies, settings.ignoredBuiltDependencies];
  return settings.dangerouslyAllowAllBuilds === true || named.flatMap(textsIn).includes("esbuild");
}

function refusePlugAndPlay(root: string): void {
  const linker = [root, ...foldersAbove(root)]
    .map((folder) => yamlIn(folder, YARN_SETTINGS).nodeLinker)
    .find(Boolean);
  if (linker && linker !== "pnp") return;
  throw new CliError(
    "workspace-unusable",
    `The Yarn workspace in ${root} uses Plug'n'Play. Clients start a server with plain node, which cannot read that.`,
    {
      hint: `Put "nodeLinker: node-modules" in ${join(root, YARN_SETTINGS)}, or choose a folder that its "workspaces" do not cover.`,
    },
  );
}

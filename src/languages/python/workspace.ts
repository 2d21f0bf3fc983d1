// Finds the uv workspace that a folder is a member of.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { folderWith, readText } from "../../util/files.ts";
import type { Project } from "../language.ts";
import { matchesFolder, settingsOf, textsIn, type Workspace } from "../workspace.ts";
import {
  normalizedName,
  PYPROJECT,
  type Pyproject,
  parsePyproject,
  readPyproject,
} from "./manifest.ts";

function manifestIn(dir: string): Pyproject {
  return settingsOf(() => parsePyproject(readText(join(dir, PYPROJECT)), PYPROJECT));
}

export function findUvWorkspace(dir: string): Workspace | undefined {
  // uv looks no further than the nearest manifest above.
  const root = folderWith(dirname(dir), [PYPROJECT]);
  if (!root) return undefined;
  const { members, exclude } = manifestIn(root).tool?.uv?.workspace ?? {};
  if (!matchesFolder(root, textsIn(members), dir) || matchesFolder(root, textsIn(exclude), dir))
    return undefined;
  return {
    root,
    packageManagers: ["uv"],
    installFiles: ["uv.lock"],
    installFolder: ".venv",
    refusesOtherLanguages: true,
    note: "The server runs in the workspace's .venv. Sync that with uv sync --all-packages, since a plain uv sync removes other members' packages.",
    changesToJoin: () => [],
  };
}

/** A generated project's environment: its own if it has one, or else its workspace's. */
export function generatedVenv(dir: string): string {
  const own = join(dir, ".venv");
  const isOwn =
    existsSync(own) || manifestIn(dir).tool?.["create-mcp-server"]?.packageManager === "pip";
  return isOwn ? own : join(findUvWorkspace(dir)?.root ?? dir, ".venv");
}

/** The dependencies that only the workspace can supply. The root's sources apply to each member. */
export function uvWorkspaceDependencies(project: Project): string[] {
  if (!project.workspace) return [];
  const manifest = readPyproject(project);
  const local = Object.entries(manifest.tool?.uv?.sources ?? {})
    .filter(([, sources]) => [sources].flat().some((source) => source.workspace || source.path))
    .map(([name]) => name);
  const inherited = Object.keys(manifestIn(project.workspace.root).tool?.uv?.sources ?? {});
  const overridden = Object.keys(manifest.tool?.uv?.sources ?? {}).map(normalizedName);
  const names = [
    ...local.map(normalizedName),
    ...inherited.map(normalizedName).filter((name) => !overridden.includes(name)),
  ];
  return (manifest.project?.dependencies ?? [])
    .map(normalizedName)
    .filter((name) => names.includes(name));
}

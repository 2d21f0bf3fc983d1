import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Runtime } from "../../util/host.ts";
import { runProcess } from "../../util/process.ts";
import type { Project } from "../language.ts";
import { usesModernYarn } from "./workspace.ts";

const NEWEST_PNPM = "12";

/** How an image that has only npm installs from each manager's lock file, then drops the build tools. */
const INSTALLERS = {
  npm: { files: ["package-lock.json"], install: "npm ci", prune: "npm prune --omit=dev" },
  unlocked: { files: [], install: "npm install", prune: "npm prune --omit=dev" },
  pnpm: {
    files: ["pnpm-lock.yaml", "pnpm-workspace.yaml*"],
    install: "pnpm install --frozen-lockfile",
    prune: "rm -r node_modules && pnpm install --frozen-lockfile --prod",
  },
  bun: {
    tool: "bun@1",
    files: ["bun.lock*"],
    install: "bun install --frozen-lockfile",
    prune: "rm -r node_modules && bun install --frozen-lockfile --production",
  },
  yarn: {
    tool: "@yarnpkg/cli-dist@4",
    files: ["yarn.lock", ".yarnrc.yml"],
    install: "yarn install --immutable",
    prune: "yarn workspaces focus --production && rm -rf .yarn .yarnrc.yml",
  },
  yarnClassic: {
    files: ["yarn.lock"],
    install: "yarn install --frozen-lockfile",
    prune: "yarn install --frozen-lockfile --production",
  },
};

/** An image is built from the project's folder, and a workspace's lock file is not in there. */
export async function imageInstallerFor(project: Project, runtime: Runtime) {
  return project.workspace ? INSTALLERS.unlocked : installerFor(project, runtime);
}

export async function installerFor(project: Project, runtime: Runtime) {
  const { draft, packageManager, workspace } = project;
  const root = workspace?.root ?? project.dir;
  if (packageManager === "bun") return INSTALLERS.bun;
  if (packageManager === "pnpm") {
    // One major version may not read another's lock file.
    const major = (await majorVersion("pnpm", root, runtime)) ?? NEWEST_PNPM;
    return { tool: `pnpm@${major}`, ...INSTALLERS.pnpm };
  }
  if (packageManager === "yarn") {
    // A new project has no lock file yet, and the two Yarns cannot read each other's.
    const isKnown = workspace || draft.read("yarn.lock");
    const isModern =
      (isKnown ? usesModernYarn(root) : undefined) ??
      (await majorVersion("yarn", root, runtime)) !== "1";
    return isModern ? INSTALLERS.yarn : INSTALLERS.yarnClassic;
  }
  const lock = "package-lock.json";
  const isLocked = workspace ? existsSync(join(root, lock)) : draft.read(lock);
  return isLocked ? INSTALLERS.npm : INSTALLERS.unlocked;
}

/** Asked in the project's folder, whose manifest may choose the version. */
async function majorVersion(manager: string, dir: string, runtime: Runtime) {
  const cwd = existsSync(dir) ? dir : undefined;
  const { stdout } = await runProcess(manager, ["--version"], runtime, { cwd });
  return stdout.match(/^(\d+)\./m)?.[1];
}

import type { Runtime } from "../../util/host.ts";
import { runProcess } from "../../util/process.ts";
import type { Project } from "../language.ts";

/** How an image that has only npm installs from each manager's lock file, then drops the build tools. */
const INSTALLERS = {
  npm: { files: ["package-lock.json"], install: "npm ci", prune: "npm prune --omit=dev" },
  unlocked: { files: [], install: "npm install", prune: "npm prune --omit=dev" },
  pnpm: {
    tool: "pnpm@10",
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

export async function installerFor({ draft, packageManager }: Project, runtime: Runtime) {
  if (packageManager === "pnpm" || packageManager === "bun") return INSTALLERS[packageManager];
  if (packageManager !== "yarn")
    return draft.read("package-lock.json") ? INSTALLERS.npm : INSTALLERS.unlocked;
  const lock = draft.read("yarn.lock");
  if (lock) return lock.includes("__metadata:") ? INSTALLERS.yarn : INSTALLERS.yarnClassic;
  // A new project has no lock file yet, and the two Yarns cannot read each other's.
  const { stdout } = await runProcess("yarn", ["--version"], runtime);
  return stdout.startsWith("1.") ? INSTALLERS.yarnClassic : INSTALLERS.yarn;
}

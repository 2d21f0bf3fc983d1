import type { AddonResult } from "../generate/addition.ts";
import type { ProjectDraft } from "../generate/target.ts";
import { mergeOverlay } from "../project/overlay.ts";
import { neededSecrets } from "../project/settings.ts";
import type { Runtime } from "../util/host.ts";
import { listed } from "../util/text.ts";
import { addHttp, hasHttp } from "./http.ts";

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

/** An image serves HTTP, so this adds that too. */
export async function addDocker(target: ProjectDraft, runtime: Runtime): Promise<AddonResult> {
  const { draft } = target;
  const hadHttp = hasHttp(target);
  const http = addHttp(target);
  const installer = target.language === "typescript" && (await installerFor(target, runtime));
  const image = target.name.toLowerCase().replace(/[^a-z\d]+/g, "-");
  const passed = [...new Set(["MCP_AUTH_TOKEN", ...neededSecrets(target)])];
  const values = {
    installer: { tool: false, ...installer },
    build: `docker build -t ${image} .`,
    run: `docker run --rm -p 127.0.0.1:3000:3000 ${passed.map((name) => `-e ${name}`).join(" ")} ${image}`,
  };
  // Ours stays as its owner has edited it. Any other Dockerfile is a conflict.
  const isThere = hadHttp && /launch[-_]http/.test(draft.read("Dockerfile") ?? "");
  const isWanted = (path: string) => !isThere || draft.read(path) === undefined;
  mergeOverlay(target, "docker", values, isWanted);

  return {
    ...http,
    what: hadHttp ? "a Dockerfile" : `${http.what} and a Dockerfile`,
    next: [
      ...(hadHttp ? [] : http.next),
      `Build the image with: ${values.build}`,
      `Set ${listed(passed)}, then run it with: ${values.run}`,
    ],
    report: { ...http.report, docker: { build: values.build, run: values.run } },
  };
}

async function installerFor({ draft, packageManager }: ProjectDraft, runtime: Runtime) {
  if (packageManager === "pnpm" || packageManager === "bun") return INSTALLERS[packageManager];
  if (packageManager !== "yarn")
    return draft.read("package-lock.json") ? INSTALLERS.npm : INSTALLERS.unlocked;
  const lock = draft.read("yarn.lock");
  if (lock) return lock.includes("__metadata:") ? INSTALLERS.yarn : INSTALLERS.yarnClassic;
  // A new project has no lock file yet, and the two Yarns cannot read each other's.
  const { runProcess } = await import("../util/process.ts");
  const { stdout } = await runProcess("yarn", ["--version"], runtime);
  return stdout.startsWith("1.") ? INSTALLERS.yarnClassic : INSTALLERS.yarn;
}

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LOCKS } from "package-manager-detector/constants";
import type { Draft } from "../../draft/draft.ts";
import { lastingNode } from "../../server/interpreter.ts";
import { CliError } from "../../util/errors.ts";
import { findUp, isFile, readText } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { installStep, requireTool } from "../install-step.ts";
import type { Match, OpenOptions, ProjectDetails } from "../language.ts";
import { installDependencies } from "./install.ts";
import { PACKAGE_JSON, type PackageJson, parsePackageJson } from "./manifest.ts";

export const NODE_PACKAGE_MANAGERS = ["npm", "pnpm", "yarn", "bun"];

const DECLARES_SERVER = /"(@modelcontextprotocol\/(sdk|server)|bin)"/;

const asManager = (text = "") =>
  NODE_PACKAGE_MANAGERS.find((name) => text.split(/[/@]/)[0] === name);

/** The package manager that started us, as with `pnpm create` or `bunx`. */
export function invokingManager(host: Host): string {
  return asManager(host.env.npm_config_user_agent) ?? "npm";
}

export function detectNodeProject(dir: string): Match | undefined {
  const file = join(dir, PACKAGE_JSON);
  if (!existsSync(file)) return undefined;
  // A project in another language may keep a package.json only for its tooling.
  return DECLARES_SERVER.test(readText(file)) ? "server" : "manifest";
}

export function openNodeProject(draft: Draft, host: Host, options: OpenOptions): ProjectDetails {
  const { dir } = draft;
  const manifest = parsePackageJson(draft.peek(PACKAGE_JSON) ?? "{}", join(dir, PACKAGE_JSON));
  const record = manifest.createMcpServer;
  const packageManager =
    options.packageManager ??
    asManager(manifest.packageManager) ??
    lockedManager(dir) ??
    asManager(record?.packageManager) ??
    invokingManager(host);
  const main = () => options.script ?? mainScript(dir, manifest);
  // Our launcher builds with a development dependency.
  const needed = Object.keys({
    ...manifest.dependencies,
    ...(record && existsSync(join(dir, "src")) && manifest.devDependencies),
  });
  const needsBuild = () => !isFile(main()) && Boolean(manifest.scripts?.build);

  return {
    name: (manifest.name ?? basename(dir)).replace(/^@.*\//, ""),
    record,
    sourceFolder: "src/",
    hasBuild: Boolean(manifest.scripts?.build),
    packageManager,
    isReady: () =>
      needed.every((name) => findUp(dir, join("node_modules", name, "package.json"))) &&
      !needsBuild(),
    async prepare(runtime) {
      requireTool(packageManager, runtime);
      await installDependencies(dir, packageManager, manifest, runtime);
      if (needsBuild())
        await installStep([packageManager, "run", "build"], runtime, {
          cwd: dir,
          label: "The build script",
        });
    },
    async entry(runtime) {
      return { command: await lastingNode(runtime), args: [main()], env: {} };
    },
  };
}

function lockedManager(dir: string): string | undefined {
  const lock = Object.keys(LOCKS).find((name) => existsSync(join(dir, name)));
  if (lock) return asManager(LOCKS[lock]);
  // A workspace keeps its one lock file at the top of the repository.
  return existsSync(join(dir, ".git")) || dirname(dir) === dir
    ? undefined
    : lockedManager(dirname(dir));
}

function mainScript(dir: string, { name = "", bin, main }: PackageJson): string {
  const commands = Object.entries(typeof bin === "string" ? { bin } : (bin ?? {}));
  const candidates = [
    commands,
    commands.filter(([command]) => command === name.replace(/^@.*\//, "")),
    commands.filter(([command]) => /mcp/i.test(command)),
  ].map((matching) => [...new Set(matching.map(([, path]) => path))]);
  const chosen = candidates.find((paths) => paths.length === 1)?.[0];
  if (chosen) return join(dir, chosen);
  if (commands.length > 0) {
    const names = commands.map(([command]) => command).join(", ");
    throw new CliError("entry-ambiguous", `The package in ${dir} has several commands: ${names}.`, {
      hint: "Give the path of the server's script in place of the folder.",
    });
  }
  // `npm init` writes "main": "index.js" whether or not that file is ever made.
  const usual = [
    main,
    main && `${main}.js`,
    "build/index.js",
    "dist/index.js",
    "index.js",
    "server.js",
  ];
  return join(dir, usual.find((path) => path && isFile(join(dir, path))) ?? main ?? "index.js");
}

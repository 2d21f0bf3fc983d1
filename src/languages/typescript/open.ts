import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Draft } from "../../draft/draft.ts";
import { lastingNode } from "../../server/interpreter.ts";
import { CliError } from "../../util/errors.ts";
import { findUp, isFile, readText } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { installStep, requireTool } from "../install-step.ts";
import type { Match, OpenOptions, ProjectDetails } from "../language.ts";
import { installDependencies } from "./install.ts";
import { PACKAGE_JSON, type PackageJson, parsePackageJson } from "./manifest.ts";
import { asManager, findNodeWorkspace, lockedManager } from "./workspace.ts";

const DECLARES_SERVER = /"(@modelcontextprotocol\/(sdk|server)|bin)"/;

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
  const workspace = findNodeWorkspace(dir);
  const packageManager =
    options.packageManager ??
    (workspace?.packageManagers.length === 1 ? workspace.packageManagers[0] : undefined) ??
    asManager(manifest.packageManager) ??
    lockedManager(dir) ??
    asManager(record?.packageManager) ??
    repositoryManager(dir) ??
    invokingManager(host);
  // From the root, so that the whole workspace stays installed.
  const installDir = (record && workspace?.root) || dir;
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
    workspace,
    isReady: () =>
      needed.every((name) => findUp(dir, join("node_modules", name, "package.json"))) &&
      !needsBuild(),
    async prepare(runtime) {
      requireTool(packageManager, runtime);
      await installDependencies(
        installDir,
        packageManager,
        installDir === dir ? manifest : {},
        runtime,
      );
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

/** For a monorepo of a kind that `findNodeWorkspace` does not know. */
function repositoryManager(dir: string): string | undefined {
  if (existsSync(join(dir, ".git")) || dirname(dir) === dir) return undefined;
  return lockedManager(dirname(dir)) ?? repositoryManager(dirname(dir));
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

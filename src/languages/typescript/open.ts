import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LOCKS } from "package-manager-detector/constants";
import { lastingNode } from "../../server/interpreter.ts";
import { CliError, messageOf } from "../../util/errors.ts";
import { findUp, isFile, readText } from "../../util/files.ts";
import type { Host, Runtime } from "../../util/host.ts";
import { installStep, requireTool } from "../install-step.ts";
import { PACKAGE_MANAGERS, type Project, type ProjectRecord } from "../project.ts";
import { npmInstallFlags } from "./install.ts";

export interface PackageJson {
  name?: string;
  description?: string;
  bin?: string | Record<string, string>;
  main?: string;
  files?: string[];
  resolutions?: Record<string, string>;
  mcpName?: string;
  packageManager?: string;
  engines?: { node?: string };
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  createMcpServer?: ProjectRecord;
}

const asManager = (text = "") =>
  PACKAGE_MANAGERS.typescript.find((name) => text.split(/[/@]/)[0] === name);

/** The package manager that started us, as with `pnpm create` or `bunx`. */
export function invokingManager(host: Host): string {
  return asManager(host.env.npm_config_user_agent) ?? "npm";
}

/** `script` names the file to run, where the manifest should not decide. */
export function openNodeProject(
  dir: string,
  host: Host,
  script?: string,
  manager?: string,
): Project {
  const file = join(dir, "package.json");
  const manifest = existsSync(file) ? parsePackageJson(readText(file), file) : {};
  const record = manifest.createMcpServer;
  const packageManager =
    manager ??
    asManager(manifest.packageManager) ??
    lockedManager(dir) ??
    asManager(record?.packageManager) ??
    invokingManager(host);
  const main = () => script ?? mainScript(dir, manifest);
  // Our launcher builds with a development dependency.
  const needed = Object.keys({
    ...manifest.dependencies,
    ...(record && existsSync(join(dir, "src")) && manifest.devDependencies),
  });
  const needsBuild = () => !isFile(main()) && Boolean(manifest.scripts?.build);

  return {
    language: "typescript",
    dir,
    name: (manifest.name ?? basename(dir)).replace(/^@.*\//, ""),
    record,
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

export function parsePackageJson(text: string, file: string): PackageJson {
  try {
    return JSON.parse(text) ?? {};
  } catch (error) {
    throw new CliError("manifest-invalid", `${file} does not parse: ${messageOf(error)}`);
  }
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

async function installDependencies(
  dir: string,
  packageManager: string,
  manifest: PackageJson,
  runtime: Runtime,
): Promise<void> {
  // In CI, pnpm and Yarn refuse to write a lock file; in production, all four skip the build tools.
  const env = { NODE_ENV: undefined, YARN_ENABLE_IMMUTABLE_INSTALLS: "false" };
  const install = (flags: string[]) =>
    installStep([packageManager, "install", ...flags], runtime, { cwd: dir, env });
  if (packageManager === "npm") return install(npmInstallFlags(dir, manifest));
  return install(packageManager === "pnpm" ? ["--no-frozen-lockfile"] : []);
}

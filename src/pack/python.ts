// A Python bundle is the sources and a list of dependencies, which its host installs with uv.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { parse, stringify } from "smol-toml";
import { isFields, own } from "../config/format.ts";
import { isFile, readText } from "../files.ts";
import type { Target } from "../generate/target.ts";
import type { Runtime } from "../host.ts";
import { installStep } from "../languages/install-step.ts";
import { PYTHON_LAUNCHER } from "../languages/project.ts";
import { venvProgram } from "../languages/python-install.ts";
import { findOnPath } from "../path-lookup.ts";
import { isPrivate } from "./contents.ts";
import type { Packer } from "./packer.ts";

const hasUv = ({ host }: Runtime) => Boolean(findOnPath("uv", host));

export const pythonPacker: Packer = {
  manifestVersion: "0.4",
  server: {
    type: "uv",
    entry_point: PYTHON_LAUNCHER,
    mcp_config: { command: "uv", args: ["run", "--directory", "${__dirname}", PYTHON_LAUNCHER] },
  },
  needsInstall: (runtime) => !hasUv(runtime),

  async ownFiles(target, runtime) {
    const { dir } = target.draft;
    const wheel = at(pyproject(target), "tool.hatch.build.targets.wheel");
    const shipped = [wheel["only-include"] ?? [], Object.keys(at(wheel, "force-include"))].flat();
    const roots = [
      ...["pyproject.toml", "src", "docs"],
      // Only uv can take the development dependencies out of it.
      ...(hasUv(runtime) ? ["uv.lock"] : []),
      ...readdirSync(dir).filter((name) => /^(readme|licen[cs]e|notice)\b/i.test(name)),
      ...shipped.map((path) => posix.join(".", String(path)).replace(/\/$/, "")),
    ];
    const paths = roots.flatMap((root) => filesUnder(dir, root));
    return new Map(paths.filter((path) => !isPrivate(path)).map((path) => [path, join(dir, path)]));
  },

  dependencies: async () => new Map(),

  async entryIn(copy, target, runtime) {
    const manifest = join(copy, "pyproject.toml");
    writeFileSync(manifest, productionManifest(target));
    const venv = join(hasUv(runtime) ? copy : target.draft.dir, ".venv");
    if (hasUv(runtime)) {
      const env = { VIRTUAL_ENV: undefined, UV_FROZEN: undefined, UV_PROJECT_ENVIRONMENT: venv };
      await installStep(["uv", "sync"], runtime, { cwd: copy, env });
    }
    const command = venvProgram(venv, "python", runtime.host);
    return { command, args: [join(copy, PYTHON_LAUNCHER)], env: {} };
  },
};

const pyproject = ({ draft }: Target) => parse(draft.read("pyproject.toml") ?? "");

function at(data: unknown, path: string) {
  const found = path.split(".").reduce(own, data);
  return isFields(found) ? found : {};
}

/** With no groups and no build system, so that uv installs only what the server runs on. */
function productionManifest(target: Target): string {
  const manifest = pyproject(target);
  const pick = (path: string, wanted: RegExp) =>
    Object.fromEntries(Object.entries(at(manifest, path)).filter(([key]) => wanted.test(key)));
  return stringify({
    project: pick("project", /^(name|version|description|requires-python|dependencies)$/),
    tool: { uv: { ...pick("tool.uv", /^(?!dev-dependencies|default-groups)/), package: false } },
  });
}

/** What Git ignores is left out, as from a wheel, unless it is `root` itself. So are links. */
function filesUnder(dir: string, root: string): string[] {
  if (isFile(join(dir, root))) return [root];
  if (!existsSync(join(dir, root))) return [];
  type Rules = { base: string; patterns: Ignore }[];
  const rulesIn = (base: string): Rules => {
    const file = join(dir, base, ".gitignore");
    return isFile(file) ? [{ base, patterns: ignore().add(readText(file)) }] : [];
  };
  const ignores = (rules: Rules, path: string) =>
    rules.some(({ base, patterns }) => patterns.ignores(path.slice(base.length)));
  const walk = (folder: string, outer: Rules): string[] => {
    const rules = [...outer, ...rulesIn(folder)];
    return readdirSync(join(dir, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = folder + entry.name + (entry.isDirectory() ? "/" : "");
      if (entry.name === "__pycache__" || isPrivate(path) || ignores(rules, path)) return [];
      return entry.isDirectory() ? walk(path, rules) : entry.isFile() ? path : [];
    });
  };
  if (isPrivate(root)) return [];
  const top = rulesIn("");
  return walk(`${root}/`, ignores(top, `${root}/`) ? [] : top);
}

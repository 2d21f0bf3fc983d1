// A Python bundle is the sources and a list of dependencies, which its host installs with uv.

import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { readPyproject } from "../../generate/manifest.ts";
import type { ProjectDraft } from "../../generate/target.ts";
import { isPrivateFile } from "../../pack/contents.ts";
import type { Packer } from "../../pack/packer.ts";
import type { Runtime } from "../../util/host.ts";
import { isFields, own } from "../../util/json.ts";
import { findOnPath } from "../../util/path-lookup.ts";
import { installStep } from "../install-step.ts";
import { PYTHON_LAUNCHER } from "../project.ts";
import { unignoredFiles } from "../published-files.ts";
import { venvProgram } from "./venv.ts";

const RUNTIME_FIELDS = /^(name|version|description|requires-python|dependencies)$/;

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
    const wheel = at(readPyproject(target), "tool.hatch.build.targets.wheel");
    const shipped = [wheel["only-include"] ?? [], Object.keys(at(wheel, "force-include"))].flat();
    const roots = [
      ...["pyproject.toml", "src", "docs"],
      // Only uv can take the development dependencies out of it.
      ...(hasUv(runtime) ? ["uv.lock"] : []),
      ...readdirSync(dir).filter((name) => /^(readme|licen[cs]e|notice)\b/i.test(name)),
      ...shipped.map(String),
    ];
    const paths = roots.flatMap((root) => unignoredFiles(dir, root));
    return new Map(
      paths.filter((path) => !isPrivateFile(path)).map((path) => [path, join(dir, path)]),
    );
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

function at(data: unknown, path: string) {
  const found = path.split(".").reduce(own, data);
  return isFields(found) ? found : {};
}

/** With no groups and no build system, so that uv installs only what the server runs on. */
function productionManifest(target: ProjectDraft): string {
  const manifest = readPyproject(target);
  const pick = (path: string, wanted: RegExp) =>
    Object.fromEntries(Object.entries(at(manifest, path)).filter(([key]) => wanted.test(key)));
  return stringify({
    project: pick("project", RUNTIME_FIELDS),
    tool: { uv: { ...pick("tool.uv", /^(?!dev-dependencies|default-groups)/), package: false } },
  });
}

// A Python bundle is the sources and a list of dependencies, which its host installs with uv.

import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { CliError } from "../../util/errors.ts";
import type { Runtime } from "../../util/host.ts";
import { isFields, own } from "../../util/json.ts";
import { findOnPath } from "../../util/path-lookup.ts";
import { listed } from "../../util/text.ts";
import { installStep } from "../install-step.ts";
import type { Packer, Project } from "../language.ts";
import { firstText, type LooseFields } from "../manifest-fields.ts";
import { isPrivateFile, unignoredFiles } from "../published-files.ts";
import { PYTHON_LAUNCHER, readPyproject } from "./manifest.ts";
import { venvProgram } from "./venv.ts";
import { uvWorkspaceDependencies } from "./workspace.ts";

const RUNTIME_FIELDS = /^(name|version|description|requires-python|dependencies)$/;

const hasUv = ({ host }: Runtime) => Boolean(findOnPath("uv", host));

export const pythonPacker: Packer = {
  manifestVersion: "0.4",
  server: {
    type: "uv",
    entry_point: PYTHON_LAUNCHER,
    mcp_config: { command: "uv", args: ["run", "--directory", "${__dirname}", PYTHON_LAUNCHER] },
  },
  publishCommands: ["uv build", "uv publish"],
  publishedList: "only-include and sources",
  metadata: fromPyproject,
  registryName: ({ draft }) => draft.read("README.md")?.match(README_MARK)?.[0],

  setRegistryName({ draft }, name) {
    const readme = draft.readRequired("README.md", "the registry reads the name from it");
    if (readme === undefined) return;
    draft.write("README.md", readme.replace(README_MARK, name));
    draft.appendOnce("README.md", README_MARK, `<!-- mcp-name: ${name} -->`);
  },

  needsInstall: (runtime) => !hasUv(runtime),

  async ownFiles(project, runtime) {
    refuseWorkspaceDependencies(project);
    const { dir } = project.draft;
    const wheel = at(readPyproject(project), "tool.hatch.build.targets.wheel");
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

  async entryIn(copy, project, runtime) {
    const manifest = join(copy, "pyproject.toml");
    writeFileSync(manifest, productionManifest(project));
    const venv = join(hasUv(runtime) ? copy : project.draft.dir, ".venv");
    if (hasUv(runtime)) {
      const env = { VIRTUAL_ENV: undefined, UV_FROZEN: undefined, UV_PROJECT_ENVIRONMENT: venv };
      await installStep(["uv", "sync"], runtime, { cwd: copy, env });
    }
    const command = venvProgram(venv, "python", runtime.host);
    return { command, args: [join(copy, PYTHON_LAUNCHER)], env: {} };
  },
};

function refuseWorkspaceDependencies(project: Project): void {
  const names = uvWorkspaceDependencies(project);
  if (names.length === 0) return;
  throw new CliError(
    "workspace-dependency",
    `The project gets ${listed(names)} through its workspace, which the bundle's users do not have.`,
    {
      hint: "Depend on a published version and remove the entry from [tool.uv.sources], or move the code into src/.",
    },
  );
}

function at(data: unknown, path: string) {
  const found = path.split(".").reduce(own, data);
  return isFields(found) ? found : {};
}

/** With no groups and no build system, so that uv installs only what the server runs on. */
function productionManifest(project: Project): string {
  const manifest = readPyproject(project);
  const pick = (path: string, wanted: RegExp) =>
    Object.fromEntries(Object.entries(at(manifest, path)).filter(([key]) => wanted.test(key)));
  return stringify({
    project: pick("project", RUNTIME_FIELDS),
    tool: { uv: { ...pick("tool.uv", /^(?!dev-dependencies|default-groups)/), package: false } },
  });
}

function fromPyproject(source: Project) {
  const { project = {} }: LooseFields = readPyproject(source);
  const urls = Object.entries(project.urls ?? {});
  return {
    registry: "pypi" as const,
    identifier: firstText(project.name),
    version: firstText(project.version),
    description: firstText(project.description),
    author: firstText(project.authors?.[0]?.name),
    license: firstText(project.license),
    repository: firstText(urls.find(([label]) => /^(repository|source)/i.test(label))?.[1]),
  };
}

const README_MARK = /(?<=\bmcp-name: )[\w.-]+\/[\w.-]*\w/;

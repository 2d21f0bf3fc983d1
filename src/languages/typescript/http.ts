import { parse } from "jsonc-parser";
import { setInJson } from "../../config/draft-json.ts";
import { readTemplate } from "../../draft/templates.ts";
import type { HttpSupport, Project } from "../language.ts";
import { addNodeDependencies } from "./dependencies.ts";
import { NODE_LAUNCHER, PACKAGE_JSON, readPackageJson } from "./manifest.ts";
import { addLifecycle } from "./runtime.ts";

const HTTP_LAUNCHER = "launch-http.js";
const SHARED_LAUNCHER = "launcher.js";

export const typescriptHttp: HttpSupport = {
  launcher: HTTP_LAUNCHER,
  main: "http/main.ts",
  imports: { "server.ts": ["createServer"], "log.ts": ["log"], "settings.ts": ["settings"] },
  defines: (source, name) =>
    new RegExp(`\\bexport\\s+((async\\s+)?(function|const|let)\\s+|\\{[^}]*\\b)${name}\\b`).test(
      source,
    ),
  caller: "`http.authInfo`, in `run`'s second argument,",
  // Not the start:http script, since a package manager may not pass a signal on.
  loadCheck: ({ language }) => [language.http.launcher, "--build"],
  startCommand: () => `node ${HTTP_LAUNCHER}`,
  addDependencies(project) {
    // The HTTP server of version 0.1.0 has no use for the lifecycle, or for the proxy library.
    if (!project.draft.read("src/http/main.ts")?.includes("lifecycle.ts"))
      return addNodeDependencies(project, "typescript/http", ["undici"]);
    addLifecycle(project);
    return addNodeDependencies(project, "typescript/http");
  },
  registerLauncher,
};

function registerLauncher(project: Project): void {
  const launcher = HTTP_LAUNCHER;
  const { scripts = {}, files } = readPackageJson(project);
  const [start, build] = [`node ${launcher}`, `node ${launcher} --build`];

  if (!scripts["start:http"])
    setInJson(project.draft, PACKAGE_JSON, ["scripts", "start:http"], start);
  else if (!scripts["start:http"].includes(launcher))
    project.draft.conflict(PACKAGE_JSON, "already has a start:http script, for something else");
  if (!scripts.prepack?.includes(launcher)) {
    const prepack = scripts.prepack ? `${scripts.prepack} && ${build}` : build;
    setInJson(project.draft, PACKAGE_JSON, ["scripts", "prepack"], prepack);
  }
  // A project from version 0.1.0 does not have it.
  if (project.draft.read(SHARED_LAUNCHER) === undefined)
    project.draft.create(SHARED_LAUNCHER, readTemplate(`typescript/base/${SHARED_LAUNCHER}`));
  const unlisted = [launcher, SHARED_LAUNCHER].filter((file) => !files?.includes(file));
  if (files && unlisted.length > 0)
    setInJson(project.draft, PACKAGE_JSON, ["files"], [...unlisted, ...files]);

  const checked = parse(project.draft.read("tsconfig.json") ?? "")?.include;
  if (Array.isArray(checked) && checked.includes(NODE_LAUNCHER) && !checked.includes(launcher))
    setInJson(project.draft, "tsconfig.json", ["include"], [...checked, launcher]);
}

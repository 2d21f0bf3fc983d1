import { parse } from "jsonc-parser";
import type { AddonResult } from "../generate/addition.ts";
import { addNodeDependencies, addPythonDependency } from "../generate/dependencies.ts";
import { MANIFEST, readPackageJson, setInJson } from "../generate/manifest.ts";
import { neededFile, type ProjectDraft, sourcePath } from "../generate/target.ts";
import { pythonProgram } from "../languages/commands.ts";
import { NODE_LAUNCHER } from "../languages/project.ts";
import { HTTP_SETTINGS } from "../project/http-settings.ts";
import { mergeOverlay } from "../project/overlay.ts";
import { declaredSettings, declareSetting, settingsPath } from "../project/settings.ts";
import { makeEnvFileSkippable } from "./feature/skip-env-file.ts";

const LAYOUTS = {
  typescript: {
    launcher: "launch-http.js",
    main: "http/main.ts",
    imports: { "server.ts": ["createServer"], "log.ts": ["log"], "settings.ts": ["settings"] },
    caller: "`http.authInfo`, in `run`'s second argument,",
    // Not the start:http script, since a package manager may not pass a signal on.
    start: () => "node launch-http.js",
    addDependencies: (target: ProjectDraft) => addNodeDependencies(target, "typescript/http"),
  },
  python: {
    launcher: "src/launch_http.py",
    main: "http/__main__.py",
    imports: { "server.py": ["load_features", "server"], "settings.py": ["settings"] },
    caller: "The SDK's `get_access_token()`",
    start: ({ packageManager, platform }: ProjectDraft) =>
      `${pythonProgram("python", packageManager, platform)} src/launch_http.py`,
    addDependencies: (target: ProjectDraft) => addPythonDependency(target, "pyjwt"),
  },
};

export function hasHttp(target: ProjectDraft): boolean {
  const { launcher, main } = LAYOUTS[target.language];
  return [launcher, sourcePath(target, main)].every((path) => target.draft.read(path));
}

/** Where the project has it already, this only puts back the sources that have gone missing. */
export function addHttp(target: ProjectDraft): AddonResult {
  const { draft } = target;
  const { start, caller, addDependencies } = LAYOUTS[target.language];
  const isThere = hasHttp(target);
  if (!isThere) checkFoundations(target);

  const hasTests = draft.list("tests/").length > 0;
  const isWanted = (path: string) => {
    if (path.startsWith("src/")) return !isThere || draft.read(path) === undefined;
    if (isThere || path.endsWith(".json")) return false;
    return hasTests || !path.startsWith("tests/");
  };
  const values = { start: start(target), caller, folder: sourcePath(target, "http/") };
  const generated = mergeOverlay(target, "http", values, isWanted);
  // A source that is put back may read a setting that an older project lacks.
  if (!isThere || generated.length > 0)
    for (const setting of HTTP_SETTINGS) declareSetting(target, setting);
  if (!isThere && hasTests) makeEnvFileSkippable(target);
  if (!isThere && target.language === "typescript") hookUpLauncher(target);

  return {
    what: "an HTTP server",
    next: [`Serve http://127.0.0.1:3000/mcp with: ${values.start}`],
    generated,
    needsInstall: addDependencies(target),
    report: { http: { start: values.start } },
  };
}

function checkFoundations(target: ProjectDraft): void {
  for (const [file, names] of Object.entries(LAYOUTS[target.language].imports)) {
    const path = sourcePath(target, file);
    const text = neededFile(target, path, "the HTTP server is built on it");
    for (const name of names) {
      if (text === undefined || defines(text, name)) continue;
      target.draft.conflict(path, `no longer defines ${name}, which the HTTP server imports`);
    }
  }
  const declared = declaredSettings(target).map(({ name }) => name);
  // With MCP_ALLOWED_HOSTS beside them, they are left from an earlier `add http`.
  for (const name of declared.includes("MCP_ALLOWED_HOSTS") ? [] : ["HOST", "PORT"]) {
    if (!declared.includes(name)) continue;
    const problem = `already declares ${name}, which the HTTP server would take for its own`;
    target.draft.conflict(settingsPath(target), problem);
  }
  const hidden = sourcePath(target, "http.py");
  if (target.draft.read(hidden) !== undefined)
    target.draft.conflict(hidden, "would be hidden by a package named http");
}

function defines(source: string, name: string): boolean {
  const exported = `\\bexport\\s+((async\\s+)?(function|const|let)\\s+|\\{[^}]*\\b)${name}\\b`;
  const atTopLevel = `^(def ${name}\\b|${name}\\s*[:=]|from .* import .*\\b${name}\\b)`;
  return new RegExp(`${exported}|${atTopLevel}`, "m").test(source);
}

function hookUpLauncher(target: ProjectDraft): void {
  const { launcher } = LAYOUTS.typescript;
  const { scripts = {}, files } = readPackageJson(target);
  const [start, build] = [`node ${launcher}`, `node ${launcher} --build`];

  if (!scripts["start:http"]) setInJson(target, MANIFEST, ["scripts", "start:http"], start);
  else if (!scripts["start:http"].includes(launcher))
    target.draft.conflict(MANIFEST, "already has a start:http script, for something else");
  if (!scripts.prepack?.includes(launcher)) {
    const prepack = scripts.prepack ? `${scripts.prepack} && ${build}` : build;
    setInJson(target, MANIFEST, ["scripts", "prepack"], prepack);
  }
  if (files && !files.includes(launcher))
    setInJson(target, MANIFEST, ["files"], [launcher, ...files]);

  const checked = parse(target.draft.read("tsconfig.json") ?? "")?.include;
  if (Array.isArray(checked) && checked.includes(NODE_LAUNCHER) && !checked.includes(launcher))
    setInJson(target, "tsconfig.json", ["include"], [...checked, launcher]);
}

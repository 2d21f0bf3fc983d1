import { type Project, sourcePath } from "../languages/language.ts";
import { HTTP_SETTINGS, hasHttp } from "../project/http-settings.ts";
import { addHttpToken, TOKEN_ADVICE } from "../project/http-token.ts";
import { mergeOverlay } from "../project/overlay.ts";
import {
  declaredSettings,
  declareSetting,
  makeEnvFileSkippable,
  settingsPath,
} from "../project/settings.ts";
import type { Addon, AddonResult } from "./addon.ts";

export const httpAddon: Addon = {
  id: "http",
  summary: "the same server over Streamable HTTP, with a bearer token or OAuth",
  onCreate: "with",

  async apply({ host }, project) {
    const { draft } = project;
    const { revision } = draft;
    const result = addServer(project);
    const what = draft.revision === revision ? "a token for the HTTP server" : result.what;
    if (!addHttpToken(project, host.env)) return result;
    return { ...result, what, next: [...result.next, ...TOKEN_ADVICE] };
  },
};

/** Where the project has it already, this only puts back the sources that have gone missing. */
function addServer(project: Project): AddonResult {
  const { draft } = project;
  const { startCommand, caller, addDependencies, registerLauncher } = project.language.http;
  const isThere = hasHttp(project);
  if (!isThere) checkFoundations(project);

  const hasTests = draft.list("tests/").length > 0;
  const isWanted = (path: string) => {
    if (path.startsWith("src/")) return !isThere || draft.read(path) === undefined;
    if (isThere || path.endsWith(".json")) return false;
    return hasTests || !path.startsWith("tests/");
  };
  const values = { start: startCommand(project), caller, folder: sourcePath(project, "http/") };
  const generated = mergeOverlay(project, "http", values, isWanted);
  // A source that is put back may read a setting that an older project lacks.
  if (!isThere || generated.length > 0)
    for (const setting of HTTP_SETTINGS) declareSetting(project, setting);
  if (!isThere && hasTests) makeEnvFileSkippable(project);
  if (!isThere) registerLauncher?.(project);

  return {
    what: "an HTTP server",
    next: [`Serve http://127.0.0.1:3000/mcp with: ${values.start}`],
    generated,
    needsInstall: addDependencies(project),
    report: { http: { start: values.start } },
  };
}

function checkFoundations(project: Project): void {
  const { imports, defines } = project.language.http;
  for (const [file, names] of Object.entries(imports)) {
    const path = sourcePath(project, file);
    const text = project.draft.readRequired(path, "the HTTP server is built on it");
    for (const name of names) {
      if (text === undefined || defines(text, name)) continue;
      project.draft.conflict(path, `no longer defines ${name}, which the HTTP server imports`);
    }
  }
  const declared = declaredSettings(project).map(({ name }) => name);
  // With MCP_ALLOWED_HOSTS beside them, they are left from an earlier `add http`.
  for (const name of declared.includes("MCP_ALLOWED_HOSTS") ? [] : ["HOST", "PORT"]) {
    if (!declared.includes(name)) continue;
    const problem = `already declares ${name}, which the HTTP server would take for its own`;
    project.draft.conflict(settingsPath(project), problem);
  }
  const hidden = sourcePath(project, "http.py");
  if (project.draft.read(hidden) !== undefined)
    project.draft.conflict(hidden, "would be hidden by a package named http");
}

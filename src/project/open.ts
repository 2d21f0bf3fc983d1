import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  type LanguageId,
  NODE_LAUNCHER,
  type Project,
  PYTHON_LAUNCHER,
} from "../languages/project.ts";
import { openPythonProject } from "../languages/python/open.ts";
import { openNodeProject } from "../languages/typescript/open.ts";
import type { StdioEntry } from "../server/entry.ts";
import { CliError } from "../util/errors.ts";
import { folderWith, isFile, readText, resolveTyped } from "../util/files.ts";
import type { Host, Runtime } from "../util/host.ts";

const PYTHON_MARKS = ["pyproject.toml", "requirements.txt", ".venv", "venv"];

/** Opens a project's folder, or the project that a script belongs to. Runs nothing. */
export function openProject(target: string, host: Host, packageManager?: string): Project {
  const typed = resolveTyped(target, host);
  if (!existsSync(typed)) {
    throw new CliError("project-missing", `${typed} does not exist.`, {
      hint: "Give the folder of an MCP project, or its server script.",
    });
  }
  const path = realpathSync(typed);
  const project = isFile(path) ? openScript(path, host) : openFolder(path, host, packageManager);
  if (project) return project;
  throw new CliError("project-unknown", `${path} is not a Node or Python project.`, {
    hint: "Give a folder that has a package.json, a pyproject.toml or a server.py, or a script in it.",
  });
}

/** How a project that we generate is started. It need not exist yet. */
export async function generatedEntry(
  language: LanguageId,
  dir: string,
  runtime: Runtime,
): Promise<StdioEntry> {
  const project =
    language === "python"
      ? openPythonProject(dir, runtime.host, join(dir, PYTHON_LAUNCHER))
      : openNodeProject(dir, runtime.host, join(dir, NODE_LAUNCHER));
  return project.entry(runtime);
}

function openFolder(dir: string, host: Host, manager?: string): Project | undefined {
  const isPython =
    existsSync(join(dir, "pyproject.toml")) ||
    readdirSync(dir).some((name) => name.endsWith(".py"));
  const manifest = join(dir, "package.json");
  // A Python project may keep a package.json only for its tooling.
  if (
    existsSync(manifest) &&
    (!isPython || /"(@modelcontextprotocol\/(sdk|server)|bin)"/.test(readText(manifest)))
  ) {
    return openNodeProject(dir, host, undefined, manager);
  }
  return isPython ? openPythonProject(dir, host, undefined, manager) : undefined;
}

function openScript(script: string, host: Host): Project | undefined {
  const rootBy = (marks: string[]) => folderWith(dirname(script), marks) ?? dirname(script);
  if (/\.py$/i.test(script)) return openPythonProject(rootBy(PYTHON_MARKS), host, script);
  if (/\.[cm]?[jt]s$/i.test(script)) return openNodeProject(rootBy(["package.json"]), host, script);
  return undefined;
}

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { Draft } from "../draft/draft.ts";
import { LANGUAGES } from "../languages/index.ts";
import { type Language, MATCHES, type OpenOptions, type Project } from "../languages/language.ts";
import { PROJECT_FORMAT } from "../languages/record.ts";
import { CliError } from "../util/errors.ts";
import { folderWith, isFile, realPathOf, resolveTyped } from "../util/files.ts";
import type { Host } from "../util/host.ts";

export const MANIFESTS = LANGUAGES.map(({ manifest }) => manifest);

/** Opens a project's folder, or the project that a script belongs to. Runs nothing. */
export function openProject(typedPath: string, host: Host): Project {
  const typed = resolveTyped(typedPath, host);
  if (!existsSync(typed)) {
    throw new CliError("project-missing", `${typed} does not exist.`, {
      hint: "Give the folder of an MCP project, or its server script.",
    });
  }
  const path = realPathOf(typed);
  const project = isFile(path) ? openScript(path, host) : openFolder(path, host);
  if (project) return project;
  throw new CliError("project-unknown", `${path} is not a Node or Python project.`, {
    hint: "Give a folder that has a package.json, a pyproject.toml or a server.py, or a script in it.",
  });
}

/** The project of the nearest manifest, from `path` upward. */
export function projectAround(path: string, host: Host): Project | undefined {
  const root = folderWith(path, MANIFESTS);
  return root ? openProject(root, host) : undefined;
}

/** The project that we generated and that `dir` lies in. */
export function openGenerated(dir: string, host: Host): Project {
  const start = resolveTyped(dir, host);
  // Or a typo in a folder's name would lead to the project around it.
  if (!existsSync(start)) throw new CliError("project-missing", `${start} does not exist.`);
  const project = projectAround(start, host);
  if (!project?.record) {
    throw new CliError(
      "not-generated",
      `${start} is not in a project that create-mcp-server made.`,
      {
        hint: "Run this in such a project. Its manifest has a createMcpServer or [tool.create-mcp-server] record.",
      },
    );
  }
  if (project.record.format > PROJECT_FORMAT) {
    throw new CliError(
      "project-too-new",
      `${project.dir} was made by create-mcp-server ${project.record.version}, in a newer format.`,
      {
        hint: "Update create-mcp-server.",
      },
    );
  }
  return project;
}

/** Opens the project in a draft, whether that is on disk or new. Every project is opened here. */
export function openDraft(
  language: Language,
  draft: Draft,
  host: Host,
  options: OpenOptions = {},
): Project {
  const details = language.open(draft, host, options);
  return { ...details, language, dir: draft.dir, draft, platform: host.platform };
}

function openFolder(dir: string, host: Host): Project | undefined {
  const matches = LANGUAGES.map((language) => language.detect(dir));
  const best = MATCHES.find((match) => matches.includes(match));
  const language = best && LANGUAGES[matches.indexOf(best)];
  return language && openDraft(language, new Draft(dir), host);
}

function openScript(script: string, host: Host): Project | undefined {
  const language = LANGUAGES.find(({ scriptPattern }) => scriptPattern.test(script));
  if (!language) return undefined;
  const dir = folderWith(dirname(script), language.rootMarkers) ?? dirname(script);
  return openDraft(language, new Draft(dir), host, { script });
}

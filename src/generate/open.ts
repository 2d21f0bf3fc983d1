import { existsSync } from "node:fs";
import { Draft } from "../draft/draft.ts";
import { PROJECT_FORMAT, type Project } from "../languages/project.ts";
import { openProject } from "../project/open.ts";
import { CliError } from "../util/errors.ts";
import { folderWith, resolveTyped } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import type { ProjectDraft } from "./target.ts";

/** The project of the nearest manifest, from `path` upward. */
export function projectAround(path: string, host: Host): Project | undefined {
  const root = folderWith(path, ["package.json", "pyproject.toml"]);
  return root ? openProject(root, host) : undefined;
}

/** The project that we generated and that `dir` lies in. */
export function openGenerated(dir: string, host: Host): { project: Project; target: ProjectDraft } {
  const start = resolveTyped(dir, host);
  // Or a slip in a folder's name would lead to the project around it.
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
  return { project, target: targetOf(project, host) };
}

export function targetOf(
  { dir, language, name, record, packageManager }: Project,
  { platform }: Host,
): ProjectDraft {
  return {
    draft: new Draft(dir),
    language,
    name,
    package: record?.package ?? "",
    packageManager,
    platform,
  };
}

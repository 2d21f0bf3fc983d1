import { join, relative, sep } from "node:path";
import { renderTemplate } from "../draft/templates.ts";
import { kebabCase } from "../util/case.ts";
import { folderWith } from "../util/files.ts";
import type { Addon } from "./addon.ts";

const portable = (path: string) => path.replaceAll(sep, "/");

export const ciAddon: Addon = {
  id: "ci",
  summary: "a GitHub workflow that runs the project's lint, types and tests",
  onCreate: "with",

  async apply(context, project) {
    const { dir, draft, language, name, packageManager } = project;
    // GitHub reads workflows only at the top of a repository.
    const root = folderWith(dir, [".git"]) ?? dir;
    const folder = portable(relative(root, dir));
    const file = folder ? `ci-${kebabCase(folder) || kebabCase(name)}.yml` : "ci.yml";
    const path = portable(relative(dir, join(root, ".github", "workflows", file)));
    if (folder.includes("${{"))
      draft.conflict(path, "cannot name this folder, which GitHub would read as an expression");

    const workflow = renderTemplate("shared/ci/workflow.yml.hbs", {
      title: folder ? `CI (${folder})` : "CI",
      folder,
      setup: await language.ciSetup(project, context),
      commands: language.commands(packageManager, "linux"),
    });
    // Our own workflow stays as its owner has edited it. Any other is a conflict.
    const [heading = ""] = workflow.split("\n");
    if (!draft.read(path)?.startsWith(heading)) draft.create(path, workflow);
    return {
      what: "a GitHub workflow",
      next: [`Commit ${path} and any lock file. GitHub then checks each push and pull request.`],
      report: { ci: { workflow: path } },
    };
  },
};

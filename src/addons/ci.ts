import { join, relative, sep } from "node:path";
import { renderTemplate } from "../draft/templates.ts";
import { kebabCase } from "../util/case.ts";
import { folderWith } from "../util/files.ts";
import { quoteToml } from "../util/quote.ts";
import type { Addon } from "./addon.ts";
import { addContractCheck, CHECK_SCRIPT } from "./ci-contract.ts";

const CHECK_STEP = /^ {6}- run: "?node \.github\/check-contract\.mjs .*\n/gm;

const portable = (path: string) => path.replaceAll(sep, "/");
const stepFor = (command: string) =>
  `      - run: ${/["'#:]/.test(command) ? quoteToml(command) : command}\n`;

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

    const setup = await language.ciSetup(project, context);
    const workflow = renderTemplate("shared/ci/workflow.yml.hbs", {
      title: folder ? `CI (${folder})` : "CI",
      folder,
      setup,
      commands: language.commands(packageManager, "linux"),
    });
    const steps = addContractCheck(project, setup.start).map(stepFor);
    // Our own workflow stays as its owner has edited it. Any other is a conflict.
    const [heading = ""] = workflow.split("\n");
    const existing = draft.read(path);
    if (!existing?.startsWith(heading)) draft.create(path, workflow + steps.join(""));
    else if (existing.replace(CHECK_STEP, "") === workflow)
      draft.write(path, workflow + steps.join(""));
    const missing = draft.read(path)?.includes(CHECK_SCRIPT) ? [] : steps;
    const files = steps.length > 0 ? `${path}, ${CHECK_SCRIPT}, the snapshot` : path;
    return {
      what: "a GitHub workflow",
      next: [
        ...missing.map((step) => `${path} has your edits, so add this step to it: ${step.trim()}`),
        `Commit ${files} and any lock file. GitHub then checks each push and pull request.`,
      ],
      report: { ci: { workflow: path } },
    };
  },
};

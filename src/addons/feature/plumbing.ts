import type { Project } from "../../languages/language.ts";
import type { FeatureSpec } from "../../schema/feature.ts";
import { CliError } from "../../util/errors.ts";

/** Stops if the example of this kind would not compile or run on the project's plumbing. */
export function requirePlumbing(project: Project, { toolKind = "plain" }: FeatureSpec): void {
  for (const { path, mark } of project.language.features.plumbingFor(project, toolKind)) {
    // A file that its owner deleted is a conflict, or only means that there is no test.
    if (project.draft.read(path)?.includes(mark) ?? true) continue;
    throw new CliError("needs-upgrade", `--kind ${toolKind} needs a newer ${path}.`, {
      hint: "Run `create-mcp-server upgrade` in the project, then try again. If you have edited that file, apply the diff that upgrade shows.",
    });
  }
}

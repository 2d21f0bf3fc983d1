import type { Project } from "../../languages/language.ts";
import { needsUpgrade } from "../../project/needs-upgrade.ts";
import type { FeatureSpec } from "../../schema/feature.ts";

/** Stops if the example of this kind would not compile or run on the project's plumbing. */
export function requirePlumbing(project: Project, { toolKind = "plain" }: FeatureSpec): void {
  for (const { path, mark } of project.language.features.plumbingFor(project, toolKind)) {
    // A file that its owner deleted is a conflict, or only means that there is no test.
    if (project.draft.read(path)?.includes(mark) ?? true) continue;
    throw needsUpgrade(`--kind ${toolKind}`, [path]);
  }
}

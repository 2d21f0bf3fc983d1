import type { Project } from "../../languages/language.ts";
import { isAsFirstRelease } from "../../project/first-release.ts";
import { readGenerated } from "../../project/generated-files.ts";
import { hasHttp } from "../../project/http-settings.ts";
import { outdatedFiles } from "../../project/outdated.ts";
import { referenceFor } from "../../project/reference.ts";
import { CliError } from "../../util/errors.ts";
import type { Runtime } from "../../util/host.ts";
import { counted, listed } from "../../util/text.ts";
import { type Finding, warning } from "../finding.ts";

const FIRST_RELEASE_FAULTS = [
  "tools run although an argument is misspelled",
  "tests read .env and can reach real services",
  "there is no place for start-up and shutdown work",
];
const OPEN_HTTP = "the HTTP server can serve without a token";

export async function outdatedFinding(
  project: Project,
  runtime: Runtime,
): Promise<Finding | undefined> {
  if (!project.record) return undefined;
  try {
    const paths = outdatedFiles(project, await referenceFor(project, runtime))
      .filter(({ state, text }) => text !== undefined && (state === "new" || state === "unedited"))
      .flatMap(({ path }) => (path.endsWith(".md") ? [] : path));
    if (paths.length === 0) return undefined;
    const faults = [...FIRST_RELEASE_FAULTS, ...(hasHttp(project) ? [OPEN_HTTP] : [])];
    const effect = isAsFirstRelease(project, readGenerated(project).files)
      ? ` As it is, ${listed(faults)}.`
      : "";
    return warning(
      "project-outdated",
      `There are fixes for ${counted(paths.length, "generated file")}.${effect}`,
      `Run the upgrade command in ${project.dir}. With --dry-run, it shows each change.`,
    );
  } catch (error) {
    // A file that we cannot read must not hold up the rest.
    if (error instanceof CliError) return undefined;
    throw error;
  }
}

// Stops an add-on whose files need plumbing that is newer than the project's.

import { overlayPaths } from "../draft/templates.ts";
import type { Project } from "../languages/language.ts";
import { CliError } from "../util/errors.ts";
import { NAME } from "../util/self.ts";
import { listed } from "../util/text.ts";
import { readGenerated, recordedHash } from "./generated-files.ts";

export function needsUpgrade(what: string, paths: string[]): CliError {
  return new CliError("needs-upgrade", `${what} needs a newer ${listed(paths)}.`, {
    hint: `Run \`${NAME} upgrade\` in the project, then try again. If you have edited such a file, apply the diff that upgrade shows.`,
  });
}

/** Throws if a file that the draft adds imports plumbing that the project has never had. */
export function requireImportedPlumbing(project: Project, what: string): void {
  const { draft, language, record } = project;
  if (draft.isBlank) return;
  const imported = new Set(
    draft
      .changes()
      .filter(({ path, before }) => before === undefined && path.endsWith(language.extension))
      .flatMap(({ path }) => language.importsOf(project, path)),
  );
  const generated = readGenerated(project);
  const lacking = overlayPaths(language.id, "base", record?.package ?? "").filter(
    (path) =>
      imported.has(path) && draft.peek(path) === undefined && !recordedHash(generated, path),
  );
  if (lacking.length > 0) throw needsUpgrade(what, lacking);
}

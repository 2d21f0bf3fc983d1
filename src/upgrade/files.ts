// Replaces, adds and deletes generated files in the draft. An edited file is never touched.

import type { Project } from "../languages/language.ts";
import { fingerprintIn, type GeneratedRecord, setHash } from "../project/generated-files.ts";
import type { OutdatedFile } from "../project/outdated.ts";

const SOURCE_FILE = /\.([jt]s|py)$/;
const stemOf = (path: string) => path.replace(SOURCE_FILE, "");

export interface KeptFile {
  path: string;
  /** `obsolete`: edited, and no longer generated. `imported`: unedited, but other code needs it. */
  reason: "edited" | "obsolete" | "imported";
  /** What an edited file would be now. */
  text?: string;
}

export function upgradeFiles(
  project: Project,
  record: GeneratedRecord,
  outdated: OutdatedFile[],
): KeptFile[] {
  const { draft } = project;
  const settle = ({ path, overlay, text }: OutdatedFile) => {
    if (text === undefined) delete record.files[overlay]?.[path];
    else setHash(record, path, fingerprintIn(project, path, text), overlay);
  };
  const write = (file: OutdatedFile) => {
    if (file.text === undefined) draft.delete(file.path);
    else draft.write(file.path, file.text);
    settle(file);
  };
  const having = (...states: OutdatedFile["state"][]) =>
    outdated.filter(({ state }) => states.includes(state));

  having("current").forEach(settle);
  having("new", "unedited")
    .filter(({ text }) => text !== undefined)
    .forEach(write);
  const obsolete = having("unedited").filter(({ text }) => text === undefined);
  const imported = importedFiles(project, obsolete);
  obsolete.filter(({ path }) => !imported.has(stemOf(path))).forEach(write);
  // A deleted file stays deleted, unless the project could not run without it.
  having("deleted")
    .filter(({ path }) => imported.has(stemOf(path)))
    .forEach(write);

  return [
    ...having("edited").map(
      ({ path, text }): KeptFile =>
        text === undefined ? { path, reason: "obsolete" } : { path, reason: "edited", text },
    ),
    ...obsolete
      .filter(({ path }) => imported.has(stemOf(path)))
      .map(({ path }): KeptFile => ({ path, reason: "imported" })),
  ];
}

/** The paths, without their endings, that the code which stays needs, directly or not. */
function importedFiles(project: Project, obsolete: OutdatedFile[]) {
  const { draft, language } = project;
  const entryPoints = [language.launcher, language.http.launcher];
  const going = new Map(obsolete.map(({ path }) => [stemOf(path), path]));
  const sources = new Set(
    [...entryPoints, ...draft.list("src/"), ...draft.list("tests/")].filter(
      (path) => SOURCE_FILE.test(path) && !going.has(stemOf(path)),
    ),
  );
  const imported = new Set([stemOf(language.launcher)]);
  for (const source of sources) {
    for (const stem of language.importsOf(project, source).map(stemOf)) {
      imported.add(stem);
      sources.add(going.get(stem) ?? source);
    }
  }
  return imported;
}

// Which of a project's generated files the current templates would write differently.

import type { Project } from "../languages/language.ts";
import { EXAMPLE_TOOLS } from "./example-tools.ts";
import { hasTestClient } from "./features.ts";
import { fingerprintIn, readGenerated, recordedHash } from "./generated-files.ts";
import { ownFieldsOf, withOwnFields } from "./own-settings.ts";
import { settingsPath } from "./settings.ts";

/** We write these once, and from then on they are the owner's content. */
const CONTENT = /^docs\/|^src\/(\w+\/)?(features|instructions)\.\w+$/;

export interface OutdatedFile {
  path: string;
  overlay: string;
  /** Absent for a file that the templates no longer have. */
  text: string | undefined;
  /** `current`: it already is as `text` says, and only the record does not know. */
  state: "new" | "unedited" | "edited" | "deleted" | "current";
}

export function outdatedFiles(project: Project, reference: Project): OutdatedFile[] {
  const [record, wanted] = [readGenerated(project), readGenerated(reference)];
  const compare = (overlay: string, path: string): OutdatedFile | [] => {
    const [recorded, hash] = [recordedHash(record, path), recordedHash(wanted, path)];
    const saved = project.draft.peek(path)?.replaceAll("\r\n", "\n");
    if (recorded === hash || (CONTENT.test(path) && (recorded ?? saved) !== undefined)) return [];
    const found = saved === undefined ? undefined : fingerprintIn(project, path, saved);
    const state = stateOf(found, recorded, hash);
    const isUnwanted = state === "new" && !takesNewFile(project, overlay, path);
    const text = latestText(project, reference, path);
    return { path, overlay, text, state: isUnwanted ? "deleted" : state };
  };
  return Object.entries(wanted.files).flatMap(([overlay, group]) => {
    // Its owner may have moved to another package manager.
    if (overlay === reference.packageManager && !record.files[overlay]) return [];
    const gone = Object.keys(record.files[overlay] ?? {}).filter(
      (path) => !recordedHash(wanted, path),
    );
    return [...Object.keys(group), ...gone].flatMap((path) => compare(overlay, path));
  });
}

function latestText(project: Project, reference: Project, path: string): string | undefined {
  const text = reference.draft.read(path);
  if (text === undefined || path !== settingsPath(project)) return text;
  return withOwnFields(text, ownFieldsOf(project.draft.read(path) ?? ""));
}

/** A part of an example may have been removed, and a project may have no use for our tests. */
function takesNewFile(project: Project, overlay: string, path: string): boolean {
  if (EXAMPLE_TOOLS.some(({ id }) => id === overlay)) return false;
  return !path.startsWith("tests/") || hasTestClient(project);
}

function stateOf(found?: string, recorded?: string, wanted?: string): OutdatedFile["state"] {
  if (found === wanted) return "current";
  if (found === undefined) return recorded ? "deleted" : "new";
  return found === recorded ? "unedited" : "edited";
}

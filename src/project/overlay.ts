import { overlayFiles } from "../draft/templates.ts";
import type { Project } from "../languages/language.ts";
import { recordOverlay } from "./generated-files.ts";

/**
 * Adds an overlay to a project that may already have some of its files, and gives the new paths.
 * A Markdown file in it is a section for the end of the project's own.
 */
export function mergeOverlay(
  project: Project,
  overlay: string,
  values: object,
  isWanted: (path: string) => boolean,
): string[] {
  const added = overlayFilesFor(project, overlay, values).flatMap(([path, text]) => {
    if (!isWanted(path)) return [];
    if (path.endsWith(".md")) {
      const title = text.match(/^#+ ([\w ]+)/)?.[1];
      project.draft.appendOnce(path, new RegExp(`^#+ ${title}\\s*$`, "im"), text);
      return [];
    }
    const isNew = project.draft.read(path) === undefined;
    project.draft.create(path, text);
    return isNew ? path : [];
  });
  recordOverlay(project, overlay, added);
  return added;
}

/** An overlay's files as they would be in this project, sorted by path. */
export function overlayFilesFor(project: Project, overlay: string, values: object = {}) {
  const { language, name, packageManager, record } = project;
  const all = { name, packageManager, package: record?.package ?? "", ...values };
  return overlayFiles(language.id, overlay, all).sort(([a], [b]) => (a < b ? -1 : 1));
}

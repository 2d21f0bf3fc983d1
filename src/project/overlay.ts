import { Draft } from "../draft/draft.ts";
import { addOverlay } from "../draft/templates.ts";
import { appendOnce, type ProjectDraft } from "../generate/target.ts";

/**
 * Adds an overlay to a project that may already have some of its files, and gives the new paths.
 * A Markdown file in it is a section for the end of the project's own.
 */
export function mergeOverlay(
  target: ProjectDraft,
  overlay: string,
  values: object,
  isWanted: (path: string) => boolean,
): string[] {
  const rendered = new Draft(target.draft.dir, { blank: true });
  addOverlay(rendered, target.language, overlay, { ...target, ...values });
  return rendered.changes().flatMap(({ path, after = "" }) => {
    if (!isWanted(path)) return [];
    if (path.endsWith(".md")) {
      const title = after.match(/^#+ ([\w ]+)/)?.[1];
      appendOnce(target, path, new RegExp(`^#+ ${title}\\s*$`, "im"), after);
      return [];
    }
    const isNew = target.draft.read(path) === undefined;
    target.draft.create(path, after);
    return isNew ? path : [];
  });
}

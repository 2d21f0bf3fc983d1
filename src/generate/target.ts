import type { Draft } from "../draft/draft.ts";
import type { LanguageId } from "../languages/project.ts";

/** A generated project, new or grown, as generators see it. They change `draft`, never the disk. */
export interface ProjectDraft {
  draft: Draft;
  language: LanguageId;
  /** The server's name. */
  name: string;
  /** The import package, in Python. */
  package: string;
  packageManager: string;
  platform: NodeJS.Platform;
}

/** The path of a file in the folder that holds the server's own modules. */
export function sourcePath(target: ProjectDraft, path: string): string {
  return target.language === "python" ? `src/${target.package}/${path}` : `src/${path}`;
}

/** The text of a file that a generator builds on. Its absence is a conflict. */
export function neededFile({ draft }: ProjectDraft, path: string, why: string): string | undefined {
  const text = draft.read(path);
  if (text === undefined) draft.conflict(path, `is missing, and ${why}`);
  return text;
}

/** Adds a paragraph to the end of a file, unless it holds `mark`. A deleted file stays deleted. */
export function appendOnce(
  { draft }: ProjectDraft,
  path: string,
  mark: RegExp,
  paragraph: string,
): void {
  const text = draft.read(path);
  if (text === undefined || mark.test(text)) return;
  draft.write(path, `${text.trimEnd()}\n\n${paragraph.trim()}\n`.trimStart());
}

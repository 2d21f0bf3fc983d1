// Finds the code that still uses something that is about to go.

import type { Project } from "../../languages/language.ts";

const CODE_FOLDERS = ["src/", "tests/", "scripts/"];

function codeFiles({ draft, language }: Project): string[] {
  const files = CODE_FOLDERS.flatMap((folder) => draft.list(folder));
  return files.filter((path) => path.endsWith(language.extension));
}

export function importersOf(project: Project, module: string): string[] {
  return codeFiles(project).filter(
    (path) => path !== module && project.language.importsOf(project, path).includes(module),
  );
}

export function filesMentioning(project: Project, text: string): string[] {
  return codeFiles(project).filter((path) => project.draft.peek(path)?.includes(text));
}

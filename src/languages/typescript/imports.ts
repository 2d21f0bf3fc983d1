import { posix } from "node:path";
import type { Project } from "../language.ts";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?["'`](\.[^"'`\n]*)["'`]/g;
const COMMENT_LINE = /^[ \t]*(?:\/\/|\*).*/gm;

export function typescriptImports({ draft }: Project, path: string): string[] {
  const code = (draft.peek(path) ?? "").replace(COMMENT_LINE, "");
  return [...code.matchAll(RELATIVE_IMPORT)].map(([, specifier = ""]) =>
    posix.join(posix.dirname(path), `${specifier.replace(/\.[jt]s$/, "")}.ts`),
  );
}

import { join } from "node:path";
import type { Draft } from "../draft/draft.ts";
import { ASSIGNMENT, ENV_FILE, envLine, readEnv } from "../secrets/env-file.ts";
import { checkUncommitted, isIgnoredBy } from "./env-file-guard.ts";

export function valuesSetIn(draft: Draft): Map<string, string> {
  return readEnv(draft.read(ENV_FILE) ?? "");
}

export function namesSetIn(draft: Draft): Set<string> {
  return new Set(valuesSetIn(draft).keys());
}

/** Sets a value in the private `.env`, and sees to it that Git ignores that file. */
export function storeSecret(draft: Draft, name: string, value: string): void {
  const ignored = draft.read(".gitignore") ?? "";
  checkUncommitted(join(draft.dir, ENV_FILE), ignored);
  const line = envLine(name, value);
  const text = draft.read(ENV_FILE) ?? "";
  const isThere = [...text.matchAll(ASSIGNMENT)].some(([, assigned]) => assigned === name);
  const edited = isThere
    ? text.replace(ASSIGNMENT, (assignment, assigned) => (assigned === name ? line : assignment))
    : `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`;
  draft.write(ENV_FILE, edited, { private: true });

  if (!isIgnoredBy(ignored, ENV_FILE))
    draft.write(".gitignore", `${ignored.trimEnd()}\n.env\n`.trimStart());
}

import { relative, sep } from "node:path";
import picomatch from "picomatch";
import type { FileChange } from "../draft/draft.ts";
import { isFields } from "../util/json.ts";
import type { LooseFields } from "./manifest-fields.ts";

/** A monorepo whose members share one install and one lock file. */
export interface Workspace {
  root: string;
  /** Those that can install it. There are several only if it has never been installed. */
  packageManagers: string[];
  /** The files in the root, besides its manifest, that an install may write. */
  installFiles: string[];
  /** The folder in the root that holds the installed packages. */
  installFolder: string;
  /** Whether its install fails if a folder that it covers is in another language. */
  refusesOtherLanguages?: boolean;
  /** What its owner should know after a project has joined it. */
  note?: string;
  /** What a new member needs changed in the root. Throws if a server could not run there. */
  changesToJoin(): FileChange[];
}

/** Whether any of a workspace's patterns matches a folder, which need not exist. */
export function matchesFolder(root: string, patterns: string[], dir: string): boolean {
  const path = relative(root, dir).replaceAll(sep, "/");
  return patterns
    .map((pattern) => pattern.replace(/^\.?\/|\/$/g, ""))
    .some((pattern) => pattern !== "" && picomatch(pattern)(path));
}

/** Someone else's file, far above a project, must not stop a command by being unreadable. */
export function settingsOf(read: () => unknown): LooseFields {
  try {
    const data = read();
    return isFields(data) ? data : {};
  } catch {
    return {};
  }
}

export const textsIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];

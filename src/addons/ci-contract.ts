// The workflow's contract check. Its script is copied into the project, so CI fetches nothing for it.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { looksLikeSnapshot } from "../contract/write.ts";
import type { Project } from "../languages/language.ts";
import { readText } from "../util/files.ts";
import { PACKAGE_ROOT } from "../util/self.ts";

export const CHECK_SCRIPT = ".github/check-contract.mjs";

const SNAPSHOT_FOLDERS = ["", "tests/"];
const PLAIN_PATH = /^[\w./-]+$/;

/** A shell command for each snapshot in the project. If there is one, the script is drafted too. */
export function addContractCheck({ dir, draft }: Project, start: string): string[] {
  const snapshots = SNAPSHOT_FOLDERS.filter((folder) => existsSync(join(dir, folder)))
    .flatMap((folder) =>
      readdirSync(join(dir, folder))
        .sort()
        .map((name) => folder + name),
    )
    .filter((path) => /\.json$/i.test(path) && looksLikeSnapshot(join(dir, path)));
  if (snapshots.length === 0) return [];

  const script = readText(join(PACKAGE_ROOT, "dist", "check-contract.mjs"));
  const [heading = ""] = script.split("\n");
  if (draft.read(CHECK_SCRIPT)?.startsWith(heading)) draft.write(CHECK_SCRIPT, script);
  else draft.create(CHECK_SCRIPT, script);
  return snapshots.map((path) => {
    if (path.includes("${{"))
      draft.conflict(path, "has a name that GitHub would read as an expression");
    const word = PLAIN_PATH.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
    return `node ${CHECK_SCRIPT} ${word} ${start}`;
  });
}

// Writes an upgrade so that it can be undone, with the lock file that its install rewrites.

import { dirname, join, relative } from "node:path";
import { type FileChange, readExactly } from "../draft/draft.ts";
import { Transaction } from "../draft/transaction.ts";
import type { Project } from "../languages/language.ts";
import { removeIfEmpty } from "../util/files.ts";

export function writeUpgrade(
  { dir, language, workspace }: Project,
  changes: FileChange[],
): Transaction {
  // Written as they are, which makes them the transaction's to restore.
  const locks = language.plumbing.lockFiles.flatMap((name) => {
    const path = relative(dir, join(workspace?.root ?? dir, name));
    const text = readExactly(join(dir, path));
    return text === undefined ? [] : { path, before: text, after: text };
  });
  const transaction = new Transaction(dir);
  transaction.apply([...locks, ...changes]);
  return transaction;
}

/** For when the upgrade is there to stay, since undoing it would need the folders. */
export function removeEmptiedFolders({ dir }: Project, changes: FileChange[]): void {
  for (const { path, after } of changes)
    if (after === undefined) removeIfEmpty(dirname(join(dir, path)));
}

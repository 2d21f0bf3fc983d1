import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { PRIVATE_FILE, realPathOf, writeBeside } from "../config/disk.ts";
import { CliError } from "../errors.ts";
import { type FileChange, readExactly } from "./draft.ts";

/**
 * Writes all of a plan or none of it, and gives a function that takes it back.
 * It is synchronous so that Ctrl-C is handled before or after it, never in the middle.
 */
export function applyChanges(dir: string, changes: FileChange[]): () => void {
  const undoSteps: (() => void)[] = [];
  const undo = () => {
    for (const step of undoSteps.splice(0).reverse()) step();
  };
  try {
    for (const { path, before, after, private: isPrivate } of changes) {
      const file = join(dir, path);
      if (readExactly(file) !== before) {
        throw new CliError("conflict", `${file} changed while this was running.`, {
          hint: "Nothing was written. Run this again.",
        });
      }
      const mode = isPrivate ? PRIVATE_FILE : undefined;
      if (before === undefined) {
        undoSteps.push(makeFolders(dirname(file)));
        writeFileSync(file, "", { flag: "wx", mode });
        undoSteps.push(() => rmSync(file, { force: true }));
        writeFileSync(file, after ?? "");
        if (after?.startsWith("#!")) chmodSync(file, 0o755);
        continue;
      }
      if (after === undefined) rmSync(file);
      else replaceFile(file, after, mode);
      undoSteps.push(() => replaceFile(file, before, mode));
    }
  } catch (error) {
    undo();
    throw error;
  }
  return undo;
}

export function replaceFile(path: string, text: string | Buffer, mode?: number): void {
  const realPath = realPathOf(path);
  const stats = statSync(realPath, { throwIfNoEntry: false });
  renameSync(writeBeside({ path, realPath, stats }, text, mode ?? stats?.mode ?? 0o644), realPath);
}

/** Gives a function that removes the folders that were missing, unless they now hold something. */
function makeFolders(deepest: string): () => void {
  const first = mkdirSync(deepest, { recursive: true })?.replace(/^\\\\\?\\/, "");
  return () => {
    for (let folder = deepest; first && folder.length >= first.length; folder = dirname(folder)) {
      if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    }
  };
}

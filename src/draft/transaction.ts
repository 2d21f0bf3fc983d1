import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PRIVATE_FILE, replaceFile } from "../util/atomic-write.ts";
import { CliError, orElse } from "../util/errors.ts";
import { removeIfEmpty } from "../util/files.ts";
import { inheritOwner, makeFolders } from "../util/owner.ts";
import { type FileChange, readExactly } from "./draft.ts";

/** Files that must agree, so that if one cannot be undone the others stay too. */
const UNDONE_TOGETHER = [
  ["package.json", "package-lock.json"],
  [".env", ".gitignore"],
];

/**
 * The changes that one run has made in a folder, so that they can be undone. Its methods are
 * synchronous so that Ctrl-C is handled before or after them, never in the middle.
 */
export class Transaction {
  readonly #dir: string;
  readonly #written = new Map<string, FileChange>();
  readonly #folders: string[] = [];

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** Writes all of these changes or none of them. */
  apply(changes: FileChange[]): void {
    // Secrets go last, so that .gitignore covers them from the start.
    const ordered = changes.toSorted((a, b) => Number(a.private ?? 0) - Number(b.private ?? 0));
    const batch = new Transaction(this.#dir);
    try {
      for (const change of ordered) batch.#write(change);
    } catch (error) {
      batch.undo();
      throw error;
    }
    this.#folders.push(...batch.#folders);
    for (const [path, change] of batch.#written) {
      this.#written.set(path, { ...change, before: (this.#written.get(path) ?? change).before });
    }
  }

  /** Runs a tool of ours, such as the formatter, and counts its edits to our files as our own. */
  async including(work: () => Promise<void>): Promise<void> {
    const ours = [...this.#written.values()].filter((change) => this.#isIntact(change));
    try {
      await work();
    } finally {
      for (const change of ours) change.after = this.#read(change.path);
    }
  }

  /** Counts a file's present text as what we wrote. */
  adopt(path: string): void {
    const change = this.#written.get(path);
    if (change) change.after = this.#read(path);
  }

  /** Undoes each change unless someone has edited its file since, and gives the paths that stay. */
  undo(): string[] {
    const changes = [...this.#written.values()].reverse();
    const edited = changes.filter((change) => !this.#isIntact(change)).map(({ path }) => path);
    const tied = UNDONE_TOGETHER.filter((group) => group.some((path) => edited.includes(path)));
    const staying = new Set([...edited, ...tied.flat()]);
    for (const { path, before, private: isPrivate } of changes) {
      if (staying.has(path)) continue;
      if (before === undefined) rmSync(join(this.#dir, path), { force: true });
      else replaceFile(join(this.#dir, path), before, isPrivate ? PRIVATE_FILE : undefined);
    }
    for (const folder of this.#folders.splice(0).reverse()) removeIfEmpty(folder);
    this.#written.clear();
    return changes
      .map(({ path }) => path)
      .filter((path) => staying.has(path) && existsSync(join(this.#dir, path)))
      .sort();
  }

  #write(change: FileChange): void {
    const { path, before, after } = change;
    const file = join(this.#dir, path);
    if (readExactly(file) !== before) {
      throw new CliError("conflict", `${file} changed while this was running.`, {
        hint: "Nothing was written. Run this again.",
      });
    }
    const mode = change.private ? PRIVATE_FILE : undefined;
    if (after === undefined) rmSync(file);
    else if (before === undefined) this.#create(file, after, mode);
    else replaceFile(file, after, mode);
    this.#written.set(path, change);
  }

  #create(file: string, text: string, mode: number | undefined): void {
    this.#folders.push(...makeFolders(dirname(file)));
    writeFileSync(file, "", { flag: "wx", mode });
    try {
      inheritOwner(file);
      writeFileSync(file, text);
      if (text.startsWith("#!")) chmodSync(file, 0o755);
    } catch (error) {
      rmSync(file, { force: true });
      throw error;
    }
  }

  #read(path: string): string | undefined {
    return readExactly(join(this.#dir, path));
  }

  #isIntact({ path, after }: FileChange): boolean {
    return orElse(() => this.#read(path) === after, false);
  }
}

/** Writes all of a plan or none of it, and gives a function that undoes it. */
export function applyChanges(dir: string, changes: FileChange[]): () => string[] {
  const transaction = new Transaction(dir);
  transaction.apply(changes);
  return () => transaction.undo();
}

import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CliError } from "../util/errors.ts";
import { filesIn, isFile, readText } from "../util/files.ts";

export interface FileChange {
  /** Relative to the project, with forward slashes. */
  path: string;
  /** Absent for a new file. */
  before: string | undefined;
  /** Absent for a file to delete. */
  after: string | undefined;
  /** Holds secrets: readable by its owner alone, and never shown. */
  private?: boolean;
}

/** A project's files as they would be. Generators work on it, and nothing is written. */
export class Draft {
  readonly dir: string;
  readonly #changes = new Map<string, FileChange>();
  readonly #conflicts: string[] = [];
  readonly #onDisk: boolean;
  #revision = 0;

  /** A `blank` draft ignores what the folder holds, but not the files above it. */
  constructor(dir: string, { blank = false } = {}) {
    this.dir = dir;
    this.#onDisk = !blank;
  }

  get isBlank(): boolean {
    return !this.#onDisk;
  }

  /** Goes up with each change. */
  get revision(): number {
    return this.#revision;
  }

  /** The text with LF line ends and no byte-order mark, however the file is saved. */
  read(path: string): string | undefined {
    return this.#current(path)
      .after?.replace(/^\ufeff/, "")
      .replaceAll("\r\n", "\n");
  }

  /** The text, even if the file is not UTF-8 and so could not be written back. */
  peek(path: string): string | undefined {
    if (this.#changes.has(path) || !this.#onDisk) return this.read(path);
    const file = join(this.dir, path);
    return isFile(file) ? readText(file) : undefined;
  }

  /** The text of a file that a generator builds on. If it is missing, `why` explains the conflict. */
  readRequired(path: string, why: string): string | undefined {
    const text = this.read(path);
    if (text === undefined) this.conflict(path, `is missing, and ${why}`);
    return text;
  }

  /** The files below a folder, whose path ends in a slash. */
  list(folder: string): string[] {
    const saved = this.#onDisk ? filesIn(join(this.dir, folder)).map((file) => folder + file) : [];
    const drafted = [...this.#changes.keys()].filter((path) => path.startsWith(folder));
    return [...new Set([...saved, ...drafted])].filter(
      (path) => !this.#changes.has(path) || this.#changes.get(path)?.after !== undefined,
    );
  }

  /** Adds a file. One that is already there, with other content, is a conflict. */
  create(path: string, text: string): void {
    const existing = this.read(path);
    if (existing === undefined) this.write(path, text);
    else if (existing !== text) this.conflict(path, "already exists, and would be overwritten");
  }

  /** Sets a file's text, and keeps the line ends and byte-order mark that it was saved with. */
  write(path: string, text: string, options: Pick<FileChange, "private"> = {}): void {
    const change = this.#current(path);
    if (text === this.read(path)) return;
    this.#revision++;
    const saved = change.before ?? "";
    const body = saved.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
    this.#changes.set(path, {
      ...change,
      ...options,
      after: saved.startsWith("\ufeff") ? `\ufeff${body}` : body,
    });
  }

  /** Adds a paragraph to the end of a file, unless `mark` matches. A deleted file stays deleted. */
  appendOnce(path: string, mark: RegExp, paragraph: string): void {
    const text = this.read(path);
    if (text === undefined || mark.test(text)) return;
    this.write(path, `${text.trimEnd()}\n\n${paragraph.trim()}\n`.trimStart());
  }

  delete(path: string): void {
    this.#revision++;
    this.#changes.set(path, { ...this.#current(path), after: undefined });
  }

  /** Records why the plan cannot go ahead, as the end of a sentence about `path`. */
  conflict(path: string, problem: string): void {
    this.#conflicts.push(`${path} ${problem}`);
  }

  throwOnConflict(): void {
    if (this.#conflicts.length === 0) return;
    throw new CliError("conflict", `Nothing was changed in ${this.dir}, because:`, {
      evidence: this.#conflicts.join("\n"),
      hint: "Settle that, then run this again.",
    });
  }

  /** The plan. Throws with every conflict, if there is one. */
  changes(): FileChange[] {
    this.throwOnConflict();
    return [...this.#changes.values()]
      .filter(({ before, after }) => before !== after)
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  #current(path: string): FileChange {
    const changed = this.#changes.get(path);
    if (changed) return changed;
    const isRead = this.#onDisk || path.startsWith("../");
    const before = isRead ? readExactly(join(this.dir, path)) : undefined;
    return { path, before, after: before };
  }
}

/** Writing back a file that did not decode would damage it, so that is refused. */
export function readExactly(file: string): string | undefined {
  if (!existsSync(file)) {
    if (!lstatSync(file, { throwIfNoEntry: false })) return undefined;
    throw new CliError("conflict", `${file} is a link to a file that does not exist.`);
  }
  const bytes = readFileSync(file);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new CliError("not-utf8", `${file} is not UTF-8 text.`, {
      hint: "Save it as UTF-8, then run this again.",
    });
  }
}

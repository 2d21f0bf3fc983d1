import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type FileChange, readExactly } from "../draft/draft.ts";
import { Transaction } from "../draft/transaction.ts";
import type { Language } from "../languages/language.ts";
import { orElse } from "../util/errors.ts";
import { filesIn, removeIfEmpty } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { sameData } from "../util/json.ts";
import { listed } from "../util/text.ts";
import { windowsFolderProblem } from "./names.ts";

/** What a folder may hold and still count as empty. */
const HARMLESS = [".git", ".DS_Store", "Thumbs.db", "desktop.ini"];

/** What package managers and the launcher write, and nobody edits by hand. */
const BY_PRODUCTS = [
  ".venv",
  ".yarn",
  "bun.lock",
  "dist",
  "node_modules",
  "pnpm-lock.yaml",
  "uv.lock",
  "yarn.lock",
];

/** Why a project cannot be created here, if it cannot. */
export function folderProblem(dir: string, host: Host): string | undefined {
  const onWindows = host.platform === "win32" && windowsFolderProblem(dir);
  if (onWindows) return onWindows;
  if (!lstatSync(dir, { throwIfNoEntry: false })) return undefined;
  if (!existsSync(dir) || !statSync(dir).isDirectory())
    return `${dir} exists, and is not a folder.`;
  const held = readdirSync(dir).filter((name) => !HARMLESS.includes(name));
  const named = held.length > 3 ? [...held.slice(0, 3), `${held.length - 3} more`] : held;
  return held.length > 0 ? `${dir} is not empty: it holds ${listed(named)}.` : undefined;
}

/** A project being put into an empty folder. Its files can be revised, or taken away again. */
export class NewFolder {
  readonly #dir: string;
  readonly #language: Language;
  readonly #transaction: Transaction;
  readonly #written = new Map<string, string | undefined>();
  readonly #hadRepository: boolean;
  /** The folder and those of its parents that did not exist, innermost first. */
  readonly #missingFolders: string[] = [];
  #isKept = false;

  constructor(dir: string, language: Language) {
    this.#dir = dir;
    this.#language = language;
    this.#transaction = new Transaction(dir);
    this.#hadRepository = existsSync(join(dir, ".git"));
    for (
      let folder = dir;
      !existsSync(folder) && folder !== dirname(folder);
      folder = dirname(folder)
    ) {
      this.#missingFolders.push(folder);
    }
  }

  write(files: FileChange[]): void {
    const reformatted = this.#adoptReformattedManifest();
    const revised = files
      .filter(({ path, after }) => this.#written.get(path) !== after)
      .map((file) => ({
        ...file,
        before: reformatted.get(file.path) ?? this.#written.get(file.path) ?? file.before,
      }));
    // Not `makeFolders`: Git refuses a repository whose folder belongs to another user.
    mkdirSync(this.#dir, { recursive: true });
    this.#transaction.apply(revised);
    for (const { path, after } of files) this.#written.set(path, after);
  }

  /** Runs a tool of ours, such as the formatter, whose edits `remove` may then take away too. */
  including(work: () => Promise<void>): Promise<void> {
    return this.#transaction.including(work);
  }

  get isKept(): boolean {
    return this.#isKept;
  }

  /** Makes `remove` do nothing. */
  keep(): void {
    this.#isKept = true;
  }

  /** Removes what we put there, and gives the files that someone else has added or edited. */
  remove(): string[] {
    if (this.#isKept) return [];
    if (this.#written.size > 0) this.#removeByProducts();
    this.#adoptReformattedManifest();
    this.#transaction.undo();
    for (const folder of this.#missingFolders) removeIfEmpty(folder);
    return filesIn(this.#dir).filter((path) => !HARMLESS.includes(path.split("/")[0] ?? ""));
  }

  /** A package manager may save the manifest in its own layout, which is nobody's edit. */
  #adoptReformattedManifest(): Map<string, string> {
    const { manifest, manifestData } = this.#language;
    const ours = this.#written.get(manifest);
    const saved = orElse(() => readExactly(join(this.#dir, manifest)), undefined);
    if (ours === undefined || saved === undefined || saved === ours) return new Map();
    if (!orElse(() => sameData(manifestData(ours), manifestData(saved)), false)) return new Map();
    this.#transaction.adopt(manifest);
    return new Map([[manifest, saved]]);
  }

  #removeByProducts(): void {
    const bytecode = filesIn(join(this.#dir, "src"))
      .filter((path) => path.endsWith(".pyc"))
      .map((path) => join("src", dirname(path)))
      .filter((folder) => folder.endsWith("__pycache__"));
    // `git init` stores no object, so one that is there is somebody's work.
    const isRepositoryOurs =
      !this.#hadRepository && filesIn(join(this.#dir, ".git", "objects")).length === 0;
    for (const path of [...BY_PRODUCTS, ...bytecode, ...(isRepositoryOurs ? [".git"] : [])]) {
      rmSync(join(this.#dir, path), { recursive: true, force: true, maxRetries: 3 });
    }
  }
}

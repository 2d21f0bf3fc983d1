import { existsSync, lstatSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../host.ts";
import { listed } from "../ui/text.ts";
import { applyChanges } from "./apply.ts";
import type { FileChange } from "./draft.ts";
import { windowsFolderProblem } from "./names.ts";

/** What a folder may hold and still count as empty. */
const HARMLESS = [".git", ".DS_Store", "Thumbs.db", "desktop.ini"];

/** What installing, starting the server and `git init` leave in a project. */
const BY_PRODUCTS = [
  ".git",
  ".venv",
  ".yarn",
  "bun.lock",
  "dist",
  "node_modules",
  "pnpm-lock.yaml",
  "src",
  "uv.lock",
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

/** A project being put into an empty folder. Its files can be revised, or all taken away again. */
export class NewFolder {
  readonly #dir: string;
  readonly #written = new Map<string, string | undefined>();
  readonly #undoSteps: (() => void)[] = [];

  constructor(dir: string) {
    this.#dir = dir;
  }

  write(files: FileChange[]): void {
    const revised = files.flatMap((file) => {
      if (!this.#written.has(file.path)) return file;
      if (this.#written.get(file.path) === file.after) return [];
      return { ...file, before: this.#written.get(file.path) };
    });
    const isFirst = this.#written.size === 0;
    const absent = BY_PRODUCTS.filter((name) => !existsSync(join(this.#dir, name)));
    this.#undoSteps.push(applyChanges(this.#dir, revised));
    for (const { path, after } of files) this.#written.set(path, after);
    if (!isFirst) return;
    this.#undoSteps.push(() => {
      for (const name of absent)
        rmSync(join(this.#dir, name), { recursive: true, force: true, maxRetries: 3 });
    });
  }

  /** Makes `remove` do nothing. */
  keep(): void {
    this.#undoSteps.length = 0;
  }

  /** Removes only what we put there, since the folder may be one that the person is working in. */
  remove(): void {
    for (const undo of this.#undoSteps.splice(0).reverse()) undo();
  }
}

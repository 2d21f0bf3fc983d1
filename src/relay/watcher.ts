// Watches folders rather than files, since many editors save by renaming.

import { type FSWatcher, statSync, watch } from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../util/errors.ts";
import { attempt } from "./attempt.ts";
import { type SourceOptions, Sources } from "./sources.ts";

/** Lets an editor finish one save. A later save replaces the start that this one causes. */
const SETTLE_MS = 10;
const POLL_MS = 500;
/** On Linux, Node would do this by watching every file, node_modules included. */
const IS_RECURSIVE = process.platform === "win32" || process.platform === "darwin";

export class Watcher {
  readonly sources: Sources;
  readonly #dir: string;
  readonly #onChange: (files: string[]) => void;
  readonly #watchers = new Map<string, { watcher: FSWatcher; identity: string }>();
  #settling?: NodeJS.Timeout;
  #polling?: NodeJS.Timeout;

  constructor(dir: string, options: SourceOptions, onChange: (files: string[]) => void) {
    this.#dir = dir;
    this.#onChange = onChange;
    this.sources = new Sources(dir, options);
    this.#scan();
  }

  /** Reports at once a save that has been noticed. */
  flush(): void {
    if (this.#settling) this.#check();
  }

  close(): void {
    clearTimeout(this.#settling);
    clearInterval(this.#polling);
    this.#settling = undefined;
    for (const folder of this.#watchers.keys()) this.#unwatch(folder);
  }

  #check(): void {
    clearTimeout(this.#settling);
    this.#settling = undefined;
    const changed = this.#scan();
    if (changed.length > 0) this.#onChange(changed);
  }

  #scan(): string[] {
    const changed = this.sources.scan((folder) => this.#watch(folder));
    for (const folder of this.#watchers.keys())
      if (!this.sources.folders.has(folder)) this.#unwatch(folder);
    return changed;
  }

  #watch(folder: string): void {
    if (IS_RECURSIVE && folder !== this.#dir) return;
    // A checkout may replace a folder, and a watcher stays with the old one.
    const stats = attempt(() => statSync(folder), undefined);
    const identity = `${stats?.ino} ${stats?.birthtimeMs}`;
    if (this.#watchers.get(folder)?.identity === identity) return;
    this.#unwatch(folder);
    try {
      const watcher = watch(folder, { recursive: IS_RECURSIVE }, (_event, name) => {
        if (!name || this.sources.concerns(join(folder, name)))
          this.#settling ??= setTimeout(() => this.#check(), SETTLE_MS);
      });
      watcher.on("error", () => this.#poll());
      this.#watchers.set(folder, { watcher, identity });
    } catch (error) {
      if (!["ENOENT", "EACCES"].includes(systemCodeOf(error) ?? "")) this.#poll();
    }
  }

  #unwatch(folder: string): void {
    this.#watchers.get(folder)?.watcher.close();
    this.#watchers.delete(folder);
  }

  /** For a system that has run out of watchers, or a drive that has none. */
  #poll(): void {
    this.#polling ??= setInterval(() => this.#check(), POLL_MS);
  }
}

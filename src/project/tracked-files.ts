// Brings generated files up to date, and never loses an edit.

import { createHash } from "node:crypto";
import type { Draft } from "../draft/draft.ts";

export const EVERY_FILE = "all";
export const OPENAPI_RECORD = ".openapi-tools.json";

export interface KeptFile {
  path: string;
  /** `outdated`: edited, and the document now gives other code. `obsolete`: edited, and no longer chosen. */
  state: "edited" | "outdated" | "obsolete" | "deleted";
}

export class TrackedFiles {
  readonly written: string[] = [];
  readonly kept: KeptFile[] = [];
  readonly #draft: Draft;
  readonly #replace: Set<string>;
  readonly #records: Record<string, FileRecord>;

  constructor(draft: Draft, records: Record<string, FileRecord>, replace: string[]) {
    this.#replace = new Set(replace);
    this.#draft = draft;
    this.#records = records;
  }

  /** Whether the file is now as `text` says. If not, it is as its owner left it. */
  write(path: string, text: string, tool = ""): boolean {
    const record = this.#records[path];
    const generated = hashOf(text);
    const state = this.#stateOf(path);
    const isCurrent = record?.generated === generated;
    if (
      record &&
      state !== "unedited" &&
      !this.#mayReplace(path, tool) &&
      this.#draft.read(path) !== text
    ) {
      this.kept.push({ path, state: state === "edited" && !isCurrent ? "outdated" : state });
      return false;
    }
    if (isCurrent && state === "unedited") return true;
    if (record) this.#draft.write(path, text);
    else this.#draft.create(path, text);
    this.#records[path] = { generated };
    this.written.push(path);
    return true;
  }

  /** Deletes files that belong together, unless one of them has been edited. */
  remove(paths: string[], tool: string): boolean {
    const ours = paths.filter((path) => this.#records[path]);
    const edited = ours.filter(
      (path) => this.#stateOf(path) === "edited" && !this.#mayReplace(path, tool),
    );
    for (const path of edited) this.kept.push({ path, state: "obsolete" });
    if (edited.length > 0) return false;
    for (const path of ours) {
      this.#draft.delete(path);
      delete this.#records[path];
    }
    return true;
  }

  #mayReplace(path: string, tool: string): boolean {
    return [EVERY_FILE, path, tool].some((name) => this.#replace.has(name));
  }

  #stateOf(path: string): "unedited" | "edited" | "deleted" {
    const text = this.#draft.read(path);
    if (text === undefined) return "deleted";
    const { generated, formatted } = this.#records[path] ?? {};
    return [generated, formatted].includes(hashOf(text)) ? "unedited" : "edited";
  }
}

/** Hashes of a file as we rendered it, and as the project's formatter then left it. */
export interface FileRecord {
  generated: string;
  formatted?: string;
}

export const hashOf = (text: string) =>
  createHash("sha256").update(text).digest("hex").slice(0, 16);

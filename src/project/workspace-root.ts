import { existsSync, lstatSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../draft/draft.ts";
import { applyChanges } from "../draft/transaction.ts";
import type { ProjectAnswers } from "../languages/language.ts";
import type { Workspace } from "../languages/workspace.ts";
import { settingsOf } from "../languages/workspace.ts";
import { replaceFile } from "../util/atomic-write.ts";
import { isFile } from "../util/files.ts";
import { sameData } from "../util/json.ts";

type Member = Pick<ProjectAnswers, "language" | "name">;

const bytesOf = (file: string) => (isFile(file) ? readFileSync(file) : undefined);

/** The root of a workspace that a new project joins, which can be put back as it was. */
export class WorkspaceRoot {
  readonly #workspace: Workspace;
  readonly #member: Member;
  readonly #saved = new Map<string, Buffer | undefined>();
  #wasInstalled = true;

  constructor(workspace: Workspace, member: Member) {
    this.#workspace = workspace;
    this.#member = member;
  }

  /** Call this before the first install. */
  join(changes: FileChange[]): void {
    const { root, installFiles, installFolder } = this.#workspace;
    applyChanges(root, changes);
    for (const path of [...installFiles, this.#member.language.manifest])
      this.#saved.set(path, bytesOf(join(root, path)));
    for (const { path, before } of changes)
      this.#saved.set(path, before === undefined ? undefined : Buffer.from(before));
    this.#wasInstalled = existsSync(join(root, installFolder));
  }

  /** Call this after the project's folder is removed. */
  restore(): void {
    const { root, installFolder } = this.#workspace;
    for (const [path, saved] of this.#saved) {
      const file = join(root, path);
      const now = bytesOf(file);
      if (!saved) rmSync(file, { force: true });
      else if (!now || !(saved.equals(now) || this.#isOwnersEdit(path, saved, now)))
        replaceFile(file, saved);
    }
    const installed = join(root, installFolder);
    if (!this.#wasInstalled) rmSync(installed, { recursive: true, force: true, maxRetries: 3 });
    for (const folder of [installed, join(installed, ".bin")]) {
      const link = join(folder, this.#member.name);
      if (!existsSync(link) && lstatSync(link, { throwIfNoEntry: false })) rmSync(link);
    }
  }

  /** An install may reformat the root's manifest, but does not change what it says. */
  #isOwnersEdit(path: string, saved: Buffer, now: Buffer): boolean {
    const { manifest, manifestData } = this.#member.language;
    const dataOf = (bytes: Buffer) =>
      settingsOf(() => manifestData(new TextDecoder().decode(bytes)));
    return path === manifest && !sameData(dataOf(saved), dataOf(now));
  }
}

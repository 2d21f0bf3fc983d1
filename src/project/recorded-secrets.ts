// The secrets' names in the project's record, which stay known whatever becomes of its settings module.

import { addItem, addKey } from "../config/toml-splice.ts";
import {
  MANIFEST,
  PYPROJECT,
  readPackageJson,
  readPyproject,
  setInJson,
} from "../generate/manifest.ts";
import type { ProjectDraft } from "../generate/target.ts";
import type { LanguageId, ProjectRecord } from "../languages/project.ts";

const TOML_PATH = ["tool", "create-mcp-server", "secrets"];

interface Store {
  read(target: ProjectDraft): ProjectRecord | undefined;
  add(target: ProjectDraft, name: string): void;
}

const STORES: Record<LanguageId, Store> = {
  typescript: {
    read: (target) => readPackageJson(target).createMcpServer,
    add: (target, name) =>
      setInJson(
        target,
        MANIFEST,
        ["createMcpServer", "secrets"],
        [...recordedSecrets(target), name],
      ),
  },
  python: {
    read: (target) => readPyproject(target).tool?.["create-mcp-server"],
    add(target, name) {
      const text = target.draft.read(PYPROJECT) ?? "";
      const isFirst = this.read(target)?.secrets === undefined;
      const edited = isFirst ? addKey(text, TOML_PATH, [name]) : addItem(text, TOML_PATH, name);
      if (edited) target.draft.write(PYPROJECT, edited);
      else target.draft.conflict(PYPROJECT, `has a ${TOML_PATH.join(".")} that is not a list`);
    },
  },
};

export function recordedSecrets(target: ProjectDraft): string[] {
  const names = [STORES[target.language].read(target)?.secrets].flat();
  return names.filter((name) => typeof name === "string");
}

export function recordSecrets(target: ProjectDraft, names: string[]): void {
  const recorded = new Set(recordedSecrets(target));
  for (const name of new Set(names))
    if (!recorded.has(name)) STORES[target.language].add(target, name);
}

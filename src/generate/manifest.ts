// Reads a project's manifest, and changes it by splicing, so that its owner's layout stays.

import { ConfigSyntaxError } from "../config/format.ts";
import { setValue } from "../config/json.ts";
import { type Pyproject, parsePyproject } from "../languages/python/open.ts";
import { type PackageJson, parsePackageJson } from "../languages/typescript/open.ts";
import type { ProjectDraft } from "./target.ts";

export const MANIFEST = "package.json";
export const PYPROJECT = "pyproject.toml";

export function readPackageJson({ draft }: ProjectDraft): PackageJson {
  return parsePackageJson(draft.read(MANIFEST) ?? "{}", MANIFEST);
}

export function readPyproject({ draft }: ProjectDraft): Pyproject {
  return parsePyproject(draft.read(PYPROJECT) ?? "", PYPROJECT);
}

export function setInJson(
  { draft }: ProjectDraft,
  path: string,
  keys: string[],
  value: unknown,
): void {
  try {
    draft.write(path, setValue(draft.read(path) ?? "", keys, value));
  } catch (error) {
    if (!(error instanceof ConfigSyntaxError)) throw error;
    draft.conflict(path, error.message);
  }
}

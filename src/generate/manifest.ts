// Reads a project's manifest, and changes it by splicing, so that its owner's layout stays.
import { TextFault } from "../config/format.ts";
import { setValue } from "../config/json.ts";
import { type PackageJson, parsePackageJson } from "../languages/node.ts";
import { type Pyproject, parsePyproject } from "../languages/python.ts";
import type { Target } from "./target.ts";

export const MANIFEST = "package.json";
export const PYPROJECT = "pyproject.toml";

export function readPackageJson({ draft }: Target): PackageJson {
  return parsePackageJson(draft.read(MANIFEST) ?? "{}", MANIFEST);
}

export function readPyproject({ draft }: Target): Pyproject {
  return parsePyproject(draft.read(PYPROJECT) ?? "", PYPROJECT);
}

export function setInJson({ draft }: Target, path: string, keys: string[], value: unknown): void {
  try {
    draft.write(path, setValue(draft.read(path) ?? "", keys, value));
  } catch (error) {
    if (!(error instanceof TextFault)) throw error;
    draft.conflict(path, error.message);
  }
}

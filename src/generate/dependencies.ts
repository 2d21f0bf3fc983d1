// Adds tested versions to a project's dependencies, and leaves those that its owner has.

import { addItem } from "../config/toml-splice.ts";
import { readTemplate } from "../draft/templates.ts";
import { normalizedName } from "../languages/python/venv.ts";
import { type PackageJson, parsePackageJson } from "../languages/typescript/open.ts";
import { MANIFEST, PYPROJECT, readPackageJson, readPyproject, setInJson } from "./manifest.ts";
import type { ProjectDraft } from "./target.ts";

/** Adds what the package.json in a template's folder depends on, and says whether any was new. */
export function addNodeDependencies(target: ProjectDraft, folder: string): boolean {
  const tested: PackageJson = JSON.parse(readTemplate(`${folder}/package.json`));
  const { dependencies = {}, devDependencies = {} } = readPackageJson(target);
  const missing = Object.entries(tested.dependencies ?? {}).filter(([name]) => !dependencies[name]);
  for (const [name, version] of missing) {
    // One that was only for development is now needed in production too.
    setInJson(target, MANIFEST, ["dependencies", name], devDependencies[name] ?? version);
    if (devDependencies[name]) setInJson(target, MANIFEST, ["devDependencies", name], undefined);
  }
  if (missing.length === 0) return false;
  if (target.packageManager === "npm") lockTestedVersions(target, folder);
  else holdBack(target, tested.resolutions);
  return true;
}

/** The other managers take an indirect dependency's newest version, even if it needs a newer Node. */
function holdBack(target: ProjectDraft, versions: Record<string, string> = {}): void {
  const { resolutions } = readPackageJson(target);
  for (const [name, version] of Object.entries(versions))
    if (!resolutions?.[name]) setInJson(target, MANIFEST, ["resolutions", name], version);
}

/** So that `npm ci` works before any install, and indirect dependencies are the tested ones. */
function lockTestedVersions(target: ProjectDraft, folder: string): void {
  const path = "package-lock.json";
  const text = target.draft.read(path);
  if (text === undefined) return;
  const { packages } = parsePackageJson(text, path) as { packages?: Record<string, object> };
  if (!packages) return;
  const { dependencies, devDependencies } = readPackageJson(target);
  const merged = {
    ...JSON.parse(readTemplate(`${folder}/${path}`)).packages,
    ...packages,
    "": { ...packages[""], dependencies, devDependencies },
  };
  setInJson(target, path, ["packages"], merged);
}

/** Adds a distribution as requirements.in pins it, and says whether it was new. */
export function addPythonDependency(target: ProjectDraft, name: string): boolean {
  const { draft } = target;
  const isIt = (line: string) => normalizedName(line) === name;
  if (readPyproject(target).project?.dependencies?.some(isIt)) return false;
  const requirement = readTemplate("python/requirements.in").split("\n").find(isIt);
  const edited = addItem(draft.read(PYPROJECT) ?? "", ["project", "dependencies"], requirement);
  if (edited) draft.write(PYPROJECT, edited);
  else draft.conflict(PYPROJECT, `has no list of dependencies under [project], for ${requirement}`);
  return true;
}

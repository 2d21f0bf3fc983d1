// Adds to a project's manifest by splicing, so that its owner's layout and versions stay.
import { TextFault } from "../config/format.ts";
import { setValue } from "../config/json.ts";
import { addItem } from "../config/toml-splice.ts";
import { type PackageJson, parsePackageJson } from "../languages/node.ts";
import { parsePyproject } from "../languages/python.ts";
import { normalizedName } from "../languages/python-install.ts";
import { readTemplate } from "../scaffold/render.ts";
import type { Target } from "./target.ts";

export const MANIFEST = "package.json";

export function readPackageJson({ draft }: Target): PackageJson {
  return parsePackageJson(draft.read(MANIFEST) ?? "{}", MANIFEST);
}

export function setInJson({ draft }: Target, path: string, keys: string[], value: unknown): void {
  try {
    draft.write(path, setValue(draft.read(path) ?? "", keys, value));
  } catch (error) {
    if (!(error instanceof TextFault)) throw error;
    draft.conflict(path, error.message);
  }
}

/** Adds what the package.json in a template's folder depends on, and says whether any was new. */
export function addNodeDependencies(target: Target, folder: string): boolean {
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
function holdBack(target: Target, versions: Record<string, string> = {}): void {
  const { resolutions } = readPackageJson(target);
  for (const [name, version] of Object.entries(versions))
    if (!resolutions?.[name]) setInJson(target, MANIFEST, ["resolutions", name], version);
}

/** So that `npm ci` works before any install, and indirect dependencies are the tested ones. */
function lockTestedVersions(target: Target, folder: string): void {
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
export function addPythonDependency({ draft }: Target, name: string): boolean {
  const path = "pyproject.toml";
  const text = draft.read(path) ?? "";
  const isIt = (line: string) => normalizedName(line) === name;
  if (parsePyproject(text, path).project?.dependencies?.some(isIt)) return false;
  const requirement = readTemplate("python/requirements.in").split("\n").find(isIt);
  const edited = addItem(text, ["project", "dependencies"], requirement);
  if (edited) draft.write(path, edited);
  else draft.conflict(path, `has no list of dependencies under [project], for ${requirement}`);
  return true;
}

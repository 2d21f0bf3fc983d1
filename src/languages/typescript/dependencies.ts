import { join, relative, sep } from "node:path";
import { setInJson } from "../../config/draft-json.ts";
import { readTemplate } from "../../draft/templates.ts";
import type { Project } from "../language.ts";
import { PACKAGE_JSON, type PackageJson, parsePackageJson, readPackageJson } from "./manifest.ts";
import { addPnpmSetting } from "./pnpm-settings.ts";
import { usesModernYarn } from "./workspace.ts";

/** Adds what the package.json in a template's folder depends on, and says whether any was new. */
export function addNodeDependencies(
  project: Project,
  folder: string,
  unwanted: string[] = [],
): boolean {
  const tested: PackageJson = JSON.parse(readTemplate(`${folder}/package.json`));
  const { dependencies = {}, devDependencies = {} } = readPackageJson(project);
  const missing = Object.entries(tested.dependencies ?? {}).filter(
    ([name]) => !dependencies[name] && !unwanted.includes(name),
  );
  for (const [name, version] of missing) {
    // One that was only for development is now needed in production too.
    setInJson(
      project.draft,
      PACKAGE_JSON,
      ["dependencies", name],
      devDependencies[name] ?? version,
    );
    if (devDependencies[name])
      setInJson(project.draft, PACKAGE_JSON, ["devDependencies", name], undefined);
  }
  if (missing.length === 0) return false;
  if (project.packageManager === "npm" && !project.workspace) lockTestedVersions(project, folder);
  else holdBack(project, tested.resolutions);
  if (project.workspace) sortDependencies(project);
  return true;
}

/** Monorepos often check that order during their install. */
function sortDependencies(project: Project): void {
  const listed = Object.entries(readPackageJson(project).dependencies ?? {});
  const sorted = listed.sort(([a], [b]) => a.localeCompare(b, "en"));
  for (const [name, range] of sorted) {
    // Taken out first, so that it goes to the end.
    setInJson(project.draft, PACKAGE_JSON, ["dependencies", name], undefined);
    setInJson(project.draft, PACKAGE_JSON, ["dependencies", name], range);
  }
}

/** The other managers take an indirect dependency's newest version, even if it needs a newer Node. */
function holdBack(project: Project, versions: Record<string, string> = {}): void {
  const { draft, packageManager, workspace } = project;
  if (workspace && packageManager === "yarn" && !usesModernYarn(workspace.root)) {
    holdBackInRoot(project, workspace.root, versions);
    return;
  }
  // Only a workspace's root can override a version, and that would bind every member.
  const field = workspace ? "dependencies" : "resolutions";
  const listed = readPackageJson(project)[field];
  for (const [name, version] of Object.entries(versions)) {
    if (packageManager === "pnpm" && !workspace) addPnpmSetting(draft, "overrides", name, version);
    else if (!listed?.[name]) setInJson(draft, PACKAGE_JSON, [field, name], version);
  }
}

/** Yarn 1 passes over a direct dependency's version, and then fails if the newest needs a newer Node. */
function holdBackInRoot(project: Project, root: string, versions: Record<string, string>): void {
  const path = relative(project.dir, join(root, PACKAGE_JSON)).replaceAll(sep, "/");
  const { name: member } = readPackageJson(project);
  for (const [name, version] of Object.entries(versions))
    setInJson(project.draft, path, ["resolutions", `**/${member}/**/${name}`], version);
}

/** So that `npm ci` works before any install, and indirect dependencies are the tested ones. */
function lockTestedVersions(project: Project, folder: string): void {
  const path = "package-lock.json";
  const text = project.draft.read(path);
  if (text === undefined) return;
  const { packages } = parsePackageJson(text, path) as { packages?: Record<string, object> };
  if (!packages) return;
  const { dependencies, devDependencies } = readPackageJson(project);
  const merged = {
    ...JSON.parse(readTemplate(`${folder}/${path}`)).packages,
    ...packages,
    "": { ...packages[""], dependencies, devDependencies },
  };
  setInJson(project.draft, path, ["packages"], merged);
}

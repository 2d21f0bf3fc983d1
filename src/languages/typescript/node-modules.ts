// Lays out the installed production dependencies as a plain tree, whatever installed them. Copying
// them needs no network, and gives the very versions that the project was tested with.

import { readdirSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { CliError } from "../../util/errors.ts";
import { findUp, readText } from "../../util/files.ts";
import type { Project } from "../language.ts";
import type { BundleFiles } from "../published-files.ts";
import { readPackageJson } from "./manifest.ts";

/** A cycle through two versions of one package has no plain tree. */
const MAX_NESTING = 20;

const LOCAL_RANGE = /^(workspace|catalog|link|portal|file):/;

const NEVER_RUN = /\.(d\.[cm]?ts|[cm]?[jt]s\.map)$|^\.env(\.|$)/;

/** From each package's folder in the bundle to its real folder. */
export function productionPackages(dir: string): Map<string, string> {
  const placed = new Map<string, string>();
  const folderOf = (chain: string[]) => chain.map((name) => `node_modules/${name}`).join("/");
  const queue = [{ chain: [] as string[], source: dir }];

  for (const { chain, source } of queue) {
    for (const [name, found] of installedDependencies(source)) {
      // What Node would find from here: the nearest first.
      const visible = [...chain, name]
        .map((_, depth) => placed.get(folderOf([...chain.slice(0, depth), name])))
        .findLast(Boolean);
      if (visible === found) continue;
      const at = visible ? [...chain, name] : [name];
      if (at.length > MAX_NESTING)
        throw new CliError("dependency-cycle", `Versions of ${name} depend on each other.`);
      placed.set(folderOf(at), found);
      queue.push({ chain: at, source: found });
    }
  }
  return placed;
}

function installedDependencies(dir: string): [name: string, folder: string][] {
  const manifest = JSON.parse(readText(join(dir, "package.json")));
  const { dependencies, optionalDependencies = {}, peerDependencies = {} } = manifest;
  // An optional peer that is installed may be there only for development.
  const peers = Object.keys(peerDependencies).filter(
    (name) => !manifest.peerDependenciesMeta?.[name]?.optional,
  );
  const names = new Set([...Object.keys({ ...dependencies, ...optionalDependencies }), ...peers]);
  return [...names].flatMap((name) => {
    const found = findUp(dir, join("node_modules", name, "package.json"));
    if (found) return [[name, realpathSync(join(found, ".."))]];
    if (name in optionalDependencies || name in peerDependencies) return [];
    throw new CliError("dependency-missing", `${name}, which ${dir} needs, is not installed.`, {
      hint: "Install the project's dependencies, then run this again.",
    });
  });
}

/** Whether it is a working copy, linked in from a workspace, and not a published package. */
export function isLinked(folder: string): boolean {
  return !folder.split(sep).includes("node_modules");
}

export function nodeWorkspaceDependencies(project: Project): string[] {
  if (!project.workspace) return [];
  const { dependencies, devDependencies } = readPackageJson(project);
  return Object.entries({ ...dependencies, ...devDependencies })
    .filter(([name, range]) => {
      const found = findUp(project.dir, join("node_modules", name));
      return LOCAL_RANGE.test(range) || (found && isLinked(realpathSync(found)));
    })
    .map(([name]) => name);
}

export function addInstalledFiles(contents: BundleFiles, path: string, folder: string): void {
  const walk = (at: string, dir: string) => {
    for (const entry of readdirSync(dir, { withFileTypes: true })) {
      const [inner, file] = [`${at}/${entry.name}`, join(dir, entry.name)];
      if (entry.isFile() && !NEVER_RUN.test(entry.name)) contents.set(inner, file);
      else if (entry.isDirectory() && inner !== `${path}/node_modules`) walk(inner, file);
    }
  };
  walk(path, folder);
}

import { join } from "node:path";
import { replaceFile } from "../../util/atomic-write.ts";
import { isFile, readText } from "../../util/files.ts";
import { sameData } from "../../util/json.ts";
import type { PackageJson } from "./open.ts";

const FLAGS = [
  ...["--include=dev", "--no-audit", "--no-fund", "--no-update-notifier"],
  // By default npm retries a refused connection for over a minute.
  ...["--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000"],
];

/** Version 0.1.0 left these in a project's lock file when it was killed during an install. */
const PLACEHOLDER_ADDRESS = /,\s*"resolved": "https:\/\/registry\.invalid\/[^"]*"/g;

/** The flags for `npm install`. npm rewrites a lock file in place, so it does that only if it must. */
export function npmInstallFlags(dir: string, manifest: PackageJson): string[] {
  const file = join(dir, "package-lock.json");
  if (!manifest.createMcpServer || !isFile(file)) return FLAGS;
  const saved = readText(file);
  const lock = saved.replace(PLACEHOLDER_ADDRESS, "");
  if (lock !== saved) replaceFile(file, lock);
  return isUpToDate(lock, manifest) ? [...FLAGS, "--no-save"] : FLAGS;
}

function isUpToDate(lock: string, manifest: PackageJson): boolean {
  try {
    const root: PackageJson = JSON.parse(lock).packages[""];
    return (["dependencies", "devDependencies"] as const).every((key) =>
      sameData(root[key], manifest[key]),
    );
  } catch {
    // npm repairs a lock file that has merge conflicts.
    return false;
  }
}

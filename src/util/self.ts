import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import type { Host } from "./host.ts";
import { findAllOnPath } from "./path-lookup.ts";
import { shellLine } from "./shell.ts";

export const NAME = manifest.name;
export const VERSION = manifest.version;

// This file and the bundle, in dist/chunks/, both lie two folders below it.
export const PACKAGE_ROOT = fileURLToPath(new URL("../..", import.meta.url));

const SCRIPT_IN_SHIM = /"(?:%~?dp0%?|\$basedir)[\\/]([^"\n]+\.js)"/;

/** A line that runs this same program again with `args`, however it was started. */
export function selfCommand(host: Host, args: string[]): string {
  return shellLine([...invocation(host), ...args], host.platform, host.env);
}

function invocation(host: Host): string[] {
  if (/[\\/]_npx[\\/]/.test(PACKAGE_ROOT)) {
    const { dependencies } = JSON.parse(
      readFileSync(join(PACKAGE_ROOT, "../../package.json"), "utf8"),
    );
    // A tarball or a Git address is not what the bare name would fetch.
    if (/^[\^~]?\d/.test(dependencies?.[NAME] ?? "")) return ["npx", NAME];
  }
  const script = join(PACKAGE_ROOT, manifest.bin["create-mcp-server"]);
  const [onPath] = findAllOnPath(NAME, host).filter((path) => !/node_modules[\\/]\.bin/.test(path));
  return onPath && scriptBehind(onPath) === script ? [NAME] : ["node", script];
}

/** A global command is a link to its script, or a shim that names it, as always on Windows. */
function scriptBehind(command: string): string {
  const path = realpathSync(command);
  try {
    const named = readFileSync(path, "utf8").match(SCRIPT_IN_SHIM)?.[1];
    return named ? realpathSync(join(dirname(path), ...named.split(/[\\/]/))) : path;
  } catch {
    // It is another installation's, and broken.
    return path;
  }
}

import which from "which";
import type { Host } from "./host.ts";

/** Every executable of that name on the host's PATH, in order, with no link resolved. */
export function findAllOnPath(command: string, host: Host): string[] {
  // An empty path would make `which` fall back to this process's own.
  const path = host.env.PATH || host.env.Path || "\0";
  return [...(which.sync(command, { path, all: true, nothrow: true }) ?? [])];
}

export function findOnPath(command: string, host: Host): string | undefined {
  return findAllOnPath(command, host)[0];
}

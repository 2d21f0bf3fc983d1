// The relay's command line. Clients' configs hold it, so every later release must read it.

import type { StdioEntry } from "../server/entry.ts";

const RELAY_SCRIPT = /[\\/]relay[\\/]mcp-relay\.cjs$/;

export interface Watch {
  /** The folder in which a save counts. */
  dir: string;
  /** Whether the build script of its package.json must run after a save. */
  build: boolean;
}

/** How an entry runs the relay. */
export interface Relay extends Watch {
  node: string;
  script: string;
}

export function throughRelay(server: StdioEntry, { node, script, dir, build }: Relay): StdioEntry {
  const own = [script, ...(build ? ["--build"] : []), dir];
  return { ...server, command: node, args: [...own, "--", server.command, ...server.args] };
}

/** The server that an entry runs, and the relay before it if there is one. */
export function behindRelay(entry: StdioEntry): { server: StdioEntry; relay?: Relay } {
  const [script = "", ...words] = entry.args;
  const build = words[0] === "--build";
  const [dir, separator, command, ...args] = words.slice(build ? 1 : 0);
  if (!RELAY_SCRIPT.test(script) || !dir || separator !== "--" || !command)
    return { server: entry };
  return {
    server: { ...entry, command, args },
    relay: { node: entry.command, script, dir, build },
  };
}

import { homedir } from "node:os";

export type Variables = Record<string, string | undefined>;

/** The machine, passed in so that Windows and macOS behaviour can be tested anywhere. */
export interface Host {
  platform: NodeJS.Platform;
  home: string;
  env: Variables;
  cwd: string;
  /** The Node executable that is running us. */
  execPath: string;
}

/** What anything that starts a process or waits needs. `signal` aborts on Ctrl-C. */
export interface Runtime {
  host: Host;
  signal: AbortSignal;
}

export function currentHost(): Host {
  const { platform, env, execPath } = process;
  return { platform, home: homedir(), env, cwd: process.cwd(), execPath };
}

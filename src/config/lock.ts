import { basename, dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { CliError, systemCodeOf } from "../errors.ts";
import { realPathOf } from "./disk.ts";

/** Claude Code takes over an abandoned lock after about as long. */
const STALE_MS = 10_000;
const PATIENCE_MS = 60_000;

// Node ignores this signal, so that a write past a size limit fails as on a full disk.
// proper-lockfile would make it fatal again, unless it has another listener.
process.on("SIGXFSZ", () => {});

/** Runs `work` while holding the folder `<file>.lock`, which Claude Code takes and respects too. */
export async function withLock<Result>(
  path: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  // Others may lock a link or what it points to.
  const names = new Set([join(realPathOf(dirname(path)), basename(path)), realPathOf(path)]);
  const releases: (() => void)[] = [];
  try {
    for (const name of names) releases.push(await acquire(name, name === realPathOf(path), signal));
    return await work();
  } finally {
    await Promise.allSettled(releases.map(async (release) => release()));
  }
}

async function acquire(path: string, required: boolean, signal: AbortSignal) {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    signal.throwIfAborted();
    try {
      // A lock that was lost needs no action: the file is compared again before it is replaced.
      return lockfile.lockSync(path, { realpath: false, stale: STALE_MS, onCompromised() {} });
    } catch (error) {
      if (systemCodeOf(error) === "ELOCKED") await delay(10 + Math.random() * 60);
      else if (required) throw error;
      // A link may lie in a folder that nobody can write to, or lock in.
      else return () => {};
    }
  }
  throw new CliError("config-locked", `Another program has kept ${path} locked for a minute.`, {
    hint: `Close it and try again. The lock is the folder ${path}.lock`,
  });
}

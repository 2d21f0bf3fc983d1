import { basename, dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { CliError, systemCodeOf } from "./errors.ts";
import { realPathOf } from "./files.ts";

/** Claude Code takes over an abandoned lock after about as long. */
const STALE_MS = 10_000;
const CONFIG_TIMEOUT_MS = 60_000;
/** Long enough for another run to install its dependencies. */
const PROJECT_TIMEOUT_MS = 600_000;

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
    for (const name of names) {
      const release = await acquire(name, CONFIG_TIMEOUT_MS, signal).catch((error) => {
        // A link may lie in a folder that nobody can write to, or lock in.
        if (name === realPathOf(path) || error instanceof CliError) throw error;
        return () => {};
      });
      if (!release) {
        throw new CliError(
          "config-locked",
          `Another program has kept ${name} locked for a minute.`,
          {
            hint: `Close it and try again. The lock is the folder ${name}.lock`,
          },
        );
      }
      releases.push(release);
    }
    return await work();
  } finally {
    await releaseAll(releases);
  }
}

/** Runs `work` while no other run of this program changes the project. */
export async function withProjectLock<Result>(
  dir: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const release = await acquire(join(dir, ".create-mcp-server"), PROJECT_TIMEOUT_MS, signal);
  if (!release) {
    throw new CliError("project-locked", `Another run has been changing ${dir} for ten minutes.`, {
      hint: "Let it finish or stop it, then try again.",
    });
  }
  try {
    return await work();
  } finally {
    await releaseAll([release]);
  }
}

/** Releasing a lock that was lost throws, and must not hide what the work did. */
async function releaseAll(releases: (() => void)[]): Promise<void> {
  await Promise.allSettled(releases.map(async (release) => release()));
}

/** Gives the function that releases the lock, or nothing if it stayed taken. */
async function acquire(path: string, timeoutMs: number, signal: AbortSignal) {
  const deadline = Date.now() + timeoutMs;
  while (Date.now() < deadline) {
    signal.throwIfAborted();
    try {
      // A lock that was lost needs no action: each file is compared again before it is replaced.
      return lockfile.lockSync(path, { realpath: false, stale: STALE_MS, onCompromised() {} });
    } catch (error) {
      if (systemCodeOf(error) !== "ELOCKED") throw error;
      await delay(10 + Math.random() * 60);
    }
  }
  return undefined;
}

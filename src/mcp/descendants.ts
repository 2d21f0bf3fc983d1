// A server can start a process outside its own group, where `killTree` does not reach.

import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { descendantFinder } from "./windows-descendants.ts";

const MARK = "CREATE_MCP_SERVER_PROBE";

/** Only Linux shows other processes' variables so. */
const processIds = () =>
  existsSync("/proc/self/environ") ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];

interface Descendants {
  /** Variables for the server. */
  env: Record<string, string>;
  /** Call this before asking the server to end. */
  note?(server: number): Promise<void>;
  /** Call this once the server has ended. */
  endAll(server: number): void | Promise<void>;
}

/** For a server that is about to start: a way to end whatever it starts in turn. */
export function markDescendants(): Descendants {
  return process.platform === "win32" ? byParent() : byVariable();
}

function byParent(): Descendants {
  const find = descendantFinder();
  let found: Promise<number[]> | undefined;
  return {
    env: {},
    // Once a process between the server and a helper has ended, nothing links the two.
    async note(server) {
      found ??= find(server, false);
      await found;
    },
    async endAll(server) {
      found ??= find(server, true);
      for (const pid of await found) {
        try {
          process.kill(pid);
        } catch {
          // It has ended.
        }
      }
    },
  };
}

function byVariable(): Descendants {
  const id = randomUUID();
  const earlier = new Set(processIds());
  const endMarked = (pid: string) => {
    try {
      if (readFileSync(`/proc/${pid}/environ`).includes(id)) process.kill(Number(pid), "SIGKILL");
    } catch {
      // It has ended, or belongs to another user.
    }
  };
  return {
    env: { [MARK]: id },
    endAll(): void {
      for (const pid of processIds()) if (!earlier.has(pid)) endMarked(pid);
    },
  };
}

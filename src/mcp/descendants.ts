// A server can start a process outside its own group, where `killTree` does not reach.

import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";

const MARK = "CREATE_MCP_SERVER_PROBE";

/** Only Linux shows other processes' variables so. */
const processIds = () =>
  existsSync("/proc/self/environ") ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];

/** A variable for a server that is about to start, and a way to end whatever has inherited it. */
export function markDescendants() {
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

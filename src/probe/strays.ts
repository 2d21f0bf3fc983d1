// A server can start a process outside its own group, where `killTree` does not reach.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";

const MARK = "CREATE_MCP_SERVER_PROBE";

/** A variable for a server, and a way to end whatever has inherited it. That needs Linux's /proc. */
export function markDescendants() {
  const id = randomUUID();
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
      if (process.platform !== "linux") return;
      for (const name of readdirSync("/proc")) if (/^\d+$/.test(name)) endMarked(name);
    },
  };
}

import { spawnSync } from "node:child_process";
import { execa, type Options, type ResultPromise } from "execa";
import type { Runtime, Variables } from "./host.ts";

const WINDOWS = process.platform === "win32";

/** Starts a process in a group of its own, so that `killTree` reaches all that it starts. */
export function startProcess(
  command: string,
  args: string[],
  options: Options & { cwd: string; env: Variables },
): ResultPromise {
  const child: ResultPromise = execa(command, args, {
    ...options,
    extendEnv: false,
    reject: false,
    detached: !WINDOWS,
    windowsHide: true,
  });
  const kill = () => killTree(child.pid);
  process.once("exit", kill);
  child.once("exit", () => {
    process.off("exit", kill);
    // What it left running would keep our pipes open. On Windows the id is no longer ours.
    if (!WINDOWS) kill();
  });
  return child;
}

export function killTree(pid: number | undefined, signal: NodeJS.Signals = "SIGKILL"): void {
  if (pid === undefined) return;
  if (WINDOWS) {
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}

interface ProcessResult {
  ok: boolean;
  stdout: string;
  /** Both streams in order, or why the program could not start. */
  output: string;
}

/** Runs a program to its end with no stdin. On Ctrl-C it throws once the program is gone. */
export async function runProcess(
  command: string,
  args: string[],
  { host, signal }: Runtime,
  { cwd = host.cwd, env = {} }: { cwd?: string; env?: Variables } = {},
): Promise<ProcessResult> {
  signal.throwIfAborted();
  const child = startProcess(command, args, {
    cwd,
    env: { ...host.env, ...env },
    stdin: "ignore",
    all: true,
  });
  const cancel = () => killTree(child.pid);
  signal.addEventListener("abort", cancel);
  const result = await child;
  signal.removeEventListener("abort", cancel);
  signal.throwIfAborted();
  return {
    ok: !result.failed,
    stdout: String(result.stdout ?? ""),
    output: String(result.all || result.shortMessage || ""),
  };
}

import { spawnSync } from "node:child_process";
import type { Readable } from "node:stream";
import { execa, type Options, type ResultPromise } from "execa";
import type { Runtime, Variables } from "./host.ts";
import { programPath, systemProgram } from "./path-lookup.ts";
import { mergeVariables } from "./variables.ts";

const WINDOWS = process.platform === "win32";
/** How long the pipes of a process that has ended get to drain. */
const DRAIN_MS = 1000;
/** Or cmd.exe, which runs npm's shims, would take `node` from the current folder. */
const PATH_ONLY = WINDOWS ? { NoDefaultCurrentDirectoryInExePath: "1" } : {};

/** Starts a process in a group of its own, so that `killTree` reaches all that it starts. */
export function startProcess(
  command: string,
  args: string[],
  options: Options & { cwd: string; env: Variables },
): ResultPromise {
  const env = mergeVariables(process.platform, options.env);
  const child: ResultPromise = execa(programPath(command, env), args, {
    ...options,
    env,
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
    // A process that is out of our reach may hold them too. Ending them keeps what they have buffered.
    const endPipes = () => {
      for (const pipe of [child.stdout, child.stderr]) if (pipe) stopWaitingFor(pipe);
    };
    setTimeout(() => setImmediate(endPipes), DRAIN_MS).unref();
  });
  return child;
}

function stopWaitingFor(pipe: Readable): void {
  if (pipe.destroyed) return;
  pipe.once("end", () => pipe.destroy());
  pipe.push(null);
}

export function killTree(pid: number | undefined, signal: NodeJS.Signals = "SIGKILL"): void {
  if (pid === undefined) return;
  if (WINDOWS) {
    spawnSync(systemProgram("taskkill.exe"), ["/pid", String(pid), "/t", "/f"], {
      windowsHide: true,
    });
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
    env: mergeVariables(host.platform, host.env, PATH_ONLY, env),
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

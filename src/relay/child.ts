// A process that the relay has started, with all that it starts in turn.

import { type ChildProcessWithoutNullStreams, type SpawnOptions, spawn } from "node:child_process";
import { join } from "node:path";
import type { Writable } from "node:stream";

const WINDOWS = process.platform === "win32";
const KEPT_OUTPUT_LENGTH = 64 * 1024;
/** After the end of its input, a server gets this long before it is asked to end. */
const TERMINATE_MS = 1500;
/** A generated server allows its shutdown five seconds. */
const KILL_MS = 6000;
/** How long the pipes of a process that has ended get to drain. */
const DRAIN_MS = 500;

export class Child {
  static readonly running = new Set<Child>();

  readonly process: ChildProcessWithoutNullStreams;
  /** Gives the exit status. */
  readonly ended: Promise<number>;
  /** The last of what it has logged. */
  output = "";
  readonly #log: Writable;
  #isStopping = false;

  constructor(command: string, args: string[], log: Writable, options: SpawnOptions = {}) {
    this.#log = log;
    this.process = spawn(command, args, {
      ...options,
      stdio: "pipe",
      detached: !WINDOWS,
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    Child.running.add(this);
    // A write to a process that has ended fails, and `ended` reports that.
    this.process.stdin.on("error", () => {});
    this.process.stderr.setEncoding("utf8").on("data", (text: string) => this.log(text));
    this.ended = new Promise<number>((resolve) => {
      this.process.on("error", (error) => {
        this.log(`${error.message}\n`);
        resolve(1);
      });
      this.process.on("exit", (status) => {
        // On Windows the id is no longer ours.
        if (!WINDOWS) this.kill();
        setTimeout(resolve, DRAIN_MS, status ?? 1);
      });
      this.process.on("close", (status) => resolve(status ?? 1));
    }).finally(() => Child.running.delete(this));
  }

  log(text: string): void {
    this.output = (this.output + text).slice(-KEPT_OUTPUT_LENGTH);
    this.#log.write(text);
  }

  /** Ends it as a client would: by the end of its input, and then by signals. */
  stop(): Promise<number> {
    if (this.#isStopping) return this.ended;
    this.#isStopping = true;
    this.process.stdin.end();
    const timers = [setTimeout(() => this.kill(), KILL_MS)];
    if (!WINDOWS) timers.push(setTimeout(() => this.kill("SIGTERM"), TERMINATE_MS));
    return this.ended.finally(() => timers.forEach(clearTimeout));
  }

  kill(signal: NodeJS.Signals = "SIGKILL"): void {
    const { pid, exitCode } = this.process;
    if (pid === undefined || !Child.running.has(this)) return;
    if (WINDOWS) {
      if (exitCode !== null) return;
      const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
      const alone = () => this.process.kill();
      spawn(taskkill, ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true })
        .on("error", alone)
        .on("exit", alone);
      return;
    }
    try {
      process.kill(-pid, signal);
    } catch {
      // The group has already ended.
    }
  }
}

import { setTimeout as delay } from "node:timers/promises";
import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import type { StdioEntry } from "../server/entry.ts";
import type { LaunchEnvironment } from "../server/environment.ts";
import { killTree, startProcess } from "../util/process.ts";
import { mergeVariables } from "../util/variables.ts";
import { markDescendants } from "./descendants.ts";
import { LimitExceeded, MAX_LINE_LENGTH, MAX_OUTPUT, tooMuchOutput } from "./limits.ts";

const KEPT_STDERR_LENGTH = 16 * 1024;
const KEPT_STRAY_LINES = 5;
const KEPT_STRAY_LENGTH = 2000;
const GRACE_MS = 300;

/** What a server's process did besides speaking MCP. Bounded, whatever the server writes. */
export interface ProcessRecord {
  /** The end of stderr. */
  stderr: string;
  /** The first lines on stdout that were not JSON-RPC. */
  strayLines: string[];
  /** A line of either stream that it left open, as a question at a terminal would be. */
  openLine?: string;
  /** Set when the process ended, or could not start, before we closed it. */
  ending?: { status?: number; signal?: string; spawnError?: string };
}

/** All that is kept of what it wrote besides MCP. */
export function outputOf({ strayLines, stderr }: ProcessRecord): string {
  // What is left of a secret that was cut in two could not be masked.
  const whole = stderr.length < KEPT_STDERR_LENGTH ? stderr : stderr.replace(/^\S+/, "");
  return [...strayLines, whole].join("\n").trim();
}

/** One transport for both SDK clients. Unlike theirs it sees raw stdout, and ends grandchildren. */
export class StdioTransport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  onerror?: (error: Error) => void;
  readonly record: ProcessRecord = { stderr: "", strayLines: [] };

  readonly #child;
  readonly #descendants = markDescendants();
  readonly #ended: Promise<void>;
  readonly #giveUp: (reason: Error) => void;
  #unfinishedLine = "";
  #received = 0;
  #closing: Promise<void> | undefined;

  /** The process starts at once, so that it boots while the SDK client is loading. */
  constructor(entry: StdioEntry, environment: LaunchEnvironment, giveUp: (reason: Error) => void) {
    const descendants = this.#descendants;
    const child = startProcess(entry.command, entry.args, {
      cwd: entry.cwd ?? environment.cwd,
      env: mergeVariables(process.platform, environment.env, entry.env, descendants.env),
      buffer: false,
    });
    this.#child = child;
    this.#giveUp = giveUp;
    let helpersEnded: void | Promise<void>;
    child.once("exit", () => {
      if (child.pid) helpersEnded = descendants.endAll(child.pid);
    });
    child.stdout?.setEncoding("utf8").on("data", (text: string) => this.#readStdout(text));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.record.stderr = (this.record.stderr + text).slice(-KEPT_STDERR_LENGTH);
    });
    this.#ended = child.then(async ({ exitCode, signal, code }) => {
      this.#keepStray(this.#unfinishedLine);
      if (!this.#closing) {
        this.record.ending =
          child.pid === undefined ? { spawnError: code } : { status: exitCode, signal };
      }
      this.onclose?.();
      await helpersEnded;
    });
  }

  /** What it last wrote without ending the line, unless that is the start of a message. */
  get openLine(): string | undefined {
    const { stderr } = this.record;
    const onStdout = this.#unfinishedLine.startsWith("{") ? "" : this.#unfinishedLine;
    const line = onStdout || stderr.slice(stderr.lastIndexOf("\n") + 1);
    return line.slice(0, KEPT_STRAY_LENGTH).trim() || undefined;
  }

  async start(): Promise<void> {
    if (this.record.ending) throw new Error("Connection closed");
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child.stdin?.write(`${JSON.stringify(message)}\n`);
  }

  /** Stops the server as the specification asks: close stdin, wait, then signal. */
  close(): Promise<void> {
    this.#closing ??= this.#stop();
    return this.#closing;
  }

  async #stop(): Promise<void> {
    const endsSoon = () =>
      Promise.race([this.#ended.then(() => true), delay(GRACE_MS, false, { ref: false })]);
    this.record.openLine = this.openLine;
    if (this.#descendants.note && this.#child.pid) await this.#descendants.note(this.#child.pid);
    this.#child.stdin?.end();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      if (await endsSoon()) return;
      killTree(this.#child.pid, signal);
    }
    // A process that left the group may still hold the pipes.
    this.#child.stdout?.destroy();
    this.#child.stderr?.destroy();
    await this.#ended;
  }

  #readStdout(text: string): void {
    this.#received += text.length;
    if (this.#received > MAX_OUTPUT) {
      this.#stopReading(tooMuchOutput());
      return;
    }
    const lines = text.split("\n");
    lines[0] = this.#unfinishedLine + lines[0];
    this.#unfinishedLine = lines.pop() ?? "";
    for (const line of lines) {
      const message = parseMessage(line);
      if (message) this.onmessage?.(message);
      else this.#keepStray(line);
    }
    if (this.#unfinishedLine.length > MAX_LINE_LENGTH) {
      this.#stopReading(
        new LimitExceeded(`it wrote a line of over ${MAX_LINE_LENGTH / 2 ** 20} MB`),
      );
    }
  }

  #stopReading(reason: LimitExceeded): void {
    this.#child.stdout?.pause();
    this.#giveUp(reason);
  }

  #keepStray(line: string): void {
    if (this.record.strayLines.length < KEPT_STRAY_LINES && line.trim()) {
      this.record.strayLines.push(line.trimEnd().slice(0, KEPT_STRAY_LENGTH));
    }
  }
}

function parseMessage(line: string): JSONRPCMessage | undefined {
  if (!line.includes('"jsonrpc"')) return undefined;
  try {
    const message = JSON.parse(line);
    return message.jsonrpc === "2.0" ? message : undefined;
  } catch {
    return undefined;
  }
}

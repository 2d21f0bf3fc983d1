// After a save, starts the new code beside the old, and changes over once it has answered.

import type { Backend } from "./backend.ts";
import { removeBytecode } from "./bytecode.ts";
import type { Child } from "./child.ts";
import type { Launcher } from "./launcher.ts";
import { lineOf } from "./messages.ts";
import type { Router } from "./router.ts";
import { HANDSHAKES } from "./session.ts";

/** Calls wait meanwhile, and many clients give up on one after a minute. */
const START_MS = 30_000;
const BUILD_MS = 120_000;
const HELD_BY_OLD_SERVER =
  /EADDRINUSE|address already in use|one usage of each socket|database is locked|could not set lock/i;

interface Reporter {
  log(text: string): void;
  /** A process's output, as it may be shown to a model. */
  excerpt(output: string): string;
}

export class Reloader {
  readonly #router: Router;
  readonly #launcher: Launcher;
  readonly #reporter: Reporter;
  readonly #changed = new Set<string>();
  #isWanted = false;
  #isRunning = false;
  #isClosed = false;
  #starting?: Child;

  constructor(router: Router, launcher: Launcher, reporter: Reporter) {
    this.#router = router;
    this.#launcher = launcher;
    this.#reporter = reporter;
  }

  get isRunning(): boolean {
    return this.#isRunning;
  }

  reload(changed: string[] = []): void {
    for (const file of changed) this.#changed.add(file);
    this.#isWanted = true;
    this.#starting?.kill();
    if (!this.#isRunning) void this.#run();
  }

  close(): void {
    this.#isClosed = true;
    this.#starting?.kill();
  }

  get #isOutdated(): boolean {
    return this.#isWanted || this.#isClosed;
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    this.#router.hold();
    await this.#handshakeAnswered();
    while (this.#isWanted && !this.#isClosed) {
      this.#isWanted = false;
      const started = Date.now();
      removeBytecode(this.#changed);
      this.#changed.clear();
      const outcome = await this.#buildAndStart().catch(String);
      if (typeof outcome !== "string") this.#changeOver(outcome, started);
      else if (!this.#isOutdated) this.#reportFailure(outcome);
    }
    this.#isRunning = false;
    if (this.#isClosed) return;
    this.#router.release();
    this.#launcher.prepareSpare();
  }

  /** A handshake that is under way decides what the new server must be told. */
  async #handshakeAnswered(): Promise<void> {
    const { current } = this.#router;
    const isOpening = () =>
      [...(current?.calls.values() ?? [])].some(({ method }) => HANDSHAKES.includes(method));
    while (current && current === this.#router.current && isOpening())
      await new Promise((resolve) => setTimeout(resolve, 20));
  }

  /** Gives the new server, or the output that says why there is none. */
  async #buildAndStart(): Promise<Backend | string> {
    const build = this.#launcher.build();
    if (build && (await this.#within(BUILD_MS, build, build.ended)) !== 0) return build.output;
    const outcome = await this.#start();
    const { current } = this.#router;
    if (typeof outcome !== "string" || !current || !HELD_BY_OLD_SERVER.test(outcome))
      return outcome;
    this.#reporter.log("The old server holds a port or a lock, so it stops first.");
    await current.retire();
    return this.#start();
  }

  async #start(): Promise<Backend | string> {
    if (this.#isOutdated) return "";
    const { current, session } = this.#router;
    const { handshake } = session;
    if (!handshake) {
      // There is no way to try the new server yet, so it must not meet the old one's port or lock.
      this.#router.current = undefined;
      await current?.retire();
      if (this.#isClosed) return "";
    }
    const child = this.#launcher.start();
    const backend = this.#router.attach(child);
    if (!handshake) return backend;
    const reply = await this.#within(START_MS, child, backend.ask(handshake));
    if (reply?.result && !this.#isOutdated) return backend;
    const status = await child.stop();
    const output = [child.output.trim(), reply?.error?.message].filter(Boolean).join("\n");
    return output || `It ended with status ${status}, and printed nothing.`;
  }

  async #within<Result>(ms: number, child: Child, work: Promise<Result>): Promise<Result> {
    this.#starting = child;
    const timer = setTimeout(() => {
      child.log(`It was stopped after ${ms / 1000} seconds without an answer.\n`);
      child.kill();
    }, ms);
    const result = await work;
    clearTimeout(timer);
    this.#starting = undefined;
    return result;
  }

  #changeOver(backend: Backend, started: number): void {
    const router = this.#router;
    const { session, current: old } = router;
    if (session.isLegacy) backend.write(lineOf({ method: "notifications/initialized" }));
    for (const setting of session.settings) void backend.ask(setting);
    for (const { request } of session.listens.values()) backend.write(lineOf(request));
    router.current = backend;
    router.failure = undefined;
    void old?.retire();
    for (const notification of session.listChanges()) router.send(notification);
    this.#reporter.log(`Reloaded in ${Date.now() - started} ms.`);
  }

  #reportFailure(output: string): void {
    const router = this.#router;
    const state = router.current
      ? "the code from before it is still running"
      : "nothing is running";
    const summary = `The server did not start after the last save, so ${state}.`;
    this.#reporter.log(summary);
    router.failure = `${summary} Correct this and save again:\n\n${this.#reporter.excerpt(output)}`;
    for (const notification of router.session.listChanges(["tools"])) router.send(notification);
  }
}

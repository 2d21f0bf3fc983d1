// One running version of the server, and the work that it still owes the client.

import type { Child } from "./child.ts";
import {
  type Id,
  lineOf,
  type Message,
  parseMessage,
  type Request,
  readLines,
} from "./messages.ts";

/** How long an old server waits for a person to answer a question that it asked. */
const QUESTION_MS = 10 * 60_000;

export class Backend {
  readonly child: Child;
  readonly calls = new Map<Id, Request>();
  /** In the modern era a call comes again with its answers, and a state that only its server reads. */
  readonly #questions = new Map<unknown, NodeJS.Timeout>();
  readonly #ownRequests = new Map<unknown, (reply: Message) => void>();
  #ownCount = 0;
  #isRetired = false;

  constructor(child: Child, onMessage: (message: Message, line: string) => void) {
    this.child = child;
    readLines(child.process.stdout, (line) => {
      const message = parseMessage(line);
      if (!message) return child.log(`${line}\n`);
      const resolve = message.method === undefined && this.#ownRequests.get(message.id);
      if (!resolve) return onMessage(message, line);
      this.#ownRequests.delete(message.id);
      resolve(message);
    });
  }

  write(line: string): void {
    this.child.process.stdin.write(`${line}\n`);
  }

  /** A request of the relay's own. Gives nothing if the server ends first. */
  ask(message: Message): Promise<Message | undefined> {
    const id = `relay:${this.#ownCount++}`;
    this.write(lineOf({ ...message, id }));
    return new Promise((resolve) => {
      this.#ownRequests.set(id, resolve);
      void this.child.ended.then(() => resolve(undefined));
    });
  }

  /** For a call that has been answered or cancelled. */
  settle(id: Id, requestState?: unknown): void {
    this.calls.delete(id);
    if (typeof requestState === "string") {
      this.takeQuestion(requestState);
      const expire = () => {
        this.takeQuestion(requestState);
        this.#stopIfDone();
      };
      this.#questions.set(requestState, setTimeout(expire, QUESTION_MS));
    }
    this.#stopIfDone();
  }

  /** Says whether this server asked the question, and no longer waits for its answer. */
  takeQuestion(requestState: unknown): boolean {
    clearTimeout(this.#questions.get(requestState));
    return this.#questions.delete(requestState);
  }

  /** Stops it once its calls have finished, since a server drops them at the end of its input. */
  retire(): Promise<number> {
    this.#isRetired = true;
    this.#stopIfDone();
    return this.child.ended;
  }

  #stopIfDone(): void {
    if (this.#isRetired && this.calls.size + this.#questions.size === 0) void this.child.stop();
  }
}

// Passes each message between the client and the version of the server that it belongs to.

import type { Fields } from "../util/json.ts";
import { Backend } from "./backend.ts";
import type { Child } from "./child.ts";
import { FAILURE_TOOL, failureResult, withFailure } from "./failure.ts";
import { fieldsOf, type Id, isRequest, lineOf, type Message, type Request } from "./messages.ts";
import {
  emptyList,
  HANDSHAKES,
  LISTEN,
  Session,
  SUBSCRIPTION_ID,
  withChangingLists,
} from "./session.ts";

const CANCELLED = "notifications/cancelled";
const METHOD_NOT_FOUND = -32601;
const INTERNAL_ERROR = -32603;

export class Router {
  readonly session = new Session();
  /** The server that gets new requests. */
  current?: Backend;
  /** Why the last save is not running. */
  failure?: string;
  /** Called when a server has answered the client's handshake, or has refused it. */
  onHandshake = () => {};
  /** Called when the current server has ended. */
  onEnd = (_status: number) => {};

  readonly #write: (line: string) => void;
  readonly #backends = new Set<Backend>();
  /** Servers' requests to the client get new ids, since each server counts from the start. */
  readonly #asked = new Map<unknown, { backend: Backend; id: Id }>();
  #askedCount = 0;
  #held?: Map<Id, { request: Request; line: string }>;

  constructor(write: (line: string) => void) {
    this.#write = write;
  }

  attach(child: Child): Backend {
    const backend: Backend = new Backend(child, (message, line) =>
      this.#fromServer(backend, message, line),
    );
    this.#backends.add(backend);
    void child.ended.then((status) => this.#detach(backend, status));
    return backend;
  }

  /** Keeps new requests back, so that a call after a save runs the saved code. */
  hold(): void {
    this.#held ??= new Map();
  }

  release(): void {
    const held = this.#held?.values() ?? [];
    this.#held = undefined;
    for (const { request, line } of held) this.#request(request, line);
  }

  send(message: Message): void {
    this.#write(lineOf(message));
  }

  fromClient(message: Message | undefined, line: string): void {
    if (!message) this.current?.write(line);
    else if (isRequest(message)) this.#request(message, line);
    else if (message.method === CANCELLED) this.#cancel(message.params?.requestId as Id, line);
    else if (message.method) this.current?.write(line);
    else {
      const asked = this.#asked.get(message.id);
      this.#asked.delete(message.id);
      asked?.backend.write(lineOf({ ...message, id: asked.id }));
    }
  }

  #request(request: Request, line: string): void {
    const { id, method, params } = request;
    const state = params?.requestState;
    const asker = state ? [...this.#backends].find((one) => one.takeQuestion(state)) : undefined;
    const backend = asker ?? this.current;
    const isUrgent = asker || (method === "ping" && backend);
    if (this.#held && !isUrgent) {
      this.#held.set(id, { request, line });
    } else if (this.failure && method === "tools/call" && params?.name === FAILURE_TOOL) {
      this.send({ id, result: failureResult(this.failure) });
    } else if (backend) {
      if (method === LISTEN) this.session.listens.set(id, { request, isAcknowledged: false });
      else backend.calls.set(id, request);
      backend.write(line);
    } else {
      this.#refuse(id, this.failure ?? "The server is not running.");
    }
  }

  #cancel(id: Id, line: string): void {
    if (this.#held?.delete(id)) return;
    this.session.listens.delete(id);
    const backend = [...this.#backends].find(({ calls }) => calls.has(id)) ?? this.current;
    backend?.write(line);
    backend?.settle(id);
  }

  #fromServer(backend: Backend, message: Message, line: string): void {
    if (isRequest(message)) {
      const id = ++this.#askedCount;
      this.#asked.set(id, { backend, id: message.id });
      this.send({ ...message, id });
    } else if (message.method) this.#notification(backend, message, line);
    else this.#response(backend, message, line);
  }

  #notification(backend: Backend, message: Message, line: string): void {
    const { method, params } = message;
    const isCurrent = backend === this.current;
    if (method === CANCELLED) {
      const [requestId] =
        [...this.#asked].find(
          ([, one]) => one.backend === backend && one.id === params?.requestId,
        ) ?? [];
      if (this.#asked.delete(requestId)) this.send({ method, params: { ...params, requestId } });
    } else if (method === "notifications/subscriptions/acknowledged") {
      const first = this.session.acknowledge(message);
      if (first) this.send(first);
    } else if (isCurrent || !(SUBSCRIPTION_ID in fieldsOf(params?._meta))) this.#write(line);
  }

  #response(backend: Backend, message: Message, line: string): void {
    const id = message.id as Id;
    const request = backend.calls.get(id);
    if (!request) {
      // A server that stops ends its listens, and the client's must go on.
      if (message.error && backend === this.current) {
        this.session.listens.delete(id);
        this.#write(line);
      }
      return;
    }
    if (message.result) this.session.noteSuccess(request);
    const result = this.#resultFor(request, message);
    if (result === message.result) this.#write(line);
    else this.send({ id, result });
    backend.settle(id, message.result?.requestState);
    if (HANDSHAKES.includes(request.method)) this.onHandshake();
  }

  #resultFor({ method }: Request, { result, error }: Message): Fields | undefined {
    if (!result) return error?.code === METHOD_NOT_FOUND ? emptyList(method) : undefined;
    if (HANDSHAKES.includes(method)) return withChangingLists(result);
    return this.failure ? withFailure(method, result, this.failure) : result;
  }

  #detach(backend: Backend, status: number): void {
    this.#backends.delete(backend);
    if (this.current === backend) {
      this.current = undefined;
      this.onEnd(status);
    }
    for (const [id, asked] of this.#asked) if (asked.backend === backend) this.#asked.delete(id);
    // Before the handshake the relay ends too, as the server alone would have.
    if (!this.session.handshake) return;
    // A call may have had its effect, so it is not run again.
    for (const id of backend.calls.keys())
      this.#refuse(id, "The server ended before it answered. Its log may say why.");
  }

  #refuse(id: Id, message: string): void {
    this.send({ id, error: { code: INTERNAL_ERROR, message } });
  }
}

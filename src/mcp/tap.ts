import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { LimitExceeded, MAX_DEPTH, nestsTooDeep } from "./limits.ts";

export type WireListener = (direction: "sent" | "received", message: JSONRPCMessage) => void;

/** What a request came to: a result or an error. */
export interface Reply {
  result?: { supportedVersions?: unknown };
  error?: { code?: unknown; message?: unknown };
}

/** Sits between a transport and an SDK client, to show the traffic and to add requests of ours. */
export function tap(inner: Transport, giveUp: (reason: Error) => void, onWire?: WireListener) {
  const awaited = new Map<unknown, (reply: Reply) => void>();
  let cancellation: Promise<unknown> = Promise.resolve();
  const own: Pick<Transport, "send" | "onmessage"> = {
    onmessage: undefined,
    send(message, options) {
      onWire?.("sent", message);
      const sending = inner.send(message, options);
      if ("method" in message && message.method === "notifications/cancelled")
        cancellation = sending.catch(() => {});
      return sending;
    },
  };
  inner.onmessage = (message, extra) => {
    if (nestsTooDeep(message)) {
      return giveUp(new LimitExceeded(`it sent JSON that nests deeper than ${MAX_DEPTH} levels`));
    }
    onWire?.("received", message);
    const settle = "id" in message && !("method" in message) && awaited.get(message.id);
    if (settle) settle(message as Reply);
    else own.onmessage?.(message, extra);
  };

  // A proxy, since the SDKs also use members that only some transports have.
  const holderOf = (key: PropertyKey) => (Object.hasOwn(own, key) ? own : inner);
  const transport = new Proxy(inner, {
    get(_, key) {
      const value = Reflect.get(holderOf(key), key);
      const isMethod = typeof value === "function" && !Object.hasOwn(holderOf(key), key);
      return isMethod ? value.bind(inner) : value;
    },
    set: (_, key, value) => Reflect.set(holderOf(key), key, value),
  });

  /** Sends a raw request, and hides its reply from the SDK client. */
  function ask(method: string, params: Record<string, unknown>): Promise<Reply> {
    void own.send({ jsonrpc: "2.0", id: method, method, params });
    return new Promise((resolve) => awaited.set(method, resolve));
  }
  return { transport, ask, cancellationSent: () => cancellation };
}

// JSON-RPC, one message a line, as far as the relay has to read it.

import type { Readable } from "node:stream";
import { type Fields, isFields } from "../util/json.ts";

export type Id = string | number;

export interface Message {
  id?: Id;
  method?: string;
  params?: Fields;
  result?: Fields;
  error?: { code: number; message: string };
}

export type Request = Message & { id: Id; method: string };

export const isRequest = (message: Message): message is Request =>
  message.method !== undefined && message.id !== undefined;

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

export const lineOf = (message: Message) => JSON.stringify({ jsonrpc: "2.0", ...message });

export function parseMessage(line: string): Message | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isFields(value) && "jsonrpc" in value ? value : undefined;
  } catch {
    return undefined;
  }
}

/** node:readline would also split at characters that a JSON string may hold. */
export function readLines(stream: Readable, onLine: (line: string) => void): void {
  let partial = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) onLine(line);
  });
}

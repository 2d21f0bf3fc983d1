// The script that `add ci` copies into a project, so that its workflow needs nothing but Node.
// It is built on its own, and has a minimal stdio client in place of an SDK.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { type Era, modernEnvelope } from "../mcp/era.ts";
import { type ListClient, listEverything } from "../mcp/lists.ts";
import { messageOf } from "../util/errors.ts";
import { type Fields, isFields, own } from "../util/json.ts";
import { changesBetween, describeChanges } from "./compare.ts";
import { type Offer, readSnapshot, snapshotOf } from "./snapshot.ts";

const TIMEOUT_MS = 120_000;
const CLIENT = { name: "check-contract", version: "1" };
const LEGACY_REVISION = "2025-11-25";

function parseLine(line: string): Fields {
  try {
    const message: unknown = JSON.parse(line);
    return isFields(message) ? message : {};
  } catch {
    return {};
  }
}

function startServer(command: string, args: string[]) {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  const waiting = new Map<unknown, (reply: Fields) => void>();
  const failed = new Promise<never>((_, reject) => {
    child
      .on("error", reject)
      .on("close", () => reject(new Error("The server ended before it answered.")));
    setTimeout(() => reject(new Error("The server did not answer in time.")), TIMEOUT_MS).unref();
  });
  child.stdin.on("error", () => {});
  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = parseLine(line);
    if (!message.method) waiting.get(message.id)?.(message);
  });
  const send = (message: Fields) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  async function request(method: string, params: Fields): Promise<Fields> {
    const id = waiting.size + 1;
    const reply = new Promise<Fields>((resolve) => waiting.set(id, resolve));
    send({ id, method, params });
    const { result, error } = await Promise.race([reply, failed]);
    if (isFields(result)) return result;
    throw Object.assign(new Error(`${method} failed: ${own(error, "message")}`), {
      code: own(error, "code"),
    });
  }

  function stop(): void {
    child.stdin.end();
    child.stdout.destroy();
    child.kill();
    child.unref();
  }
  return { send, request, stop };
}

async function readOffer(
  { send, request }: ReturnType<typeof startServer>,
  era: Era,
): Promise<Offer> {
  const envelope = era === "modern" ? { _meta: modernEnvelope(CLIENT) } : {};
  const greeting = await (era === "modern"
    ? request("server/discover", envelope)
    : request("initialize", {
        protocolVersion: LEGACY_REVISION,
        capabilities: {},
        clientInfo: CLIENT,
      }));
  if (era === "legacy") send({ method: "notifications/initialized" });
  const client: ListClient = {
    getServerCapabilities: () => greeting.capabilities as Fields,
    fetchList: (method, params) => request(method, { ...params, ...envelope }),
  };
  return {
    ...(await listEverything(client)),
    instructions: greeting.instructions as string | undefined,
  };
}

async function check([file, command, ...args]: string[]): Promise<boolean> {
  if (!file || !command)
    throw new Error("Usage: node check-contract.mjs SNAPSHOT COMMAND [ARG...]");
  const old = readSnapshot(file);
  const server = startServer(command, args);
  const offer = await readOffer(server, old.era).finally(server.stop);
  const changes = changesBetween(old, snapshotOf(offer, old.era));
  console.log(describeChanges(changes, file));
  return !changes.some(({ breaking }) => breaking);
}

check(process.argv.slice(2)).then(
  (isKept) => {
    process.exitCode = isKept ? 0 : 1;
  },
  (error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  },
);

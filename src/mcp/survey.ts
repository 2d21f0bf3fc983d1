// Finds out which eras a server serves. Starting it is the slow part, so one start usually does.

import { setTimeout as delay } from "node:timers/promises";
import { isHttp, type ServerEntry, type StdioEntry } from "../server/entry.ts";
import type { Runtime } from "../util/host.ts";
import { type Era, IDENTITY, MODERN_REVISION } from "./connect.ts";
import { modernEnvelope } from "./era.ts";
import { LimitExceeded } from "./limits.ts";
import {
  orModernList,
  type ProbeAction,
  type ProbeFailure,
  type ProbeOptions,
  type ProbeResult,
  probe,
  probeEitherEra,
  probeInEra,
  type Session,
} from "./probe.ts";
import type { Reply } from "./tap.ts";

const PYTHON_COMMAND = /(^|[\\/])(python[\d.]*|py|uvx?|pipx)(\.exe)?$|[\\/]\.?venv[\\/]/i;

/** How long a server that has answered all else gets to answer `server/discover`. */
const DISCOVER_GRACE_MS = 500;

export type Survey<Value> = (ProbeResult<Value> & { ok: true; eras: Era[] }) | ProbeFailure;
type Options = Pick<ProbeOptions, "environment" | "timeoutMs" | "onWire" | "authorizer">;

/** Runs `use`, which may be run again and so must only read, in the first era that answers. */
export async function survey<Value>(
  entry: ServerEntry,
  runtime: Runtime,
  options: Options,
  use: ProbeAction<Value>,
): Promise<Survey<Value>> {
  // Loaded first, so that it is not counted in the server's start-up time.
  await import("./legacy-sdk.ts");
  if (!isHttp(entry)) {
    return (isPython(entry) ? discoverLast : discoverFirst)(entry, runtime, options, use);
  }
  const outcome = await probeEitherEra(entry, runtime, options, use);
  if (!outcome.ok || outcome.era === "modern" || outcome.http?.sse) return withEras(outcome, false);
  const modern = await probe(entry, runtime, { ...options, era: "modern" }, async () => {});
  return withEras(outcome, modern.ok);
}

/** The same in one era, which is all that it reports. */
export async function surveyEra<Value>(
  entry: ServerEntry,
  runtime: Runtime,
  options: Options & { era: Era },
  use: ProbeAction<Value>,
): Promise<Survey<Value>> {
  return withEras(await probeInEra(entry, runtime, options, use), false);
}

function withEras<Value>(outcome: ProbeResult<Value>, modernToo: boolean): Survey<Value> {
  if (!outcome.ok) return outcome;
  const both = outcome.era === "legacy" && modernToo;
  return { ...outcome, eras: both ? ["legacy", "modern"] : [outcome.era] };
}

const isPython = ({ command }: StdioEntry) => PYTHON_COMMAND.test(command);

function discover(ask: Session["ask"]): Promise<Reply> {
  return ask("server/discover", { _meta: modernEnvelope(IDENTITY) });
}

function offersModern(reply: Reply | undefined): boolean {
  const versions = reply?.result?.supportedVersions;
  return Array.isArray(versions) && versions.includes(MODERN_REVISION);
}

const soon = (reply: Promise<Reply>) =>
  Promise.race([reply, delay(DISCOVER_GRACE_MS, undefined, { ref: false })]);

/** Opens as Claude Code and Codex do: `server/discover`, then `initialize` on the same process. */
async function discoverFirst<Value>(
  entry: StdioEntry,
  runtime: Runtime,
  options: Options,
  use: ProbeAction<Value>,
): Promise<Survey<Value>> {
  let reply: Reply | undefined;
  let asked: Promise<Reply>;
  const beforeConnect = (ask: Session["ask"]) => {
    asked = discover(ask).then((answer) => (reply = answer));
  };
  const first = await probe(
    entry,
    runtime,
    { ...options, era: "legacy", beforeConnect },
    (...args) =>
      use(...args).then(async (value) => {
        await soon(asked);
        return value;
      }),
  );
  const settled = first.ok
    ? reply !== undefined
    : first.timedOut || first.error instanceof LimitExceeded || first.process?.ending?.spawnError;
  const modern = offersModern(reply);
  // The extra request may have pinned the era, ended the server, or been taken for typed input.
  const legacy = settled ? first : await probe(entry, runtime, { ...options, era: "legacy" }, use);
  if (legacy.ok || legacy.connected || !modern)
    return withEras(await orModernList(legacy, entry, runtime, options, use), modern);
  return withEras(await probe(entry, runtime, { ...options, era: "modern" }, use), true);
}

/** Python's SDK keeps to the era of the first request, and names the other as it refuses it. */
async function discoverLast<Value>(
  entry: StdioEntry,
  runtime: Runtime,
  options: Options,
  use: ProbeAction<Value>,
): Promise<Survey<Value>> {
  let reply: Reply | undefined;
  const outcome = await probeEitherEra(entry, runtime, options, async (client, session) => {
    const value = await use(client, session);
    reply = await soon(discover(session.ask));
    return value;
  });
  const knowsModern = String(reply?.error?.message).includes(MODERN_REVISION);
  return withEras(outcome, offersModern(reply) || knowsModern);
}

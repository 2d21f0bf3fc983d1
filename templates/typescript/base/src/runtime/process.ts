// What both entry points need of their process. They import it before the server, to cover its modules.
import { inspect } from "node:util";
import { onStartup, shutDown, within } from "../lifecycle.ts";
import { log } from "../log.ts";
import { redact } from "../settings.ts";
import { useProxy } from "./proxy.ts";

/** For the answers to cancelled calls. */
const FLUSH_MS = 500;

let exiting = false;

/** Shuts down and exits, so that a timer or a connection that a tool left open cannot keep us alive. */
export async function exit(status = 0, answered?: Promise<unknown>): Promise<void> {
  if (status !== 0) process.exitCode = status;
  if (exiting) return;
  exiting = true;
  if (!(await shutDown())) process.exitCode = 1;
  if (answered) await within(FLUSH_MS, answered);
  // The pause lets the last lines of output out.
  setTimeout(() => process.exit(), 20);
}

export function crash(error: unknown): void {
  process.stderr.write(`${inspect(error)}\n`);
  void exit(1);
}

// Clients save all output, so a stray console.log or a crash must not hold a secret either.
for (const stream of new Set([process.stdout, process.stderr])) {
  const write = stream.write.bind(stream);
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) =>
    write(typeof chunk === "string" ? redact(chunk) : chunk, ...(rest as []));
}
// A client that has gone no longer reads the log.
process.stderr.on("error", () => {});
// One promise that nothing awaits must not end every other call.
process.on("unhandledRejection", (error) => log.error("unhandled rejection", { error }));
process.on("uncaughtException", crash);

onStartup(useProxy);

import "./runtime/child-processes.ts";
import type { Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { startUp } from "./lifecycle.ts";
import { log } from "./log.ts";
import { crash, exit } from "./runtime/process.ts";
import { createServer } from "./server.ts";

/** Serves both clients that open with `initialize` and those of revision 2026-07-28. */
export function serve(stdout: Writable): void {
  const started = startUp();
  started.catch(crash);
  serveStdio(() => started.then(createServer), {
    // At its default limit of 10 MB, the SDK would hang up without an answer.
    transport: new StdioServerTransport(process.stdin, stdout, { maxBufferSize: Infinity }),
    onerror: (error) => log.error("protocol error", { error }),
  });
  for (const event of ["end", "close"]) process.stdin.on(event, () => exit());
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => exit());
  stdout.on("error", () => exit());
}

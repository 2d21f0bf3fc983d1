import type { Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { log } from "./log.ts";
import { createServer } from "./server.ts";

/** Serves both clients that open with `initialize` and those of revision 2026-07-28. */
export function serve(stdout: Writable): void {
  serveStdio(createServer, {
    transport: new StdioServerTransport(process.stdin, stdout),
    onerror: (error) => log.error("protocol error", { error }),
  });
  // The client has gone, so a timer or a connection that a tool left open must not keep us alive.
  process.stdin.once("end", () => setTimeout(process.exit, 1000).unref());
}

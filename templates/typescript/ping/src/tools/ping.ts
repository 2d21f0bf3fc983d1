import * as z from "zod";
import { defineTool } from "../tool.ts";

export const ping = defineTool({
  name: "ping",
  title: "Ping",
  description:
    "Check that this server is running. Use it to test the connection. It does nothing else.",
  inputSchema: z.object({}),
  outputSchema: z.object({ ok: z.boolean(), message: z.string() }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  run: () => ({ ok: true, message: "pong" }),
});

// Copied into a project: tools that do what a real server's tools do.
import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { inputRequired } from "@modelcontextprotocol/server";
import * as z from "zod";
import { onShutdown, onStartup } from "../lifecycle.ts";
import { defineTool } from "../tool.ts";

let starts = 0;
onStartup(async () => {
  await sleep(50);
  if (process.env.FAULT === "startup") throw new Error("no database");
  starts += 1;
});
onShutdown(() => console.error("EVENT pool closed"));
onShutdown(async () => {
  await sleep(process.env.FAULT === "hang" ? 60_000 : 20);
  if (process.env.FAULT === "shutdown") throw new Error("cannot flush");
  console.error("EVENT cache flushed");
});

const loose = { description: "d", outputSchema: z.looseObject({}) };
const IMAGE = { type: "image", data: "AAAA", mimeType: "image/png" } as const;

export const started = defineTool({
  ...loose,
  name: "started",
  run: () => ({ starts, pid: process.pid }),
});

export const query = defineTool({
  ...loose,
  name: "query",
  async run(_, { mcpReq: { signal } }) {
    console.error("EVENT query started");
    try {
      return await sleep(60_000, {}, { signal });
    } finally {
      await sleep(100);
      console.error("EVENT query stopped");
    }
  },
});

export const ask = defineTool({
  name: "ask",
  description: "d",
  icons: [{ src: "https://example.com/ask.png" }],
  _meta: { "example.com/kind": "question" },
  outputSchema: z.object({ state: z.enum(["done"]) }),
  run(_, { mcpReq }) {
    if (mcpReq.inputResponses?.sure) return { state: "done" };
    const sure = inputRequired.elicit({ message: "Sure?", requestedSchema: z.object({}) });
    return inputRequired({ inputRequests: { sure } });
  },
});

export const give = defineTool({
  ...loose,
  name: "give",
  inputSchema: z.object({ what: z.string() }),
  run({ what }) {
    const loop: Record<string, unknown> = {};
    loop.loop = loop;
    if (what === "loop") return loop;
    if (what === "bigint") return { small: 5n, large: 2n ** 64n };
    if (what === "image") return { content: [IMAGE], structuredContent: { width: 1 } };
    if (what === "error") return { content: [IMAGE], isError: true };
    return { start: what.slice(0, 10), length: what.length };
  },
});

export const child = defineTool({
  ...loose,
  name: "child",
  async run() {
    const script = "process.stdout.write('noise'); fs.readFileSync(0)";
    await once(spawn(process.execPath, ["-e", script], { stdio: "inherit" }), "exit");
    spawnSync(process.execPath, ["-e", script], { stdio: [process.stdin, 1, 2] });
    execSync("echo noise", { stdio: "inherit" });
    return { done: true };
  },
});

const [narrow, wide] = [z.object({ a: z.int() }), z.object({ a: z.int(), b: z.int() })];
export const union = defineTool({
  ...loose,
  name: "union",
  inputSchema: z.object({
    narrowFirst: z.array(z.union([narrow, wide])).optional(),
    wideFirst: z.union([wide, narrow]).optional(),
    renamed: wide.transform(({ a, b }) => ({ sum: a + b })).optional(),
  }),
  run: (input) => input,
});

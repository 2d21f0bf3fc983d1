// Copied into a project, whose type check must pass: so each @ts-expect-error line must not compile.
import { fromJsonSchema, inputRequired } from "@modelcontextprotocol/server";
import * as z from "zod";
import { requireSetting, settings } from "../settings.ts";
import { defineTool } from "../tool.ts";

const plain = { name: "t", description: "d", inputSchema: z.object({ n: z.int() }) };
const outputSchema = z.object({ state: z.enum(["on", "off"]), tags: z.array(z.literal("a")) });
const typed = { ...plain, outputSchema };
const ask = () => inputRequired({ requestState: "s" });

defineTool({ ...plain, run: () => ({ content: [{ type: "text", text: "hi" }] }) });
defineTool({ ...plain, run: async () => ({ content: [{ type: "text", text: "hi" }] }) });
defineTool({
  ...plain,
  icons: [{ src: "https://example.com/i.png", theme: "dark" }],
  _meta: { any: 1 },
  run: async ({ n }) => ({
    content: [{ type: "image", data: n.toFixed(), mimeType: "image/png" }],
  }),
});
defineTool({ name: "t", description: "d", run: () => ({ content: [], isError: true }) });
defineTool({ ...plain, run: ({ n }) => (n ? ask() : { content: [{ type: "text", text: "" }] }) });
defineTool({ ...typed, run: () => ({ state: "on", tags: ["a"] }), toText: ({ state }) => state });
defineTool({ ...typed, run: async () => ({ state: "on", tags: ["a"] }) });
defineTool({ ...typed, run: async ({ n }) => ({ state: n ? "on" : "off", tags: [] }) });
defineTool({
  ...typed,
  async run({ n }, { log, mcpReq }) {
    log.info("m", { aborted: mcpReq.signal.aborted });
    if (n === 1) return ask();
    if (n === 2) return { isError: true, content: [{ type: "text", text: "no" }] };
    if (n === 3) return { state: "off", tags: ["a"] };
    return {
      content: [{ type: "image", data: "", mimeType: "image/png" }],
      structuredContent: { state: "on", tags: [] },
    };
  },
});
defineTool({ ...typed, run: ({ n }) => (n ? Promise.resolve(ask()) : { state: "on", tags: [] }) });
defineTool({
  ...plain,
  outputSchema: z.object({ ok: z.literal(true), pair: z.tuple([z.int(), z.string()]) }),
  run: () => ({ ok: true, pair: [1, "a"] }),
});
defineTool({
  ...plain,
  outputSchema: fromJsonSchema<{ n: number }>({ type: "object" }),
  run: ({ n }) => ({ n }),
});
defineTool({
  ...plain,
  outputSchema: z.object({ tree: z.json(), rows: z.array(z.record(z.string(), z.unknown())) }),
  run: () => ({ tree: { a: [1, { b: null }] }, rows: [{ at: new Date(), id: 1n }] }),
});
defineTool<{ n: number }, { n: number }>({
  ...plain,
  outputSchema: plain.inputSchema,
  run: (input) => input,
});
export const generic = <Row>(outputSchema: z.ZodType<Row>, load: () => Promise<Row>) =>
  defineTool({ ...plain, outputSchema, run: () => load() });
export const genericList = <Row>(row: z.ZodType<Row>, rows: Row[]) =>
  defineTool({
    ...plain,
    outputSchema: z.object({ rows: z.array(row) }),
    run: async () => ({ rows }),
  });
requireSetting("GITHUB_TOKEN") satisfies string;
settings.LOG_LEVEL satisfies "debug" | "info" | "warn" | "error";

// @ts-expect-error: not one of the choices
defineTool({ ...typed, run: () => ({ state: "dim", tags: [] }) });
// @ts-expect-error: a field is missing
defineTool({ ...typed, run: async () => ({ state: "on" }) });
// @ts-expect-error: no structured output
defineTool({ ...typed, run: () => ({ content: [{ type: "text", text: "hi" }] }) });
// @ts-expect-error: the wrong structured output
defineTool({ ...typed, run: () => ({ content: [], structuredContent: { state: 1 } }) });
// @ts-expect-error: output without a schema
defineTool({ ...plain, run: () => ({ state: "on" }) });
// @ts-expect-error: no such kind of content
defineTool({ ...plain, run: () => ({ content: [{ type: "video", text: "" }] }) });
// @ts-expect-error: nothing is returned
defineTool({ ...plain, run() {} });
// @ts-expect-error: no such argument
defineTool({ ...plain, run: ({ other }) => ({ content: [], other }) });
// @ts-expect-error: no such field of the output
defineTool({ ...typed, run: ask, toText: ({ other }) => other });
// @ts-expect-error: no such option
defineTool({ ...typed, run: ask, icon: [] });
// @ts-expect-error: no such setting
requireSetting("OTHER");

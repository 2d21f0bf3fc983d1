// Copied into a project's src/tools/. Each tool answers with what it was given, as in echo.py.
import * as z from "zod";
import { defineTool } from "../tool.ts";

const echo = (name: string, inputSchema: z.ZodObject) =>
  defineTool({
    name,
    description: "Answer with the arguments.",
    inputSchema: inputSchema.partial(),
    run: (input) => ({ content: [{ type: "text", text: JSON.stringify(input) }] }),
  });

const point = z.object({ x: z.int(), label: z.string().optional() });
const tree = z.object({
  size: z.int(),
  get children() {
    return z.array(tree).optional();
  },
});

export const scalars = echo(
  "scalars",
  z.object({
    count: z.int(),
    ratio: z.number(),
    flag: z.boolean(),
    text: z.string(),
    anything: z.unknown(),
    note: z.string().nullable(),
    limit: z.union([z.literal("all"), z.int()]),
    level: z.literal([1, 2]),
  }),
);

export const nested = echo(
  "nested",
  z.object({
    point,
    points: z.array(point),
    tree,
    pair: z.tuple([z.int(), z.string()]),
    names: z.union([z.string(), z.array(z.string())]),
    scores: z.record(z.string(), z.int()),
    open: z.looseObject({ x: z.int() }),
    shape: z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("dot"), size: z.int() }),
      z.object({ kind: z.literal("word"), size: z.string(), bold: z.boolean().optional() }),
    ]),
  }),
);

export const formats = echo(
  "formats",
  z.object({
    day: z.iso.date(),
    id: z.uuid(),
    color: z.enum(["red", "green"]),
    from: z.string(),
    times: z.int().default(3),
  }),
);

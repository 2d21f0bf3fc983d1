import * as z from "zod";
import { ToolError } from "../errors.ts";
import { defineTool } from "../tool.ts";

export const addNumbers = defineTool({
  name: "add_numbers",
  title: "Add numbers",
  description:
    "Add two numbers. Use it when a sum must be right. It keeps about 15 significant digits.",
  inputSchema: z.object({
    a: z.number().describe("The first number"),
    b: z.number().describe("The number to add to it"),
  }),
  outputSchema: z.object({ result: z.number() }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  run({ a, b }) {
    const result = a + b;
    if (!Number.isFinite(result)) throw new ToolError("The result is not a finite number");
    return { result };
  },
});

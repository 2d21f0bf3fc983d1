import * as z from "zod";
import { ToolError } from "../errors.ts";
import { defineTool } from "../tool.ts";

export const divide = defineTool({
  name: "divide",
  title: "Divide",
  description:
    "Divide one number by another. Use it for a ratio or a share. It keeps about 15 significant digits.",
  inputSchema: z.object({
    a: z.number().describe("The number to divide"),
    b: z.number().describe("The number to divide by, which must not be 0"),
  }),
  outputSchema: z.object({ result: z.number() }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  run({ a, b }) {
    if (b === 0) throw new ToolError("division by zero");
    const result = a / b;
    if (!Number.isFinite(result)) throw new ToolError("The result is not a finite number");
    return { result };
  },
});

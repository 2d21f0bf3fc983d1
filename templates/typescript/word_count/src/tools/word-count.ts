import * as z from "zod";
import { defineTool } from "../tool.ts";

export const wordCount = defineTool({
  name: "word_count",
  title: "Word count",
  description:
    "Count a text's words, characters and lines. Use it when a length must be exact. " +
    "Words are split at whitespace only, and characters are Unicode code points.",
  inputSchema: z.object({ text: z.string().describe("The text to measure, which may be empty") }),
  outputSchema: z.object({ words: z.int(), characters: z.int(), lines: z.int() }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  run: ({ text }) => ({
    words: text.match(/\P{White_Space}+/gu)?.length ?? 0,
    characters: [...text].length,
    lines: text === "" ? 0 : text.split("\n").length,
  }),
});

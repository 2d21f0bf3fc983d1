import * as z from "zod";
import { findDocument, readPieces } from "../documents.ts";
import { defineTool } from "../tool.ts";

const PREVIEW_LENGTH = 500;

export const readFileSummary = defineTool({
  name: "read_file_summary",
  title: "Read file summary",
  description:
    "Get the length and first 500 characters of a text file. " +
    "Use it to see what a document is about. It reads only this server's docs folder.",
  inputSchema: z.object({
    path: z
      .string()
      .max(1000)
      .describe("The file's path within the docs folder, such as example.txt"),
  }),
  outputSchema: z.object({
    ok: z.boolean(),
    path: z.string(),
    chars: z.int(),
    preview: z.string(),
  }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  async run({ path }) {
    const file = await findDocument(path);
    let chars = 0;
    let preview = "";
    for await (const piece of readPieces(file)) {
      if (chars < PREVIEW_LENGTH) preview += [...piece].slice(0, PREVIEW_LENGTH - chars).join("");
      // A character such as an emoji takes two of a string's units.
      chars += piece.length - (piece.match(/[\ud800-\udbff]/g)?.length ?? 0);
    }
    return { ok: true, path: file, chars, preview };
  },
});

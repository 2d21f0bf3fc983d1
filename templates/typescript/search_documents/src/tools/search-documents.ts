import * as z from "zod";
import { findDocument, listDocuments, readPieces } from "../documents.ts";
import { ToolError } from "../errors.ts";
import { defineTool } from "../tool.ts";

const EXCERPT_LENGTH = 300;
/** How much of a long line is shown before the first word. */
const LEAD_LENGTH = 100;
const REGEX_SYNTAX = /[$()*+.?[\\\]^{|}]/g;

const Match = z.object({ path: z.string(), line: z.int(), text: z.string() });

export const searchDocuments = defineTool({
  name: "search_documents",
  title: "Search documents",
  description:
    "Find the lines in this server's docs folder that hold every word of a query, in any letter case. " +
    "Use it to locate a fact. It matches letters, not meaning, and cuts lines at 300 characters. " +
    "It skips and names files that it cannot read as UTF-8 text.",
  inputSchema: z.object({
    query: z
      .string()
      .min(1)
      .max(500)
      .regex(/\S/)
      .describe("The words to find, 1 to 500 characters"),
    max_results: z.int().min(1).max(100).default(10).describe("The most lines to return, 1 to 100"),
  }),
  outputSchema: z.object({
    matches: z.array(Match),
    has_more: z.boolean(),
    skipped: z.array(z.string()),
  }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  async run({ query, max_results }) {
    const words = query
      .normalize()
      .trim()
      .split(/\s+/)
      .map((word) => new RegExp(word.replace(REGEX_SYNTAX, "\\$&"), "iu"));
    const matches: z.infer<typeof Match>[] = [];
    const skipped: string[] = [];
    for (const path of await listDocuments()) {
      try {
        for await (const match of matchesIn(path, words)) {
          if (matches.length === max_results) return { matches, has_more: true, skipped };
          matches.push(match);
        }
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        skipped.push(path);
      }
    }
    return { matches, has_more: false, skipped };
  },
});

async function* matchesIn(path: string, words: RegExp[]): AsyncGenerator<z.infer<typeof Match>> {
  let line = 0;
  for await (const raw of readLines(await findDocument(path))) {
    line += 1;
    // An accent can be part of its letter or follow it, and both must match.
    const text = raw.normalize().trim();
    const places = words.map((word) => text.search(word));
    if (!places.includes(-1)) yield { path, line, text: excerpt(text, places[0]) };
  }
}

/** Counts characters, some of which take two of a string's units. */
function excerpt(text: string, match = 0): string {
  const before = [...text.slice(Math.max(0, match - 2 * EXCERPT_LENGTH), match)];
  const rest = [...text.slice(match, match + 2 * EXCERPT_LENGTH)];
  const lead = before.slice(-Math.max(LEAD_LENGTH, EXCERPT_LENGTH - rest.length));
  return [...lead, ...rest].slice(0, EXCERPT_LENGTH).join("");
}

async function* readLines(file: string): AsyncGenerator<string> {
  let unfinished = "";
  for await (const piece of readPieces(file)) {
    const lines = piece.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  yield unfinished;
}

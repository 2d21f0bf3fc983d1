import * as z from "zod";
import { readDocument } from "../resources/documents.ts";
import { type Feature, guarded } from "../tool.ts";

const argsSchema = z.object({
  path: z
    .string()
    .max(1000)
    .describe("The file's path within the docs folder, such as example.txt"),
});

export const summarizeDocument: Feature = (server) =>
  server.registerPrompt(
    "summarize_document",
    {
      title: "Summarize a document",
      description: "Ask for a short summary of a file in the docs folder",
      argsSchema,
    },
    ({ path }) =>
      guarded("summarize_document", async () => {
        const text = `Summarize ${path} in three sentences. Its text follows.\n\n${await readDocument(path)}`;
        return { messages: [{ role: "user", content: { type: "text", text } }] };
      }),
  );

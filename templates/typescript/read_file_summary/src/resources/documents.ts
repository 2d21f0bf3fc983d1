import { unescape as decodePath } from "node:querystring";
import { ResourceNotFoundError, ResourceTemplate } from "@modelcontextprotocol/server";
import { findDocument, listDocuments, readPieces } from "../documents.ts";
import { ToolError } from "../errors.ts";
import { type Feature, guarded } from "../tool.ts";

const MAX_LENGTH = 1_000_000;

export const documentUri = (path: string) =>
  `docs:///${path
    .replace(/\p{Surrogate}/gu, "\ufffd")
    .split("/")
    .map(encodeURIComponent)
    .join("/")}`;

export async function readDocument(path: string): Promise<string> {
  const file = await findDocument(path).catch((error) => {
    throw error instanceof ToolError
      ? new ResourceNotFoundError(documentUri(path), error.message)
      : error;
  });
  let text = "";
  for await (const piece of readPieces(file)) {
    text += piece;
    if (text.length > MAX_LENGTH) throw new ToolError("File is too large to read whole");
  }
  return text;
}

const template = new ResourceTemplate("docs:///{+path}", {
  list: async () => ({
    resources: (await listDocuments()).map((path) => ({ uri: documentUri(path), name: path })),
  }),
});

export const documents: Feature = (server) =>
  server.registerResource(
    "documents",
    template,
    { description: "A text file in this server's docs folder", mimeType: "text/plain" },
    (uri, { path }) =>
      guarded("documents", async () => {
        const text = await readDocument(decodePath(String(path)));
        return { contents: [{ uri: uri.href, mimeType: "text/plain", text }] };
      }),
  );

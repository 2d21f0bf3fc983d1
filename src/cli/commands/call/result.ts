import type {
  CallToolResult,
  ContentBlock,
  GetPromptResult,
  ReadResourceResult,
} from "../../../mcp/connect.ts";
import { printable, printableJson } from "../../../util/text.ts";

export type Result =
  | { kind: "tool"; data: CallToolResult }
  | { kind: "prompt"; data: GetPromptResult }
  | { kind: "resource"; data: ReadResourceResult };

/** In characters: the lowest limit among the clients in docs/debugging.md, and a size that none passed on. */
const SOME_CLIENTS_CUT = 12_000;
const ALL_CLIENTS_CUT = 70_000;

export function partsOf({ kind, data }: Result): ContentBlock[] {
  if (kind === "tool") return data.content;
  if (kind === "prompt") return data.messages.map(({ content }) => content);
  return data.contents.map((resource) => ({ type: "resource", resource }));
}

export function describeResult(result: Result): string {
  const { kind, data } = result;
  if (kind === "prompt") {
    const messages = data.messages.map(
      ({ role, content }) => `[${role}]\n${describePart(content)}`,
    );
    return printable(messages.join("\n\n"));
  }
  if (kind === "tool" && data.content.length === 0 && data.structuredContent !== undefined)
    return printableJson(data.structuredContent, 2);
  // One text has no heading, so that it can be piped.
  const [only] = kind === "resource" && data.contents.length === 1 ? data.contents : [];
  return printable(
    only && "text" in only ? only.text : partsOf(result).map(describePart).join("\n"),
  );
}

function describePart(part: ContentBlock): string {
  const size = (base64: string) => `${Buffer.byteLength(base64, "base64")} bytes`;
  if (part.type === "text") return part.text;
  if (part.type === "resource_link") return `[link: ${part.uri}]`;
  if (part.type !== "resource") return `[${part.type}: ${part.mimeType}, ${size(part.data)}]`;
  const { resource } = part;
  return `[resource: ${resource.uri}]\n${"text" in resource ? resource.text : size(resource.blob)}`;
}

/** A client gives its model a tool's text or its structured content, so the longer one counts. */
export function sizeWarning({ kind, data }: Result): string | undefined {
  if (kind !== "tool") return undefined;
  const text = data.content.reduce((sum, part) => sum + describePart(part).length, 0);
  const length = Math.max(text, JSON.stringify(data.structuredContent ?? "").length);
  if (length <= SOME_CLIENTS_CUT) return undefined;
  const clients = length < ALL_CLIENTS_CUT ? "Some clients" : "Clients";
  return `The result has ${length} characters. ${clients} cut one of that size short, or move it to a file, before the model sees it. Keep it within ${SOME_CLIENTS_CUT}, as with a filter or pages.`;
}

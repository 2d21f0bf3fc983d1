// A response -> what the model reads. It is passed on whatever its shape, but never past a size.
import type { CallToolResult } from "@modelcontextprotocol/server";
import { ToolError } from "../errors.ts";
import { percentEncode } from "./encode.ts";

const MAX_CHARACTERS = 50_000;
const MAX_ERROR_CHARACTERS = 2000;
/** As base64, an image of this size is 1 MB, which is all that some clients take. */
const MAX_BYTES = 750_000;
/** Hiding a shorter secret would damage ordinary text. */
const SHORTEST_SECRET = 4;
/** The headers that a model needs, for the next page or for what it has just made. */
const USEFUL_HEADER = /^(link|location|retry-after|x-total-count|x-next-page)$/;

export async function toResult(
  method: string,
  response: Response,
  secrets: string[],
): Promise<CallToolResult> {
  const { bytes, isWhole } = await readUpToLimit(response);
  const contentType = response.headers.get("content-type") ?? "";
  const type = contentType.replace(/;.*/, "").trim().toLowerCase();
  const status = `${response.status} ${response.statusText}`.trim();
  const isAboutHeaders = method === "HEAD" || method === "OPTIONS";
  const headers = [...response.headers]
    .filter(([name]) => (isAboutHeaders ? !name.includes("cookie") : USEFUL_HEADER.test(name)))
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n");
  const notes = [hide(headers, secrets).slice(0, MAX_ERROR_CHARACTERS)];
  let text = hide(decode(bytes, contentType), secrets);

  if (!response.ok) {
    const message = text.includes("\0") ? "" : compact(text).trim().slice(0, MAX_ERROR_CHARACTERS);
    const isRedirect = response.status < 400 && response.headers.has("location");
    const lines = [
      `The API answered ${hide(status, secrets)}${message && `: ${message}`}`,
      isRedirect &&
        "The redirect was not followed: it leaves the API's origin, or goes in circles.",
      ...notes,
    ];
    throw new ToolError(lines.filter(Boolean).join("\n"));
  }
  if (/^image\/(png|jpeg|gif|webp)$/.test(type) && isWhole && bytes.length > 0) {
    return { content: [{ type: "image", mimeType: type, data: bytes.toString("base64") }] };
  }
  const isText =
    /^text\/|[/+-](json|xml|yaml)$/.test(type) || !/[\0\ufffd]/.test(text.slice(0, 1000));
  if (bytes.length === 0) text = `The API answered ${hide(status, secrets)}, with an empty body.`;
  else if (!isText) {
    const size = isWhole ? bytes.length : `more than ${MAX_BYTES}`;
    text = `The API answered with ${size} bytes of ${type || "binary data"}, which cannot be shown.`;
  } else {
    if (type.endsWith("json")) text = compact(text);
    if (!isWhole || text.length > MAX_CHARACTERS) {
      text = text.slice(0, MAX_CHARACTERS).replace(/[\ud800-\udbff]$/, "");
      notes.push(
        `The response was cut after ${text.length} characters. ` +
          "To get less, pass a filter, a smaller page size or fewer fields, or ask for one item.",
      );
    }
  }
  return {
    content: [text, ...notes.filter(Boolean)].map((part) => ({ type: "text", text: part })),
  };
}

async function readUpToLimit({ body }: Response) {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) break;
  }
  return { bytes: Buffer.concat(chunks), isWhole: size <= MAX_BYTES };
}

function decode(bytes: Buffer, contentType: string): string {
  try {
    return new TextDecoder(contentType.match(/charset="?([\w-]+)/i)?.[1]).decode(bytes);
  } catch {
    return bytes.toString();
  }
}

/** Drops JSON's indentation, which costs tokens. Parsing it would round long numbers. */
function compact(text: string): string {
  return /^\s*[{[]/.test(text)
    ? text.replace(/(?<=[{[,])\r?\n[ \t]*|\r?\n[ \t]*(?=[}\]])/g, "")
    : text;
}

/** An API may echo a credential, as it is or escaped for JSON or a URL. */
function hide(text: string, secrets: string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => {
      const [json, url] = [JSON.stringify(secret).slice(1, -1), percentEncode(secret)];
      return [secret, json, json.replaceAll("/", "\\/"), url, url.replaceAll("%20", "+")];
    })
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
}

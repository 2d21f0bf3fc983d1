// Saves the files in a result. Their names come from the server, so none is trusted.

import { accessSync, constants, mkdirSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { unescape as unescaped } from "node:querystring";
import type { ContentBlock } from "../../../mcp/connect.ts";
import { CliError, causeOf, systemCodeOf } from "../../../util/errors.ts";
import { resolveTyped, WINDOWS_DEVICE } from "../../../util/files.ts";
import type { Host } from "../../../util/host.ts";
import { shownPath } from "../../../util/text.ts";
import type { CliContext } from "../../command.ts";

/** In characters of up to four bytes, which leaves room within a file system's 255. */
const LONGEST_STEM = 50;
const UNSAFE_IN_NAME = /[^\p{L}\p{M}\p{N}._-]+/gu;
const EXTENSION = /^\.[a-z\d]{1,10}$/i;
const PLAIN_SUBTYPE = /^\w+\/(?:x-)?([a-z\d]{1,10})(?:\+\w+)?$/;
/** Only those that differ from the subtype. */
const EXTENSIONS = new Map([
  ["image/jpeg", "jpg"],
  ["audio/mpeg", "mp3"],
  ["text/plain", "txt"],
  ["text/markdown", "md"],
]);

interface File {
  uri?: string;
  mimeType?: string;
  data: Buffer | string;
}

export function saveFolder(typed: string, host: Host): string {
  const folder = resolveTyped(typed, host);
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch (error) {
    const cause = systemCodeOf(error) === "EEXIST" ? "it is a file" : causeOf(error);
    throw new CliError("system", `Nothing can be saved in ${folder}: ${cause}.`);
  }
}

/** Gives the paths. A file that has no URI is named for `source`. */
export function saveFiles(
  { ui, host, redactor }: CliContext,
  parts: ContentBlock[],
  folder: string,
  source: string,
): string[] {
  const copies = new Map<string, number>();
  const paths = parts.flatMap(filesOf).map(({ uri = source, mimeType, data }) => {
    const name = safeName(redactor.mask(uri), mimeType);
    return writeNew(folder, name, typeof data === "string" ? redactor.mask(data) : data, copies);
  });
  for (const path of paths) ui.info(`Saved ${shownPath(path, host)}`);
  if (paths.length === 0) ui.warn("The result has no image, audio or resource to save.");
  return paths;
}

function filesOf(part: ContentBlock): File[] {
  if (part.type === "image" || part.type === "audio")
    return [{ mimeType: part.mimeType, data: Buffer.from(part.data, "base64") }];
  if (part.type !== "resource") return [];
  const { resource } = part;
  if ("text" in resource) return [{ mimeType: "text/plain", ...resource, data: resource.text }];
  return [{ ...resource, data: Buffer.from(resource.blob, "base64") }];
}

/** The end of a URI as one file name that is valid on every system, and is not hidden. */
export function safeName(uri: string, mimeType = ""): string {
  const [path = ""] = uri.split(/[?#]/);
  const last = unescaped(path).split(/[\\/]/).findLast(Boolean) ?? "";
  const cleaned = last.replace(UNSAFE_IN_NAME, "-").replace(/^[.-]+/, "");
  const { name, ext } = parse(cleaned);
  const [stem, extension] = EXTENSION.test(ext) ? [name, ext] : [cleaned, extensionOf(mimeType)];
  const short = [...stem].slice(0, LONGEST_STEM).join("") || "result";
  return `${WINDOWS_DEVICE.test(short) ? "_" : ""}${short}${extension}`;
}

function extensionOf(mimeType: string): string {
  const type = mimeType.split(";")[0]?.trim().toLowerCase() ?? "";
  return `.${EXTENSIONS.get(type) ?? type.match(PLAIN_SUBTYPE)?.[1] ?? "bin"}`;
}

/** Takes the first free name of chart.png, chart-2.png and so on. `wx` does not follow a link. */
function writeNew(
  folder: string,
  file: string,
  data: File["data"],
  copies: Map<string, number>,
): string {
  const { name, ext } = parse(file);
  for (;;) {
    const copy = (copies.get(file) ?? 0) + 1;
    copies.set(file, copy);
    const path = join(folder, copy === 1 ? file : `${name}-${copy}${ext}`);
    try {
      writeFileSync(path, data, { flag: "wx" });
      return path;
    } catch (error) {
      if (systemCodeOf(error) !== "EEXIST") throw error;
    }
  }
}

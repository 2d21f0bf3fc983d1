// A document and the files that it refers to. References are followed on demand, so the cost of a
// huge document is its parsing, and a broken reference harms only the operations that need it.

import { CliError } from "../../../util/errors.ts";
import { type Fields, isFields } from "../../../util/json.ts";
import { referredTo } from "../../../util/json-pointer.ts";
import { UnusableError } from "./limits.ts";
import { parseText } from "./parse.ts";
import { Reader, shownLocation } from "./source.ts";

const MAX_FILES = 10_000;
const FILES_AT_ONCE = 8;

export interface OpenapiDocument {
  root: Fields;
  url: URL;
  isSwagger: boolean;
  /** What a `$ref` points to. Throws `Unusable`. */
  target(reference: string): unknown;
  /** The object at the end of any chain of references. Throws `Unusable`. */
  follow(value: unknown): Fields;
}

// A field of a real document may have any type, so fields are read through these.
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? String(value) : "";

export async function loadDocument(given: URL, signal: AbortSignal): Promise<OpenapiDocument> {
  const reader = new Reader(given, signal);
  let text: string;
  let root: Fields;
  try {
    text = await reader.read(given);
    if (/^\s*</.test(text)) throw new UnusableError("is a web page or XML, not JSON or YAML");
    root = checkVersion(text.trim() ? await parseText(text) : undefined);
  } catch (error) {
    if (!(error instanceof UnusableError)) throw error;
    throw new CliError("openapi-unreadable", `${shownLocation(given)} ${error.message}.`, {
      hint: "Give the path or URL of a Swagger 2.0 or OpenAPI 3 document, in JSON or YAML.",
    });
  }
  const files = new Map<string, unknown>([[reader.root.href, root]]);
  if (/\$ref["']?\s*:\s*(?!\s|["']#)/.test(text)) await loadReferred(reader, files);

  /** From the document's folder, and without a URL's query, which may be a secret. */
  const shown = (reference: string) =>
    reference
      .replace(new URL(".", reader.root).href, "")
      .replace(/^([^#?]*)\?[^#]*/, "$1")
      .replace(/#$/, "");

  function target(reference: string): unknown {
    const [file = "", pointer = ""] = reference.split(/#(.*)/s);
    const data = file ? files.get(file) : root;
    const found = data instanceof UnusableError ? undefined : referredTo(`#${pointer}`, data);
    if (found !== undefined) return found;
    const problem = data instanceof UnusableError ? data.message : "does not exist";
    throw new UnusableError(`refers to ${shown(reference)}, which ${problem}`);
  }

  function follow(value: unknown): Fields {
    const seen = new Set<string>();
    let fields = fieldsOf(value);
    while (typeof fields.$ref === "string") {
      const { $ref, ...beside } = fields;
      if (seen.has($ref))
        throw new UnusableError(`refers to ${shown($ref)}, which only refers to itself`);
      seen.add($ref);
      fields = { ...fieldsOf(target($ref)), ...beside };
    }
    return fields;
  }

  return { root, url: reader.root, isSwagger: !("openapi" in root), target, follow };
}

function checkVersion(data: unknown): Fields {
  const root = fieldsOf(data);
  const version = textOf(root.openapi ?? root.swagger ?? root.swaggerVersion);
  if (!version)
    throw new UnusableError('is not an OpenAPI document: it has no "openapi" or "swagger" field');
  if (!/^[23](\.|$)/.test(version)) {
    throw new UnusableError(
      `is of version ${version}, and only Swagger 2.0 and OpenAPI 3 are read`,
    );
  }
  return root;
}

/** Adds each file's data, or why it cannot be had. */
async function loadReferred(reader: Reader, files: Map<string, unknown>): Promise<void> {
  const waiting: string[] = [];
  const scan = (file: string) => {
    for (const referred of makeReferencesAbsolute(files.get(file), file)) {
      if (files.has(referred)) continue;
      files.set(referred, new UnusableError(`is past the limit of ${MAX_FILES} files`));
      if (files.size <= MAX_FILES) waiting.push(referred);
    }
  };
  const load = async (file: string) => {
    try {
      files.set(file, await parseText(await reader.read(new URL(file))));
      scan(file);
    } catch (error) {
      if (!(error instanceof UnusableError)) throw error;
      files.set(file, error);
    }
  };
  scan(reader.root.href);
  while (waiting.length > 0) await Promise.all(waiting.splice(0, FILES_AT_ONCE).map(load));
}

/** Makes each reference absolute, and gives the files that they name. */
function makeReferencesAbsolute(data: unknown, base: string): Set<string> {
  const referred = new Set<string>();
  // The loop also visits what it adds.
  const objects = new Set(typeof data === "object" ? [data] : []);
  for (const object of objects) {
    for (const inner of Object.values(object ?? {})) {
      if (typeof inner === "object") objects.add(inner);
    }
    if (!isFields(object) || typeof object.$ref !== "string") continue;
    const [path = "", pointer = ""] = object.$ref.split(/#(.*)/s);
    if (!URL.canParse(path, base)) continue;
    const file = new URL(path, base).href;
    object.$ref = `${file}#${pointer}`;
    referred.add(file);
  }
  return referred;
}

import { ToolError } from "../errors.ts";
import { asText, given, isObject, joinPairs, pairs, Styled, type Values } from "./encode.ts";

const BINARY = "application/octet-stream";

/** A call has at most one of `json`, `form`, `multipart` and `raw`. */
export interface Body {
  json?: unknown;
  form?: Values;
  multipart?: Values;
  /** Text, or what `upload` gives. */
  raw?: unknown;
  /** Where it is not the usual one for that kind of body. */
  contentType?: string;
}

/** A file as a tool takes it: from the model, never from this machine's disk. */
interface Upload {
  content: string;
  encoding?: "text" | "base64";
  filename?: string;
  content_type?: string;
}

/** Anything but an upload, such as a URL that the API takes in its place, stays as it is. */
export function upload(input: unknown): unknown {
  if (Array.isArray(input)) return input.map(upload);
  return isUpload(input) ? toFile(input) : input;
}

const isUpload = (value: unknown): value is Upload =>
  isObject(value) && typeof value.content === "string";

function toFile({ content, encoding, filename, content_type }: Upload): File {
  if (encoding === "base64" && !/^[A-Za-z\d+/\s]*[=\s]*$/.test(content)) {
    throw new ToolError("The file's content is not base64");
  }
  const bytes = Buffer.from(content, encoding === "base64" ? "base64" : "utf8");
  return new File([bytes], filename || "file", { type: content_type });
}

/** Gives nothing for a call without a body. `fetch` takes the content type from the result. */
export function encodeBody({ json, form, multipart, raw, contentType }: Body) {
  if (multipart) return formData(multipart);
  const as = (type: string, content: string | File) =>
    new Blob([content], { type: contentType ?? type });
  if (json !== undefined) return as("application/json", JSON.stringify(json));
  if (form) return as("application/x-www-form-urlencoded", joinPairs(pairs(form), "&"));
  if (raw === undefined) return undefined;
  return raw instanceof File ? as(raw.type || BINARY, raw) : as(BINARY, asText(raw));
}

function formData(fields: Values): FormData {
  const data = new FormData();
  for (const [name, value] of given(fields)) {
    for (const item of [value].flat()) {
      if (item instanceof File) data.append(name, item);
      else if (isObject(item) && !(item instanceof Styled)) {
        data.append(name, new File([asText(item)], "", { type: "application/json" }));
      } else for (const [key, text] of pairs({ [name]: item }, String)) data.append(key, text);
    }
  }
  return data;
}

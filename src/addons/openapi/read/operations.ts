// The list of a document's operations. It reads only what choosing among them needs.
import { type Fields, isFields } from "../../../util/json.ts";
import { fieldsOf, itemsOf, type OpenapiDocument, textOf } from "./document.ts";
import { UnusableError } from "./limits.ts";

const METHODS = ["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE", "TRACE"];
const READING = ["GET", "HEAD", "OPTIONS"];

export interface Operation {
  /** Such as `GET /pets/{id}`. It identifies the operation from one run to the next. */
  key: string;
  method: string;
  path: string;
  id: string;
  tags: string[];
  readOnly: boolean;
  fields: Fields;
  pathItem: Fields;
}

export interface Skipped {
  /** An operation's key, or a path whose operations could not be read. */
  operation: string;
  reason: string;
}

export function listOperations(document: OpenapiDocument): {
  operations: Operation[];
  skipped: Skipped[];
} {
  const operations: Operation[] = [];
  const skipped: Skipped[] = [];
  const read = (value: unknown, operation: string) => {
    try {
      if (!isFields(value)) throw new UnusableError("is not an object");
      return document.follow(value);
    } catch (error) {
      if (!(error instanceof UnusableError)) throw error;
      skipped.push({ operation, reason: error.message });
      return undefined;
    }
  };
  for (const [path, value] of Object.entries(read(document.root.paths ?? {}, "paths") ?? {})) {
    if (path.startsWith("x-")) continue;
    const pathItem = fieldsOf(read(value, path));
    // By method, so that "get" and "GET" cannot give two operations one key.
    const byMethod = new Map(
      Object.entries(pathItem).map(([word, one]) => [word.toUpperCase(), one]),
    );
    for (const [method, operation] of byMethod) {
      const key = `${method} ${path}`;
      const fields = METHODS.includes(method) && read(operation, key);
      if (!fields) continue;
      const [id, tags] = [textOf(fields.operationId), itemsOf(fields.tags).map(textOf)];
      operations.push({
        key,
        method,
        path,
        id,
        tags,
        readOnly: READING.includes(method),
        fields,
        pathItem,
      });
    }
  }
  return { operations, skipped };
}

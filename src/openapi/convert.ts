// A document and a selection -> endpoints, and the operations that could not become one.
import type { Document } from "./document.ts";
import { type Endpoint, toEndpoint } from "./endpoint.ts";
import type { Operation, Skipped } from "./operations.ts";
import { Unusable } from "./parse.ts";
import { Security } from "./security.ts";

export function convertOperations(document: Document, all: Operation[], chosen: Operation[]) {
  const security = new Security(document, all);
  const endpoints: Endpoint[] = [];
  const skipped: Skipped[] = [];
  for (const operation of chosen) {
    try {
      endpoints.push(toEndpoint(document, security, operation));
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      skipped.push({ operation: operation.key, reason: error.message });
    }
  }
  return { endpoints, skipped };
}

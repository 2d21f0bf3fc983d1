// A document and a selection -> endpoints, and the operations that could not become one.
import type { OpenapiDocument } from "../read/document.ts";
import { UnusableError } from "../read/limits.ts";
import type { Operation, Skipped } from "../read/operations.ts";
import { type Endpoint, toEndpoint } from "./endpoint.ts";
import { Security } from "./security.ts";

export function convertOperations(
  document: OpenapiDocument,
  all: Operation[],
  chosen: Operation[],
) {
  const security = new Security(document, all);
  const endpoints: Endpoint[] = [];
  const skipped: Skipped[] = [];
  for (const operation of chosen) {
    try {
      endpoints.push(toEndpoint(document, security, operation));
    } catch (error) {
      if (!(error instanceof UnusableError)) throw error;
      skipped.push({ operation: operation.key, reason: error.message });
    }
  }
  return { endpoints, skipped };
}

import { messageOf } from "../util/errors.ts";
import type { CallToolResult, Tool } from "./connect.ts";

/** Why a client that checks results against the tool's output schema would throw. */
export async function outputMismatch(result: CallToolResult, schema: Tool["outputSchema"]) {
  if (!schema || result.isError) return undefined;
  if (result.structuredContent === undefined) {
    return "The tool has an output schema, but gave no structuredContent.";
  }
  const { AjvJsonSchemaValidator } = await import("./legacy-sdk.ts");
  try {
    const validate = new AjvJsonSchemaValidator().getValidator(schema as never);
    const { errorMessage } = validate(result.structuredContent);
    return errorMessage && `It does not match the tool's output schema: ${errorMessage}.`;
  } catch (error) {
    return `The tool's output schema is not valid: ${messageOf(error)}.`;
  }
}

import {
  type CallToolResult,
  type InputRequiredResult,
  isInputRequiredResult,
  type StandardSchemaWithJSON,
} from "@modelcontextprotocol/server";
import { redact } from "../settings.ts";

const GEMINI_CLI = "gemini-cli-mcp-client";
/** In JSON text: an escaped backslash, or else half of a character such as an emoji. */
const BACKSLASH_OR_HALF = /(\\\\)|\\ud[89a-f]../g;

/** The result for what a tool's `run` returned. */
export async function toResult(
  returned: unknown,
  schema: StandardSchemaWithJSON | undefined,
  toText: (output: unknown) => string = JSON.stringify,
): Promise<CallToolResult | InputRequiredResult> {
  if (!schema || isInputRequiredResult(returned)) return sendable(returned as CallToolResult);
  const whole = isWholeResult(returned, schema) ? returned : undefined;
  if (whole?.isError) return sendable(whole);
  // Checking also drops surplus keys, which would make clients reject the result.
  const checked = await schema["~standard"].validate(whole ? whole.structuredContent : returned);
  if (checked.issues) {
    throw new Error("What run returned does not fit outputSchema", { cause: checked.issues });
  }
  const structuredContent = sendable(checked.value);
  const content = whole?.content ?? [{ type: "text", text: toText(structuredContent) }];
  return { ...sendable({ ...whole, content }), structuredContent };
}

/** Output can look like a whole result, if its schema lists such fields. */
function isWholeResult(value: unknown, schema: StandardSchemaWithJSON): value is CallToolResult {
  const { content, structuredContent, isError } = Object(value);
  if (!Array.isArray(content) || (structuredContent === undefined && isError !== true))
    return false;
  const { properties } = schema["~standard"].jsonSchema.output({ target: "draft-2020-12" });
  return !["structuredContent", "isError"].some((name) => name in Object(properties));
}

/**
 * A copy that JSON can hold and any client can read, since otherwise the request gets no answer.
 * Throws for a circular value.
 */
export function sendable<Value>(value: Value): Value {
  const json = JSON.stringify(value, (_key, inner) => {
    if (typeof inner !== "bigint") return inner;
    return Number.isSafeInteger(Number(inner)) ? Number(inner) : String(inner);
  });
  return JSON.parse(json.replace(BACKSLASH_OR_HALF, (_, backslash) => backslash ?? "\ufffd"));
}

export function failure(message: string, client?: string): CallToolResult {
  const error = sendable(redact(message));
  // Gemini CLI checks any JSON text against the output schema, and would report only the mismatch.
  const text = client === GEMINI_CLI ? `Error: ${error}` : JSON.stringify({ ok: false, error });
  return { isError: true, content: [{ type: "text", text }] };
}

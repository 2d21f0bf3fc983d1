// Few people read a client's log, so a save that failed is also shown in the conversation.

import type { Fields } from "../util/json.ts";

/** Some clients show a model only a result's structured content. They all show it the tools. */
export const FAILURE_TOOL = "last_save_failed";

export const failureResult = (text: string): Fields => ({
  resultType: "complete",
  isError: true,
  content: [{ type: "text", text }],
});

export function withFailure(method: string, result: Fields, text: string): Fields {
  const { content, tools, nextCursor } = result;
  if (method === "tools/call" && Array.isArray(content))
    return { ...result, content: [...content, { type: "text", text }] };
  if (method !== "tools/list" || !Array.isArray(tools) || nextCursor) return result;
  const tool = {
    name: FAILURE_TOOL,
    description: text,
    inputSchema: { type: "object", properties: {} },
    annotations: { readOnlyHint: true },
  };
  return { ...result, tools: [...tools, tool] };
}

// The examples that `add tool --kind` writes. Each one's body is `starters/tool-KIND.py.hbs`.

import type { ToolKind } from "../../schema/feature.ts";
import type { ToolCode } from "./module.ts";

const CONTEXT = { Context: "mcp.server.mcpserver" };

export const PYTHON_TOOL_KINDS: Record<ToolKind, Omit<ToolCode, "body">> = {
  plain: { returns: "dict[str, Any]" },
  progress: {
    returns: "dict[str, Any]",
    takesContext: true,
    imports: { ...CONTEXT, sleep: "anyio" },
    bodyNames: ["context", "sleep", "range", "step", "steps"],
  },
  confirm: {
    returns: "dict[str, Any] | InputRequiredResult",
    takesContext: true,
    imports: { ...CONTEXT, InputRequiredResult: "mcp.types", confirm: "..confirm", dumps: "json" },
    bodyNames: ["context", "confirm", "question", "shown", "step"],
  },
  image: {
    returns: "CallToolResult",
    imports: {
      CallToolResult: "mcp.types",
      ImageContent: "mcp.types",
      TextContent: "mcp.types",
      dumps: "json",
    },
    bodyNames: ["caption", "png", "shown"],
  },
};

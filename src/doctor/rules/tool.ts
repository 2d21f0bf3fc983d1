import type { ToolDefinition } from "../../schema/tokens.ts";
import { error, type Finding, warning } from "../finding.ts";
import { schemaFindings } from "./tool-schema.ts";

interface ListedTool extends ToolDefinition {
  outputSchema?: unknown;
}

/** Its message is the end of a sentence that begins with the tool's name. */
export interface ToolFinding extends Finding {
  tool: string;
}

const LONGEST_BY_SPECIFICATION = 128;
const LONGEST_EVERYWHERE = 64;

interface ToolInput {
  tool: ListedTool;
  /** How many tools so far have this name, including this one. */
  timesListed: number;
  longestName: number;
}

const TOOL_RULES: ((input: ToolInput) => Finding | Finding[] | undefined)[] = [
  ({ timesListed }) => (timesListed === 2 ? DUPLICATE : undefined),
  ({ tool }) => illegalName(tool.name),
  ({ tool, longestName }) => longName(tool.name, longestName),
  ({ tool: { description } }) =>
    typeof description === "string" && description.trim() ? undefined : UNDESCRIBED,
  ({ tool }) => schemaFindings(tool.inputSchema, "inputSchema"),
  ({ tool: { outputSchema } }) =>
    outputSchema === undefined ? undefined : schemaFindings(outputSchema, "outputSchema"),
];

/**
 * What hosts and model APIs would refuse in a tool list, as a server sent it.
 * `longestName` is for a client that puts the server's name before each tool's.
 */
export function checkTools(
  tools: readonly ListedTool[],
  longestName = LONGEST_EVERYWHERE,
): ToolFinding[] {
  const uses = new Map<unknown, number>();
  return tools.flatMap((tool) => {
    uses.set(tool.name, (uses.get(tool.name) ?? 0) + 1);
    const input = { tool, timesListed: uses.get(tool.name) ?? 1, longestName };
    const findings = TOOL_RULES.flatMap((rule) => rule(input) ?? []);
    const name = typeof tool.name === "string" ? tool.name : "";
    return findings.map((finding) => ({ ...finding, tool: name }));
  });
}

const DUPLICATE = error(
  "tool-name-duplicate",
  "is listed more than once",
  "Give each tool a name of its own.",
);

const UNDESCRIBED = warning(
  "tool-description-missing",
  "has no description, so a model can only guess when to use it",
  "Say what the tool does, when to use it and what its limits are.",
);

function illegalName(name: unknown): Finding | undefined {
  const fix = "Use only ASCII letters, digits, _ and -, and begin with a letter.";
  if (typeof name !== "string" || !name) return error("tool-name-illegal", "has no name", fix);
  if (/[^\w.-]/.test(name)) {
    return error("tool-name-illegal", "has characters in its name that MCP does not allow", fix);
  }
  if (name.includes(".")) {
    return warning(
      "tool-name-illegal",
      "has a dot in its name, which Claude and OpenAI refuse",
      fix,
    );
  }
  if (!/^[A-Za-z_]/.test(name)) {
    return warning("tool-name-illegal", "begins with a digit or -, which Gemini refuses", fix);
  }
  return undefined;
}

function longName(name: unknown, longest: number): Finding | undefined {
  if (typeof name !== "string" || name.length <= longest) return undefined;
  const fix = "Shorten it. Up to 40 characters leaves room for the prefix that a client adds.";
  const has = `has a name of ${name.length} characters`;
  if (name.length > LONGEST_BY_SPECIFICATION) {
    return error("tool-name-long", `${has}, and MCP allows ${LONGEST_BY_SPECIFICATION}`, fix);
  }
  return name.length > LONGEST_EVERYWHERE
    ? error("tool-name-long", `${has}, and several hosts allow ${LONGEST_EVERYWHERE}`, fix)
    : warning("tool-name-long", `${has}, and the server's name leaves room for ${longest}`, fix);
}

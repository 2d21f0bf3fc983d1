// Rules for a server that answered: its start-up time, protocol era and tools.

import { MODERN_REVISION } from "../../mcp/connect.ts";
import type { ProcessRecord } from "../../mcp/stdio-transport.ts";
import type { Survey } from "../../mcp/survey.ts";
import { clientLabelOf, type Target } from "../../targets/target.ts";
import type { Host } from "../../util/host.ts";
import { type Fields, own } from "../../util/json.ts";
import { counted, seconds } from "../../util/text.ts";
import { error, type Finding, warning } from "../finding.ts";
import type { Rule } from "../rule.ts";
import { checkTools, type ToolFinding } from "./tool.ts";

export interface ServerAnswer {
  tools: Fields[];
  startMs: number;
  /** Whether it has resources or prompts in place of tools. */
  offersMore: boolean;
}

interface AnswerInput {
  answer: Extract<Survey<ServerAnswer>, { ok: true }>;
  target: Target;
  host: Host;
}

export const ANSWER_RULES: Rule<AnswerInput>[] = [
  ({ answer: { process } }) => process && noiseFinding(process),
  slowStart,
  sseOnly,
  oneEraOnly,
  noTools,
  toolProblems,
];

const SLOW_MS = 10_000;
const TOOLS_NAMED = 8;

/** How long the client waits for this server, where that is known, and what changes it. */
export function startupTimeoutOf({ registered }: Target, host: Host) {
  if (!registered) return undefined;
  const { raw, location } = registered;
  const { startupTimeout } = location.client;
  const ms = startupTimeout?.chosenMs(raw as Fields, host) ?? 0;
  return startupTimeout && { ...startupTimeout, ...(ms > 0 && { ms }), chosen: ms > 0 };
}

function slowStart({ answer, target, host }: AnswerInput) {
  const { startMs } = answer.value;
  const timeout = startupTimeoutOf(target, host);
  const took = `It took ${seconds(startMs)} to start`;
  const fix =
    "Install it ahead of time in place of npx or uvx, and leave slow work until a tool is called.";
  if (timeout && startMs > timeout.ms) {
    const message = `${took}, and ${clientLabelOf(target)} waits ${seconds(timeout.ms)}.`;
    return error("slow-start", message, `${fix} Or raise ${timeout.setting}.`);
  }
  if (startMs <= SLOW_MS || timeout?.chosen) return undefined;
  return warning("slow-start", `${took}, and some clients wait only ${seconds(SLOW_MS)}.`, fix);
}

export function noiseFinding({ strayLines }: ProcessRecord): Finding | undefined {
  if (strayLines.length === 0) return undefined;
  const evidence = strayLines.join("\n");
  if (/^(> .+\n> |yarn run v)/.test(evidence)) {
    return error(
      "stdout-noise",
      "The package manager writes its banner to stdout, which must carry only MCP messages.",
      'Run node on the script directly, or put "--silent" first in the arguments.',
      { evidence },
    );
  }
  return error(
    "stdout-noise",
    "It writes text to stdout, which must carry only MCP messages, one a line.",
    "Log to stderr: console.error in place of console.log, print(..., file=sys.stderr) in Python.",
    { evidence },
  );
}

function oneEraOnly({
  answer: { eras, http, legacyListError },
  target: { registered },
}: AnswerInput) {
  if (http?.sse) return undefined;
  const client = registered?.location.client;
  if (!eras.includes("modern")) {
    return warning(
      "legacy-only",
      `It does not serve revision ${MODERN_REVISION}, so clients fall back to an older one.`,
      "It works as it is. If you maintain it, move to version 2 of its MCP SDK.",
    );
  }
  if (eras.includes("legacy") || client?.speaksModern) return undefined;
  const isFatal = client?.speaksModern === false;
  return (isFatal ? error : warning)(
    "modern-only",
    `It serves only revision ${MODERN_REVISION}, and ${isFatal ? `${client?.label} opens` : "many clients open"} with initialize.`,
    legacyListError
      ? "Its tool list fails after initialize. The usual cause is a tool whose output schema is not an object."
      : 'Serve both eras. In TypeScript, remove legacy: "reject".',
    { evidence: legacyListError },
  );
}

function sseOnly({ answer, target: { registered } }: AnswerInput) {
  if (!answer.http?.sse) return undefined;
  const isStreamable = /http/i.test(String(own(registered?.raw, "type")));
  const message = "It speaks only the deprecated HTTP+SSE transport";
  return isStreamable
    ? error("http-sse-only", `${message}, and the entry asks for HTTP.`, 'Set "type": "sse".')
    : warning("http-sse-only", `${message}.`, "Use its Streamable HTTP address, often /mcp.");
}

/** One finding for each kind, however many tools have it. */
function toolProblems({ answer, target: { name, registered } }: AnswerInput): Finding[] {
  const { tools } = answer.value;
  const kinds = new Map<string, [ToolFinding, ...ToolFinding[]]>();
  for (const finding of checkTools(tools, registered?.location.client.longestToolName?.(name))) {
    const kind = `${finding.severity} ${finding.code} ${finding.fix}`;
    if (!kinds.get(kind)?.push(finding)) kinds.set(kind, [finding]);
  }
  return [...kinds.values()].map(([{ tool, ...first }, ...others]) => {
    const named = others.slice(0, TOOLS_NAMED).map((other) => other.tool);
    const more = others.length > named.length ? ", ..." : "";
    const evidence = `Likewise ${counted(others.length, "other tool")}: ${named.join(", ")}${more}`;
    const message = `The tool "${tool}" ${first.message}.`;
    return { ...first, message, evidence: others.length > 0 ? evidence : undefined };
  });
}

function noTools({ answer: { value } }: AnswerInput) {
  if (value.tools.length > 0 || value.offersMore) return undefined;
  const fix =
    "Register the tools before the server starts to serve, and declare the tools capability.";
  return warning("no-tools", "It answers, but lists no tools.", fix);
}

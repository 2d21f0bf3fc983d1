// What a server's answer shows, or the way in which it gave none.

import { type Era, MODERN_REVISION } from "../../mcp/connect.ts";
import type { HttpRecord } from "../../mcp/http-transport.ts";
import { LimitExceeded } from "../../mcp/limits.ts";
import { describeFailure, type ProbeFailure } from "../../mcp/probe.ts";
import { questionIn } from "../../mcp/question.ts";
import { outputOf, type ProcessRecord } from "../../mcp/stdio-transport.ts";
import { type HttpEntry, isHttp } from "../../server/entry.ts";
import { clientLabelOf, type Target } from "../../targets/target.ts";
import { messageOf } from "../../util/errors.ts";
import type { Host } from "../../util/host.ts";
import { type Fields, own } from "../../util/json.ts";
import { counted, seconds } from "../../util/text.ts";
import { error, type Finding, warning } from "../finding.ts";
import { checkTools, type ListedTool, type ToolFinding } from "./tool.ts";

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

export function slowFinding(startMs: number, target: Target, host: Host): Finding | undefined {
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

export function promptFinding(process: ProcessRecord): Finding | undefined {
  const evidence = questionIn(process);
  if (!evidence) return undefined;
  return error(
    "stdin-prompt",
    "It asks a question and reads the answer from stdin, which belongs to the client.",
    "Give it the answer as a variable or a flag, or run it once in a terminal to set it up.",
    { evidence },
  );
}

export function eraFinding(eras: Era[], { registered }: Target): Finding | undefined {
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
    'Serve both eras. In TypeScript, remove legacy: "reject".',
  );
}

export function sseFinding({ registered }: Target): Finding {
  const isStreamable = /http/i.test(String(own(registered?.raw, "type")));
  const message = "It speaks only the deprecated HTTP+SSE transport";
  return isStreamable
    ? error("http-sse-only", `${message}, and the entry asks for HTTP.`, 'Set "type": "sse".')
    : warning("http-sse-only", `${message}.`, "Use its Streamable HTTP address, often /mcp.");
}

/** One fault for each kind, however many tools have it. */
export function toolListFindings(tools: ListedTool[], { name, registered }: Target): Finding[] {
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

export const NO_TOOLS = warning(
  "no-tools",
  "It answers, but lists no tools.",
  "Register the tools before the server starts to serve, and declare the tools capability.",
);

/** The SDKs refuse the second tool of a name, so it never shows in a list. */
export function duplicateFinding(output: string): Finding | undefined {
  const name = output.match(/\bTool ([\w.-]+) is already registered/)?.[1];
  if (!name) return undefined;
  return error("tool-name-duplicate", `Two tools are called "${name}".`, "Rename one.");
}

/** For a server that did not end by itself. */
export function failureFinding(failure: ProbeFailure, target: Target): Finding {
  const { error: thrown, process, http, timedOut, connected } = failure;
  const evidence = process && outputOf(process);
  if (thrown instanceof LimitExceeded) {
    const fix = "Find the loop that writes to stdout, or that keeps giving a next cursor.";
    const details = { evidence: process?.strayLines[0] };
    return error("output-flood", `It ${describeFailure(failure)}.`, fix, details);
  }
  const finding =
    http && isHttp(target.entry) && httpFinding(http, target.entry, target, connected);
  if (finding) return finding;
  const duplicate = duplicateFinding(`${messageOf(thrown)}\n${evidence}`);
  if (duplicate) return duplicate;
  if (!timedOut) {
    const step = connected ? "tools/list" : "The handshake";
    const fix = "See the traffic with the inspect command and --wire, and correct that answer.";
    return error("protocol-error", `${step} failed: ${messageOf(thrown)}`, fix, { evidence });
  }
  const url = evidence?.match(/(?:listening|running|serving).{0,80}?(https?:\/\/\S+)/i)?.[1];
  const fix = url
    ? `It seems to serve HTTP. Start it yourself and register ${url}, or pass its flag for stdio.`
    : http
      ? "Check the server's log, and any proxy or firewall on the way."
      : "Check that it serves MCP over stdio, and flushes each line. If it is only slow, raise --timeout.";
  const message = `${messageOf(thrown)}${connected ? " to tools/list" : ""}.`;
  return error("hang", message, fix, { evidence });
}

function httpFinding(http: HttpRecord, { headers }: HttpEntry, target: Target, connected: boolean) {
  const { status = 200, unreachable, challenge, contentType, location } = http;
  if (unreachable || status >= 500) {
    const cause = unreachable
      ? `cannot be reached (${unreachable})`
      : `answers with HTTP ${status}`;
    const fix = "Start the server, or check its address, port and certificate.";
    return connected && !unreachable ? undefined : error("http-down", `The URL ${cause}.`, fix);
  }
  if (status === 401 || status === 403) {
    const sent = Object.keys(headers).some((name) => /auth|key|token/i.test(name));
    const details = { evidence: challenge && `WWW-Authenticate: ${challenge}` };
    if (!sent && target.registered && challenge?.includes("resource_metadata")) {
      const message = `It wants authorization by OAuth (HTTP ${status}), so its tools were not checked.`;
      return warning(
        "http-unauthorized",
        message,
        `Sign in from ${clientLabelOf(target)}.`,
        details,
      );
    }
    const message = `It ${sent ? "refuses the credentials" : "wants authorization"} (HTTP ${status}).`;
    const fix = `Give a valid token in an Authorization header${target.registered ? "" : ", with --header or --token-env"}.`;
    return error("http-unauthorized", message, fix, details);
  }
  const speaksMcp = /json|event-stream/.test(contentType ?? "") && status !== 404 && status !== 405;
  if (connected || speaksMcp || http.status === undefined) return undefined;
  return error(
    "http-not-mcp",
    `The URL answers with HTTP ${status}${contentType ? ` (${contentType})` : ""}, and not with MCP.`,
    location
      ? `It redirects to ${location}. Use that if you trust it.`
      : "Check its path, which is often /mcp.",
  );
}

// What a server's answer shows, or the way in which it gave none.
import { type Fields, own } from "../config/format.ts";
import { type HttpEntry, isHttp } from "../entry.ts";
import { messageOf } from "../errors.ts";
import type { Host } from "../host.ts";
import { type Era, MODERN_REVISION } from "../probe/connect.ts";
import type { HttpRecord } from "../probe/http-transport.ts";
import { LimitPassed } from "../probe/limits.ts";
import { questionIn } from "../probe/question.ts";
import { describeFailure, type Failure } from "../probe/session.ts";
import { outputOf, type ProcessRecord } from "../probe/stdio-transport.ts";
import { counted, seconds } from "../ui/text.ts";
import { error, type Fault, warning } from "./finding.ts";
import { type Subject, starterOf } from "./subject.ts";
import { checkTools, type ListedTool, type ToolFault } from "./tool-rules.ts";

const SLOW_MS = 10_000;
const TOOLS_NAMED = 8;

/** How long the client waits for this server, where that is known, and what changes it. */
export function patienceOf({ registered }: Subject, host: Host) {
  if (!registered) return undefined;
  const { raw, place } = registered;
  const { startupTimeout } = place.client;
  const ms = startupTimeout?.chosenMs(raw as Fields, host) ?? 0;
  return startupTimeout && { ...startupTimeout, ...(ms > 0 && { ms }), chosen: ms > 0 };
}

export function slowFault(startMs: number, subject: Subject, host: Host): Fault | undefined {
  const patience = patienceOf(subject, host);
  const took = `It took ${seconds(startMs)} to start`;
  const fix =
    "Install it ahead of time in place of npx or uvx, and leave slow work until a tool is called.";
  if (patience && startMs > patience.ms) {
    const message = `${took}, and ${starterOf(subject)} waits ${seconds(patience.ms)}.`;
    return error("slow-start", message, `${fix} Or raise ${patience.setting}.`);
  }
  if (startMs <= SLOW_MS || patience?.chosen) return undefined;
  return warning("slow-start", `${took}, and some clients wait only ${seconds(SLOW_MS)}.`, fix);
}

export function noiseFault({ strayLines }: ProcessRecord): Fault | undefined {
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

export function promptFault(process: ProcessRecord): Fault | undefined {
  const evidence = questionIn(process);
  if (!evidence) return undefined;
  return error(
    "stdin-prompt",
    "It asks a question and reads the answer from stdin, which belongs to the client.",
    "Give it the answer as a variable or a flag, or run it once in a terminal to set it up.",
    { evidence },
  );
}

export function eraFault(eras: Era[], { registered }: Subject): Fault | undefined {
  const client = registered?.place.client;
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

export function sseFault({ registered }: Subject): Fault {
  const isStreamable = /http/i.test(String(own(registered?.raw, "type")));
  const message = "It speaks only the deprecated HTTP+SSE transport";
  return isStreamable
    ? error("http-sse-only", `${message}, and the entry asks for HTTP.`, 'Set "type": "sse".')
    : warning("http-sse-only", `${message}.`, "Use its Streamable HTTP address, often /mcp.");
}

/** One fault for each kind, however many tools have it. */
export function toolListFaults(tools: ListedTool[], { name, registered }: Subject): Fault[] {
  const kinds = new Map<string, [ToolFault, ...ToolFault[]]>();
  for (const fault of checkTools(tools, registered?.place.client.longestToolName?.(name))) {
    const kind = `${fault.severity} ${fault.code} ${fault.fix}`;
    if (!kinds.get(kind)?.push(fault)) kinds.set(kind, [fault]);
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
export function duplicateFault(said: string): Fault | undefined {
  const name = said.match(/\bTool ([\w.-]+) is already registered/)?.[1];
  if (!name) return undefined;
  return error("tool-name-duplicate", `Two tools are called "${name}".`, "Rename one.");
}

/** For a server that did not end by itself. */
export function failureFault(failure: Failure, subject: Subject): Fault {
  const { error: thrown, process, http, timedOut, connected } = failure;
  const evidence = process && outputOf(process);
  if (thrown instanceof LimitPassed) {
    const fix = "Find the loop that writes to stdout, or that keeps giving a next cursor.";
    const details = { evidence: process?.strayLines[0] };
    return error("output-flood", `It ${describeFailure(failure)}.`, fix, details);
  }
  const fault = http && isHttp(subject.entry) && httpFault(http, subject.entry, subject, connected);
  if (fault) return fault;
  const duplicate = duplicateFault(`${messageOf(thrown)}\n${evidence}`);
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

function httpFault(http: HttpRecord, { headers }: HttpEntry, subject: Subject, connected: boolean) {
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
    if (!sent && subject.registered && challenge?.includes("resource_metadata")) {
      const message = `It wants authorization by OAuth (HTTP ${status}), so its tools were not checked.`;
      return warning("http-unauthorized", message, `Sign in from ${starterOf(subject)}.`, details);
    }
    const message = `It ${sent ? "refuses the credentials" : "wants authorization"} (HTTP ${status}).`;
    const fix = `Give a valid token in an Authorization header${subject.registered ? "" : ", with --header or --token-env"}.`;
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

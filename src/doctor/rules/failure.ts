// Why a server that is still running, or a URL, gave no answer.

import { valuesOf } from "../../clients/shape.ts";
import { LimitExceeded } from "../../mcp/limits.ts";
import { describeFailure, type ProbeFailure } from "../../mcp/probe.ts";
import { questionIn } from "../../mcp/question.ts";
import { outputOf, type ProcessRecord } from "../../mcp/stdio-transport.ts";
import { isHttp } from "../../server/entry.ts";
import { loginAdvice } from "../../targets/login.ts";
import { clientLabelOf, type Target } from "../../targets/target.ts";
import { messageOf } from "../../util/errors.ts";
import { certificateAdvice } from "../../util/fetch.ts";
import type { Host } from "../../util/host.ts";
import { error, type Finding, warning } from "../finding.ts";
import { firstFinding, type Rule } from "../rule.ts";
import { noiseFinding } from "./answer.ts";

interface FailureInput {
  failure: ProbeFailure;
  target: Target;
  host: Host;
}

const ANNOUNCED_URL = /(?:listening|running|serving).{0,80}?(https?:\/\/\S+)/i;

const FAILURE_RULES: Rule<FailureInput>[] = [
  outputFlood,
  httpDown,
  httpUnauthorized,
  httpNotMcp,
  ({ failure }) => duplicateFinding(`${messageOf(failure.error)}\n${outputOfFailure(failure)}`),
  protocolError,
  ({ failure: { process } }) => process && promptFinding(process),
  answerLostInNoise,
];

export async function failureFinding(
  failure: ProbeFailure,
  target: Target,
  host: Host,
): Promise<Finding> {
  return (await firstFinding(FAILURE_RULES, { failure, target, host })) ?? hang(failure);
}

const outputOfFailure = ({ process }: ProbeFailure) => process && outputOf(process);

function outputFlood({ failure }: FailureInput) {
  if (!(failure.error instanceof LimitExceeded)) return undefined;
  const fix = "Find the loop that writes to stdout, or that keeps giving a next cursor.";
  const evidence = failure.process?.strayLines[0];
  return error("output-flood", `It ${describeFailure(failure)}.`, fix, { evidence });
}

function httpDown({ failure: { http, connected } }: FailureInput) {
  const { status = 200, unreachable } = http ?? {};
  const fix =
    certificateAdvice(unreachable ?? "") ??
    "Start the server, or check its address, port and certificate.";
  if (unreachable) return error("http-down", `The URL cannot be reached (${unreachable}).`, fix);
  if (status < 500 || connected) return undefined;
  return error("http-down", `The URL answers with HTTP ${status}.`, fix);
}

function httpUnauthorized({ failure: { http }, target, host }: FailureInput) {
  const { name, entry, registered } = target;
  if (!isHttp(entry) || (http?.status !== 401 && http?.status !== 403)) return undefined;
  const { status, challenge, login, loginError } = http;
  const hasOwn = Object.keys(valuesOf(entry)).some((header) => /auth|key|token/i.test(header));
  const sent = hasOwn || login === "used";
  const details = { evidence: challenge && `WWW-Authenticate: ${challenge}` };
  const isLoginCase = !hasOwn || login || loginError;
  const advice = isLoginCase && loginAdvice(http, registered ? name : entry.url, host);
  if (advice && loginError)
    return error("http-unauthorized", loginError.message, advice, { evidence: loginError.output });
  // The client has a sign-in of its own, which may well work.
  if (advice && registered) {
    const message = `It wants authorization by OAuth (HTTP ${status}), so its tools were not checked.`;
    const fix = `${clientLabelOf(target)} signs in by itself, and doctor needs its own sign-in. ${advice}`;
    return warning("http-unauthorized", message, fix, details);
  }
  const message = `It ${sent ? "refuses the credentials" : "wants authorization"} (HTTP ${status}).`;
  return error("http-unauthorized", message, advice || tokenAdvice(target, hasOwn), details);
}

function tokenAdvice({ registered }: Target, hasOwnToken: boolean): string {
  const flags = registered ? "" : ", with --header or --token-env";
  const orLogin = hasOwnToken ? "" : " If it uses OAuth, sign in with the login command.";
  return `Give a valid token in an Authorization header${flags}.${orLogin}`;
}

function httpNotMcp({ failure: { http, connected } }: FailureInput) {
  const { status, contentType, location } = http ?? {};
  const speaksMcp = /json|event-stream/.test(contentType ?? "") && status !== 404 && status !== 405;
  if (connected || speaksMcp || status === undefined) return undefined;
  return error(
    "http-not-mcp",
    `The URL answers with HTTP ${status}${contentType ? ` (${contentType})` : ""}, and not with MCP.`,
    location
      ? `It redirects to ${location}. Use that if you trust it.`
      : "Check its path, which is often /mcp.",
  );
}

function protocolError({ failure }: FailureInput) {
  if (failure.timedOut) return undefined;
  const step = failure.connected ? "tools/list" : "The handshake";
  const fix = "See the traffic with the inspect command and --wire, and correct that answer.";
  const evidence = outputOfFailure(failure);
  return error("protocol-error", `${step} failed: ${messageOf(failure.error)}`, fix, { evidence });
}

/** Output without a line end shares a line with the response, which then cannot be parsed. */
function answerLostInNoise({ failure: { process } }: FailureInput) {
  return process?.strayLines.some((line) => line.includes('"jsonrpc"')) && noiseFinding(process);
}

function hang(failure: ProbeFailure): Finding {
  const evidence = outputOfFailure(failure);
  const message = `${messageOf(failure.error)}${failure.connected ? " to tools/list" : ""}.`;
  const url = evidence?.match(ANNOUNCED_URL)?.[1];
  const withFix = (fix: string) => error("hang", message, fix, { evidence });
  if (url)
    return withFix(
      `It seems to serve HTTP. Start it yourself and register ${url}, or pass its flag for stdio.`,
    );
  if (failure.http) return withFix("Check the server's log, and any proxy or firewall on the way.");
  return withFix(
    "Check that it serves MCP over stdio, and flushes each line. If it is only slow, raise --timeout.",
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

/** The SDKs refuse the second tool of a name, so it never shows in a list. */
export function duplicateFinding(output: string): Finding | undefined {
  const name = output.match(/\bTool ([\w.-]+) is already registered/)?.[1];
  if (!name) return undefined;
  return error("tool-name-duplicate", `Two tools are called "${name}".`, "Rename one.");
}

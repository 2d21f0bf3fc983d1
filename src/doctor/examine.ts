import type { Era } from "../mcp/connect.ts";
import type { Authorizer } from "../mcp/http-transport.ts";
import { listAll } from "../mcp/lists.ts";
import { type ProbeAction, type ProbeFailure, probeEitherEra } from "../mcp/probe.ts";
import { outputOf } from "../mcp/stdio-transport.ts";
import { type Survey, survey } from "../mcp/survey.ts";
import { isHttp, type StdioEntry } from "../server/entry.ts";
import { isLocal, type Target } from "../targets/target.ts";
import type { Runtime } from "../util/host.ts";
import type { Finding } from "./finding.ts";
import { allFindings } from "./rule.ts";
import { ANSWER_RULES, type ServerAnswer, startupTimeoutOf } from "./rules/answer.ts";
import { crashFinding } from "./rules/crash.ts";
import type { Crash } from "./rules/crash-context.ts";
import { failureFinding } from "./rules/failure.ts";
import { launcherFinding } from "./rules/own-entry.ts";

/** The most that an entry's own setting can stretch the wait to. */
const LONGEST_WAIT_MS = 120_000;

export interface Examination {
  findings: Finding[];
  answer?: { tools: number; eras: Era[]; startMs: number };
}

const listTools: ProbeAction<ServerAnswer> = async (client, { startMs }) => {
  const { tools, resources, prompts } = client.getServerCapabilities() ?? {};
  const offersMore = !tools && Boolean(resources || prompts);
  return { tools: await listAll(client, "tools"), startMs, offersMore };
};

/** Starts servers and judges them. One that several clients start alike is started once. */
export function createExaminer(
  runtime: Runtime,
  usualMs: number,
  timeoutMs?: number,
  authorizer?: Authorizer,
) {
  const surveys = new Map<string, Promise<Survey<ServerAnswer>>>();

  return async function examine(target: Target): Promise<Examination> {
    const { entry, environment } = target;
    const timeout = startupTimeoutOf(target, runtime.host);
    const chosen = timeout?.chosen ? timeout.ms : 0;
    const wait = timeoutMs ?? Math.min(Math.max(chosen, usualMs), LONGEST_WAIT_MS);
    const key = JSON.stringify([entry, isHttp(entry) || environment, wait]);
    const running =
      surveys.get(key) ??
      survey(entry, runtime, { environment, timeoutMs: wait, authorizer }, listTools);
    surveys.set(key, running);
    const outcome = await running;
    // It may be tried again after a sign-in.
    if (outcome.http?.status === 401) surveys.delete(key);
    if (!outcome.ok) {
      const finding = await diagnose(outcome, target, runtime, wait);
      const works = async (other: StdioEntry) =>
        (await probeEitherEra(other, runtime, { environment, timeoutMs: wait }, listTools)).ok;
      const better =
        !finding.repair && isLocal(target) && (await launcherFinding(target, runtime, works));
      return { findings: [better || finding] };
    }

    const findings = await allFindings(ANSWER_RULES, {
      answer: outcome,
      target,
      host: runtime.host,
    });
    const { tools, startMs } = outcome.value;
    return { findings, answer: { tools: tools.length, eras: outcome.eras, startMs } };
  };
}

/** Why a server gave no answer. It may start the server again, to try out a cause. */
export function diagnose(
  failure: ProbeFailure,
  target: Target,
  runtime: Runtime,
  timeoutMs: number,
): Promise<Finding> {
  const { process } = failure;
  if (!process?.ending || !isLocal(target)) return failureFinding(failure, target, runtime.host);
  const worksWith: Crash["worksWith"] = async (change) => {
    const options = { environment: { ...target.environment, ...change }, timeoutMs };
    return (await probeEitherEra(target.entry, runtime, options, listTools)).ok;
  };
  return crashFinding(failure, { target, output: outputOf(process), runtime, worksWith });
}

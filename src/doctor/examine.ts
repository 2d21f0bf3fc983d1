import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Era } from "../mcp/connect.ts";
import { listAll } from "../mcp/lists.ts";
import {
  describeFailure,
  type ProbeAction,
  type ProbeFailure,
  probeEitherEra,
} from "../mcp/probe.ts";
import { outputOf, type ProcessRecord } from "../mcp/stdio-transport.ts";
import { type Survey, survey } from "../mcp/survey.ts";
import { isHttp, type StdioEntry } from "../server/entry.ts";
import { isLocal, type LocalTarget, type Target } from "../targets/target.ts";
import type { Runtime } from "../util/host.ts";
import type { Fields } from "../util/json.ts";
import type { Crash } from "./crash.ts";
import { error, type Finding, isError } from "./finding.ts";
import * as rules from "./rules/answer.ts";
import { argumentFinding, hasFolder, programFinding, splitFinding } from "./rules/command.ts";
import { crashCause } from "./rules/crash.ts";
import { launcherFinding } from "./rules/own-entry.ts";
import { mainPathOf, pathFindings } from "./rules/paths.ts";
import { notInstalled } from "./rules/project.ts";

/** The most that an entry's own setting can stretch the wait to. */
const LONGEST_WAIT_MS = 120_000;

interface Answer {
  tools: Fields[];
  startMs: number;
  offersMore: boolean;
}

export interface Examination {
  findings: Finding[];
  answer?: { tools: number; eras: Era[]; startMs: number };
}

const listTools: ProbeAction<Answer> = async (client, { startMs }) => {
  const { tools, resources, prompts } = client.getServerCapabilities() ?? {};
  const offersMore = !tools && Boolean(resources || prompts);
  return { tools: await listAll(client, "tools"), startMs, offersMore };
};

/** What keeps it from starting, found without starting anything. */
export async function launchFindings(target: Target, runtime: Runtime): Promise<Finding[]> {
  if (!isLocal(target)) {
    const { url } = target.entry as { url: string };
    if (URL.canParse(url) && /^https?:/i.test(url)) return [];
    return [error("entry-invalid", `${url} is not a URL.`, "Begin it with https:// or http://.")];
  }
  const { entry, project } = target;
  const isMissing = (word: string) => isAbsolute(word) && !existsSync(word);
  if (project && !project.isReady() && [entry.command, ...entry.args].some(isMissing)) {
    return [notInstalled(project, runtime.host)];
  }
  const split =
    splitFinding(target, runtime) ?? argumentFinding(entry, (arg) => arg === mainPathOf(entry));
  if (split) return [split];
  const paths = pathFindings(target, runtime.host);
  const aboutCommand =
    paths.some(isError) && !isAbsolute(entry.command) && hasFolder(entry.command);
  const program = aboutCommand ? undefined : await programFinding(target, runtime);
  const saidAlready = program?.code === "path-missing" && paths.some(isError);
  return program && !saidAlready ? [program, ...paths] : paths;
}

/** Starts servers and judges them. One that several clients start alike is started once. */
export function createExaminer(runtime: Runtime, usualMs: number, timeoutMs?: number) {
  const surveys = new Map<string, Promise<Survey<Answer>>>();

  return async function examine(target: Target): Promise<Examination> {
    const { entry, environment } = target;
    const patience = rules.startupTimeoutOf(target, runtime.host);
    const chosen = patience?.chosen ? patience.ms : 0;
    const wait = timeoutMs ?? Math.min(Math.max(chosen, usualMs), LONGEST_WAIT_MS);
    const key = JSON.stringify([entry, isHttp(entry) || environment, wait]);
    const running =
      surveys.get(key) ?? survey(entry, runtime, { environment, timeoutMs: wait }, listTools);
    surveys.set(key, running);
    const outcome = await running;
    if (!outcome.ok) {
      const finding = await diagnose(outcome, target, runtime, wait);
      const works = async (other: StdioEntry) =>
        (await probeEitherEra(other, runtime, { environment, timeoutMs: wait }, listTools)).ok;
      const better =
        !finding.repair && isLocal(target) && (await launcherFinding(target, runtime, works));
      return { findings: [better || finding] };
    }

    const { eras, process, http, value } = outcome;
    const { tools, startMs, offersMore } = value;
    const findings = [
      process && rules.noiseFinding(process),
      rules.slowFinding(startMs, target, runtime.host),
      http?.sse ? rules.sseFinding(target) : rules.eraFinding(eras, target),
      tools.length === 0 && !offersMore ? rules.NO_TOOLS : undefined,
      ...rules.toolListFindings(tools, target),
    ].filter((finding) => finding !== undefined);
    return { findings, answer: { tools: tools.length, eras, startMs } };
  };
}

export async function diagnose(
  failure: ProbeFailure,
  target: Target,
  runtime: Runtime,
  timeoutMs: number,
) {
  const { process } = failure;
  if (process?.ending && isLocal(target)) return endingFinding(failure, target, runtime, timeoutMs);
  const finding = rules.failureFinding(failure, target);
  if (finding.code !== "hang" || !process) return finding;
  // Text without a line end runs into the answer, which is then lost.
  const spoilt = process.strayLines.some((line) => line.includes('"jsonrpc"'));
  return (
    rules.promptFinding(process) ?? (spoilt ? rules.noiseFinding(process) : undefined) ?? finding
  );
}

async function endingFinding(
  failure: ProbeFailure,
  target: LocalTarget,
  runtime: Runtime,
  timeoutMs: number,
): Promise<Finding> {
  const process = failure.process as ProcessRecord;
  const { ending } = process;
  const what = `It ${describeFailure(failure)}.`;
  if (ending?.spawnError) {
    const fix = "Check its #! line. After a move, a Python .venv must be made afresh.";
    return error("command-not-found", what, fix);
  }
  const worksWith: Crash["worksWith"] = async (change) => {
    const options = { environment: { ...target.environment, ...change }, timeoutMs };
    return (await probeEitherEra(target.entry, runtime, options, listTools)).ok;
  };
  const evidence = outputOf(process);
  const cause = await crashCause({ target, output: evidence, runtime, worksWith });
  if (cause) return { ...cause, evidence };
  const prompt = rules.promptFinding(process);
  if (prompt) return prompt;
  return ending?.status === 0
    ? error(
        "silent-exit",
        `${what} It may never start to serve.`,
        "Check that the script ends in serveStdio(...) or mcp.run(), and gets the arguments that it needs.",
        { evidence },
      )
    : error(
        "crash",
        what,
        evidence
          ? "Correct the error that it reports."
          : "Run the command in a terminal to see why.",
        { evidence },
      );
}

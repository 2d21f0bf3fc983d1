import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Fields } from "../config/format.ts";
import { isHttp, type StdioEntry } from "../entry.ts";
import type { Runtime } from "../host.ts";
import type { Era } from "../probe/connect.ts";
import { listAll } from "../probe/lists.ts";
import { describeFailure, type Failure, probeEitherEra, type Use } from "../probe/session.ts";
import { outputOf, type ProcessRecord } from "../probe/stdio-transport.ts";
import { type Survey, survey } from "../probe/survey.ts";
import * as rules from "./answer-rules.ts";
import { argumentFault, hasFolder, programFault, splitFault } from "./command-rules.ts";
import type { Crash } from "./crash.ts";
import { crashCause } from "./crash-rules.ts";
import { error, type Fault, isError } from "./finding.ts";
import { launcherFault } from "./own-entry-rules.ts";
import { mainPathOf, pathFaults } from "./path-rules.ts";
import { notInstalled } from "./project-rules.ts";
import { isLocal, type LocalSubject, type Subject } from "./subject.ts";

/** The most that an entry's own setting can stretch the wait to. */
const LONGEST_WAIT_MS = 120_000;

interface Answer {
  tools: Fields[];
  startMs: number;
  offersMore: boolean;
}

export interface Examination {
  faults: Fault[];
  answer?: { tools: number; eras: Era[]; startMs: number };
}

const listTools: Use<Answer> = async (client, { startMs }) => {
  const { tools, resources, prompts } = client.getServerCapabilities() ?? {};
  const offersMore = !tools && Boolean(resources || prompts);
  return { tools: await listAll(client, "tools"), startMs, offersMore };
};

/** What keeps it from starting, found without starting anything. */
export async function launchFaults(subject: Subject, runtime: Runtime): Promise<Fault[]> {
  if (!isLocal(subject)) {
    const { url } = subject.entry as { url: string };
    if (URL.canParse(url) && /^https?:/i.test(url)) return [];
    return [error("entry-invalid", `${url} is not a URL.`, "Begin it with https:// or http://.")];
  }
  const { entry, project } = subject;
  const isMissing = (word: string) => isAbsolute(word) && !existsSync(word);
  if (project && !project.isReady() && [entry.command, ...entry.args].some(isMissing)) {
    return [notInstalled(project, runtime.host)];
  }
  const split =
    splitFault(subject, runtime) ?? argumentFault(entry, (arg) => arg === mainPathOf(entry));
  if (split) return [split];
  const paths = pathFaults(subject, runtime.host);
  const aboutCommand =
    paths.some(isError) && !isAbsolute(entry.command) && hasFolder(entry.command);
  const program = aboutCommand ? undefined : await programFault(subject, runtime);
  const saidAlready = program?.code === "path-missing" && paths.some(isError);
  return program && !saidAlready ? [program, ...paths] : paths;
}

/** Starts servers and judges them. One that several clients start alike is started once. */
export function createExaminer(runtime: Runtime, usualMs: number, timeoutMs?: number) {
  const surveys = new Map<string, Promise<Survey<Answer>>>();

  return async function examine(subject: Subject): Promise<Examination> {
    const { entry, surroundings } = subject;
    const patience = rules.patienceOf(subject, runtime.host);
    const chosen = patience?.chosen ? patience.ms : 0;
    const wait = timeoutMs ?? Math.min(Math.max(chosen, usualMs), LONGEST_WAIT_MS);
    const key = JSON.stringify([entry, isHttp(entry) || surroundings, wait]);
    const running =
      surveys.get(key) ?? survey(entry, runtime, { surroundings, timeoutMs: wait }, listTools);
    surveys.set(key, running);
    const outcome = await running;
    if (!outcome.ok) {
      const fault = await diagnose(outcome, subject, runtime, wait);
      const works = async (other: StdioEntry) =>
        (await probeEitherEra(other, runtime, { surroundings, timeoutMs: wait }, listTools)).ok;
      const better =
        !fault.repair && isLocal(subject) && (await launcherFault(subject, runtime, works));
      return { faults: [better || fault] };
    }

    const { eras, process, http, value } = outcome;
    const { tools, startMs, offersMore } = value;
    const faults = [
      process && rules.noiseFault(process),
      rules.slowFault(startMs, subject, runtime.host),
      http?.sse ? rules.sseFault(subject) : rules.eraFault(eras, subject),
      tools.length === 0 && !offersMore ? rules.NO_TOOLS : undefined,
      ...rules.toolListFaults(tools, subject),
    ].filter((fault) => fault !== undefined);
    return { faults, answer: { tools: tools.length, eras, startMs } };
  };
}

export async function diagnose(
  failure: Failure,
  subject: Subject,
  runtime: Runtime,
  timeoutMs: number,
) {
  const { process } = failure;
  if (process?.ending && isLocal(subject)) return endingFault(failure, subject, runtime, timeoutMs);
  const fault = rules.failureFault(failure, subject);
  if (fault.code !== "hang" || !process) return fault;
  // Text without a line end runs into the answer, which is then lost.
  const spoilt = process.strayLines.some((line) => line.includes('"jsonrpc"'));
  return rules.promptFault(process) ?? (spoilt ? rules.noiseFault(process) : undefined) ?? fault;
}

async function endingFault(
  failure: Failure,
  subject: LocalSubject,
  runtime: Runtime,
  timeoutMs: number,
): Promise<Fault> {
  const process = failure.process as ProcessRecord;
  const { ending } = process;
  const what = `It ${describeFailure(failure)}.`;
  if (ending?.spawnError) {
    const fix = "Check its #! line. After a move, a Python .venv must be made afresh.";
    return error("command-not-found", what, fix);
  }
  const worksWith: Crash["worksWith"] = async (change) => {
    const options = { surroundings: { ...subject.surroundings, ...change }, timeoutMs };
    return (await probeEitherEra(subject.entry, runtime, options, listTools)).ok;
  };
  const evidence = outputOf(process);
  const cause = await crashCause({ subject, said: evidence, runtime, worksWith });
  if (cause) return { ...cause, evidence };
  const prompt = rules.promptFault(process);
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

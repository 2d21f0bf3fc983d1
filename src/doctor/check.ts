// Goes through an agenda: reads, then starts what may be started, a few at a time.
import { availableParallelism } from "node:os";
import type { Reading } from "../clients/inventory.ts";
import type { Place } from "../clients/places.ts";
import { isInProject } from "../clients/places.ts";
import { fromFields, namesSetBy } from "../clients/shape.ts";
import { type Fields, isFields } from "../config/format.ts";
import type { EntryEdit } from "../config/write.ts";
import type { ServerEntry } from "../entry.ts";
import type { Runtime } from "../host.ts";
import type { Project } from "../languages/project.ts";
import { desktopSurroundings } from "../probe/environment.ts";
import type { Agenda } from "./agenda.ts";
import { doubtAbout } from "./doubts.ts";
import * as rules from "./entry-rules.ts";
import { type Examination, launchFaults } from "./examine.ts";
import { fileFaults } from "./file-rules.ts";
import { error, type Fault, isError } from "./finding.ts";
import { elsewhereFault } from "./own-entry-rules.ts";
import { notInstalled, secretsFault } from "./project-rules.ts";
import { dependsOnProject, type Registered } from "./registered.ts";
import { repairedEntry } from "./repair.ts";
import { type Standing, standingsIn } from "./standing.ts";
import { isLocal, type Subject, subjectOf } from "./subject.ts";

/** A start is part computing and part waiting. More at once would distort start-up times. */
const AT_ONCE = Math.min(Math.max(2 * availableParallelism(), 4), 8);

/** One server in one client, or one file. It may hold secrets. */
export interface Case extends Examination {
  server?: string;
  place?: Place;
  /** As it is written and as it is started. */
  entries: ServerEntry[];
  /** Set while it is yet to be started. */
  subject?: Subject;
  /** Why it is not started, where that is no fault of its own. */
  skipped?: string;
  /** Whether it would be started with the person's consent. */
  needsConsent?: boolean;
  /** The write that would repair these faults. */
  mend?(faults: Fault[]): EntryEdit | undefined;
}

const UNNAMED = "it comes from this folder, which you did not give as the target";

/** All that can be found without starting a server. */
export async function readCases(agenda: Agenda, runtime: Runtime, env = {}): Promise<Case[]> {
  const { inventory, readings, entries, project, unopened, direct } = agenda;
  const standingOf = standingsIn(inventory.where);
  const cases: Case[] = [];
  for (const reading of readings) cases.push(...(await fileCases(reading, agenda)));
  if (project) cases.push(await projectCase(project, agenda, env, runtime));
  if (unopened) {
    const fault = error("config-invalid", unopened.message, "Correct the project's manifest.");
    cases.push({ entries: [], faults: [fault] });
  }
  if (direct) cases.push(await startable(direct, runtime));
  for (const entry of entries) {
    cases.push(await entryCase(entry, await standingOf(entry), agenda, runtime));
  }
  // One file may hold the tables of two scopes.
  const isRepeat = ({ server, faults }: Case, index: number) =>
    !server && cases.findIndex((other) => other.faults[0]?.message === faults[0]?.message) < index;
  return cases.filter((found, index) => !isRepeat(found, index));
}

async function fileCases(reading: Reading, { inventory, name }: Agenda): Promise<Case[]> {
  const faults = await fileFaults(reading, inventory);
  return faults
    .filter(({ server }) => !name || !server || server === name)
    .map(({ server, rewrite: config, ...fault }) => {
      const [name = "", entry] =
        Object.entries(config?.servers ?? {}).find(([, raw]) => isFields(raw)) ?? [];
      const mend = () => config && { config, name, entry: entry as Fields };
      return { server, place: reading.places[0], entries: [], faults: [fault], mend };
    });
}

async function startable(subject: Subject, runtime: Runtime): Promise<Case> {
  const faults = await launchFaults(subject, runtime);
  const { name: server, entry } = subject;
  return { server, entries: [entry], faults, subject: faults.some(isError) ? undefined : subject };
}

async function projectCase(
  project: Project,
  { trusted, entries }: Agenda,
  env: Record<string, string>,
  runtime: Runtime,
): Promise<Case> {
  const { name, dir } = project;
  if (!trusted) {
    const faults = project.isReady() ? [] : [notInstalled(project, runtime.host)];
    return { server: name, entries: [], faults, skipped: UNNAMED, needsConsent: true };
  }
  const entry = await project.entry(runtime);
  const surroundings = desktopSurroundings(runtime.host);
  const found = await startable(
    {
      name,
      entry: { ...entry, env: { ...entry.env, ...env } },
      surroundings,
      project,
      namedDir: dir,
    },
    runtime,
  );
  const inEntries = entries.flatMap(({ raw, place }) => namesSetBy(raw, place.shape));
  const unset = secretsFault(project, [...Object.keys(env), ...inEntries], runtime.host);
  return unset ? { ...found, faults: [...found.faults, unset] } : found;
}

async function entryCase(
  registered: Registered,
  standing: Standing,
  { inventory, trusted, name: onlyName, project }: Agenda,
  runtime: Runtime,
): Promise<Case> {
  const { where } = inventory;
  const { name, raw, place, config } = registered;
  const written = fromFields(raw, place.shape)?.entry;
  const base = { server: name, place, entries: written ? [written] : [] };
  const present = (...faults: (Fault | false | undefined)[]) => faults.filter((fault) => !!fault);
  const secret = await rules.secretFault(registered, where, runtime);
  if (standing === "disabled")
    return { ...base, faults: present(secret), skipped: "it is disabled" };
  const supplier = isFields(raw) && place.client.suppliedBy?.(raw);
  if (supplier) return { ...base, faults: [], skipped: `its command comes from ${supplier}` };
  const doubt = doubtAbout(registered, inventory);
  if (doubt) return { ...base, faults: present(doubt.fault, secret), skipped: doubt.reason };
  const misshapen = rules.shapeFault(registered);
  if (misshapen) return { ...base, faults: present(misshapen, secret) };

  const variables = rules.variableFaults(registered, where);
  const faults = present(
    secret,
    rules.shadowFault(registered, inventory),
    standing === "unapproved" && rules.approvalFault(registered),
    ...variables,
  );
  const subject = subjectOf(registered, where);
  if (typeof subject === "string") return { ...base, faults, skipped: subject };
  base.entries.push(subject.entry);
  if (variables.some(isError)) return { ...base, faults };

  const mayStart = trusted || !dependsOnProject(registered, where);
  const withheld = { skipped: UNNAMED, needsConsent: true };
  // A user's entry for whichever folder is open need not fit this one.
  if (!mayStart && !isInProject(place, where)) return { ...base, faults, ...withheld };
  const namedDir = trusted && !onlyName ? where.projectDir : undefined;
  const launch = await startable({ ...subject, namedDir }, runtime);
  const elsewhere =
    namedDir &&
    project?.name === name &&
    isLocal(subject) &&
    (await elsewhereFault(subject, project, runtime));
  // That it has moved here says all that its missing paths would.
  faults.push(
    ...(elsewhere && isError(elsewhere) ? [] : launch.faults),
    ...present(elsewhere || undefined),
  );
  if (!mayStart) return { ...base, faults, ...withheld };
  const mend = (found: Fault[]) => {
    const entry = repairedEntry(registered, found, where);
    return entry && { config, name, entry };
  };
  return { ...base, faults, subject: launch.subject, mend };
}

/** Starts each case's server, and adds what that shows. */
export async function startCases(
  cases: Case[],
  examine: (subject: Subject) => Promise<Examination>,
): Promise<void> {
  // Two copies of one server might fight over a port or a lock, so they take turns.
  const turns = new Map<string, Case[]>();
  for (const found of cases.filter(({ subject }) => subject)) {
    const key = JSON.stringify(found.subject?.entry);
    turns.set(key, [...(turns.get(key) ?? []), found]);
  }
  const queue = turns.values();
  const work = async () => {
    for (const turn of queue) {
      for (const found of turn) {
        const { faults, answer } = await examine(found.subject as Subject);
        found.faults.push(...faults);
        found.answer = answer;
      }
    }
  };
  // On Ctrl-C, every server is to be gone before we are.
  const outcomes = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

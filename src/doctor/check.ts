// Goes through an agenda: reads, then starts what may be started, a few at a time.

import { availableParallelism } from "node:os";
import { type EntryStatus, entryStatusReader } from "../clients/approval.ts";
import type { ConfigReading } from "../clients/inventory.ts";
import { type ConfigLocation, isInProject } from "../clients/locations.ts";
import { fromFields, namesSetBy } from "../clients/shape.ts";
import type { EntryEdit } from "../config/write.ts";
import type { Project } from "../languages/language.ts";
import type { ServerEntry } from "../server/entry.ts";
import { desktopEnvironment } from "../server/environment.ts";
import { dependsOnProject, type RegisteredEntry } from "../targets/inventory.ts";
import { isLocal, type Target, targetOfEntry } from "../targets/target.ts";
import type { Runtime } from "../util/host.ts";
import { type Fields, isFields } from "../util/json.ts";
import type { Checklist } from "./checklist.ts";
import { doubtAbout } from "./doubts.ts";
import { type Examination, launchFindings } from "./examine.ts";
import { error, type Finding, isError } from "./finding.ts";
import { repairedEntry } from "./repair.ts";
import * as rules from "./rules/entry.ts";
import { fileFindings } from "./rules/file.ts";
import { elsewhereFinding } from "./rules/own-entry.ts";
import { notInstalled, secretsFinding } from "./rules/project.ts";

/** A start is part computing and part waiting. More at once would distort start-up times. */
const AT_ONCE = Math.min(Math.max(2 * availableParallelism(), 4), 8);

/** One server in one client, or one file. It may hold secrets. */
export interface Check extends Examination {
  server?: string;
  location?: ConfigLocation;
  /** As it is written and as it is started. */
  entries: ServerEntry[];
  /** Set while it is yet to be started. */
  target?: Target;
  /** Why it is not started, where that is no fault of its own. */
  skipped?: string;
  /** Whether it would be started with the person's consent. */
  needsConsent?: boolean;
  /** The write that would repair these faults. */
  repairEdit?(findings: Finding[]): EntryEdit | undefined;
}

const NOT_TRUSTED = "it comes from this folder, which you did not give as the target";

/** All that can be found without starting a server. */
export async function readChecks(agenda: Checklist, runtime: Runtime, env = {}): Promise<Check[]> {
  const { inventory, readings, entries, project, projectError, direct } = agenda;
  const standingOf = entryStatusReader(inventory.roots);
  const checks: Check[] = [];
  for (const reading of readings) checks.push(...(await fileChecks(reading, agenda)));
  if (project) checks.push(await projectCheck(project, agenda, env, runtime));
  if (projectError) {
    const finding = error(
      "config-invalid",
      projectError.message,
      "Correct the project's manifest.",
    );
    checks.push({ entries: [], findings: [finding] });
  }
  if (direct) checks.push(await startable(direct, runtime));
  for (const entry of entries) {
    checks.push(await entryCheck(entry, await standingOf(entry), agenda, runtime));
  }
  // One file may hold the tables of two scopes.
  const isRepeat = ({ server, findings }: Check, index: number) =>
    !server &&
    checks.findIndex((other) => other.findings[0]?.message === findings[0]?.message) < index;
  return checks.filter((found, index) => !isRepeat(found, index));
}

async function fileChecks(
  reading: ConfigReading,
  { inventory, name }: Checklist,
): Promise<Check[]> {
  const findings = await fileFindings(reading, inventory);
  return findings
    .filter(({ server }) => !name || !server || server === name)
    .map(({ server, rewrite: config, ...finding }) => {
      const [name = "", entry] =
        Object.entries(config?.servers ?? {}).find(([, raw]) => isFields(raw)) ?? [];
      const repairEdit = () => config && { config, name, entry: entry as Fields };
      return {
        server,
        location: reading.locations[0],
        entries: [],
        findings: [finding],
        repairEdit,
      };
    });
}

async function startable(target: Target, runtime: Runtime): Promise<Check> {
  const findings = await launchFindings(target, runtime);
  const { name: server, entry } = target;
  return {
    server,
    entries: [entry],
    findings,
    target: findings.some(isError) ? undefined : target,
  };
}

async function projectCheck(
  project: Project,
  { trusted, entries }: Checklist,
  env: Record<string, string>,
  runtime: Runtime,
): Promise<Check> {
  const { name, dir } = project;
  if (!trusted) {
    const findings = project.isReady() ? [] : [notInstalled(project, runtime.host)];
    return { server: name, entries: [], findings, skipped: NOT_TRUSTED, needsConsent: true };
  }
  const entry = await project.entry(runtime);
  const environment = desktopEnvironment(runtime.host);
  const found = await startable(
    {
      name,
      entry: { ...entry, env: { ...entry.env, ...env } },
      environment,
      project,
      namedDir: dir,
    },
    runtime,
  );
  const inEntries = entries.flatMap(({ raw, location }) => namesSetBy(raw, location.shape));
  const unset = secretsFinding(project, [...Object.keys(env), ...inEntries]);
  return unset ? { ...found, findings: [...found.findings, unset] } : found;
}

async function entryCheck(
  registered: RegisteredEntry,
  standing: EntryStatus,
  { inventory, trusted, name: onlyName, project }: Checklist,
  runtime: Runtime,
): Promise<Check> {
  const { roots } = inventory;
  const { name, raw, location, config } = registered;
  const written = fromFields(raw, location.shape)?.entry;
  const base = { server: name, location, entries: written ? [written] : [] };
  const present = (...findings: (Finding | false | undefined)[]) =>
    findings.filter((finding) => !!finding);
  const secret = await rules.secretFinding(registered, roots, runtime);
  if (standing === "disabled")
    return { ...base, findings: present(secret), skipped: "it is disabled" };
  const supplier = isFields(raw) && location.client.suppliedBy?.(raw);
  if (supplier) return { ...base, findings: [], skipped: `its command comes from ${supplier}` };
  const doubt = doubtAbout(registered, inventory);
  if (doubt) return { ...base, findings: present(doubt.finding, secret), skipped: doubt.reason };
  const misshapen = rules.shapeFinding(registered);
  if (misshapen) return { ...base, findings: present(misshapen, secret) };

  const variables = rules.variableFindings(registered, roots);
  const findings = present(
    secret,
    rules.shadowFinding(registered, inventory),
    standing === "unapproved" && rules.approvalFinding(registered),
    ...variables,
  );
  const target = targetOfEntry(registered, roots);
  if (typeof target === "string") return { ...base, findings, skipped: target };
  base.entries.push(target.entry);
  if (variables.some(isError)) return { ...base, findings };

  const mayStart = trusted || !dependsOnProject(registered, roots);
  const withheld = { skipped: NOT_TRUSTED, needsConsent: true };
  // A user's entry for whichever folder is open need not fit this one.
  if (!mayStart && !isInProject(location, roots)) return { ...base, findings, ...withheld };
  const namedDir = trusted && !onlyName ? roots.projectDir : undefined;
  const launch = await startable({ ...target, namedDir }, runtime);
  const elsewhere =
    namedDir &&
    project?.name === name &&
    isLocal(target) &&
    (await elsewhereFinding(target, project, runtime));
  // That it has moved here says all that its missing paths would.
  findings.push(
    ...(elsewhere && isError(elsewhere) ? [] : launch.findings),
    ...present(elsewhere || undefined),
  );
  if (!mayStart) return { ...base, findings, ...withheld };
  const repairEdit = (found: Finding[]) => {
    const entry = repairedEntry(registered, found, roots);
    return entry && { config, name, entry };
  };
  return { ...base, findings, target: launch.target, repairEdit };
}

/** Starts each case's server, and adds what that shows. */
export async function startServers(
  checks: Check[],
  examine: (target: Target) => Promise<Examination>,
): Promise<void> {
  // Two copies of one server might fight over a port or a lock, so they take turns.
  const turns = new Map<string, Check[]>();
  for (const found of checks.filter(({ target }) => target)) {
    const key = JSON.stringify(found.target?.entry);
    turns.set(key, [...(turns.get(key) ?? []), found]);
  }
  const queue = turns.values();
  const work = async () => {
    for (const turn of queue) {
      for (const found of turn) {
        const { findings, answer } = await examine(found.target as Target);
        found.findings.push(...findings);
        found.answer = answer;
      }
    }
  };
  // On Ctrl-C, every server is to be gone before we are.
  const outcomes = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

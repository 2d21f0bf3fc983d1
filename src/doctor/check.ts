// Goes through a checklist, and finds all that can be found without starting a server.

import type { EntryStatus } from "../clients/client.ts";
import type { ConfigReading } from "../clients/inventory.ts";
import { type ConfigLocation, isInProject } from "../clients/locations.ts";
import { fromFields, namesSetBy } from "../clients/shape.ts";
import type { EntryEdit } from "../config/write.ts";
import type { Project } from "../languages/language.ts";
import type { ServerEntry } from "../server/entry.ts";
import { desktopEnvironment } from "../server/environment.ts";
import { dependsOnProject, type RegisteredEntry } from "../targets/inventory.ts";
import { entryStatusReader } from "../targets/status.ts";
import { isLocal, type Target, targetOfEntry } from "../targets/target.ts";
import type { Runtime } from "../util/host.ts";
import { type Fields, isFields } from "../util/json.ts";
import type { Checklist } from "./checklist.ts";
import type { Examination } from "./examine.ts";
import { error, type Finding, isError } from "./finding.ts";
import { repairedEntry } from "./repair.ts";
import { allFindings } from "./rule.ts";
import { ENTRY_RULES, secretFinding } from "./rules/entry.ts";
import { fileFindings } from "./rules/file.ts";
import { launchFindings } from "./rules/launch.ts";
import { outdatedFinding } from "./rules/outdated.ts";
import { elsewhereFinding } from "./rules/own-entry.ts";
import { notInstalled, secretsFinding } from "./rules/project.ts";
import { shapeFinding } from "./rules/shape.ts";
import { uncertainSupport } from "./rules/uncertain-support.ts";

/** One server in one client, or one file. It may hold secrets. */
export interface Check extends Examination {
  server?: string;
  location?: ConfigLocation;
  /** The entry as the config has it, and as the client starts it. */
  entries: ServerEntry[];
  /** Set until the server has been started. */
  target?: Target;
  /** Why it is not started, if not because of an error. */
  skipped?: string;
  /** Whether it would be started with the person's consent. */
  needsConsent?: boolean;
  /** The write that would repair these findings. */
  repairEdit?(findings: Finding[]): EntryEdit | undefined;
}

const NOT_TRUSTED = "it comes from this folder, which you did not give as the target";

export async function readChecks(
  checklist: Checklist,
  runtime: Runtime,
  env = {},
): Promise<Check[]> {
  const { inventory, readings, entries, project, projectError, direct } = checklist;
  const statusOf = entryStatusReader(inventory.roots);
  const checks: Check[] = [];
  for (const reading of readings) checks.push(...(await fileChecks(reading, checklist)));
  if (project) checks.push(await projectCheck(project, checklist, env, runtime));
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
    checks.push(await entryCheck(entry, await statusOf(entry), checklist, runtime));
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
  const outdated = await outdatedFinding(project, runtime);
  return { ...found, findings: [...found.findings, ...present(unset), ...present(outdated)] };
}

async function entryCheck(
  registered: RegisteredEntry,
  status: EntryStatus,
  checklist: Checklist,
  runtime: Runtime,
): Promise<Check> {
  const { inventory } = checklist;
  const { name, raw, location } = registered;
  const written = fromFields(raw, location.shape)?.entry;
  const base = { server: name, location, entries: written ? [written] : [] };
  const supplier = status !== "disabled" && isFields(raw) && location.client.suppliedBy?.(raw);
  if (supplier) return { ...base, findings: [], skipped: `its command comes from ${supplier}` };

  // A secret can be committed even in an entry that never starts.
  const secret = present(await secretFinding(registered, inventory.roots, runtime));
  if (status === "disabled") return { ...base, findings: secret, skipped: "it is disabled" };
  const uncertain = uncertainSupport(registered, inventory);
  if (uncertain)
    return {
      ...base,
      findings: [...present(uncertain.finding), ...secret],
      skipped: uncertain.reason,
    };
  const misshapen = await shapeFinding(registered);
  if (misshapen) return { ...base, findings: [misshapen, ...secret] };

  const inEntry = await allFindings(ENTRY_RULES, { registered, status, inventory });
  const findings = [...secret, ...inEntry];
  const target = targetOfEntry(registered, inventory.roots);
  if (typeof target === "string") return { ...base, findings, skipped: target };
  base.entries.push(target.entry);
  if (inEntry.some(isError)) return { ...base, findings };
  const launch = await launchCheck(registered, target, checklist, runtime);
  return { ...base, ...launch, findings: [...findings, ...launch.findings] };
}

const present = (finding: Finding | false | undefined) => (finding ? [finding] : []);

/** Checks an entry's program and paths, and decides whether it may be started. */
async function launchCheck(
  registered: RegisteredEntry,
  target: Target,
  { inventory: { roots }, trusted, name: onlyName, project }: Checklist,
  runtime: Runtime,
): Promise<Omit<Check, "entries">> {
  const { name, location, config } = registered;
  const mayStart = trusted || !dependsOnProject(registered, roots);
  const withheld = { skipped: NOT_TRUSTED, needsConsent: true };
  // A user's entry that refers to the open folder may be meant for other projects than this one.
  if (!mayStart && !isInProject(location, roots)) return { findings: [], ...withheld };

  const namedDir = trusted && !onlyName ? roots.projectDir : undefined;
  const launch = await startable({ ...target, namedDir }, runtime);
  const isOfProject = namedDir !== undefined && project?.name === name && isLocal(target);
  const elsewhere = present(isOfProject && (await elsewhereFinding(target, project, runtime)));
  // If the project has moved to this folder, that explains every missing path.
  const findings = elsewhere.some(isError) ? elsewhere : [...launch.findings, ...elsewhere];
  if (!mayStart) return { findings, ...withheld };
  const repairEdit = (found: Finding[]) => {
    const entry = repairedEntry(registered, found, roots);
    return entry && { config, name, entry };
  };
  return { findings, target: launch.target, repairEdit };
}

import { existsSync } from "node:fs";
import { maskedWords } from "../clients/secrets.ts";
import { type Agenda, everything, forFolder, forName } from "../doctor/agenda.ts";
import { type Case, readCases, startCases } from "../doctor/check.ts";
import { createExaminer } from "../doctor/examine.ts";
import { isError } from "../doctor/finding.ts";
import { isLocal, type Subject, withoutLocalPath } from "../doctor/subject.ts";
import { isHttp } from "../entry.ts";
import { CliError, UsageError } from "../errors.ts";
import { isFile } from "../files.ts";
import { openProject } from "../languages/open.ts";
import { desktopSurroundings } from "../probe/environment.ts";
import { shellLine } from "../shell.ts";
import { counted, printable } from "../ui/text.ts";
import type { Context, Report } from "./command.ts";
import type { DoctorFlags } from "./doctor.ts";
import { type Repair, repair } from "./doctor-fix.ts";
import { describeCases, reportOf } from "./doctor-report.ts";
import { commandEntry } from "./install-command.ts";
import { inventoryFor, resolveTarget, unknownTarget } from "./target.ts";
import { WAIT_SECONDS } from "./target-flags.ts";

/** One repair can bring the next fault to light: a split command, then its path, then its Python. */
const MOST_ROUNDS_OF_REPAIR = 4;

export async function doctor(
  context: Context,
  typed: string | undefined,
  flags: DoctorFlags,
): Promise<Report> {
  const { ui, host, signal } = context;
  const runtime = { host: withoutLocalPath(host), signal };
  const examine = createExaminer(runtime, WAIT_SECONDS.start * 1000, flags.timeout);
  const env = Object.fromEntries(flags.env ?? []);
  const isFixing = Boolean(flags.fix || flags.dryRun);
  let agreed = false;
  const read = async () => {
    const agenda = await agendaFor(context, typed, flags);
    if (flags.env && !agenda.direct && !(agenda.project && typed)) {
      throw new UsageError(
        "--env goes with a project or -- COMMAND.",
        "An entry has its own variables.",
      );
    }
    const cases = await readCases({ ...agenda, trusted: agenda.trusted || agreed }, runtime, env);
    if (agenda.name && cases.length === 0) throw unknownTarget(agenda.name);
    const isFound = !agenda.name || cases.some(({ server }) => server === agenda.name);
    return { cases, where: agenda.inventory.where, isFound };
  };

  let { cases, where, isFound } = await read();
  if (!isFound) {
    ui.warn(printable(`No server called "${typed?.trim()}" was found. It may be in a file below.`));
  }
  agreed = await askToStart(context, cases);
  if (agreed) ({ cases } = await read());
  const repairs: Repair[] = [];
  for (let round = 0; ; round++) {
    const servers = counted(cases.filter(({ subject }) => subject).length, "server");
    if (cases.some(({ subject }) => subject)) {
      await ui.task(
        `Starting ${servers}`,
        () => startCases(cases, examine),
        () => `Tried ${servers}`,
      );
    }
    if (!isFixing || round === MOST_ROUNDS_OF_REPAIR) break;
    const made = await repair(context, cases, flags.dryRun);
    repairs.push(...made);
    if (made.length === 0 || flags.dryRun) break;
    ({ cases } = await read());
  }

  const reported = cases.map((found) => reportOf(found, where));
  ui.print(await describeCases(reported, host, isFixing));
  const findings = reported.flatMap(({ findings }) => findings);
  const servers = reported.flatMap(({ summary }) => (summary.server === null ? [] : summary));
  const repaired = isFixing && { [flags.dryRun ? "wouldFix" : "fixed"]: repairs };
  return { ok: !findings.some(isError), findings, servers, ...repaired };
}

async function agendaFor(context: Context, typed: string | undefined, flags: DoctorFlags) {
  const { host, commandLine } = context;
  const target = await resolveTarget(context, typed, flags);
  if (!typed?.trim() && commandLine.length === 0) {
    return everything(await inventoryFor(context, flags));
  }
  if (target.kind === "name") return forName(target.inventory, target.name);
  if (target.kind === "path" && existsSync(target.path) && !isFile(target.path)) {
    return forFolder(await inventoryFor(context, flags, target.path));
  }
  const nothingElse = { readings: [], entries: [] };
  const inventory = { where: { host, projectDir: host.cwd }, ...nothingElse };
  const agenda: Agenda = { inventory, ...nothingElse, trusted: true };
  return target.kind === "path"
    ? { ...agenda, project: openProject(target.path, host) }
    : { ...agenda, direct: await asInstalled(context, target.subject) };
}

/** A command line as `install` would register it, and as a desktop app would then start it. */
async function asInstalled(context: Context, subject: Subject): Promise<Subject> {
  if (!isLocal(subject)) return subject;
  try {
    const entry = await commandEntry(context, subject.entry.env);
    const { host } = context;
    return { ...subject, entry, surroundings: desktopSurroundings(host), namedDir: host.cwd };
  } catch (error) {
    // The rules say what is missing, as a finding.
    if (error instanceof CliError) return subject;
    throw error;
  }
}

async function askToStart({ ui, host }: Context, cases: Case[]): Promise<boolean> {
  const waiting = cases.filter(({ needsConsent }) => needsConsent);
  if (!ui.ask || waiting.length === 0) return false;
  const lines = waiting.map(({ server, entries: [entry] }) => {
    const words = entry && (isHttp(entry) ? [entry.url] : [entry.command, ...entry.args]);
    const what = words ? shellLine(maskedWords(words), host.platform) : "this project's code";
    return printable(`${server}: ${what}`).replace(/\s+/g, " ");
  });
  ui.section("This folder defines servers of its own", [...new Set(lines)].join("\n"));
  return ui.ask.confirm("Do you trust it, and want them started?", false);
}

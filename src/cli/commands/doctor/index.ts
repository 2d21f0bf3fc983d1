import { existsSync } from "node:fs";
import { type Check, readChecks } from "../../../doctor/check.ts";
import {
  type Checklist,
  checklistForAll,
  checklistForFolder,
  checklistForName,
} from "../../../doctor/checklist.ts";
import { createExaminer } from "../../../doctor/examine.ts";
import { isError } from "../../../doctor/finding.ts";
import { startServers } from "../../../doctor/start.ts";
import { openProject } from "../../../project/open.ts";
import { maskedWords } from "../../../secrets/masked-words.ts";
import { commandEntry } from "../../../server/command-line.ts";
import { isHttp } from "../../../server/entry.ts";
import { desktopEnvironment } from "../../../server/environment.ts";
import { inventoryFor, parseTarget, unknownTarget } from "../../../targets/resolve.ts";
import { knownSecrets } from "../../../targets/secrets.ts";
import { isLocal, type Target, withoutLocalPath } from "../../../targets/target.ts";
import type { Report } from "../../../util/context.ts";
import { CliError, UsageError } from "../../../util/errors.ts";
import { isFile } from "../../../util/files.ts";
import type { FlagsOf, OptionTable } from "../../../util/options.ts";
import { shellLine } from "../../../util/shell.ts";
import { counted, printable } from "../../../util/text.ts";
import type { CliContext, CommandSpec } from "../../command.ts";
import { loginsFor } from "../../logins.ts";
import { jsonOption, TARGET_HELP, targetOptions, WAIT_SECONDS, yesOption } from "../../options.ts";
import { describeChecks, reportOf } from "../../views/doctor.ts";
import { applyRepairs, type Repair } from "./fix.ts";

const OPTIONS = {
  fix: { description: "repair what has one right answer, then check again" },
  ...targetOptions(WAIT_SECONDS.start),
  dryRun: { description: "show what --fix would change, and write nothing" },
  yes: yesOption,
  json: jsonOption,
} satisfies OptionTable;

type DoctorFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  usage: "[options] [target | -- COMMAND ARG...]",
  arguments: [{ name: "[target]", description: `${TARGET_HELP} (default: every server)` }],
  options: OPTIONS,
  takesCommandLine: true,
  examples: `
  doctor                       every server in every client
  doctor .                     this folder's project and servers; it runs their code
  doctor weather --fix         one registered server
  doctor -- node server.js     a command, started as a desktop app would start it`,
  run: doctor,
};

/** One repair can reveal the next problem: a split command, then its path, then its Python. */
const MOST_ROUNDS_OF_REPAIR = 4;

export async function doctor(
  context: CliContext,
  typed: string | undefined,
  flags: DoctorFlags,
): Promise<Report> {
  const { ui, host, signal, redactor } = context;
  const runtime = { host: withoutLocalPath(host), signal };
  const logins = loginsFor(context);
  const examine = createExaminer(
    runtime,
    WAIT_SECONDS.start * 1000,
    flags.timeout,
    logins.authorizer,
  );
  const env = Object.fromEntries(flags.env ?? []);
  const isFixing = Boolean(flags.fix || flags.dryRun);
  let agreed = false;
  const read = async () => {
    const checklist = await checklistFor(context, typed, flags);
    if (flags.env && !checklist.direct && !(checklist.project && typed)) {
      throw new UsageError(
        "--env goes with a project or -- COMMAND.",
        "An entry has its own variables.",
      );
    }
    const checks = await readChecks(
      { ...checklist, trusted: checklist.trusted || agreed },
      runtime,
      env,
    );
    if (checklist.name && checks.length === 0) throw unknownTarget(checklist.name);
    const isFound = !checklist.name || checks.some(({ server }) => server === checklist.name);
    return { checks, roots: checklist.inventory.roots, isFound };
  };

  let { checks, roots, isFound } = await read();
  if (!isFound) {
    ui.warn(printable(`No server called "${typed?.trim()}" was found. It may be in a file below.`));
  }
  agreed = await askToStart(context, checks);
  if (agreed) ({ checks } = await read());
  const repairs: Repair[] = [];
  const start = () => startWithProgress(context, checks, examine);
  await start();
  if (!flags.dryRun && (await logins.offer())) {
    ({ checks } = await read());
    await start();
  }
  for (let round = 0; isFixing && round < MOST_ROUNDS_OF_REPAIR; round++) {
    const made = await applyRepairs(context, checks, flags.dryRun);
    repairs.push(...made);
    if (made.length === 0 || flags.dryRun) break;
    ({ checks } = await read());
    await start();
  }

  collectSecrets(context, checks);
  const reported = checks.map((check) => reportOf(check, roots, redactor));
  ui.print(describeChecks(reported, host, isFixing));
  const findings = reported.flatMap(({ findings }) => findings);
  const servers = reported.flatMap(({ summary }) => (summary.server === null ? [] : summary));
  const repaired = isFixing && { [flags.dryRun ? "wouldFix" : "fixed"]: repairs };
  return { ok: !findings.some(isError), findings, servers, ...repaired };
}

async function startWithProgress(
  { ui }: CliContext,
  checks: Check[],
  examine: ReturnType<typeof createExaminer>,
): Promise<void> {
  const { length } = checks.filter(({ target }) => target);
  if (length === 0) return;
  const servers = counted(length, "server");
  await ui.task(
    `Starting ${servers}`,
    () => startServers(checks, examine),
    () => `Tried ${servers}`,
  );
}

/** Only a server with findings has any of its output shown. */
function collectSecrets({ redactor, host }: CliContext, checks: Check[]): void {
  for (const { server = "", entries, findings } of checks) {
    redactor.allow([server]);
    if (findings.length > 0) redactor.add(entries.flatMap((entry) => knownSecrets(entry, host)));
  }
}

async function checklistFor(context: CliContext, typed: string | undefined, flags: DoctorFlags) {
  const { host, commandLine } = context;
  const target = await parseTarget(context, typed, flags);
  if (!typed?.trim() && commandLine.length === 0) {
    return checklistForAll(await inventoryFor(context, flags));
  }
  if (target.kind === "name") return checklistForName(target.inventory, target.name);
  if (target.kind === "path" && existsSync(target.path) && !isFile(target.path)) {
    return checklistForFolder(await inventoryFor(context, flags, target.path));
  }
  const nothingElse = { readings: [], entries: [] };
  const inventory = { roots: { host, projectDir: host.cwd }, ...nothingElse };
  const checklist: Checklist = { inventory, ...nothingElse, trusted: true };
  return target.kind === "path"
    ? { ...checklist, project: openProject(target.path, host) }
    : { ...checklist, direct: await asInstalled(context, target.target) };
}

/** A command line as `install` would register it, and as a desktop app would then start it. */
async function asInstalled(context: CliContext, target: Target): Promise<Target> {
  if (!isLocal(target)) return target;
  try {
    const entry = await commandEntry(context, target.entry.env);
    const { host } = context;
    return { ...target, entry, environment: desktopEnvironment(host), namedDir: host.cwd };
  } catch (error) {
    // The rules say what is missing, as a finding.
    if (error instanceof CliError) return target;
    throw error;
  }
}

async function askToStart({ ui, host }: CliContext, checks: Check[]): Promise<boolean> {
  const waiting = checks.filter(({ needsConsent }) => needsConsent);
  if (!ui.ask || waiting.length === 0) return false;
  const lines = waiting.map(({ server, entries: [entry] }) => {
    const words = entry && (isHttp(entry) ? [entry.url] : [entry.command, ...entry.args]);
    const what = words ? shellLine(maskedWords(words), host.platform) : "this project's code";
    return printable(`${server}: ${what}`).replace(/\s+/g, " ");
  });
  ui.section("This folder defines servers of its own", [...new Set(lines)].join("\n"));
  return ui.ask.confirm("Do you trust it, and want them started?", false);
}

import { isEntry } from "../../clients/entries.ts";
import { CLIENT_IDS } from "../../clients/ids.ts";
import { allLocations } from "../../clients/inventory.ts";
import { type ConfigLocation, selectedLocations } from "../../clients/locations.ts";
import { isBorrowed, refuseSurprisingOwners } from "../../clients/sharing.ts";
import { type Backup, copyOf } from "../../config/backups.ts";
import { applyUndo, lastChanges, planUndo, type Undo } from "../../config/undo.ts";
import type { Report } from "../../util/context.ts";
import { CliError, UsageError } from "../../util/errors.ts";
import { realPathOf, resolveTyped } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import { NAME } from "../../util/self.ts";
import { listed, printable, shownPath } from "../../util/text.ts";
import { selectionOf } from "../client-selection.ts";
import type { CliContext, CommandSpec } from "../command.ts";
import {
  clientOption,
  configOption,
  dryRunOption,
  jsonOption,
  scopeOption,
  yesOption,
} from "../options.ts";
import { waitForClientsToQuit } from "../register.ts";
import { entryDiff } from "../views/registrations.ts";

const OPTIONS = {
  client: clientOption("undo the last change in these"),
  scope: scopeOption("user (the default with --client), project or local"),
  config: configOption,
  keepEdits: { description: "if the file was edited since, put back only the entry" },
  force: {
    description: "if the file was edited since, put back all of it",
    conflicts: "keepEdits",
  },
  dryRun: dryRunOption,
  yes: yesOption,
  json: jsonOption,
} satisfies OptionTable;

type RestoreFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  options: OPTIONS,
  run: restore,
};

const ACTION_VERBS = {
  add: "adding",
  replace: "replacing",
  remove: "removing",
  restore: "restoring",
};

const ONE_RUN_MS = 2000;

const describeChange = ({ action, name }: Backup) => `${ACTION_VERBS[action]} "${printable(name)}"`;

export async function restore(context: CliContext, flags: RestoreFlags): Promise<Report> {
  const { ui, host } = context;
  if (!flags.dryRun) ui.intro(`${NAME} restore`);
  const backups = await chooseBackups(context, flags);
  const undos: Undo[] = [];
  for (const backup of backups) undos.push(await planUndo(backup));
  if (flags.dryRun)
    return { ok: true, dryRun: true, restored: await preview(context, undos, flags) };

  const contents: (Buffer | undefined)[] = [];
  for (const undo of undos) contents.push(await contentFor(context, undo, flags));
  const locations = allLocations(flags.client ?? CLIENT_IDS, { host, projectDir: host.cwd }).filter(
    (location) =>
      location.status !== "ignored" && backups.some(({ path }) => path === location.path),
  );
  await waitForClientsToQuit(context, locations);

  const restored = [];
  for (const [index, undo] of undos.entries()) {
    const saved = await applyUndo(undo, contents[index], context);
    const savedCopy = saved?.before ? copyOf(saved) : undefined;
    ui.success(outcomeOf(undo, contents[index], host));
    if (savedCopy) ui.info(`The version that was there is kept as ${shownPath(savedCopy, host)}`);
    restored.push({ ...summaryOf(undo), savedCopy });
  }
  const steps = new Set(locations.map(({ client }) => client.reload));
  ui.outro([...steps].join(" ") || "Restart the client that reads it.");
  return { ok: true, restored };
}

function summaryOf({ backup: { path, name, action, time }, state }: Undo) {
  return { path, name, action, time, editedSince: state === "edited" };
}

function outcomeOf({ backup, state, former }: Undo, content: Buffer | undefined, host: Host) {
  const path = shownPath(backup.path, host);
  if (state === "already undone") return `${path} was already as before ${describeChange(backup)}.`;
  if (!content) return `Undid ${describeChange(backup)}: ${path} is gone, as it was before.`;
  return `Undid ${describeChange(backup)} in ${path}${content === former ? "" : ", and kept later edits"}.`;
}

async function chooseBackups(context: CliContext, flags: RestoreFlags): Promise<Backup[]> {
  const { ui, host } = context;
  const roots = { host, projectDir: host.cwd };
  const changes = lastChanges(host);
  const newestOf = (locations: Pick<ConfigLocation, "path">[]) => {
    const paths = locations.map(({ path }) => realPathOf(path));
    return changes.find(({ realPath }) => paths.includes(realPath)) ?? [];
  };
  const nothing = (location: string) =>
    new CliError("nothing-to-restore", `There is no change of ours to undo${location}.`);

  if (flags.config !== undefined || flags.client?.length) {
    const files =
      flags.config === undefined
        ? await filesOfClients(context, flags, changes)
        : [[{ path: resolveTyped(flags.config, host) }]];
    const found = [...new Set(files.flatMap(newestOf))];
    if (found.length > 0) return found;
    throw nothing(
      ` in ${files.flatMap(([first]) => (first ? shownPath(first.path, host) : [])).join(" or ")}`,
    );
  }
  const inScope =
    flags.scope &&
    allLocations(CLIENT_IDS, roots)
      .filter(({ scope }) => scope === flags.scope)
      .flatMap((location) => newestOf([location]));
  const offered = inScope ? changes.filter((change) => inScope.includes(change)) : changes;
  const [newest] = offered;
  if (!newest) throw nothing(flags.scope ? ` in the ${flags.scope} scope` : "");
  const choices = offered.map((backup) => ({
    value: backup.stem,
    label: `${shownPath(backup.path, host)}: ${describeChange(backup)}`,
    hint: new Date(backup.time).toLocaleString(),
  }));
  if (!ui.ask) {
    throw new UsageError(
      "It is not clear which change to undo.",
      `Pass --client or --config. The last changes were:\n${choices.map(({ label }) => `  ${label}`).join("\n")}`,
    );
  }
  // One command may have changed several files.
  const isOfLastRun = ({ name, time }: Backup) =>
    name === newest.name && Date.parse(newest.time) - Date.parse(time) < ONE_RUN_MS;
  const preselected = offered.filter(isOfLastRun).map(({ stem }) => stem);
  const chosen = await ui.ask.many("Undo which changes?", choices, preselected);
  if (chosen.length === 0) throw new UsageError("No change was chosen, so there is nothing to do.");
  return offered.filter(({ stem }) => chosen.includes(stem));
}

/** Each named client's files. One that it borrows counts only when its own have no change to undo. */
async function filesOfClients(context: CliContext, flags: RestoreFlags, changes: Backup[]) {
  const roots = { host: context.host, projectDir: context.host.cwd };
  const selection = selectionOf(context, flags.client ?? [], flags);
  const isChanged = ({ path }: ConfigLocation) =>
    changes.some(({ realPath }) => realPath === realPathOf(path));
  const files = selectedLocations(selection, roots).map((locations) => {
    const own = locations.filter((location) => !isBorrowed(location));
    return own.some(isChanged) ? own : locations;
  });
  for (const location of files.flat().filter(isChanged)) {
    await refuseSurprisingOwners(location, selection.clients, roots);
  }
  return files;
}

/** The entry's name may since have come to stand for something else, such as a table of servers. */
function withOnlyEntryUndone({ backup, entries: { now }, keepingEdits }: Undo): Buffer {
  if (now === undefined || isEntry(now)) return keepingEdits();
  const message = `In ${backup.path}, "${printable(backup.name)}" now holds something other than a server.`;
  throw new CliError("not-a-server", message, {
    hint: "It was left as it is. Edit the file yourself, or pass --force to put back the whole file.",
  });
}

/** What the file is to hold. Edits made since our change go only if the person says so. */
async function contentFor({ ui, host }: CliContext, undo: Undo, flags: RestoreFlags) {
  if (undo.state !== "edited" || flags.force) return undo.former;
  if (flags.keepEdits) return withOnlyEntryUndone(undo);
  const message = `${shownPath(undo.backup.path, host)} has been edited since ${describeChange(undo.backup)}.`;
  if (!ui.consent) {
    throw new CliError("edited-since", message, {
      hint: "Pass --keep-edits to put back only that entry, or --force to put back the whole file.",
    });
  }
  const choice = await ui.consent.one(`${message} Put back what?`, [
    { value: "entry", label: "Only that entry", hint: "other edits stay" },
    { value: "file", label: "The whole file", hint: "the edits go, into a backup" },
  ]);
  return choice === "file" ? undo.former : withOnlyEntryUndone(undo);
}

async function preview({ ui, host }: CliContext, undos: Undo[], flags: RestoreFlags) {
  const previews = [];
  for (const undo of undos) {
    const { file, backup, entries, state, otherServers } = undo;
    const diff = await entryDiff(file, backup.name, [entries.now, entries.before], host);
    ui.print(`${diff}\n`);
    if (state === "edited" && !flags.keepEdits) {
      const also =
        otherServers.length > 0 ? `, also those to ${printable(listed(otherServers))}` : "";
      const effect = flags.force
        ? `. Those edits would go${also}.`
        : ": pass --keep-edits or --force.";
      ui.warn(`${shownPath(backup.path, host)} has been edited since${effect}`);
    }
    previews.push({ ...summaryOf(undo), diff });
  }
  ui.info("Dry run: nothing was written.");
  return previews;
}

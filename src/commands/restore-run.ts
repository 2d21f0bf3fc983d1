import { isEntry } from "../clients/entries.ts";
import { CLIENT_IDS } from "../clients/ids.ts";
import { allPlaces } from "../clients/inventory.ts";
import { type Place, selectedPlaces } from "../clients/places.ts";
import { isBorrowed, refuseSurprisingOwners } from "../clients/sharing.ts";
import { type Backup, copyOf } from "../config/backups.ts";
import { realPathOf } from "../config/disk.ts";
import { applyUndo, lastChanges, planUndo, type Undo } from "../config/undo.ts";
import { CliError, UsageError } from "../errors.ts";
import { resolveTyped } from "../files.ts";
import type { Host } from "../host.ts";
import { NAME } from "../self.ts";
import { listed, printable, shownPath } from "../ui/text.ts";
import type { Context, Report } from "./command.ts";
import { waitForClientsToQuit } from "./register.ts";
import { entryDiff } from "./register-report.ts";
import { selectionOf } from "./register-selection.ts";
import type { RestoreFlags } from "./restore.ts";

const DEEDS = { add: "adding", replace: "replacing", remove: "removing", restore: "restoring" };

const ONE_RUN_MS = 2000;

const deedOf = ({ action, name }: Backup) => `${DEEDS[action]} "${printable(name)}"`;

export async function restore(context: Context, flags: RestoreFlags): Promise<Report> {
  const { ui, host } = context;
  if (!flags.dryRun) ui.intro(`${NAME} restore`);
  const backups = await chooseBackups(context, flags);
  const undos: Undo[] = [];
  for (const backup of backups) undos.push(await planUndo(backup));
  if (flags.dryRun)
    return { ok: true, dryRun: true, restored: await preview(context, undos, flags) };

  const contents: (Buffer | undefined)[] = [];
  for (const undo of undos) contents.push(await contentFor(context, undo, flags));
  const places = allPlaces(flags.client ?? CLIENT_IDS, { host, projectDir: host.cwd }).filter(
    (place) => place.status !== "ignored" && backups.some(({ path }) => path === place.path),
  );
  await waitForClientsToQuit(context, places);

  const restored = [];
  for (const [index, undo] of undos.entries()) {
    const saved = await applyUndo(undo, contents[index], context);
    const savedCopy = saved?.before ? copyOf(saved) : undefined;
    ui.success(outcomeOf(undo, contents[index], host));
    if (savedCopy) ui.info(`The version that was there is kept as ${shownPath(savedCopy, host)}`);
    restored.push({ ...summaryOf(undo), savedCopy });
  }
  const steps = new Set(places.map(({ client }) => client.reload));
  ui.outro([...steps].join(" ") || "Restart the client that reads it.");
  return { ok: true, restored };
}

function summaryOf({ backup: { path, name, action, time }, state }: Undo) {
  return { path, name, action, time, editedSince: state === "edited" };
}

function outcomeOf({ backup, state, former }: Undo, content: Buffer | undefined, host: Host) {
  const path = shownPath(backup.path, host);
  if (state === "already undone") return `${path} was already as before ${deedOf(backup)}.`;
  if (!content) return `Undid ${deedOf(backup)}: ${path} is gone, as it was before.`;
  return `Undid ${deedOf(backup)} in ${path}${content === former ? "" : ", and kept later edits"}.`;
}

async function chooseBackups(context: Context, flags: RestoreFlags): Promise<Backup[]> {
  const { ui, host } = context;
  const where = { host, projectDir: host.cwd };
  const changes = lastChanges(host);
  const newestOf = (places: Pick<Place, "path">[]) => {
    const paths = places.map(({ path }) => realPathOf(path));
    return changes.find(({ realPath }) => paths.includes(realPath)) ?? [];
  };
  const nothing = (place: string) =>
    new CliError("nothing-to-restore", `There is no change of ours to undo${place}.`);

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
    allPlaces(CLIENT_IDS, where)
      .filter(({ scope }) => scope === flags.scope)
      .flatMap((place) => newestOf([place]));
  const offered = inScope ? changes.filter((change) => inScope.includes(change)) : changes;
  const [newest] = offered;
  if (!newest) throw nothing(flags.scope ? ` in the ${flags.scope} scope` : "");
  const choices = offered.map((backup) => ({
    value: backup.stem,
    label: `${shownPath(backup.path, host)}: ${deedOf(backup)}`,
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
async function filesOfClients(context: Context, flags: RestoreFlags, changes: Backup[]) {
  const where = { host: context.host, projectDir: context.host.cwd };
  const selection = selectionOf(context, flags.client ?? [], flags);
  const isChanged = ({ path }: Place) =>
    changes.some(({ realPath }) => realPath === realPathOf(path));
  const files = selectedPlaces(selection, where).map((places) => {
    const own = places.filter((place) => !isBorrowed(place));
    return own.some(isChanged) ? own : places;
  });
  for (const place of files.flat().filter(isChanged)) {
    await refuseSurprisingOwners(place, selection.clients, where);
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
async function contentFor({ ui, host }: Context, undo: Undo, flags: RestoreFlags) {
  if (undo.state !== "edited" || flags.force) return undo.former;
  if (flags.keepEdits) return withOnlyEntryUndone(undo);
  const message = `${shownPath(undo.backup.path, host)} has been edited since ${deedOf(undo.backup)}.`;
  if (!ui.insist) {
    throw new CliError("edited-since", message, {
      hint: "Pass --keep-edits to put back only that entry, or --force to put back the whole file.",
    });
  }
  const choice = await ui.insist.one(`${message} Put back what?`, [
    { value: "entry", label: "Only that entry", hint: "other edits stay" },
    { value: "file", label: "The whole file", hint: "the edits go, into a backup" },
  ]);
  return choice === "file" ? undo.former : withOnlyEntryUndone(undo);
}

async function preview({ ui, host }: Context, undos: Undo[], flags: RestoreFlags) {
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

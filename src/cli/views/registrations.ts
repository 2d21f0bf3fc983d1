import { isAbsolute } from "node:path";
import type { ClientId, Scope } from "../../clients/ids.ts";
import { labelsOf, neighboursOf } from "../../clients/locations.ts";
import { type ConfigChange, needsWrite } from "../../clients/plan.ts";
import { protectedFolderAdvice } from "../../clients/protected-folders.ts";
import type { ConfigRoots } from "../../clients/roots.ts";
import { maskedFields } from "../../clients/secrets.ts";
import { fromFields, isDisabled } from "../../clients/shape.ts";
import { type ConfigFile, loadFormat } from "../../config/config.ts";
import type { EntryEdit } from "../../config/write.ts";
import { MASK } from "../../secrets/redact.ts";
import { isHttp } from "../../server/entry.ts";
import type { Host } from "../../util/host.ts";
import { differingKeys, type Fields, isFields, own } from "../../util/json.ts";
import { listed, printable, shownPath } from "../../util/text.ts";
import type { CliContext } from "../command.ts";
import { renderDiff } from "../ui/diff.ts";

/** What happened to one file. It holds no secret, and is what `--json` prints. */
export interface Registration {
  clients: ClientId[];
  labels: string[];
  scope: Scope;
  path: string;
  outcome: "added" | "replaced" | "removed" | "unchanged";
  /** Sentences about this file, such as what was kept of an older entry. */
  notes: string[];
  /** Sentences that say what to restart, approve or set. */
  next: string[];
}

const OUTCOMES = {
  add: "added",
  replace: "replaced",
  remove: "removed",
  none: "unchanged",
} as const;

export function registrationOf(change: ConfigChange, roots: ConfigRoots): Registration {
  const { locations, action, variables } = change;
  const [{ scope, path }] = locations;
  const steps = locations.map(({ client }) =>
    [client.reload, action !== "remove" && client.approval?.[scope]].filter(Boolean).join(" "),
  );
  const unset = `Set ${listed(variables)} in the environment that starts your client.`;
  return {
    clients: locations.map(({ client }) => client.id),
    labels: labelsOf(locations),
    scope,
    path,
    outcome: OUTCOMES[action],
    notes: notesOn(change, roots),
    next: [...(variables.length > 0 ? [unset] : []), ...(needsWrite(change) ? steps : [])],
  };
}

function notesOn(change: ConfigChange, roots: ConfigRoots): string[] {
  const { locations, config, entry, kept, dropped, variables } = change;
  const neighbours = neighboursOf(locations, roots);
  const readers = labelsOf([
    ...locations,
    ...neighbours.filter(({ path }) => path === locations[0].path),
  ]);
  const hidden = neighbours.find(({ hiddenBy }) => hiddenBy === locations[0].path);
  const written = needsWrite(change);
  const notes = [
    readers.length > 1 && `${listed(readers)} share this file.`,
    hidden && `With this file here, ${hidden.client.label} no longer reads ${hidden.path}.`,
    kept.length > 0 && `Kept from the old entry: ${kept.join(", ")}.`,
    dropped.length > 0 && `Dropped, as meant for the old command or host: ${dropped.join(", ")}.`,
    variables.length > 0 && `It refers to ${listed(variables)} by name, and holds no value.`,
    written && pathsNote(change, roots.host),
    isDisabled(entry) && "The entry is marked as disabled, and stays so.",
    written && config.hasByteOrderMark && "Its byte-order mark goes, as some clients reject one.",
    written &&
      (config.snapshot.stats?.nlink ?? 1) > 1 &&
      "Other hard links to this file keep the old content.",
    locations[0].wslDistro &&
      entry &&
      "It is on the Windows side, and starts the server with wsl.exe.",
  ];
  return notes.filter((note) => typeof note === "string");
}

/** Where the entry's paths will and will not work. */
function pathsNote({ entry: fields, locations: [location] }: ConfigChange, host: Host) {
  const entry = fromFields(fields, location.shape)?.entry;
  if (!entry || isHttp(entry)) return undefined;
  const advice = protectedFolderAdvice(entry, location.client, host);
  if (advice) return `${advice.message} ${advice.fix}`;
  if (location.scope !== "project") return undefined;
  return isAbsolute(entry.command)
    ? "Its paths are this machine's. For an entry to commit, run install with --portable --force."
    : "It works in any clone, once the server's dependencies are installed there.";
}

const PHRASES = {
  added: "added to",
  replaced: "replaced in",
  removed: "removed from",
  unchanged: "already in",
};

/** One line a file, with its notes beneath. */
export function describeRegistrations(registrations: Registration[], host: Host): string {
  return registrations
    .flatMap(({ labels, scope, path, outcome, notes }) => [
      `${listed(labels)} (${scope}): ${PHRASES[outcome]} ${shownPath(path, host)}`,
      ...notes.map((note) => `  ${printable(note)}`),
    ])
    .join("\n");
}

export function nextSteps(registrations: Registration[]): string[] {
  return [...new Set(registrations.flatMap(({ next }) => next))];
}

export function showRegistrations({ ui, host }: CliContext, registrations: Registration[]): void {
  ui.success(describeRegistrations(registrations, host));
  const steps = nextSteps(registrations);
  if (steps.length > 0) ui.section("Next", steps.join("\n"));
}

/** A file that holds only this entry. */
export async function snippetOf(file: ConfigFile, name: string, entry: Fields): Promise<string> {
  return (await loadFormat(file.format)).open("", file.table).edit(name, entry);
}

export function changeDiff({ config, name, entry }: EntryEdit, host: Host): Promise<string> {
  return entryDiff(config.file, name, [own(config.servers, name), entry], host);
}

/** Shows the entry alone: the lines around it may hold other servers' secrets. */
export async function entryDiff(
  file: ConfigFile,
  name: string,
  [old, entry]: [unknown, unknown],
  host: Host,
): Promise<string> {
  const [before, after] = [old, entry].map((side) =>
    isFields(side) ? maskedFields(side, true) : undefined,
  );
  if (isFields(old) && isFields(entry) && after) markChangedSecrets(old, entry, after);
  const [beforeText = "", afterText = ""] = await Promise.all(
    [before, after].map((side) => side && snippetOf(file, name, side)),
  );
  return renderDiff(shownPath(file.path, host), beforeText, afterText);
}

/** Marks a secret that changed, since its old and new masks look the same. */
function markChangedSecrets(old: Fields, entry: Fields, masked: Fields): void {
  for (const key of differingKeys(old, entry)) {
    const [before, after, shown] = [old, entry, masked].map((fields) => own(fields, key));
    if (isFields(before) && isFields(after) && isFields(shown)) {
      markChangedSecrets(before, after, shown);
    } else if (Array.isArray(before) && Array.isArray(after) && Array.isArray(shown)) {
      masked[key] = shown.map((item, index) => marked(item, before[index], after[index]));
    } else if (shown !== undefined) {
      masked[key] = marked(shown, before, after);
    }
  }
}

function marked(shown: unknown, before: unknown, after: unknown): unknown {
  const isMasked = typeof shown === "string" && shown.includes(MASK);
  return isMasked && before !== undefined && before !== after ? `${shown} (changed)` : shown;
}

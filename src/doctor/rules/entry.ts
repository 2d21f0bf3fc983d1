// Rules that need only an entry's text.

import type { EntryStatus } from "../../clients/client.ts";
import { isInProject } from "../../clients/locations.ts";
import type { ConfigRoots } from "../../clients/roots.ts";
import { secretsOnLine } from "../../clients/secrets.ts";
import { fromFields, valuesOf } from "../../clients/shape.ts";
import { isBorrowed } from "../../clients/sharing.ts";
import { secretsIn } from "../../secrets/patterns.ts";
import { isHttp } from "../../server/entry.ts";
import type { Inventory, RegisteredEntry } from "../../targets/inventory.ts";
import type { Runtime } from "../../util/host.ts";
import { sameData } from "../../util/json.ts";
import { findOnPath } from "../../util/path-lookup.ts";
import { runProcess } from "../../util/process.ts";
import { listed, shownPath } from "../../util/text.ts";
import { error, type Finding, warning } from "../finding.ts";
import type { Rule } from "../rule.ts";
import { variableFindings } from "./variables.ts";

interface EntryInput {
  registered: RegisteredEntry;
  status: EntryStatus;
  inventory: Inventory;
}

/** For an entry that is enabled and has a usable shape. */
export const ENTRY_RULES: Rule<EntryInput>[] = [
  shadowed,
  unapproved,
  ({ registered, inventory }) => variableFindings(registered, inventory.roots),
];

function shadowed({ registered: entry, inventory: { entries, roots } }: EntryInput) {
  const { client } = entry.location;
  const winner = entries.find(
    ({ name, location }) =>
      name === entry.name && location.client.id === client.id && !isBorrowed(location),
  );
  if (!winner || sameData(winner.raw, entry.raw)) return undefined;
  const { scope, path, table } = winner.location;
  if (entry.location.isInner && path === entry.location.path) {
    return warning(
      "entry-shadowed",
      `There is another entry of this name directly under "${table.join(".")}", and versions of ${client.label} differ on which one they use.`,
      "Remove or rename one of the two.",
    );
  }
  return warning(
    "entry-shadowed",
    `Here ${client.label} uses the ${scope} entry of this name, in ${shownPath(path, roots.host)}, and this one is hidden.`,
    "Remove or rename one of the two.",
  );
}

function unapproved({ registered, status }: EntryInput) {
  if (status !== "unapproved") return undefined;
  const { client } = registered.location;
  return warning(
    "approval-pending",
    `${client.label} will not start this project server until you approve it.`,
    `Open ${client.label} in this folder. ${client.approval?.project}`,
  );
}

export async function secretFinding(
  { raw, location }: RegisteredEntry,
  roots: ConfigRoots,
  runtime: Runtime,
): Promise<Finding | undefined> {
  const entry = fromFields(raw, location.shape)?.entry;
  if (!entry || !isInProject(location, roots)) return undefined;
  const isLiteral = (text: string) => !/\$\{|\{(env|file):|(^|\s)\$[A-Z_]+$/.test(text);
  const holders = [
    ...Object.entries(valuesOf(entry)).flatMap(([key, value]) =>
      secretsIn({ [key]: value }).some(isLiteral) ? key : [],
    ),
    ...(secretsOnLine(entry).some(isLiteral) ? [isHttp(entry) ? "the URL" : "an argument"] : []),
  ];
  const state = holders.length > 0 && (await gitState(location.path, roots, runtime));
  if (!state || state === "ignored") return undefined;
  const reference = location.expansion.reference?.("NAME");
  return (state === "tracked" ? error : warning)(
    "secret-in-project",
    `There seems to be a secret in ${listed(holders)}, and the file ${state === "tracked" ? "is in Git" : "may get committed"}.`,
    `${reference ? `Refer to a variable, as in ${reference}` : "Move the entry to the user scope"}. If the secret was ever pushed, replace it.`,
  );
}

async function gitState(path: string, { host, projectDir }: ConfigRoots, runtime: Runtime) {
  const git = findOnPath("git", host);
  // A repository's own settings could name a file monitor, which Git would run.
  const succeeds = async (...args: string[]) =>
    git &&
    (await runProcess(git, ["-c", "core.fsmonitor=", "-C", projectDir, ...args, path], runtime)).ok;
  if (await succeeds("ls-files", "--error-unmatch")) return "tracked";
  return (await succeeds("check-ignore")) ? "ignored" : "loose";
}

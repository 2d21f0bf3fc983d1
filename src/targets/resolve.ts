// What `doctor`, `inspect` and `call` are pointed at.

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { valuesOf, withValues } from "../clients/shape.ts";
import { openProject } from "../project/open.ts";
import type { Context } from "../util/context.ts";
import { CliError, UsageError } from "../util/errors.ts";
import { realPathOf, resolveTyped } from "../util/files.ts";
import { sameData } from "../util/json.ts";
import { listed } from "../util/text.ts";
import {
  type Inventory,
  type InventoryFilter,
  type RegisteredEntry,
  takeInventory,
} from "./inventory.ts";
import { withOwnToken } from "./own-server.ts";
import {
  isUrl,
  type RemoteFlags,
  refuseRemoteFlags,
  remoteServer,
  withVariableValues,
} from "./remote.ts";
import { entryStatusReader } from "./status.ts";
import { type Target, targetOfEntry, withoutLocalPath } from "./target.ts";

type TargetFlags = InventoryFilter & RemoteFlags;

/** What a command's target argument turned out to be. */
type TargetRef =
  | { kind: "direct"; target: Target }
  | { kind: "path"; path: string }
  /** A server's name, which may match no entry. */
  | { kind: "name"; name: string; inventory: Inventory };

export function inventoryFor({ host }: Context, flags: TargetFlags, projectDir = host.cwd) {
  return takeInventory({ host: withoutLocalPath(host), projectDir }, flags);
}

export const unknownTarget = (name: string) =>
  new CliError("target-unknown", `"${name}" is neither a folder here nor a registered server.`, {
    hint: "The list command shows the names. Put a command line after --, and begin a URL with http:// or https://.",
  });

export async function parseTarget(
  context: Context,
  given: string | undefined,
  flags: TargetFlags,
): Promise<TargetRef> {
  const { host, commandLine } = context;
  const typed = given?.trim() || ".";
  const environment = { cwd: host.cwd, env: host.env };
  if (!isUrl(typed)) refuseRemoteFlags(flags);
  if (commandLine.length > 0) {
    if (given !== undefined) throw new UsageError("Give either a target or -- COMMAND, not both.");
    const [command = "", ...args] = commandLine;
    const entry = { command, args, env: Object.fromEntries(flags.env ?? []) };
    const name = basename(args.find((arg) => /^[^-].*(mcp|server|\.\w+$)/.test(arg)) ?? command);
    return { kind: "direct", target: { name, entry, environment } };
  }
  if (isUrl(typed)) {
    const remote = withVariableValues(remoteServer(typed, flags), host);
    const entry = (await withOwnToken(context, remote)) ?? remote;
    return { kind: "direct", target: { name: new URL(typed).host, entry, environment } };
  }

  const path = resolveTyped(typed, host);
  if (/^([.~\\/]|[A-Za-z]:[\\/])/.test(typed)) {
    return { kind: "path", path: existsSync(path) ? realPathOf(path) : path };
  }
  // A name comes before a folder, which any repository could give that name.
  const inventory = await inventoryFor(context, flags);
  const names = inventory.entries.map(({ name }) => name);
  const alike = new Set(names.filter((name) => name.toLowerCase() === typed.toLowerCase()));
  if (alike.size === 0 && existsSync(path)) return { kind: "path", path: realPathOf(path) };
  const [name = typed] = alike.size === 1 ? alike : [];
  return { kind: "name", name, inventory };
}

/** The one server that a target stands for. A project is started as from this shell. */
export async function resolveTarget(
  context: Context,
  given: string | undefined,
  flags: TargetFlags,
): Promise<Target> {
  const ref = await parseTarget(context, given, flags);
  if (ref.kind === "direct") return ref.target;
  const target = await (ref.kind === "path"
    ? projectTarget(context, ref.path)
    : registeredTarget(context, ref.name, ref.inventory));
  const { entry } = target;
  if (!flags.env) return target;
  if ("url" in entry) throw new UsageError("--env does not reach a remote server.");
  const values = { ...valuesOf(entry), ...Object.fromEntries(flags.env) };
  return { ...target, entry: withValues(entry, values) };
}

async function projectTarget(context: Context, path: string): Promise<Target> {
  const project = openProject(path, context.host);
  const environment = { cwd: project.dir, env: context.host.env };
  return { name: project.name, entry: await project.entry(context), environment, project };
}

async function registeredTarget({ ui }: Context, name: string, inventory: Inventory) {
  const named = inventory.entries.filter((entry) => entry.name === name);
  if (named.length === 0) throw unknownTarget(name);
  const statusOf = entryStatusReader(inventory.roots);
  const targets: Target[] = [];
  let obstacle = "";
  for (const entry of named) {
    const isOff = (await statusOf(entry)) === "disabled";
    const target = isOff ? "it is disabled" : targetOfEntry(entry, inventory.roots);
    if (typeof target === "string") obstacle = target;
    else if (!targets.some((other) => sameData(other.entry, target.entry))) targets.push(target);
  }
  const [first, second] = targets;
  if (!first) throw new CliError("not-started", `"${name}" was not started, as ${obstacle}.`);
  if (!second) return first;

  const labels = targets.map(({ registered }) => {
    const { client, scope } = (registered as RegisteredEntry).location;
    return `${client.id} (${scope})`;
  });
  if (!ui.ask) {
    const message = `There are different servers called "${name}", such as those in ${listed(labels)}.`;
    throw new UsageError(message, "Choose one with --client and --scope.");
  }
  const choices = labels.map((label, index) => ({ value: String(index), label }));
  return targets[Number(await ui.ask.one(`Which "${name}"?`, choices))] as Target;
}

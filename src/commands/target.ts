// What `doctor`, `inspect` and `call` are pointed at.
import { existsSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { valuesOf, withValues } from "../clients/shape.ts";
import { sameData } from "../config/format.ts";
import { type Inventory, type Registered, takeInventory } from "../doctor/registered.ts";
import { standingsIn } from "../doctor/standing.ts";
import { type Subject, subjectOf, withoutLocalPath } from "../doctor/subject.ts";
import { CliError, UsageError } from "../errors.ts";
import { resolveTyped } from "../files.ts";
import { listed } from "../ui/text.ts";
import type { Context } from "./command.ts";
import { isUrl, refuseRemoteFlags, remoteServer, withTokens } from "./remote.ts";
import type { TargetFlags } from "./target-flags.ts";

export type Target =
  | { kind: "direct"; subject: Subject }
  | { kind: "path"; path: string }
  /** No entry need have the name. */
  | { kind: "name"; name: string; inventory: Inventory };

export function inventoryFor({ host }: Context, flags: TargetFlags, projectDir = host.cwd) {
  return takeInventory({ host: withoutLocalPath(host), projectDir }, flags);
}

export const unknownTarget = (name: string) =>
  new CliError("target-unknown", `"${name}" is neither a folder here nor a registered server.`, {
    hint: "The list command shows the names. Put a command line after --, and begin a URL with http:// or https://.",
  });

export async function resolveTarget(
  context: Context,
  given: string | undefined,
  flags: TargetFlags,
): Promise<Target> {
  const { host, commandLine } = context;
  const typed = given?.trim() || ".";
  const surroundings = { cwd: host.cwd, env: host.env };
  if (!isUrl(typed)) refuseRemoteFlags(flags);
  if (commandLine.length > 0) {
    if (given !== undefined) throw new UsageError("Give either a target or -- COMMAND, not both.");
    const [command = "", ...args] = commandLine;
    const entry = { command, args, env: Object.fromEntries(flags.env ?? []) };
    const name = basename(args.find((arg) => /^[^-].*(mcp|server|\.\w+$)/.test(arg)) ?? command);
    return { kind: "direct", subject: { name, entry, surroundings } };
  }
  if (isUrl(typed)) {
    const { withOwnToken } = await import("./own-server.ts");
    const remote = withTokens(remoteServer(typed, flags), host);
    const entry = (await withOwnToken(context, remote)) ?? remote;
    return { kind: "direct", subject: { name: new URL(typed).host, entry, surroundings } };
  }

  const path = resolveTyped(typed, host);
  if (/^([.~\\/]|[A-Za-z]:[\\/])/.test(typed)) {
    return { kind: "path", path: existsSync(path) ? realpathSync(path) : path };
  }
  // A name comes before a folder, which any repository could give that name.
  const inventory = await inventoryFor(context, flags);
  const names = inventory.entries.map(({ name }) => name);
  const alike = new Set(names.filter((name) => name.toLowerCase() === typed.toLowerCase()));
  if (alike.size === 0 && existsSync(path)) return { kind: "path", path: realpathSync(path) };
  const [name = typed] = alike.size === 1 ? alike : [];
  return { kind: "name", name, inventory };
}

/** The one server that a target stands for. A project is started as from this shell. */
export async function oneSubject(
  context: Context,
  given: string | undefined,
  flags: TargetFlags,
): Promise<Subject> {
  const target = await resolveTarget(context, given, flags);
  if (target.kind === "direct") return target.subject;
  const subject = await (target.kind === "path"
    ? projectSubject(context, target.path)
    : registeredSubject(context, target.name, target.inventory));
  const { entry } = subject;
  if (!flags.env) return subject;
  if ("url" in entry) throw new UsageError("--env does not reach a remote server.");
  const values = { ...valuesOf(entry), ...Object.fromEntries(flags.env) };
  return { ...subject, entry: withValues(entry, values) };
}

async function projectSubject(context: Context, path: string): Promise<Subject> {
  const { openProject } = await import("../languages/open.ts");
  const project = openProject(path, context.host);
  const surroundings = { cwd: project.dir, env: context.host.env };
  return { name: project.name, entry: await project.entry(context), surroundings, project };
}

async function registeredSubject({ ui }: Context, name: string, inventory: Inventory) {
  const named = inventory.entries.filter((entry) => entry.name === name);
  if (named.length === 0) throw unknownTarget(name);
  const standingOf = standingsIn(inventory.where);
  const subjects: Subject[] = [];
  let obstacle = "";
  for (const entry of named) {
    const isOff = (await standingOf(entry)) === "disabled";
    const subject = isOff ? "it is disabled" : subjectOf(entry, inventory.where);
    if (typeof subject === "string") obstacle = subject;
    else if (!subjects.some((other) => sameData(other.entry, subject.entry)))
      subjects.push(subject);
  }
  const [first, second] = subjects;
  if (!first) throw new CliError("not-started", `"${name}" was not started, as ${obstacle}.`);
  if (!second) return first;

  const labels = subjects.map(({ registered }) => {
    const { client, scope } = (registered as Registered).place;
    return `${client.id} (${scope})`;
  });
  if (!ui.ask) {
    const message = `There are different servers called "${name}", such as those in ${listed(labels)}.`;
    throw new UsageError(message, "Choose one with --client and --scope.");
  }
  const choices = labels.map((label, index) => ({ value: String(index), label }));
  return subjects[Number(await ui.ask.one(`Which "${name}"?`, choices))] as Subject;
}

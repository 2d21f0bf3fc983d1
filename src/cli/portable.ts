// `--portable`, for `create` and `install` alike.

import type { Scope } from "../clients/ids.ts";
import { selectedLocations } from "../clients/locations.ts";
import { notPortable, portableEntry } from "../clients/portable.ts";
import type { Project } from "../languages/language.ts";
import type { StdioEntry } from "../server/entry.ts";
import { withoutLocalPath } from "../targets/target.ts";
import { orElse, UsageError } from "../util/errors.ts";
import type { Host } from "../util/host.ts";
import type { CliContext } from "./command.ts";
import type { RegistrationRequest } from "./registration-request.ts";

/** Only a project's file is shared, so `--portable` implies that scope. */
export function withPortableScope<Flags extends { portable?: boolean; scope?: Scope }>(
  flags: Flags,
): Flags {
  if (!flags.portable) return flags;
  if ((flags.scope ?? "project") === "project") return { ...flags, scope: "project" };
  throw new UsageError(`--portable goes with --scope project, not ${flags.scope}.`);
}

export function portableProjectEntry(project: Project, entry: StdioEntry): StdioEntry {
  return { ...entry, ...project.language.portableCommand(project, entry) };
}

/** The command as it was typed, without the PATH that was added to find its interpreter. */
export function portableCommandEntry(
  typed: string,
  entry: StdioEntry,
  env: StdioEntry["env"],
): StdioEntry {
  if (/^[\w.+-]+$/.test(typed)) return { ...entry, command: typed, env };
  throw notPortable(
    `${typed} is a path, and a portable entry finds its program on each person's PATH.`,
    "Give a program's bare name, such as node or uv, with the script after it.",
  );
}

/** Asks only where the answer can be yes. `bare` gives the entry with its program's bare name. */
export async function askIfPortable(
  { ui, host }: CliContext,
  request: RegistrationRequest,
  bare: () => StdioEntry,
  isNewRepository = false,
): Promise<boolean> {
  if (!ui.ask || request.scope !== "project" || request.clients.length === 0) return false;
  const roots = { host, projectDir: request.projectDir };
  const works = () =>
    selectedLocations(request, roots).every(
      ([location]) => location && portableEntry(bare(), { isNewRepository }, location, roots),
    );
  if (!orElse(works, false)) return false;
  return ui.ask.confirm(
    "Write an entry that works in any clone, so that it can be committed?",
    false,
  );
}

/** The clients that read a project's file have the shell's PATH, and a portable entry needs it. */
export function withShellPath(entry: StdioEntry, host: Host): StdioEntry {
  const { PATH, Path } = withoutLocalPath(host).env;
  const path: StdioEntry["env"] = Path ? { Path } : { PATH: PATH ?? "" };
  return { ...entry, env: { ...path, ...entry.env } };
}

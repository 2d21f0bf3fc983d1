// Settles which doubtful values may go into a config file that could be committed.

import { mayBeCommitted, openDoubts, publicFlags } from "../clients/committed.ts";
import { selectedLocations } from "../clients/locations.ts";
import { valuesOf } from "../clients/shape.ts";
import type { ServerEntry } from "../server/entry.ts";
import { declaredAround } from "../targets/secrets.ts";
import { UsageError } from "../util/errors.ts";
import type { Host } from "../util/host.ts";
import { selfCommand } from "../util/self.ts";
import { listed, printable } from "../util/text.ts";
import type { CliContext } from "./command.ts";
import type { RegistrationRequest } from "./registration-request.ts";

function isCommitted({ host }: CliContext, request: RegistrationRequest): boolean {
  const roots = { host, projectDir: request.projectDir };
  return selectedLocations(request, roots).some(
    ([location]) => location && mayBeCommitted(location, roots),
  );
}

/** Asks about each value that is only in doubt, and gives the names of those said to be public. */
export async function askWhichArePublic(
  context: CliContext,
  request: RegistrationRequest,
): Promise<string[]> {
  const { ui, host } = context;
  if (!isCommitted(context, request)) return [];
  const all = openDoubts(request.entry, request.cleared);
  const doubts = all.filter(({ isKnown }) => !isKnown);
  if (ui.ask && !request.dryRun) {
    const names: string[] = [];
    // One answer clears a name, so it must not cover a value that looks like a secret.
    const asked = new Set(all.filter(({ isKnown }) => isKnown).map(({ name }) => name));
    for (const { label, name } of doubts) {
      if (asked.has(name)) continue;
      asked.add(name);
      const labels = new Set(doubts.filter((other) => other.name === name).map((one) => one.label));
      const what = labels.size > 1 ? listed([...labels]) : label;
      const question = `${what} may be secret. Is it public, and safe to commit?`;
      if (await ui.ask.confirm(printable(question), false)) names.push(name);
    }
    return names;
  }
  const referred = doubts.filter(({ key }) => key !== undefined);
  if (referred.length > 0) {
    const names = listed(referred.map(({ name }) => name));
    ui.info(
      `${names} may be secret, and the file may be committed. To write a public value into it, add ${publicFlags(referred, host.platform)}.`,
    );
  }
  return [];
}

/** Throws if what a project declares as secret would be committed, or is said to be public. */
export function refuseDeclaredSecrets(
  context: CliContext,
  request: RegistrationRequest,
  cleared: string[],
): void {
  const { entry } = request;
  const opened = clearedDoubts(entry, cleared);
  const shared = isCommitted(context, request) ? Object.keys(valuesOf(entry)) : [];
  if (opened.length === 0 && shared.length === 0) return;

  const found = declaredAround(entry, context.host).find(
    ({ name, values }) =>
      shared.includes(name) ||
      opened.some(
        (doubt) => doubt.name === name || values.some((one) => doubt.value.includes(one)),
      ),
  );
  if (found) throw declaredSecretError(found.name, context.host);
}

export function declaredSecretError(name: string, host: Host): UsageError {
  return new UsageError(
    `${name} is one of this project's secrets, so it cannot be public or go into a shared config.`,
    `Leave it out of --env. In the project, this stores it: ${selfCommand(host, ["add", "secret", name])}`,
  );
}

function clearedDoubts(entry: ServerEntry, cleared: string[]) {
  const stillOpen = new Set(openDoubts(entry, cleared).map(({ value }) => value));
  return openDoubts(entry).filter(({ value }) => !stillOpen.has(value));
}

/** The values that would be masked if the person had not said that they are public. */
export const publicValues = (entry: ServerEntry, cleared: string[]) =>
  clearedDoubts(entry, cleared).map(({ value }) => value);

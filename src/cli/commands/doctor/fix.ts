import type { ConfigLocation } from "../../../clients/locations.ts";
import { type EntryEdit, writeEntry } from "../../../config/write.ts";
import type { Check } from "../../../doctor/check.ts";
import type { FindingCode } from "../../../doctor/finding.ts";
import { CliError } from "../../../util/errors.ts";
import { printable, shownPath } from "../../../util/text.ts";
import type { CliContext } from "../../command.ts";
import { waitForClientsToQuit } from "../../register.ts";
import { changeDiff } from "../../views/registrations.ts";

export interface Repair {
  server: string | null;
  file: string;
  codes: FindingCode[];
  diff: string;
}

/** Writes each repair. A file that cannot be written does not hold up the others. */
export async function applyRepairs(
  context: CliContext,
  checks: Check[],
  dryRun = false,
): Promise<Repair[]> {
  const { ui, host } = context;
  const repairs: Repair[] = [];
  for (const { server = null, location, findings, repairEdit } of checks) {
    const edit = repairEdit?.(findings);
    const file = location?.path ?? "";
    // Several clients may read the same entry.
    if (!edit || repairs.some((other) => other.server === server && other.file === file)) continue;
    if (!dryRun && !(await tryToWrite(context, edit, location as ConfigLocation))) continue;
    const codes = findings.filter((finding) => repairEdit?.([finding])).map(({ code }) => code);
    const diff = server === null ? shownPath(file, host) : await changeDiff(edit, host);
    ui.print(`${headline(server, codes, dryRun ? undefined : location?.client.reload)}\n${diff}\n`);
    repairs.push({ server, file, codes, diff: printable(diff) });
  }
  return repairs;
}

async function tryToWrite(
  context: CliContext,
  edit: EntryEdit,
  location: ConfigLocation,
): Promise<boolean> {
  try {
    await waitForClientsToQuit(context, [location]);
    await writeEntry(edit, context);
    return true;
  } catch (error) {
    if (!(error instanceof CliError) || error.code === "cancelled") throw error;
    context.ui.warn(printable(`Not repaired: ${error.message} ${error.hint ?? ""}`));
    return false;
  }
}

/** A dry run has no `reloadStep`. */
function headline(
  server: string | null,
  codes: FindingCode[],
  reloadStep: string | undefined,
): string {
  const what = `${codes.join(", ")}${server === null ? "" : ` in "${printable(server)}"`}`;
  return reloadStep ? `Repaired ${what}. ${reloadStep}` : `Would repair ${what}.`;
}

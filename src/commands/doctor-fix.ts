import type { Place } from "../clients/places.ts";
import type { Case } from "../doctor/check.ts";
import type { Code } from "../doctor/finding.ts";
import { CliError } from "../errors.ts";
import { printable, shownPath } from "../ui/text.ts";
import type { Context } from "./command.ts";

export interface Repair {
  server: string | null;
  file: string;
  codes: Code[];
  diff: string;
}

/** Writes each repair. A file that cannot be written does not hold up the others. */
export async function repair(context: Context, cases: Case[], dryRun = false): Promise<Repair[]> {
  const { ui, host } = context;
  const [{ writeEntry }, { waitForClientsToQuit }, { changeDiff }] = await Promise.all([
    import("../config/write.ts"),
    import("./register.ts"),
    import("./register-report.ts"),
  ]);
  const repairs: Repair[] = [];
  for (const { server = null, place, faults, mend } of cases) {
    const edit = mend?.(faults);
    const file = place?.path ?? "";
    // Several clients may read the same entry.
    if (!edit || repairs.some((other) => other.server === server && other.file === file)) continue;
    try {
      if (!dryRun) {
        await waitForClientsToQuit(context, [place as Place]);
        await writeEntry(edit, context);
      }
    } catch (error) {
      if (!(error instanceof CliError) || error.code === "cancelled") throw error;
      ui.warn(printable(`Not repaired: ${error.message} ${error.hint ?? ""}`));
      continue;
    }
    const codes = faults.filter((fault) => mend?.([fault])).map(({ code }) => code);
    const diff = server === null ? shownPath(file, host) : await changeDiff(edit, host);
    const whose = server === null ? "" : ` in "${printable(server)}"`;
    const next = dryRun ? "" : ` ${place?.client.reload}`;
    ui.print(
      `${dryRun ? "Would repair" : "Repaired"} ${codes.join(", ")}${whose}.${next}\n${diff}\n`,
    );
    repairs.push({ server, file, codes, diff: printable(diff) });
  }
  return repairs;
}

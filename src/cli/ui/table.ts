import { printable } from "../../util/text.ts";
import { paint } from "./paint.ts";

const GAP = "  ";
const NARROWEST_LAST_COLUMN = 24;

/** Aligned columns for stdout. In a terminal, the last one is cut short to fit. */
export function renderTable(header: string[], rows: string[][]): string {
  const all = [header, ...rows].map((row) =>
    row.map((cell) => printable(cell).replace(/\s/g, " ")),
  );
  const widths = header
    .slice(0, -1)
    .map((_, column) => all.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const used = widths.reduce((sum, width) => sum + width + GAP.length, 0);
  const room = Math.max((process.stdout.columns || Infinity) - used, NARROWEST_LAST_COLUMN);
  const fit = (cell: string, width: number | undefined) => {
    if (width !== undefined) return cell.padEnd(width);
    return cell.length > room ? `${cell.slice(0, room - 1)}…` : cell;
  };
  const [title = "", ...lines] = all.map((row) =>
    row
      .map((cell, column) => fit(cell, widths[column]))
      .join(GAP)
      .trimEnd(),
  );
  return [paint("bold", title, process.stdout), ...lines].join("\n");
}

import type { Progress } from "../../../mcp/connect.ts";
import { printable } from "../../../util/text.ts";
import type { Ui } from "../../../util/ui.ts";

const BURST_LINES = 20;
const INTERVAL_MS = 500;

/** Shows a line for each report. After the first few, a fast server gets two a second and its last. */
export function progressReporter(ui: Ui): (progress: Progress) => void {
  let [count, shownAt] = [0, 0];
  return ({ progress, total, message }) => {
    const now = performance.now();
    if (++count > BURST_LINES && now - shownAt < INTERVAL_MS && progress !== total) return;
    shownAt = now;
    const amount = total === undefined ? progress : `${progress} of ${total}`;
    ui.info(`Progress: ${amount}${message ? `, ${printable(message)}` : ""}`);
  };
}

// Whether a server has asked something of a person at a terminal.
import type { ProcessRecord } from "./stdio-transport.ts";

const PLAINLY_ASKS =
  /\by(es)?\/no?\b|\? *\(y\)|\b(enter|paste)\b.*:$|\bpress (enter|return|any key)/i;
/** In a log these could be anything, so they count only where the line was left open. */
const MAY_ASK = /\?$|^(?!\W*\w+ing\b).*\b(password|passphrase|username|key|token)\b[^:]{0,40}:$/i;

export const asksOpenly = (openLine: string) =>
  PLAINLY_ASKS.test(openLine) || MAY_ASK.test(openLine);

export function questionIn({
  openLine = "",
  strayLines,
  stderr,
}: ProcessRecord): string | undefined {
  // A prompt on stdout has no line end, so the next JSON-RPC message follows on the same line.
  const runInto = strayLines.flatMap((line) => line.match(/^([^{]+)\{.*"jsonrpc"/)?.[1] ?? []);
  const whole = [...strayLines, stderr.trimEnd().split("\n").at(-1)?.slice(-500) ?? ""];
  const trimmed = (lines: string[]) => lines.map((line) => line.trim());
  return (
    trimmed([openLine, ...runInto]).find(asksOpenly) ??
    trimmed(whole).find((line) => PLAINLY_ASKS.test(line))
  );
}

import type { Ui } from "../../util/ui.ts";
import { plainDisplay } from "./plain.ts";

export interface UiMode {
  json?: boolean;
  yes?: boolean;
}

export async function createUi({ json, yes }: UiMode, signal: AbortSignal): Promise<Ui> {
  const print = (text: string) => void (json || process.stdout.write(`${text}\n`));
  if (json || !process.stderr.isTTY || process.env.TERM === "dumb") {
    return { ...plainDisplay, ask: undefined, consent: undefined, print };
  }
  const { terminalDisplay, terminalPrompts } = await import("./terminal.ts");
  const consent = process.stdin.isTTY ? terminalPrompts(signal) : undefined;
  return { ...terminalDisplay(), ask: yes ? undefined : consent, consent, print };
}

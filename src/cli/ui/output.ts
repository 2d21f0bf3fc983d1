// All that the program prints leaves through here, and secrets are masked on the way.

import { inspect } from "node:util";
import { secretsIn } from "../../secrets/patterns.ts";
import { Redactor } from "../../secrets/redactor.ts";
import type { Report } from "../../util/context.ts";
import type { CliError } from "../../util/errors.ts";
import { mapStrings } from "../../util/json.ts";
import { printableJson } from "../../util/text.ts";
import type { Prompts, Ui } from "../../util/ui.ts";
import { outputExcerpt } from "./excerpt.ts";
import { plainDisplay } from "./plain.ts";

interface OutputMode {
  json?: unknown;
  yes?: unknown;
}

export class Output {
  readonly redactor = new Redactor();
  #isJson: boolean;
  #display = plainDisplay;

  constructor({ json }: OutputMode) {
    this.#isJson = Boolean(json);
  }

  /** The way for a command to show things and to ask. */
  async open({ json, yes }: OutputMode, signal: AbortSignal): Promise<Ui> {
    const { mask } = this.redactor;
    this.#isJson = Boolean(json);
    let consent: Prompts | undefined;
    if (!json && process.stderr.isTTY && process.env.TERM !== "dumb") {
      const { terminalDisplay, terminalPrompts } = await import("./terminal.ts");
      this.#display = terminalDisplay();
      if (process.stdin.isTTY) consent = terminalPrompts(signal, mask);
    }
    const display = this.#display;
    return {
      intro: (title) => display.intro(mask(title)),
      outro: (message) => display.outro(mask(message)),
      info: (message) => display.info(mask(message)),
      success: (message) => display.success(mask(message)),
      warn: (message) => display.warn(mask(message)),
      section: (title, body) => display.section(mask(title), mask(body)),
      task: (title, work, done) => display.task(mask(title), work, (result) => mask(done(result))),
      print: (text) => void (json || process.stdout.write(`${mask(text)}\n`)),
      ask: yes ? undefined : consent,
      consent,
    };
  }

  report(report: Report): void {
    if (!this.#isJson) return;
    process.stdout.write(`${printableJson(mapStrings(report, this.redactor.mask), 2)}\n`);
  }

  fail({ code, message, hint, evidence, output }: CliError): void {
    const { redactor } = this;
    // An installer's output may repeat a token from our own environment.
    if (output) redactor.add(secretsIn(process.env));
    const error = {
      code,
      message: redactor.maskAll(message),
      hint: hint && redactor.mask(hint),
      evidence: evidence ? redactor.maskAll(evidence) : outputExcerpt(output, redactor),
    };
    this.#display.error(error);
    this.report({ ok: false, error });
  }

  debug(thrown: unknown): void {
    process.stderr.write(`${this.redactor.maskAll(inspect(thrown))}\n`);
  }
}

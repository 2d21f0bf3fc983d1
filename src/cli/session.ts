// What `inspect` and `call` share once they have a server.

import { diagnose } from "../doctor/examine.ts";
import { isError } from "../doctor/finding.ts";
import { noiseFinding } from "../doctor/rules/answer.ts";
import { launchFindings } from "../doctor/rules/launch.ts";
import type { Era } from "../mcp/connect.ts";
import { describeModernList, type ProbeFailure, type ProbeResult } from "../mcp/probe.ts";
import type { WireListener } from "../mcp/tap.ts";
import { knownSecrets } from "../targets/secrets.ts";
import type { Target } from "../targets/target.ts";
import { CliError } from "../util/errors.ts";
import { oneOf } from "../util/options.ts";
import { printableJson } from "../util/text.ts";
import type { CliContext } from "./command.ts";
import { loginsFor } from "./logins.ts";
import { outputExcerpt } from "./ui/excerpt.ts";

export const eraOption = {
  value: "<era>",
  description: "legacy or modern (default: the first that it serves)",
  parse: oneOf<Era>("--era", ["legacy", "modern"]),
};

export function sessionWith(
  context: CliContext,
  target: Target,
  flags: { timeout?: number; wire?: boolean },
  seconds: number,
) {
  const { ui, host, redactor } = context;
  redactor.add(knownSecrets(target.entry, host));
  redactor.allow([target.name]);
  const timeoutMs = flags.timeout ?? seconds * 1000;
  const showWire: WireListener = (direction, message) =>
    ui.info(`${direction === "sent" ? "->" : "<-"} ${printableJson(redactor.maskData(message))}`);
  const { authorizer, offering } = loginsFor(context);
  return {
    offeringLogin: offering,
    options: {
      authorizer,
      environment: target.environment,
      timeoutMs,
      onWire: flags.wire ? showWire : undefined,
    },

    /** Doctor's account of why the server did not answer. */
    async explain(failure: ProbeFailure): Promise<CliError> {
      const { code, message, fix, evidence } =
        (await launchFindings(target, context)).find(isError) ??
        (await diagnose(failure, target, context, timeoutMs));
      return new CliError(code, `${target.name}: ${message}`, { output: evidence, hint: fix });
    },

    warnOfFaults({ process, legacyListError }: ProbeResult<unknown>): void {
      if (legacyListError) ui.warn(describeModernList(legacyListError));
      const noise = process && noiseFinding(process);
      if (noise) ui.warn(`${noise.message}\n${outputExcerpt(noise.evidence, redactor)}`);
    },
  };
}

// What `inspect` and `call` share once they have a server.

import type { TargetFlags } from "../commands/target-flags.ts";
import { diagnose, launchFindings } from "../doctor/examine.ts";
import { isError } from "../doctor/finding.ts";
import { noiseFinding } from "../doctor/rules/answer.ts";
import type { ProbeFailure, ProbeResult } from "../mcp/probe.ts";
import type { WireListener } from "../mcp/tap.ts";
import { redact } from "../secrets/redact.ts";
import { knownSecrets, maskedData, outputExcerpt } from "../targets/secrets.ts";
import type { Target } from "../targets/target.ts";
import type { Context } from "../util/context.ts";
import { CliError } from "../util/errors.ts";
import { printableJson } from "../util/text.ts";

export function sessionWith(context: Context, target: Target, flags: TargetFlags, seconds: number) {
  const { ui, host } = context;
  const secrets = knownSecrets(target.entry, host);
  const timeoutMs = flags.timeout ?? seconds * 1000;
  const showWire: WireListener = (direction, message) =>
    ui.info(`${direction === "sent" ? "->" : "<-"} ${printableJson(maskedData(message, secrets))}`);

  return {
    secrets,
    options: {
      environment: target.environment,
      timeoutMs,
      onWire: flags.wire ? showWire : undefined,
    },

    /** Doctor's account of why the server did not answer. */
    async explain(failure: ProbeFailure): Promise<CliError> {
      const { code, message, fix, evidence } =
        (await launchFindings(target, context)).find(isError) ??
        (await diagnose(failure, target, context, timeoutMs));
      return new CliError(code, redact(`${target.name}: ${message}`, secrets), {
        evidence: outputExcerpt(evidence, secrets),
        hint: redact(fix, secrets),
      });
    },

    warnOfNoise({ process }: ProbeResult<unknown>): void {
      const noise = process && noiseFinding(process);
      if (noise) ui.warn(`${noise.message}\n${outputExcerpt(noise.evidence, secrets)}`);
    },
  };
}

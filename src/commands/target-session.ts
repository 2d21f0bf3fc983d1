// What `inspect` and `call` share once they have a server.
import { noiseFault } from "../doctor/answer-rules.ts";
import { diagnose, launchFaults } from "../doctor/examine.ts";
import { isError } from "../doctor/finding.ts";
import type { Subject } from "../doctor/subject.ts";
import { CliError } from "../errors.ts";
import { maskedData, secretsAround, shownOutput } from "../probe/masks.ts";
import type { Failure, Probed } from "../probe/session.ts";
import type { WireListener } from "../probe/tap.ts";
import { redact } from "../redact.ts";
import { printableJson } from "../ui/text.ts";
import type { Context } from "./command.ts";
import type { TargetFlags } from "./target-flags.ts";

export function sessionWith(
  context: Context,
  subject: Subject,
  flags: TargetFlags,
  seconds: number,
) {
  const { ui, host } = context;
  const secrets = secretsAround(subject.entry, host);
  const timeoutMs = flags.timeout ?? seconds * 1000;
  const showWire: WireListener = (direction, message) =>
    ui.info(`${direction === "sent" ? "->" : "<-"} ${printableJson(maskedData(message, secrets))}`);

  return {
    secrets,
    options: {
      surroundings: subject.surroundings,
      timeoutMs,
      onWire: flags.wire ? showWire : undefined,
    },

    /** Doctor's account of why the server did not answer. */
    async explain(failure: Failure): Promise<CliError> {
      const { code, message, fix, evidence } =
        (await launchFaults(subject, context)).find(isError) ??
        (await diagnose(failure, subject, context, timeoutMs));
      return new CliError(code, redact(`${subject.name}: ${message}`, secrets), {
        evidence: shownOutput(evidence, secrets),
        hint: redact(fix, secrets),
      });
    },

    warnOfNoise({ process }: Probed<unknown>): void {
      const noise = process && noiseFault(process);
      if (noise) ui.warn(`${noise.message}\n${shownOutput(noise.evidence, secrets)}`);
    },
  };
}

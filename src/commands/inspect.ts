import type { Define } from "./command.ts";
import { jsonFlag, yesFlag } from "./flags.ts";
import { TARGET, type TargetFlags, targetFlags, WAIT_SECONDS, wireFlag } from "./target-flags.ts";

export const define: Define = (command, act) => {
  const flags = [...targetFlags(WAIT_SECONDS.start), wireFlag(), yesFlag(), jsonFlag()];
  for (const flag of flags) command.addOption(flag);
  command
    .usage("[options] [target | -- COMMAND ARG...]")
    .argument("[target]", `${TARGET} (default: this folder)`)
    .action(
      act(async (context, target: string | undefined, parsed: TargetFlags) =>
        (await import("./inspect-run.ts")).inspect(context, target, parsed),
      ),
    );
};

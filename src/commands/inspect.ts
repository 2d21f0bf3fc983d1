import type { Define } from "../util/context.ts";
import { jsonFlag, yesFlag } from "../util/options.ts";
import { TARGET, type TargetFlags, targetFlags, WAIT_SECONDS, wireFlag } from "./target-flags.ts";

export const define: Define = (command, act) => {
  const flags = [...targetFlags(WAIT_SECONDS.start), wireFlag(), yesFlag(), jsonFlag()];
  for (const flag of flags) command.addOption(flag);
  command
    .usage("[options] [target | -- COMMAND ARG...]")
    .argument("[target]", `${TARGET} (default: this folder)`)
    .action(
      act(async (context, target: string | undefined, parsed: TargetFlags) =>
        (await import("../cli/commands/inspect.ts")).inspect(context, target, parsed),
      ),
    );
};

import { Option } from "commander";
import type { Define } from "../util/context.ts";
import { dryRunFlag, jsonFlag, yesFlag } from "../util/options.ts";
import { TARGET, type TargetFlags, targetFlags, WAIT_SECONDS } from "./target-flags.ts";

export interface DoctorFlags extends TargetFlags {
  fix?: boolean;
  dryRun?: boolean;
}

const EXAMPLES = `
Examples:
  doctor                       every server in every client
  doctor .                     this folder's project and servers; it runs their code
  doctor weather --fix         one registered server
  doctor -- node server.js     a command, started as a desktop app would start it`;

export const define: Define = (command, act) => {
  const fix = new Option("--fix", "repair what has one right answer, then check again");
  const flags = [
    fix,
    ...targetFlags(WAIT_SECONDS.start),
    dryRunFlag("show what --fix would change, and write nothing"),
    yesFlag(),
    jsonFlag(),
  ];
  for (const flag of flags) command.addOption(flag);
  command
    .usage("[options] [target | -- COMMAND ARG...]")
    .argument("[target]", `${TARGET} (default: every server)`)
    .addHelpText("after", EXAMPLES)
    .action(
      act(async (context, target: string | undefined, parsed: DoctorFlags) =>
        (await import("../cli/commands/doctor/index.ts")).doctor(context, target, parsed),
      ),
    );
};

import { Option } from "commander";
import type { Define } from "./command.ts";
import { dryRunFlag, jsonFlag, yesFlag } from "./flags.ts";
import {
  clientFlag,
  configFlag,
  forceFlag,
  type RegisterFlags,
  scopeFlag,
} from "./register-flags.ts";

export interface RestoreFlags extends Omit<RegisterFlags, "env"> {
  config?: string;
  keepEdits?: boolean;
  dryRun?: boolean;
}

export const define: Define = (command, act) => {
  const flags = [
    clientFlag("undo the last change in these"),
    scopeFlag("user (the default with --client), project or local"),
    configFlag(),
    new Option("--keep-edits", "if the file was edited since, put back only the entry"),
    forceFlag("if the file was edited since, put back all of it").conflicts("keepEdits"),
    dryRunFlag(),
    yesFlag(),
    jsonFlag(),
  ];
  for (const flag of flags) command.addOption(flag);
  command.action(
    act(async (context, parsed: RestoreFlags) => {
      const { restore } = await import("./restore-run.ts");
      return restore(context, parsed);
    }),
  );
};

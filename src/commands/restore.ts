import { Option } from "commander";
import {
  clientFlag,
  configFlag,
  forceFlag,
  type RegisterFlags,
  scopeFlag,
} from "../cli/options.ts";
import type { Define } from "../util/context.ts";
import { dryRunFlag, jsonFlag, yesFlag } from "../util/options.ts";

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
      const { restore } = await import("../cli/commands/restore.ts");
      return restore(context, parsed);
    }),
  );
};

import { clientFlag, configFlag, type RegisterFlags, scopeFlag } from "../cli/options.ts";
import type { Define } from "../util/context.ts";
import { dryRunFlag, jsonFlag, yesFlag } from "../util/options.ts";

export interface UninstallFlags extends Pick<RegisterFlags, "client" | "scope"> {
  config?: string;
  dryRun?: boolean;
}

export const define: Define = (command, act) => {
  const flags = [
    clientFlag("remove it from these"),
    scopeFlag("user (the default with --client), project or local"),
    configFlag(),
    dryRunFlag(),
    yesFlag(),
    jsonFlag(),
  ];
  for (const flag of flags) command.addOption(flag);
  command.argument("<name>", "the server's name, as `list` shows it").action(
    act(async (context, name: string, parsed: UninstallFlags) => {
      const { uninstall } = await import("../cli/commands/uninstall.ts");
      return uninstall(context, name, parsed);
    }),
  );
};

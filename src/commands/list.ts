import { clientFlag, configFlag, type RegisterFlags, scopeFlag } from "../cli/options.ts";
import type { Define } from "../util/context.ts";
import { jsonFlag } from "../util/options.ts";

export interface ListFlags extends Pick<RegisterFlags, "client" | "scope"> {
  config?: string;
}

export const define: Define = (command, act) => {
  const flags = [
    clientFlag("only these"),
    scopeFlag("only user, project or local"),
    configFlag(),
    jsonFlag(),
  ];
  for (const flag of flags) command.addOption(flag);
  command.action(
    act(async (context, parsed: ListFlags) =>
      (await import("../cli/commands/list.ts")).list(context, parsed),
    ),
  );
};

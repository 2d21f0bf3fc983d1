import type { Define } from "./command.ts";
import { jsonFlag } from "./flags.ts";
import { clientFlag, configFlag, type RegisterFlags, scopeFlag } from "./register-flags.ts";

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
      (await import("./list-run.ts")).list(context, parsed),
    ),
  );
};

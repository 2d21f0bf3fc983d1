import type { Define } from "./command.ts";
import { EXTRAS } from "./create-extras.ts";
import { type CreateFlags, projectFlags } from "./create-options.ts";
import { dryRunFlag, jsonFlag, yesFlag } from "./flags.ts";
import { registerFlags } from "./register-flags.ts";

export const define: Define = (command, act) => {
  command.argument("[dir]", "a folder that is new or empty (default: my-mcp-server)");
  for (const flag of [
    ...projectFlags,
    ...EXTRAS.flatMap((extra) => extra.flags()),
    ...registerFlags(),
    yesFlag(),
    dryRunFlag(),
    jsonFlag(),
  ]) {
    command.addOption(flag);
  }
  command.action(
    act(async (context, dir: string | undefined, flags: CreateFlags) => {
      const { create } = await import("./create-run.ts");
      return create(context, dir, flags);
    }),
  );
};

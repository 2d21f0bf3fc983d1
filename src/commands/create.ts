import { type CreateFlags, projectFlags } from "../cli/commands/create/options.ts";
import { registerFlags } from "../cli/options.ts";
import type { Define } from "../util/context.ts";
import { dryRunFlag, jsonFlag, yesFlag } from "../util/options.ts";
import { EXTRAS } from "./create-extras.ts";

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
      const { create } = await import("../cli/commands/create/index.ts");
      return create(context, dir, flags);
    }),
  );
};

import { type Addon, applyAddon } from "../../addons/addon.ts";
import { ADDONS } from "../../addons/index.ts";
import type { FlagsOf } from "../../util/options.ts";
import type { CommandSpec, LeafCommand } from "../command.ts";
import { CHANGE_OPTIONS, changeProject } from "../workflow.ts";

type AddFlags = FlagsOf<typeof CHANGE_OPTIONS>;

export const command: CommandSpec = {
  subcommands: Object.fromEntries(ADDONS.map((addon) => [addon.id, subcommandFor(addon)])),
};

function subcommandFor(addon: Addon): LeafCommand & { summary: string } {
  return {
    summary: addon.summary,
    arguments: addon.argument && [addon.argument],
    options: { ...addon.options, ...addon.addOptions, ...CHANGE_OPTIONS },
    run(context, ...parsed: unknown[]) {
      const flags = parsed.at(-1) as AddFlags;
      const args = parsed.filter((arg) => typeof arg === "string");
      return changeProject(context, flags, (project) =>
        applyAddon(context, project, { addon, args, flags }),
      );
    },
  };
}

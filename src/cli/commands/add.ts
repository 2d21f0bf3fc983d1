import { type Addon, applyAddon } from "../../addons/addon.ts";
import { ADDONS } from "../../addons/index.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import type { CommandSpec, LeafCommand } from "../command.ts";
import { dryRunOption, jsonOption, yesOption } from "../options.ts";
import { changeProject } from "../workflow.ts";

const COMMON_OPTIONS = {
  dir: { value: "<folder>", description: "the project (default: this folder)" },
  yes: yesOption,
  dryRun: dryRunOption,
  json: jsonOption,
} satisfies OptionTable;

type AddFlags = FlagsOf<typeof COMMON_OPTIONS>;

export const command: CommandSpec = {
  subcommands: Object.fromEntries(ADDONS.map((addon) => [addon.id, subcommandFor(addon)])),
};

function subcommandFor(addon: Addon): LeafCommand & { summary: string } {
  return {
    summary: addon.summary,
    arguments: addon.argument && [addon.argument],
    options: { ...addon.options, ...addon.addOptions, ...COMMON_OPTIONS },
    run(context, ...parsed: unknown[]) {
      const flags = parsed.at(-1) as AddFlags;
      const args = parsed.filter((arg) => typeof arg === "string");
      return changeProject(context, flags, (project) =>
        applyAddon(context, project, { addon, args, flags }),
      );
    },
  };
}

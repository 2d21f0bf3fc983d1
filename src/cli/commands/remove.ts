import { removeFeature } from "../../addons/remove/index.ts";
import { FEATURE_KINDS, type FeatureKind } from "../../schema/feature.ts";
import { UsageError } from "../../util/errors.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import { listed } from "../../util/text.ts";
import type { CommandSpec, LeafCommand } from "../command.ts";
import { CHANGE_OPTIONS, changeProject } from "../workflow.ts";

const OPTIONS = {
  force: { description: "delete its files even if you have edited them" },
  ...CHANGE_OPTIONS,
} satisfies OptionTable;

export const command: CommandSpec = {
  subcommands: Object.fromEntries(FEATURE_KINDS.map((kind) => [kind, subcommandFor(kind)])),
  unknownWordError: (word) =>
    new UsageError(
      `remove takes ${listed(FEATURE_KINDS, "or")}, and then a name. Did you mean "uninstall"?`,
      `To remove a server from your clients, use: uninstall ${word}`,
    ),
};

function subcommandFor(kind: FeatureKind): LeafCommand & { summary: string } {
  return {
    summary: `a ${kind}, with its test and what only it uses`,
    arguments: [{ name: "<name>", description: "as clients see it" }],
    options: OPTIONS,
    run: (context, name: string, flags: FlagsOf<typeof OPTIONS>) =>
      changeProject(context, flags, (project) =>
        removeFeature(context, project, kind, name, flags),
      ),
  };
}

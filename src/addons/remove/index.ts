import { dirname, join } from "node:path";
import type { Project } from "../../languages/language.ts";
import { definedFeatures } from "../../project/features.ts";
import { isUnedited, recordChanges } from "../../project/generated-files.ts";
import type { FeatureKind } from "../../schema/feature.ts";
import { snakeCase } from "../../util/case.ts";
import type { Context } from "../../util/context.ts";
import { Cancelled, CliError } from "../../util/errors.ts";
import { removeIfEmpty } from "../../util/files.ts";
import { listed, printable } from "../../util/text.ts";
import type { AddonResult } from "../addon.ts";
import { excludeTool } from "../openapi/record.ts";
import { removeHelpers } from "./example.ts";
import { deleteFeature, type FoundFeature, findFeature, obstaclesTo } from "./feature.ts";
import { filesMentioning } from "./users.ts";

interface RemoveFlags {
  force?: boolean;
  dryRun?: boolean;
}

export async function removeFeature(
  context: Context,
  project: Project,
  kind: FeatureKind,
  typedName: string,
  flags: RemoveFlags,
): Promise<AddonResult> {
  const { draft } = project;
  const feature = requireFeature(project, kind, typedName);
  const { name, source, paths } = feature;
  for (const obstacle of obstaclesTo(project, feature)) draft.conflict(source, obstacle);
  draft.throwOnConflict();

  const edited = paths.filter((path) => !isUnedited(project, path));
  deleteFeature(project, feature);
  const operation = kind === "tool" ? excludeTool(draft, name, paths) : undefined;
  const kept = operation ? [] : removeHelpers(project, feature);
  recordChanges(project);
  const deleted = draft.changes().filter(({ after }) => after === undefined);
  if (!flags.force) await confirmLoss(context, edited, flags);

  const mentions = filesMentioning(project, `"${name}"`);
  return {
    what: `the ${kind} ${name}`,
    title: `Removed the ${kind} ${name}`,
    next: [
      ...kept,
      ...(mentions.length > 0
        ? [`Check where "${name}" is still named: ${listed(mentions)}.`]
        : []),
      ...(operation
        ? [`add openapi now leaves it out, until you give --include "${operation}".`]
        : []),
      "Clients see the change when they next start the server.",
    ],
    afterwards({ dir }) {
      for (const { path } of deleted) removeIfEmpty(dirname(join(dir, path)));
    },
    report: { kind, name, edited, notes: kept },
  };
}

function requireFeature(project: Project, kind: FeatureKind, typed: string): FoundFeature {
  const feature = findFeature(project, kind, typed) ?? findFeature(project, kind, snakeCase(typed));
  if (feature) return feature;
  const names = [...definedFeatures(project, kind).keys()].sort();
  throw new CliError("feature-unknown", `${project.name} has no ${kind} "${typed}".`, {
    hint: names.length > 0 ? `Its ${kind}s are: ${names.join(", ")}.` : `It has no ${kind}s.`,
  });
}

/** `--yes` is no consent to losing work. */
async function confirmLoss({ ui }: Context, edited: string[], { dryRun }: RemoveFlags) {
  if (edited.length === 0) return;
  const problem = printable(`${listed(edited)} may hold work of yours.`);
  if (dryRun) return ui.warn(`${problem} A real run asks first, or needs --force.`);
  if (!ui.consent) {
    throw new CliError("file-edited", problem, {
      hint: "Nothing was changed. --dry-run shows what would be lost, and --force deletes it.",
    });
  }
  if (!(await ui.consent.confirm(`${problem} Delete anyway?`, false))) throw new Cancelled();
}

import type { Project } from "../languages/language.ts";
import { recordChanges } from "../project/generated-files.ts";
import { requireImportedPlumbing } from "../project/needs-upgrade.ts";
import type { Context } from "../util/context.ts";
import type { ArgumentSpec, OptionTable } from "../util/options.ts";
import { listed } from "../util/text.ts";

/**
 * Something that can be added to a generated project. `add ID`, its flag on `create`, their help
 * and the repeat command all follow from this.
 */
export interface Addon {
  id: string;
  summary: string;
  argument?: ArgumentSpec;
  /** Taken by both `add` and `create`. */
  options?: OptionTable;
  /** Taken only by `add`. */
  addOptions?: OptionTable;
  /** How `create` offers it: as a value of `--with`, or by a flag and a question for its argument. */
  onCreate?: "with" | { key: string; description: string; question: string; repeatable?: boolean };
  /** Applied first. */
  dependsOn?: Addon[];
  /** Whether it brings tools of its own, so that `create` leaves out the examples by default. */
  bringsTools?: boolean;
  /** Asks what it must, and changes `project.draft`. `add` gives at most one argument. */
  apply(context: Context, project: Project, args: string[], flags: never): Promise<AddonResult>;
}

export interface AddonRequest {
  addon: Addon;
  args: string[];
  /** The command's flags, which include the add-on's. */
  flags: object;
}

/** Applies an add-on after those that it depends on, and gives one result for them all. */
export async function applyAddon(
  context: Context,
  project: Project,
  request: AddonRequest,
): Promise<AddonResult> {
  const result = await applyWithDependencies(context, project, request);
  // These throw on a conflict, so they come last, when every conflict is known.
  requireImportedPlumbing(project, `add ${request.addon.id}`);
  recordChanges(project);
  return result;
}

async function applyWithDependencies(
  context: Context,
  project: Project,
  { addon, args, flags }: AddonRequest,
): Promise<AddonResult> {
  const results: AddonResult[] = [];
  for (const dependency of addon.dependsOn ?? []) {
    const { revision } = project.draft;
    const request = { addon: dependency, args: [], flags };
    const result = await applyWithDependencies(context, project, request);
    // Nothing is said of one that was there already.
    results.push(project.draft.revision === revision ? { ...result, what: "", next: [] } : result);
  }
  const own = await addon.apply(context, project, args, flags as never);
  results.push(own);
  return {
    ...own,
    what: listed(results.map(({ what }) => what).filter(Boolean)),
    next: results.flatMap(({ next }) => next),
    generated: results.flatMap(({ generated = [] }) => generated),
    needsInstall: results.some(({ needsInstall }) => needsInstall),
    async afterwards(written) {
      for (const { afterwards } of results) await afterwards?.(written);
    },
    report: Object.assign({}, ...results.map(({ report }) => report)),
  };
}

/** What an add-on did to the draft, for the person and for `--json`. */
export interface AddonResult {
  /** Such as "the tool greet". */
  what: string;
  /** Over the list of files, where "Added" and `what` would not be true. */
  title?: string;
  /** Lines that say what to do now. */
  next: string[];
  /** Files to format with the project's formatter. */
  generated?: string[];
  /** Whether it added a dependency. */
  needsInstall?: boolean;
  /** Runs when the files are written and formatted. */
  afterwards?(project: Project): void | Promise<void>;
  report?: Record<string, unknown>;
  /** The arguments and flags that repeat it without prompts, if not those that it was given. */
  repeat?: Pick<AddonRequest, "args" | "flags">;
}

import type { Project } from "../languages/project.ts";
import type { ProjectDraft } from "./target.ts";

/** What a generator did to the draft, for the person and for `--json`. */
export interface AddonResult {
  /** Such as "the tool greet". */
  what: string;
  /** Over the list of files, where "Added" and `what` would not be true. */
  title?: string;
  /** Lines that say what to do now. */
  next: string[];
  /** Files to lay out with the project's formatter. */
  generated?: string[];
  /** Whether it added a dependency. */
  needsInstall?: boolean;
  /** Runs when the files are written and formatted. */
  afterwards?(project: Project): void | Promise<void>;
  report?: Record<string, unknown>;
}

/** Changes `target.draft`. `create` runs these on a new project too. */
export type Generate = (target: ProjectDraft) => AddonResult | Promise<AddonResult>;

// The install of a new project, which runs during the later questions and beside the check.
import type { Project } from "../../../languages/project.ts";
import type { ProjectAnswers } from "../../../project/new-project.ts";
import { openProject } from "../../../project/open.ts";
import type { Context } from "../../../util/context.ts";

export interface Install {
  project: Project;
  /** Settles when the server can start. */
  runnable: Promise<void>;
  /** Does what is left of the install while `work` runs. */
  finishDuring<Result>(work: () => Promise<Result>): Promise<Result>;
  stop(): Promise<void>;
}

export function startInstall(
  { host, signal }: Context,
  { dir, packageManager }: Pick<ProjectAnswers, "dir" | "packageManager">,
): Install {
  const project = openProject(dir, host, packageManager);
  const stopping = new AbortController();
  const runtime = { host, signal: AbortSignal.any([signal, stopping.signal]) };
  const runnable = (project.prepareToRun ?? project.prepare)(runtime);
  const settled = runnable.catch(() => {});
  // The check's SDK client loads while we wait anyway.
  void import("../../../mcp/legacy-sdk.ts");
  return {
    project,
    runnable,
    async finishDuring(work) {
      const both = [work(), project.prepareToRun && project.prepare(runtime)] as const;
      // Neither may still be writing when a failure of the other is dealt with.
      await Promise.allSettled(both);
      return (await Promise.all(both))[0];
    },
    stop() {
      stopping.abort();
      return settled;
    },
  };
}

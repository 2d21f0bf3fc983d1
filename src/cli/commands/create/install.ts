import type { Project } from "../../../languages/language.ts";
import type { CliContext } from "../../command.ts";

/** A new project's install, which may run during the later questions. */
export interface BackgroundInstall {
  finished: Promise<void>;
  stop(): Promise<void>;
}

export function startInstall({ host, signal }: CliContext, project: Project): BackgroundInstall {
  const stopping = new AbortController();
  const finished = project.prepare({ host, signal: AbortSignal.any([signal, stopping.signal]) });
  // A failure shows when the install is awaited, and must not end the process before that.
  const ended = finished.catch(() => {});
  return {
    finished,
    stop() {
      stopping.abort();
      return ended;
    },
  };
}

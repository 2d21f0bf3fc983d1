import type { Project } from "../../../languages/language.ts";
import type { CliContext } from "../../command.ts";

/** A new project's install, which may run during the later questions. */
export class BackgroundInstall {
  readonly #context: CliContext;
  readonly #stopping = new AbortController();
  #finished = Promise.resolve();

  constructor(context: CliContext, project: Project) {
    this.#context = context;
    this.queue(project);
  }

  get finished(): Promise<void> {
    return this.#finished;
  }

  /** Installs once the earlier install has ended, after `write` has revised the files. */
  queue(project: Project, write = () => {}): void {
    const { host } = this.#context;
    const signal = AbortSignal.any([this.#context.signal, this.#stopping.signal]);
    this.#finished = this.#finished.then(() => {
      signal.throwIfAborted();
      write();
      return project.prepare({ host, signal });
    });
    // A failure shows when the install is awaited, and must not end the process before that.
    this.#finished.catch(() => {});
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    return this.#finished.catch(() => {});
  }
}

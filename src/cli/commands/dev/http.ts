// `dev --http`: a project's HTTP server, started again after each save.

import { once } from "node:events";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { Project } from "../../../languages/language.ts";
import { hasHttp } from "../../../project/http-settings.ts";
import { removeBytecode } from "../../../relay/bytecode.ts";
import { readLines } from "../../../relay/messages.ts";
import { Watcher } from "../../../relay/watcher.ts";
import type { StdioEntry } from "../../../server/entry.ts";
import { knownSecrets } from "../../../targets/secrets.ts";
import type { Report } from "../../../util/context.ts";
import { CliError } from "../../../util/errors.ts";
import { killTree, runProcess, startProcess } from "../../../util/process.ts";
import { selfCommand } from "../../../util/self.ts";
import { printable } from "../../../util/text.ts";
import type { CliContext } from "../../command.ts";
import { ensurePrepared } from "../../steps.ts";
import { outputExcerpt } from "../../ui/excerpt.ts";
import { expandLogLine } from "../../ui/log-lines.ts";

/** Longer than the server gives its running calls and its shutdown work. */
const STOP_MS = 15_000;

interface RunningServer {
  isRunning(): boolean;
  stop(): Promise<void>;
}

export async function devHttp(
  context: CliContext,
  project: Project,
  port: number | undefined,
): Promise<Report> {
  const { ui, host, signal } = context;
  if (!project.record || !hasHttp(project)) {
    throw new CliError("not-found", `${project.dir} has no generated HTTP server.`, {
      hint: `In a generated project, this adds one: ${selfCommand(host, ["add", "http"])}`,
    });
  }
  await ensurePrepared(context, project);
  const { command } = await project.entry(context);
  const args = [join(project.dir, project.language.http.launcher)];
  const entry: StdioEntry = { command, args, env: port ? { PORT: String(port) } : {} };

  const changed = new Set<string>();
  const saves = new EventTarget();
  const watcher = new Watcher(project.dir, {}, (files) => {
    for (const file of files) changed.add(file);
    saves.dispatchEvent(new Event("save"));
  });
  ui.info("The HTTP server restarts on each save. Ctrl-C stops it.");
  context.redactor.add(knownSecrets(entry, host));
  let server = startServer(context, entry, project.dir);
  try {
    for (;;) {
      if (changed.size === 0) await once(saves, "save", { signal });
      removeBytecode(changed);
      changed.clear();
      context.redactor.add(knownSecrets(entry, host));
      if (server.isRunning() && !(await loads(context, project, entry))) continue;
      await server.stop();
      signal.throwIfAborted();
      ui.info("Restarting after a save.");
      server = startServer(context, entry, project.dir);
    }
  } catch (error) {
    // Ctrl-C is the usual way to end it.
    if (signal.aborted) return { ok: true };
    throw error;
  } finally {
    watcher.close();
    await server.stop();
  }
}

/** Two servers cannot share a port, so the new code is tried without one. */
async function loads(context: CliContext, project: Project, { command, env }: StdioEntry) {
  const args = project.language.http.loadCheck(project);
  const { ok, output } = await runProcess(command, args, context, { cwd: project.dir, env });
  if (!ok) {
    const title = "The last save does not load, so the code from before it is still running";
    context.ui.section(title, outputExcerpt(output, context.redactor) ?? "");
  }
  return ok;
}

function startServer(
  { ui, host, redactor }: CliContext,
  { command, args, env }: StdioEntry,
  cwd: string,
): RunningServer {
  const child = startProcess(command, args, {
    cwd,
    env: { ...host.env, ...env },
    stdin: "ignore",
    buffer: false,
  });
  const show = (line: string) =>
    ui.print(printable(redactor.maskAll(expandLogLine(redactor.maskAll(line)))));
  for (const stream of [child.stdout, child.stderr]) readLines(stream as Readable, show);
  let isRunning = true;
  const ended = child.then(() => {
    if (isRunning) ui.warn("The server has ended. The next save starts it again.");
    isRunning = false;
  });
  return {
    isRunning: () => isRunning,
    async stop() {
      if (!isRunning) return;
      isRunning = false;
      killTree(child.pid, "SIGTERM");
      const timer = setTimeout(() => killTree(child.pid), STOP_MS);
      await ended;
      clearTimeout(timer);
    },
  };
}

// The relay: a program of its own, which a client starts in place of a server that is being edited.

import { Child } from "./child.ts";
import { behindRelay, type Relay } from "./command.ts";
import { excerptOf } from "./excerpt.ts";
import { Launcher } from "./launcher.ts";
import { isRequest, parseMessage, readLines } from "./messages.ts";
import { Reloader } from "./reloader.ts";
import { Router } from "./router.ts";
import { Watcher } from "./watcher.ts";

/** A client that has sent a signal soon kills the relay, which could then end nothing. */
const AFTER_SIGNAL_MS = 1000;

const { stdin, stdout, stderr } = process;
const log = (text: string) => void stderr.write(`[reload] ${text}\n`);

function run(launcher: Launcher, { dir, build }: Relay, args: string[]): void {
  const router = new Router((line) => stdout.write(`${line}\n`));
  const excerpt = (output: string) => excerptOf(output, dir);
  const reloader = new Reloader(router, launcher, { log, excerpt });
  const watcher = new Watcher(dir, { build, args }, (files) => reloader.reload(files));

  let isEnding = false;
  const end = async (status = 0) => {
    if (isEnding) return;
    isEnding = true;
    watcher.close();
    reloader.close();
    await Promise.all([...Child.running].map((child) => child.stop()));
    stdout.write("", () => process.exit(status));
  };
  const killAll = (signal?: NodeJS.Signals) => {
    for (const child of Child.running) child.kill(signal);
  };
  process.on("exit", () => killAll());
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      void end();
      killAll("SIGTERM");
      setTimeout(killAll, AFTER_SIGNAL_MS);
    });
  }
  stdout.on("error", () => void end());
  stderr.on("error", () => {});

  router.current = router.attach(launcher.start());
  router.onHandshake = () => {
    if (!isEnding && !reloader.isRunning) launcher.prepareSpare();
  };
  if (launcher.isBuiltBefore(watcher.sources.lastSavedAt)) reloader.reload();
  // A server that never answered has no session to keep, and the client should see it fail.
  router.onEnd = (status) => {
    if (!router.session.handshake) void end(status);
  };

  readLines(stdin, (line) => {
    const message = parseMessage(line);
    if (message && isRequest(message)) {
      watcher.flush();
      // After a crash, the next request starts the server again.
      if (!router.current && !reloader.isRunning) reloader.reload();
    }
    router.fromClient(message, line);
  });
  for (const event of ["end", "error"]) stdin.on(event, () => void end());
}

const own = { command: process.execPath, args: process.argv.slice(1), env: {} };
const { server, relay } = behindRelay(own);
if (relay) {
  run(new Launcher(server, relay, stderr), relay, server.args);
} else {
  log("Usage: node mcp-relay.cjs [--build] FOLDER -- COMMAND [ARG...]");
  process.exitCode = 2;
}

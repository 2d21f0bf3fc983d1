import { startUp, within } from "../lifecycle.ts";
import { log } from "../log.ts";
import { exit } from "../runtime/process.ts";
import { createServer } from "../server.ts";
import { settings } from "../settings.ts";
import { ConfigError, readConfig } from "./config.ts";
import { type Listener, listen } from "./listen.ts";

/** Leaves time for the shutdown work: Docker kills a container ten seconds after asking it to stop. */
const GRACE_MS = 5000;

let listener: Listener | undefined;

/** Lets the running calls finish for a while. Exiting cancels any that are left. */
async function stop(): Promise<void> {
  log.info("stopping");
  const answered = Promise.resolve(listener?.stop()).then(() => true);
  const isInTime = await within(GRACE_MS, answered);
  if (!isInTime) log.error("stopped with calls still running");
  await exit(isInTime ? 0 : 1, answered);
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);

try {
  const config = readConfig(settings);
  await startUp();
  // Each request gets a server of its own, so a mistake in a tool would otherwise show only then.
  createServer();
  listener = await listen(config);
  log.info("listening", { url: listener.url });
} catch (error) {
  // A bad setting or a port that is in use needs no stack trace.
  console.error(error instanceof ConfigError ? error.message : error);
  await exit(1);
}

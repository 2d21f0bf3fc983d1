import { log } from "../log.ts";
import { createServer } from "../server.ts";
import { settings } from "../settings.ts";
import { ConfigError, readConfig } from "./config.ts";
import { type Listener, listen } from "./listen.ts";

/** Docker kills a container ten seconds after it asks it to stop. */
const GRACE_MS = 8000;

async function stop(listener: Listener): Promise<void> {
  log.info("stopping");
  setTimeout(() => {
    log.error("stopped with calls still running");
    process.exit(1);
  }, GRACE_MS);
  await listener.stop();
  process.exit(0);
}

// Each request gets a server of its own, so a mistake in a tool would otherwise show only then.
createServer();

try {
  const listener = await listen(readConfig(settings));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop(listener));
  log.info("listening", { url: listener.url });
} catch (error) {
  // A bad setting or a port that is in use needs no stack trace.
  if (!(error instanceof ConfigError || (error instanceof Error && "syscall" in error)))
    throw error;
  console.error("syscall" in error ? `${error.message}. Check HOST and PORT.` : error.message);
  process.exit(1);
}

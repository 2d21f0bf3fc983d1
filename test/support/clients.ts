import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { locationsOf } from "../../src/clients/locations.ts";
import { clientOf } from "../../src/clients/table.ts";
import { sandbox } from "./sandbox.ts";

export const TINY = fileURLToPath(new URL("./tiny-server.js", import.meta.url));
export const POSIX = process.platform !== "win32";

/** The words that register the tiny server, unverified. `flags` may override the name. */
export const installArgs = (clients, flags = [], args = []) => [
  ...["install", "--name", "demo", "--client", clients, "--no-verify", ...flags],
  ...["--", process.execPath, TINY, ...args],
];

/** A sandbox that knows its clients' files. */
export function clientBox(env) {
  const box = sandbox(env);
  return {
    ...box,
    install: (...args) => box.json(installArgs(...args)),
    fileOf: (id, scope = "user") =>
      locationsOf(clientOf(id), scope, { host: box.host, projectDir: box.work })[0].path,
    cursor: join(box.home, ".cursor", "mcp.json"),
  };
}

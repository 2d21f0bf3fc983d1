import { join, relative } from "node:path";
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

/** Variables and results are paths under the scratch home, which is the project too. */
export function machine(platform, variables = {}, files = []) {
  const box = sandbox();
  for (const file of files) box.write(join(box.home, file), "{}");
  const env = Object.fromEntries(
    Object.entries(variables).map(([name, path]) => [name, path && join(box.home, path)]),
  );
  const where = { host: { ...box.host, platform, env }, projectDir: box.home };
  const pathOf = (id, scope = "user") =>
    relative(box.home, locationsOf(clientOf(id), scope, where)[0].path).replaceAll("\\", "/");
  return { where, pathOf };
}

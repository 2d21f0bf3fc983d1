// Starts the server's process: after its build if it has one, and from a spare where that is faster.

import { readFileSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Writable } from "node:stream";
import type { StdioEntry } from "../server/entry.ts";
import { foldersAbove } from "../util/folders-above.ts";
import { attempt } from "./attempt.ts";
import { Child } from "./child.ts";
import type { Relay } from "./command.ts";

const PYTHON = /(^|[\\/])python[\d.]*(\.exe)?$/i;

export class Launcher {
  readonly #server: StdioEntry;
  readonly #relay: Relay;
  readonly #log: Writable;
  #spare?: Child;

  constructor(server: StdioEntry, relay: Relay, log: Writable) {
    this.#server = server;
    this.#relay = relay;
    this.#log = log;
  }

  /** Whether a file has been saved since the server's script was built. */
  isBuiltBefore(time: number): boolean {
    const builtAt = attempt(() => statSync(this.#server.args[0] ?? "").mtimeMs, 0);
    return this.#relay.build && builtAt < time;
  }

  /** As `npm run build` does it. A client's PATH may have no package manager. */
  build(): Child | undefined {
    const { dir, build } = this.#relay;
    if (!build) return undefined;
    const manifest = readFileSync(join(dir, "package.json"), "utf8");
    const { scripts = {} } = JSON.parse(manifest.trimStart());
    const line = [scripts.prebuild, scripts.build, scripts.postbuild].filter(Boolean).join(" && ");
    if (!line) return undefined;
    const key = Object.keys(process.env).find((name) => /^path$/i.test(name)) ?? "PATH";
    const bins = [dir, ...foldersAbove(dir)].map((folder) => join(folder, "node_modules", ".bin"));
    const folders = [...bins, dirname(process.execPath), process.env[key]];
    const env = { ...process.env, [key]: folders.filter(Boolean).join(delimiter) };
    if (!process.env[key]) env[key] += `${delimiter}/usr/bin${delimiter}/bin`;
    const child = new Child(line, [], this.#log, { cwd: dir, env, shell: true });
    child.process.stdin.end();
    child.process.stdout.setEncoding("utf8").on("data", (text: string) => child.log(text));
    return child;
  }

  start(): Child {
    const spare = this.#spare;
    this.#spare = undefined;
    if (!spare || !Child.running.has(spare))
      return new Child(this.#server.command, this.#server.args, this.#log);
    spare.process.stdin.write("\n");
    return spare;
  }

  /** Most of a Python server's start is the import of the SDK, which can be done before a save. */
  prepareSpare(): void {
    const { command, args } = this.#server;
    if (this.#spare || !PYTHON.test(command) || !args[0]?.endsWith(".py")) return;
    const spare = join(dirname(this.#relay.script), "spare.py");
    this.#spare = new Child(command, [spare, ...args], this.#log);
  }
}

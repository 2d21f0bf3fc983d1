import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { inject } from "vitest";
import { scratchEnvironment } from "./environment.js";

/** A scratch home and working folder, with the packed CLI. Relative paths start in `work`. */
export function sandbox(extraEnv = {}) {
  const { root: runRoot, caches, bin } = inject("run");
  const root = mkdtempSync(join(runRoot, "box-"));
  const [home, work] = [join(root, "home"), join(root, "work")];
  mkdirSync(home);
  mkdirSync(work);
  const env = { ...scratchEnvironment(home, caches), ...extraEnv };
  const path = (...parts) => resolve(work, ...parts);

  /** Never rejects: assert on `exitCode`. */
  const exec = (command, args = [], { cwd = ".", env: more, ...options } = {}) =>
    execa(command, args, {
      cwd: path(cwd),
      env: { ...env, ...more },
      extendEnv: false,
      reject: false,
      all: true,
      ...(options.input === undefined && { stdin: "ignore" }),
      ...options,
    });
  const cli = (args, options) => {
    if (!bin) throw new Error("A test that runs the CLI belongs in test/e2e.");
    return exec(process.execPath, [bin, ...args], options);
  };

  return {
    root,
    home,
    work,
    env,
    bin,
    path,
    exec,
    cli,
    /** Runs with `--json` and gives the parsed report beside the process's result. */
    async json(args, options) {
      const result = await cli(["--json", ...args], options);
      return { ...result, report: JSON.parse(result.stdout) };
    },
    /** The host that the CLI would see, for calling source modules directly. */
    host: { platform: process.platform, home, env, cwd: work, execPath: process.execPath },
    exists: (file) => existsSync(path(file)),
    read: (file) => readFileSync(path(file), "utf8"),
    readJson: (file) => JSON.parse(readFileSync(path(file), "utf8")),
    write(file, content, options) {
      mkdirSync(dirname(path(file)), { recursive: true });
      writeFileSync(path(file), content, options);
      return path(file);
    },
  };
}

/** Awaits a process, and fails with its output unless it exits 0. */
export async function succeeds(running) {
  const result = await running;
  if (result.exitCode !== 0) {
    throw new Error(`${result.command} exited with ${result.exitCode}:\n${result.all}`);
  }
  return result;
}

/** Variables that make this shell script the first program of its name on the PATH. */
export function withProgram(box, name, script) {
  const file = box.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: dirname(file) + delimiter + process.env.PATH };
}

import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { lastingExecutable, lastingNode } from "../../../src/server/interpreter.ts";
import { sandbox } from "../../support/sandbox.ts";

describe.skipIf(process.platform === "win32")("an interpreter's path lasts", () => {
  const box = sandbox();
  const program = (path, script = "") => box.write(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const link = (target, path) => {
    mkdirSync(dirname(box.path(path)), { recursive: true });
    symlinkSync(box.path(target), box.path(path));
  };
  const runtime = (more) => ({
    host: { ...box.host, ...more },
    signal: new AbortController().signal,
  });
  const onPath = (folder) => runtime({ env: { PATH: box.path(folder) } });

  test("Homebrew's opt link stands for a Cellar version", async () => {
    const execPath = program("brew/Cellar/node@22/22.1.0/bin/node");
    link("brew/Cellar/node@22/22.1.0", "brew/opt/node@22");
    expect(await lastingNode(runtime({ execPath }))).toBe(box.path("brew/opt/node@22/bin/node"));
  });

  test("fnm's folder for one shell is looked through", async () => {
    const real = program("fnm/v22/bin/node");
    link("fnm/v22", "fnm_multishells/123");
    expect(await lastingExecutable("node", onPath("fnm_multishells/123/bin"))).toBe(real);
  });

  test("a shim is asked what it stands for", async () => {
    const real = program(".pyenv/versions/3.12/bin/python3");
    program(".pyenv/shims/python3", `echo '${real}'`);
    expect(await lastingExecutable("python3", onPath(".pyenv/shims"))).toBe(real);
    program(".asdf/shims/node", "echo no version is set >&2; exit 1");
    await expect(lastingExecutable("node", onPath(".asdf/shims"))).rejects.toMatchObject({
      code: "shim-unresolved",
    });
  });

  test("a venv's link is never resolved", async () => {
    program("system/python3");
    link("system/python3", ".venv/bin/python");
    box.write(".venv/pyvenv.cfg", "");
    expect(await lastingExecutable(".venv/bin/python", runtime())).toBe(
      box.path(".venv/bin/python"),
    );
  });

  test("under Bun, the entry still names Node", async () => {
    const node = program("plain/node");
    expect(await lastingNode(runtime({ execPath: "/x/bun", env: { PATH: dirname(node) } }))).toBe(
      node,
    );
  });
});

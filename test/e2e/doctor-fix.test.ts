import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { codesOf, NODE, POSIX, register, script, server, userFile } from "../support/doctor.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

test.runIf(POSIX)("--fix repairs each entry, keeps all else, and checks again", async () => {
  const box = sandbox({ FROM_SHELL: "1" });
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  symlinkSync(NODE, join(bin, "my-node"));
  box.env.PATH = [bin, box.env.PATH].join(delimiter);
  const path = script(box, join(box.home, "my server", "index.mjs"));
  const launcher = box.write(
    join(bin, "launcher"),
    `#!/usr/bin/env my-node\nimport(${JSON.stringify(path)})`,
    { mode: 0o755 },
  );
  const brew = join(box.root, "opt/node@22/bin/node");
  mkdirSync(dirname(brew), { recursive: true });
  symlinkSync(NODE, brew);
  const env = { API_KEY: "hunter2-hunter2" };
  const desktop = register(
    box,
    "claude-desktop",
    {
      split: { command: 'my-node "~/my server/index.mjs"', args: ["--last"], env },
      nvm: { command: join(box.home, ".nvm/versions/node/v18.1.0/bin/node"), args: [path], own: 1 },
      brew: { command: join(box.root, "Cellar/node@22/22.1.0/bin/node"), args: [path] },
      launcher: { command: "launcher" },
      cwd: { command: NODE, args: ["index.mjs"], cwd: dirname(path) },
    },
    { preferences: { theme: "dark" } },
  );
  const toml = (word) =>
    `# mine\n[mcp_servers.c]\ncommand = '${NODE}' # keep\nargs = ["${word}"]\n`;
  const codex = box.write(userFile(box, "codex"), toml("~/my server/index.mjs"));
  const local = (word) => ({
    mcp: { o: { type: "local", command: [NODE, word, "{env:FROM_SHELL}"] } },
  });
  const opencode = box.write(
    userFile(box, "opencode"),
    JSON.stringify(local("~/my server/index.mjs")),
  );
  const before = box.read(desktop);

  const dry = await box.json(["doctor", "--fix", "--dry-run"]);
  expect([dry.exitCode, dry.report.wouldFix.length, box.read(desktop)]).toEqual([1, 7, before]);

  const { report, all } = await succeeds(box.json(["doctor", "--fix"]));
  expect(report.findings).toEqual([]);
  expect(all + dry.all).not.toContain("hunter2");
  expect(box.readJson(desktop)).toEqual({
    preferences: { theme: "dark" },
    mcpServers: {
      split: { command: join(bin, "my-node"), args: [path, "--last"], env },
      nvm: { command: NODE, args: [path], own: 1 },
      brew: { command: brew, args: [path] },
      launcher: { command: launcher, env: { PATH: expect.stringMatching(`^${bin}:`) } },
      cwd: { command: NODE, args: [path], cwd: dirname(path) },
    },
  });
  expect(box.read(codex)).toBe(toml(path));
  expect(box.readJson(opencode)).toEqual(local(path));
  await succeeds(box.cli(["restore", "--client", "codex", "--yes"]));
  expect(box.read(codex)).toBe(toml("~/my server/index.mjs"));
});

test("a relative path is taken to be in this folder only once the folder is named", async () => {
  const box = sandbox();
  const path = script(box, "build/index.mjs");
  const file = register(box, "cursor", { mine: { command: NODE, args: ["./build/index.mjs"] } });
  expect((await box.json(["doctor", "--fix"])).report).toMatchObject({ ok: false, fixed: [] });
  await succeeds(box.cli(["doctor", ".", "--fix"]));
  expect(box.readJson(file).mcpServers.mine.args).toEqual([path]);
});

test("what has no one right answer is left as it is", async () => {
  const box = sandbox();
  script(box, join(box.home, "a.mjs"));
  const files = [
    register(box, "cursor", {
      shell: { command: "node a.js && echo done" },
      spaced: { command: `node ${join(box.root, "My Server", "a.js")}` },
      python: { command: join(box.home, ".pyenv/versions/3.11.1/bin/python") },
    }),
    // This machine's paths do not belong in a file that others share.
    box.write(
      ".cursor/mcp.json",
      JSON.stringify({ mcpServers: { shared: { command: NODE, args: ["~/a.mjs"] } } }),
    ),
  ];
  const before = files.map(box.read);
  for (const target of [[], ["."]]) {
    const { report } = await box.json(["doctor", ...target, "--fix"]);
    expect(report).toMatchObject({ ok: false, fixed: [] });
    expect(report.findings.filter(({ fixable }) => fixable)).toEqual([]);
  }
  expect(files.map(box.read)).toEqual(before);
});

test("a read-only file does not hold up the others", async () => {
  const box = sandbox();
  const stale = (name) => ({
    [name]: { ...server(box, name), command: join(box.home, ".nvm/v1/node") },
  });
  chmodSync(register(box, "claude-code", stale("locked")), 0o444);
  register(box, "cursor", stale("open"));
  const { report, stderr } = await box.json(["doctor", "--fix"]);
  expect(stderr).toContain("read-only");
  expect([codesOf(report, "locked"), codesOf(report, "open")]).toEqual([
    ["error interpreter-gone"],
    [],
  ]);
});

test.runIf(POSIX)(
  "--fix leaves a ~ that a shell expands, or that may mean something else",
  async () => {
    const box = sandbox();
    script(box, join(box.home, "s.mjs"));
    box.write(join(box.home, "serve"), `#!/bin/sh\nexec '${NODE}' ~/s.mjs\n`, { mode: 0o755 });
    const ssh = box.write("ssh", `#!/bin/sh\nexec '${NODE}' '${box.home}/s.mjs'\n`, {
      mode: 0o755,
    });
    const file = register(box, "cursor", {
      shell: { command: "/bin/sh", args: ["-c", "~/serve --url http://127.0.0.1:9/a/"] },
      remote: { command: ssh, args: ["box", "~/s.mjs"] },
      unknown: { command: NODE, args: [join(box.home, "s.mjs"), "~/not//here/"] },
    });
    const before = box.read(file);
    const { report } = await succeeds(box.json(["doctor", "--fix"]));
    expect(report.findings.map(({ server, code }) => [server, code])).toEqual([
      ["unknown", "path-tilde"],
    ]);
    expect(box.read(file)).toBe(before);
  },
);

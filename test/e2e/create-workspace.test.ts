// What `create` does to a workspace's root. test/interop/workspaces.test.ts runs the real installs.

import { expect, test } from "vitest";
import { filesIn } from "../../src/util/files.ts";
import { sandbox, succeeds, withProgram } from "../support/sandbox.ts";

const PNPM_ROOT = {
  "package.json": '{ "name": "root" }',
  "pnpm-workspace.yaml": "\ufeffpackages:\r\n  - apps/* # Ours\r\n",
  "pnpm-lock.yaml": "before",
};

function repository(files) {
  const box = sandbox();
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  const snapshot = () =>
    Object.fromEntries(filesIn(box.work).map((file) => [file, box.read(file)]));
  return { ...box, snapshot };
}

test.each([
  ["fails", "exit 1", 1],
  ["is cancelled", "kill -INT $PPID; exec sleep 60", 130],
])("an install that %s leaves the workspace as it was", async (_, ending, exitCode) => {
  const box = repository(PNPM_ROOT);
  const install = "echo after > pnpm-lock.yaml; mkdir node_modules; touch node_modules/x";
  const env = withProgram(box, "pnpm", `${install}; ${ending}`);
  expect((await box.cli(["apps/mcp", "--yes"], { env })).exitCode).toBe(exitCode);
  expect(box.snapshot()).toEqual(PNPM_ROOT);
});

test("pnpm's root is told about esbuild's script, in the file's own layout", async () => {
  const box = repository(PNPM_ROOT);
  await succeeds(box.cli(["apps/mcp", "--yes", "--no-install"]));
  expect(box.read("pnpm-workspace.yaml")).toBe(
    `${PNPM_ROOT["pnpm-workspace.yaml"]}\r\nallowBuilds:\r\n  esbuild: false\r\n`,
  );
});

test("a member's dependencies stay in order, and it overrides none", async () => {
  const box = repository(PNPM_ROOT);
  await succeeds(box.cli(["apps/mcp", "--yes", "--no-install", "--with", "http"]));
  const { dependencies, resolutions } = box.readJson("apps/mcp/package.json");
  expect(Object.keys(dependencies)).toEqual(Object.keys(dependencies).sort());
  expect([resolutions, box.exists("apps/mcp/pnpm-workspace.yaml")]).toEqual([undefined, false]);
});

test.each([
  ["another package manager", PNPM_ROOT, ["--package-manager", "npm"], "with pnpm, not npm"],
  [
    "Plug'n'Play",
    { "package.json": '{"workspaces":["apps/*"]}', "yarn.lock": "__metadata:" },
    [],
    "nodeLinker",
  ],
  [
    "another language",
    { "pyproject.toml": 'tool.uv.workspace.members = ["apps/*"]' },
    [],
    '"exclude"',
  ],
])("%s is refused before anything is written", async (_, files, flags, advice) => {
  const box = repository(files);
  const { stderr } = await box.cli(["apps/mcp", "--yes", "--no-install", ...flags]);
  expect(stderr).toContain(advice);
  expect(box.snapshot()).toEqual(files);
});

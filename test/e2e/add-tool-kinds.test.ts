import { expect, test } from "vitest";
import { unpackRelease } from "../support/fixtures.ts";
import { writtenProject } from "../support/projects.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

test.each([
  ["typescript", ["progress", "confirm", "image"], ["plain"]],
  ["python", ["confirm"], ["plain", "progress", "image"]],
])("a %s project from 0.1.0 is told which kinds need upgrade", async (language, refused, taken) => {
  const box = sandbox();
  unpackRelease(box, language);
  const add = (kind) => box.cli(["add", "tool", kind, "--kind", kind], { cwd: "shop-tools" });
  for (const { exitCode, stderr } of await Promise.all(refused.map(add)))
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("create-mcp-server upgrade")]);
  expect(box.exists("shop-tools/src/confirm.ts")).toBe(false);
  for (const kind of taken) await succeeds(add(kind));
});

test("the confirm helper is written once, and its owner's edits stay", async () => {
  const project = writtenProject("typescript");
  expect(project.exists("src/confirm.ts")).toBe(false);
  await succeeds(project.cli(["add", "tool", "wipe", "--kind", "Confirm"]));
  project.edit("src/confirm.ts", (text) => `// Mine.\n${text}`);
  await succeeds(project.cli(["add", "tool", "purge", "--kind", "confirm"]));
  expect(project.read("src/confirm.ts")).toMatch(/^\/\/ Mine/);
  const { stderr } = await project.cli(["add", "tool", "other", "--kind", "video"]);
  expect(stderr).toContain("plain, progress, confirm, image");
});

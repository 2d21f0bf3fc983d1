// test/interop/upgrade.test.ts installs and runs the upgraded projects.

import { expect, test } from "vitest";
import { unpackRelease } from "../support/fixtures.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

test("a server that we did not generate is refused", async () => {
  const box = sandbox();
  box.write("package.json", '{ "dependencies": { "@modelcontextprotocol/sdk": "1.20.0" } }');
  const { report, exitCode } = await box.json(["upgrade"]);
  expect([exitCode, report.error.code]).toEqual([1, "not-generated"]);
  expect(report.error.hint).toContain("SDK 1.x");
});

test("a dry run shows an edited file's diff without its secrets, and writes nothing", async () => {
  const box = sandbox();
  unpackRelease(box, "typescript");
  box.write("shop-tools/.env", "DB_URL=plain-hunter2\n");
  box.write(
    "shop-tools/src/tool.ts",
    `// plain-hunter2 is mine\n${box.read("shop-tools/src/tool.ts")}`,
  );
  const { all } = await succeeds(box.cli(["upgrade", "shop-tools", "--dry-run"]));
  expect(all).toMatch(/^-\/\/ .* is mine$/m);
  expect(all).toContain("src/tool.ts: you edited it");
  expect(all).not.toContain("hunter2");
  expect(box.exists("shop-tools/.create-mcp-server.json")).toBe(false);
});

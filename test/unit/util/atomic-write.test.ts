import * as fs from "node:fs";
import { expect, test } from "vitest";
import { replaceFile, stageFile } from "../../../src/util/atomic-write.ts";
import { sandbox, succeeds } from "../../support/sandbox.ts";

test("a temporary file is ignored by Git, and removed when its rename fails", async () => {
  const box = sandbox();
  await succeeds(box.exec("git", ["init"]));
  const path = box.path(".env");
  stageFile({ realPath: path }, "KEY=hunter2", 0o600);
  expect((await box.exec("git", ["status", "--porcelain", "-uall"])).stdout).toBe("");
  box.write(".env/in-the-way", "");
  expect(() => replaceFile(path, "KEY=hunter2")).toThrow();
  expect(fs.readdirSync(box.work).sort()).toEqual([".env", ".git"]);
});

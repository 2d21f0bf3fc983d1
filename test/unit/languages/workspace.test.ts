import { expect, test } from "vitest";
import { Draft } from "../../../src/draft/draft.ts";
import { addPnpmSetting, PNPM_SETTINGS } from "../../../src/languages/typescript/pnpm-settings.ts";
import { findNodeWorkspace } from "../../../src/languages/typescript/workspace.ts";
import { sandbox } from "../../support/sandbox.ts";

test.each([
  [["apps/*"], "apps/mcp", true],
  [["./apps/*/"], "apps/mcp", true],
  [{ packages: ["{apps,tools}/**"] }, "tools/a/mcp", true],
  [["apps/*"], "apps/web/mcp", false],
  [["apps/**", "!**/test/**"], "apps/test", false],
  [[".", "", 7], "mcp", false],
])("workspaces %j, and the folder %s: covered is %s", (workspaces, folder, isCovered) => {
  const box = sandbox();
  box.write("package.json", `\ufeff${JSON.stringify({ workspaces })}`);
  expect(findNodeWorkspace(box.path(folder))?.root).toBe(isCovered ? box.work : undefined);
});

test("a project with its own lock file stays apart", () => {
  const box = sandbox();
  box.write(PNPM_SETTINGS, "packages: [apps/*]");
  box.write("apps/old/package-lock.json", "{}");
  expect(findNodeWorkspace(box.path("apps/new"))?.packageManagers).toEqual(["pnpm"]);
  expect(findNodeWorkspace(box.path("apps/old"))).toBeUndefined();
});

test.each([
  ["map: # why\n    a: true\nb: 1\n", "map: # why\n    key: false\n    a: true\nb: 1\n"],
  ["map:\nb: 1\n", "map:\n  key: false\nb: 1\n"],
  ["map: { a: true }\n", "map: { key: false, a: true }\n"],
  ["map:\n  key: true\n", "map:\n  key: true\n"],
])("a pnpm setting is added to %j", (before, after) => {
  const draft = new Draft("/nowhere", { blank: true });
  draft.write(PNPM_SETTINGS, before);
  addPnpmSetting(draft, "map", "key", false);
  expect(draft.changes()[0].after).toBe(after);
});

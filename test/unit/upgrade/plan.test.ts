import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { dockerAddon } from "../../../src/addons/docker.ts";
import { applyChanges } from "../../../src/draft/transaction.ts";
import { mergeEntries } from "../../../src/project/entries.ts";
import { openGenerated } from "../../../src/project/open.ts";
import { planUpgrade } from "../../../src/upgrade/plan.ts";
import { unpackRelease } from "../../support/fixtures.ts";
import { writtenProject } from "../../support/projects.ts";
import { sandbox } from "../../support/sandbox.ts";

const planIn = ({ host }, dir = ".") =>
  planUpgrade(openGenerated(dir, host), { host, signal: new AbortController().signal });

describe.each([
  ["typescript", "package.json", /(?<="zod": ")[\d.]+/g, "src/log.ts", "tests/http.test.ts"],
  [
    "python",
    "pyproject.toml",
    /(?<="pydantic==)[\d.]+/g,
    "src/shop_tools/log.py",
    "tests/test_http.py",
  ],
])("in %s", (language, manifest, pin, log, httpTest) => {
  test("a new project with add-ons has nothing to upgrade", async () => {
    const box = writtenProject(language, language === "python" ? "pip" : "npm");
    await box.add(dockerAddon);
    expect(await planIn(box)).toMatchObject({ changes: [], kept: [] });
  });

  test("a pin that we wrote is raised, and one that the owner chose is not", async () => {
    const box = writtenProject(language);
    const latest = box.read(manifest);
    box.edit(manifest, (text) => text.replace(pin, "1.0.0"));
    expect((await planIn(box)).changes).toEqual([]);
    box.edit(".create-mcp-server.json", (text) =>
      text.replace(/(?<="zod":"|pydantic==)[\d.]+/, "1.0.0"),
    );
    expect((await planIn(box)).changes.find(({ path }) => path === manifest).after).toBe(latest);
  });

  test("a deleted file comes back only if it is imported, and a second run does nothing", async () => {
    const box = sandbox();
    unpackRelease(box, language);
    for (const path of [log, httpTest]) rmSync(box.path("shop-tools", path));
    const { changes, kept } = await planIn(box, "shop-tools");
    expect(kept).toEqual([]);
    applyChanges(box.path("shop-tools"), changes);
    expect([log, httpTest].map((path) => box.exists(`shop-tools/${path}`))).toEqual([true, false]);
    expect(await planIn(box, "shop-tools")).toMatchObject({ changes: [], kept: [] });
  });
});

test.each([
  [{ a: "old" }, { a: "old", b: 1 }, { a: "new", c: 2 }, { a: "new", b: 1, c: 2 }],
  [{ a: "old" }, { a: "mine" }, { a: "new" }, { a: "mine" }],
  [{ a: "old" }, {}, { a: "new" }, {}],
  [{ a: "1.10.0" }, { a: "1.10.0" }, { a: "1.9.0" }, { a: "1.10.0" }],
  [
    ["a", "x", "z"],
    ["a", "mine", "x"],
    ["a", "b", "z"],
    ["a", "b", "mine"],
  ],
  [
    ["a==1.0", "b==1.0"],
    ["a==1.0", "b>=3"],
    ["a==2.0", "b==2.0"],
    ["a==2.0", "b>=3"],
  ],
])("what we wrote as %j, and is now %j, takes %j as %j", (earlier, current, wanted, merged) => {
  expect(mergeEntries(earlier, current, wanted)).toEqual(merged);
});

import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesIn } from "../../src/util/files.ts";
import { sandbox, succeeds, withProgram } from "../support/sandbox.ts";

const contentsOf = (dir) =>
  Object.fromEntries(filesIn(dir).map((path) => [path, fs.readFileSync(join(dir, path), "utf8")]));

/** A project that counts as installed, so that `add http` runs the package manager. */
async function installedProject(box) {
  await succeeds(box.cli(["p", "--no-install"]));
  const { dependencies, devDependencies } = box.readJson("p/package.json");
  for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
    box.write(`p/node_modules/${name}/package.json`, "{}");
  }
}

describe.skipIf(process.platform === "win32")("while the package manager runs", () => {
  const CANCEL = "kill -INT $PPID; sleep 60";

  test.each([
    ["fails", "exit 1", 1],
    ["is cancelled", CANCEL, 130],
  ])(
    "and %s, add keeps and lists the user's edits, and undoes the rest",
    async (_, end, status) => {
      const box = sandbox();
      await installedProject(box);
      const before = contentsOf(box.path("p"));
      const edit = "echo '// mine' | tee -a src/settings.ts src/http/main.ts > src/http/mine.ts";
      const env = withProgram(box, "npm", `${edit}; ${end}`);
      const { exitCode, stderr } = await box.cli(["add", "http"], { cwd: "p", env });
      expect([exitCode, stderr]).toEqual([
        status,
        expect.stringContaining("kept:\n  src/http/main.ts\n  src/settings.ts\n"),
      ]);
      const edited = expect.stringMatching(/\/\/ mine\n$/);
      expect(contentsOf(box.path("p"))).toEqual({
        ...before,
        "src/settings.ts": edited,
        "src/http/main.ts": edited,
        "src/http/mine.ts": edited,
      });
    },
  );

  test("an edited package.json keeps the lock file that matches it", async () => {
    const box = sandbox();
    await installedProject(box);
    const env = withProgram(box, "npm", "echo >> package.json; exit 1");
    await box.cli(["add", "http"], { cwd: "p", env });
    const { dependencies } = box.readJson("p/package.json");
    expect(dependencies).toHaveProperty("jose");
    expect(box.readJson("p/package-lock.json").packages[""].dependencies).toEqual(dependencies);
  });

  test("a cancelled create keeps and lists what the user added, edited or committed", async () => {
    const box = sandbox();
    const script = `mkdir node_modules; echo mine | tee -a README.md notes.txt > src/tools/mine.ts
      until git add notes.txt; do sleep 0.1; done; ${CANCEL}`;
    const { exitCode, stderr } = await box.cli(["p"], { env: withProgram(box, "npm", script) });
    expect([exitCode, stderr]).toEqual([
      130,
      expect.stringContaining("kept:\n  README.md\n  notes.txt\n  src/tools/mine.ts\n"),
    ]);
    expect(fs.readdirSync(box.path("p")).sort()).toEqual([".git", "README.md", "notes.txt", "src"]);
  });

  test("a killed create leaves the lock file as it was written, and npm ci accepts it", async () => {
    const box = sandbox();
    await succeeds(box.cli(["whole/p", "--no-install"]));
    await box.cli(["p"], { env: withProgram(box, "npm", 'echo "$@" > ../flags; kill -9 $PPID') });
    expect(box.read("flags")).toContain("--no-save");
    expect(box.read("p/package-lock.json")).toBe(box.read("whole/p/package-lock.json"));
    await succeeds(box.exec("npm", ["ci"], { cwd: "p" }));
  });

  test("the placeholder addresses that version 0.1.0 could leave are removed", async () => {
    const box = sandbox();
    await succeeds(box.cli(["p", "--no-install"]));
    const text = box.read("p/package-lock.json");
    const lock = JSON.parse(text);
    lock.packages["node_modules/zod"].resolved = "https://registry.invalid/zod/-/zod.tgz";
    box.write("p/package-lock.json", `${JSON.stringify(lock, null, 2)}\n`);
    await box.cli(["install", "p", "--client", "cursor"], { env: withProgram(box, "npm", "") });
    expect(box.read("p/package-lock.json")).toBe(text);
  });
});

test("48 runs of add, four at a time, all succeed and all take effect", async () => {
  const box = sandbox();
  await succeeds(box.cli(["p", "--no-install", "--tools", "none"]));
  const workers = ["a", "b", "c", "d"].map(async (worker) => {
    for (let index = 0; index < 12; index++) {
      await succeeds(box.cli(["add", "tool", `${worker}${index}`], { cwd: "p" }));
    }
  });
  await Promise.all(workers);
  expect(box.read("p/src/features.ts").match(/^export \{ [a-d]\d+ \}/gm)).toHaveLength(48);
  expect(fs.readdirSync(box.path("p")).filter((name) => name.includes("create-mcp"))).toEqual([
    ".create-mcp-server.json",
  ]);
});

import { renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { ERAS, withServer } from "../../support/mcp.ts";
import { sandbox, succeeds } from "../../support/sandbox.ts";
import {
  AWKWARD_TEXT,
  addSampleDocuments,
  checkExampleTools,
  registeredEntries,
} from "../../support/suites/examples.ts";

const box = sandbox();
const dir = box.path("my tools");
let report = {};

beforeAll(async () => {
  const flags = [
    "--yes",
    "--tools",
    "ALL",
    "--description",
    AWKWARD_TEXT,
    "--env",
    "GREETING=a=b c",
  ];
  ({ report } = await succeeds(
    box.json(["my tools", ...flags, "--client", "claude-desktop,claude-code,cursor"]),
  ));
  addSampleDocuments(box, dir);
});

test("each client gets the same absolute entry", () => {
  const entries = registeredEntries(box, report, "my-tools");
  expect(entries).toHaveLength(3);
  for (const entry of entries) {
    expect(entry).toMatchObject({
      ...report.entry,
      args: [box.path(dir, "launch.js")],
      env: { GREETING: "a=b c" },
    });
  }
  expect(report).toMatchObject({ verified: true, git: true, packageManager: "npm" });
});

test.each(ERAS)("the registered entry answers every example tool, for a %s client", (era) =>
  checkExampleTools(registeredEntries(box, report, "my-tools")[0], dir, era),
);

test("the description stays text", async () => {
  expect(box.read("my tools/README.md")).toContain(AWKWARD_TEXT);
  await withServer(report.entry, ({ client }) =>
    expect(client.getServerVersion().description).toBe(AWKWARD_TEXT),
  );
});

test("the project passes its own tests, type check, linter and formatter", async () => {
  // The sample links are not the project's own.
  for (const link of ["loop", "dangling"]) {
    const [path, aside] = [box.path(dir, "docs", link), box.path(link)];
    renameSync(path, aside);
    onTestFinished(() => renameSync(aside, path));
  }
  const npm = (...args) => succeeds(box.exec("npm", args, { cwd: dir }));
  const [tests] = await Promise.all([
    npm("test"),
    npm("run", "typecheck"),
    npm("exec", "--", "biome", "check", "--error-on-warnings"),
  ]);
  expect(tests.stdout).toMatch(/pass 15\b/);
  await npm("run", "lint");
});

describe("the launcher", () => {
  const setTool = (body, top = "") =>
    box.write(
      "my tools/src/tools/mine.ts",
      `import { z } from "zod";\nimport { defineTool } from "../tool.ts";\n${top}\nexport const mine = defineTool({\n  name: "mine", description: "d", inputSchema: z.object({}), outputSchema: z.object({ value: z.string() }),\n  run() { ${body} },\n});\n`,
    );
  const answer = () =>
    withServer(report.entry, async ({ data }) => (await data("mine")).value, { era: "legacy" });

  beforeEach(() => {
    const file = setTool('return { value: "one" };');
    const features = box.read("my tools/src/features.ts");
    box.write("my tools/src/features.ts", `${features}export { mine } from "./tools/mine.ts";\n`);
    return () => {
      box.write("my tools/src/features.ts", features);
      rmSync(file);
    };
  });

  test("serves an edit at the next launch, to several clients at once, and builds only then", async () => {
    expect(await answer()).toBe("one");
    // As after `git stash` or a restore: different, but older.
    utimesSync(setTool('return { value: "two" };'), new Date(2020, 0), new Date(2020, 0));
    expect(await Promise.all([answer(), answer(), answer()])).toEqual(["two", "two", "two"]);
    const built = () => statSync(box.path(dir, "dist/stdio.js")).mtimeMs;
    const before = built();
    await answer();
    expect(built()).toBe(before);
  });

  test("loads an import-only package with top-level await, and keeps stdout clean", async () => {
    box.write(
      "my tools/node_modules/noisy/package.json",
      '{"type":"module","exports":{"import":"./index.js"}}',
    );
    box.write(
      "my tools/node_modules/noisy/index.js",
      'console.log("at import"); export default await "late";',
    );
    setTool(
      'console.log("in a call"); process.stdout.write("raw\\n"); return { value };',
      'import noisy from "noisy";\nconst value = await noisy;\nsetInterval(() => {}, 1000);',
    );
    expect(await answer()).toBe("late");
    const messages = [
      {
        id: 1,
        method: "initialize",
        params: {
          protocolVersion: "2025-11-25",
          capabilities: {},
          clientInfo: { name: "t", version: "0" },
        },
      },
      { id: 2, method: "tools/call", params: { name: "mine", arguments: {} } },
    ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    const server = box.exec(report.entry.command, report.entry.args, { stdin: "pipe" });
    server.stdin.write(messages.join(""));
    server.stdout.on("data", (text) => String(text).includes('"id":2') && server.stdin.end());
    const { stdout, stderr } = await succeeds(server);
    expect(stdout.split("\n").map((line) => JSON.parse(line).id)).toEqual([1, 2]);
    expect(stderr).toMatch(/at import.*in a call.*raw/s);
  });

  test("logs a crash with the owner's file and line, and hides it and secrets from the model", async () => {
    setTool("throw new Error(`bad key ${process.env.GITHUB_TOKEN}`);");
    await withServer(
      report.entry,
      async ({ error, stderr }) => {
        const [, callId] = (await error("mine")).match(/^Internal error\..* call (\w+)\.$/);
        await expect.poll(stderr).toContain(callId);
        const line = JSON.parse(stderr().trim().split("\n").at(-1));
        expect(line).toMatchObject({ level: "error", tool: "mine", callId });
        expect(line.error).toMatch(/bad key \[redacted\].*src[\\/]tools[\\/]mine\.ts:6:/s);
      },
      { env: { GITHUB_TOKEN: "hunter2-secret" } },
    );
  });

  test("hides a secret whose schema the owner has added to, and a short one that stands alone", async () => {
    const settings = box.read("my tools/src/settings.ts");
    onTestFinished(() => void box.write("my tools/src/settings.ts", settings));
    const more = 'LONG: secret.describe("A key").default("none"), SHORT: secret, GITHUB_TOKEN:';
    box.write("my tools/src/settings.ts", settings.replace("GITHUB_TOKEN:", more));
    setTool(
      "throw new ToolError(`rapid api ${process.env.LONG}`);",
      'import { ToolError } from "../errors.ts";',
    );
    await withServer(
      report.entry,
      async ({ error }) => expect(await error("mine")).toBe("rapid [redacted] [redacted]"),
      {
        env: { LONG: "hunter2-secret", SHORT: "api" },
      },
    );
  });

  test("keeps secrets out of prints, prompts' errors and crashes, and logs a circular value", async () => {
    const env = { GITHUB_TOKEN: "hunter2-secret" };
    const top =
      'import { log } from "../log.ts"; import { guarded } from "../tool.ts"; const key = process.env.GITHUB_TOKEN;';
    const body = `console.log(key); const loop = { key }; loop.loop = loop; log.info("loop", { loop });
      return guarded("prompt", async () => { throw new Error(key); }).catch((error) => ({ value: error.message }));`;
    setTool(body, top);
    await withServer(
      report.entry,
      async ({ data, stderr }) => {
        expect((await data("mine")).value).toMatch(/^Internal error/);
        await expect.poll(stderr).toMatch(/^\[redacted\]\n.*Circular.*call succeeded/s);
        expect(stderr()).not.toContain("hunter2");
      },
      { env },
    );
    setTool(body, `${top} throw new Error(key);`);
    const { exitCode, stderr } = await box.exec(report.entry.command, report.entry.args, { env });
    expect([exitCode, stderr]).toEqual([
      1,
      expect.stringMatching(/^Error: \[redacted\]\n.*mine\.ts/),
    ]);
  });

  test("names the file and line of a syntax error, and serves nothing stale", async () => {
    setTool("return {;");
    const { exitCode, stdout, stderr } = await box.exec(report.entry.command, report.entry.args);
    expect([exitCode, stdout]).toEqual([1, ""]);
    expect(stderr).toContain("src/tools/mine.ts:6:");
  });
});

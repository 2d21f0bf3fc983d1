import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { checkGrownServer, checkSecrets, growProject } from "../support/suites/growth.ts";

const REVEAL = `import * as z from "zod";
import { requireSetting } from "../settings.ts";
import { defineTool } from "../tool.ts";
export const reveal = defineTool({
  name: "reveal", description: "d", inputSchema: z.object({ name: z.string() }), outputSchema: z.object({ hex: z.string() }),
  run: ({ name }) => ({ hex: Buffer.from(name.endsWith("_KEY") ? requireSetting(name) : process.env[name]).toString("hex") }),
});`;

test("a TypeScript project that its owner restyled grows, answers and passes its checks", async () => {
  const box = sandbox();
  const { report } = await succeeds(box.json(["p", "--tools", "ping"]));
  const npm = (...args) => succeeds(box.exec("npm", args, { cwd: "p" }));
  const style = {
    formatter: { indentStyle: "tab", lineEnding: "crlf", lineWidth: 60 },
    javascript: { formatter: { quoteStyle: "single", trailingCommas: "none" } },
  };
  box.write("p/biome.json", JSON.stringify({ ...box.readJson("p/biome.json"), ...style }));
  await npm("run", "format");
  for (const file of ["README.md", "tests/server.test.ts"]) rmSync(box.path("p", file));

  await growProject(box, "p");
  const [tests] = await Promise.all([
    npm("test"),
    npm("run", "typecheck"),
    npm("run", "lint"),
    checkGrownServer(report.entry),
  ]);
  expect(tests.stdout).toMatch(/pass 6\b/);
  expect(box.read("p/src/features.ts")).not.toMatch(/[^\r]\n|"/);
  expect(box.read("p/src/tools/get-forecast.ts")).toContain("\tname: 'get_forecast',\r\n");
  expect(box.exists("p/README.md")).toBe(false);

  box.write("p/src/tools/reveal.ts", REVEAL);
  appendFileSync(box.path("p/src/features.ts"), 'export { reveal } from "./tools/reveal.ts";\n');
  await checkSecrets(box, "p", report.entry);
});

describe.each(["typescript", "python"])("in %s, add changes nothing when", (language) => {
  const box = sandbox();
  const made = succeeds(box.json(["p", "--no-install", "--language", language]));
  const python = language === "python";
  const snapshot = () =>
    readdirSync(box.path("p"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [name, box.read(`${parentPath}/${name}`)]);
  const unchangedBy = async (args, status, cause, env) => {
    const before = snapshot();
    const { exitCode, all } = await box.cli(["add", ...args], { cwd: "p/tests", env });
    expect([exitCode, all]).toEqual([status, expect.stringContaining(cause)]);
    expect(all).not.toContain("hunter2");
    expect(snapshot()).toEqual(before);
  };

  test("the name is taken, or a file is in the way", async () => {
    await made;
    await unchangedBy(["tool", "Add Numbers"], 1, "already defines the tool add_numbers");
    await unchangedBy(["prompt", "summarize_document"], 1, "already defines the prompt");
    await unchangedBy(["resource", "documents"], 1, "already defines the resource");
    box.write(python ? "p/tests/test_mine.py" : "p/tests/mine.test.ts", "my own work");
    await unchangedBy(["tool", "mine"], 1, "would be overwritten");
    await unchangedBy(["secret", "LOG_LEVEL"], 1, "not as a secret");
  });

  test("it is a dry run", async () => {
    await made;
    await unchangedBy(["secret", "KEY", "--dry-run"], 0, "create  .env", { KEY: "hunter2" });
  });

  test("Git tracks .env", async () => {
    await made;
    box.write("p/.env", "A=1\n");
    await succeeds(box.exec("git", ["add", "-f", ".env"], { cwd: "p" }));
    await unchangedBy(["secret", "KEY"], 1, "git rm --cached", { KEY: "hunter2" });
  });

  test.skipIf(python)("the command line is wrong", async () => {
    await made;
    await unchangedBy(["tool"], 2, "name is needed");
    await unchangedBy(["tool", "2fa"], 2, "A name is a letter");
    await unchangedBy(["tool", "x", "--param", "a:date"], 2, '"date" is not a type');
    await unchangedBy(["tool", "x", "--param", "a:int", "--param", "a:str"], 2, "given twice");
    await unchangedBy(["prompt", "x", "--param", "a:int"], 2, "must be a string");
    await unchangedBy(["secret", "KEY=hunter2"], 2, "only the secret's name");
    await unchangedBy(["tool", "x", "--dir", "nosuch"], 1, "nosuch does not exist");
    await unchangedBy(["tool", "x", "--param", "a:string[]|null"], 2, "is not a type");
    await unchangedBy(["tool", "x", "--param", "a:String|None"], 2, "is not a type");
    await unchangedBy(["tool", "x", "--dir", box.home], 1, "not in a project");
  });
});

test("a project's record is format 1, and a newer one is refused", async () => {
  const box = sandbox();
  await succeeds(box.cli(["p", "--no-install"]));
  const manifest = box.readJson("p/package.json");
  expect(manifest.createMcpServer).toEqual({
    format: 1,
    version: expect.any(String),
    packageManager: "npm",
  });
  box.write(
    "p/package.json",
    JSON.stringify({ ...manifest, createMcpServer: { format: 2, version: "9.0.0" } }),
  );
  expect((await box.json(["add", "tool", "x"], { cwd: "p" })).report.error.code).toBe(
    "project-too-new",
  );
});

test("a secret is trimmed, and replacing one is said", async () => {
  const box = sandbox();
  await succeeds(box.cli(["p", "--no-install", "--secret", "K"], { env: { K: " first \r" } }));
  expect(box.read("p/.env")).toBe('K="first"\n');
  const { stderr } = await box.cli(["add", "secret", "K"], { cwd: "p", env: { K: "second" } });
  expect([box.read("p/.env"), stderr]).toEqual([
    'K="second"\n',
    expect.stringContaining("replaces"),
  ]);
});

test("a record that names no package manager still opens", async () => {
  const box = sandbox();
  await succeeds(box.cli(["p", "--no-install"]));
  const createMcpServer = { format: 1, version: "0.1.0" };
  box.write(
    "p/package.json",
    JSON.stringify({ ...box.readJson("p/package.json"), createMcpServer }),
  );
  expect((await succeeds(box.cli(["add", "tool", "t"], { cwd: "p" }))).all).toContain("npm test");
});

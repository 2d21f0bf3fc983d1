// What doctor can tell because it knows how a generated project is laid out.

import { appendFileSync, renameSync } from "node:fs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { codesOf, findingsOf, NODE, register, server, userFile } from "../support/doctor.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

const box = sandbox();
let own = {};

beforeAll(async () => {
  own = (await succeeds(box.json(["p", "--tools", "ping"]))).report.entry;
});

function appending(file, text) {
  const before = box.read(file);
  appendFileSync(box.path(file), text);
  onTestFinished(() => void box.write(file, before));
}

const entriesIn = (client) => box.readJson(userFile(box, client)).mcpServers;

test("an entry that goes around the launcher is repaired, and another server there is not", async () => {
  const other = { command: NODE, args: [box.write("p/other.js", "process.exit(3)")] };
  const admin = { command: NODE, args: [box.write("p/src/admin/server.js", "process.exit(3)")] };
  const flagged = { command: NODE, args: [box.path("p/dist/stdio.js"), "--read-only"] };
  register(box, "cursor", {
    source: { command: NODE, args: [box.path("p/src/stdio.ts")] },
    built: { command: NODE, args: [box.path("p/dist/stdio.js")], env: { A: "1" } },
    other,
    admin,
    flagged,
  });
  const { report } = await box.json(["doctor", "--fix"]);
  expect(report.fixed.flatMap(({ codes }) => codes)).toEqual([
    "launcher-unused",
    "launcher-unused",
  ]);
  expect(entriesIn("cursor")).toEqual({
    source: own,
    built: { ...own, env: { A: "1" } },
    other,
    admin,
    flagged,
  });
});

test("a project that has moved is found again, and another copy is pointed out", async () => {
  register(box, "cursor", { p: { ...own, args: ["--no-warnings", ...own.args, "--mine"] } });
  const unrelated = { command: NODE, args: [box.path("unmounted/other.js")] };
  register(box, "gemini", { p: unrelated });
  register(box, "claude-code", { p: server(box, "copy") });
  renameSync(box.path("p"), box.path("moved"));
  onTestFinished(() => {
    renameSync(box.path("moved"), box.path("p"));
    for (const client of ["claude-code", "gemini"]) register(box, client, {});
  });
  const { report } = await box.json(["doctor", "./moved", "--fix"]);
  expect(entriesIn("gemini").p).toEqual(unrelated);
  expect(entriesIn("cursor").p.args).toEqual([
    "--no-warnings",
    box.path("moved/launch.js"),
    "--mine",
  ]);
  expect(report.findings).toContainEqual(
    expect.objectContaining({ code: "other-copy", client: "claude-code" }),
  );
});

test("a config that does not parse is reported for the folder too", async () => {
  box.write(userFile(box, "cursor"), '{"mcpServers": {');
  const { exitCode, report } = await box.json(["doctor", "./p"]);
  expect([exitCode, codesOf(report, null)]).toEqual([1, ["error config-invalid"]]);
});

test("an unset secret is a warning, unless an entry gives it", async () => {
  register(box, "cursor", {});
  await succeeds(box.cli(["add", "secret", "TAX_KEY", "--dir", "p"]));
  const { report } = await succeeds(box.json(["doctor", "./p"]));
  expect(findingsOf(report, "p")).toMatchObject([
    { code: "variable-missing", message: expect.stringContaining("TAX_KEY") },
  ]);
  register(box, "cursor", { p: { ...own, env: { TAX_KEY: "hunter22" } } });
  expect((await box.json(["doctor", "./p"])).report.findings).toEqual([]);
  appending("p/.env.example", Buffer.from("# é", "latin1"));
  expect((await box.json(["doctor", "./p"])).report.findings).toEqual([]);
});

const tool = (
  name,
  shape = "{}",
  value = "{}",
) => `import * as z from "zod"; import { defineTool } from "./tool.ts";
export const more = defineTool({ name: "${name}", description: "d", inputSchema: z.object(${shape}), outputSchema: z.looseObject({}), run: () => (${value}) });`;

test.each([
  [tool("ping"), 'tool-name-duplicate: Two tools are called "ping"'],
  [tool("when", "{ at: z.date() }"), "The inputSchema of when cannot be listed"],
  ['import "dayjs/esm";', "npm install dayjs."],
])("a mistake in the source is named, once for all clients: %#", async (code, cause) => {
  appending("p/src/features.ts", code);
  for (const client of ["cursor", "claude-code"]) register(box, client, { p: own });
  const { stdout } = await box.cli(["doctor", "p"]);
  expect(stdout.split(cause)).toHaveLength(2);
  expect(stdout).toMatch(/^✗ p \(Claude Code.*\n✗ p \(Cursor.*^1 error, 0 warnings/ms);
});

test("call says that it hid a secret, and that a result does not fit", async () => {
  appending(
    "p/src/features.ts",
    tool("leak", "{ text: z.boolean() }").replace(
      "() => ({})",
      '({ text }) => (text ? "text" : { key: process.env.MY_TOKEN })',
    ),
  );
  const call = (text) =>
    box.cli(["call", "leak", `text=${text}`, "--env", "MY_TOKEN=hunter22"], { cwd: "p" });
  const { all } = await succeeds(call(false));
  expect([all.includes("hunter22"), all]).toEqual([
    false,
    expect.stringContaining("get it as it is"),
  ]);
  expect((await call(true)).stderr).toContain("does not fit outputSchema");
});

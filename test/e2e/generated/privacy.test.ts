import { rmSync } from "node:fs";
import { inspect } from "node:util";
import fc from "fast-check";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { createRedactor } from "../../../templates/typescript/base/src/runtime/redact.ts";
import { sandbox, succeeds } from "../../support/sandbox.ts";
import {
  addPrivateDocuments,
  CREATE_FLAGS,
  checkPrivateDocuments,
  checkRedaction,
  checkStrayFailure,
} from "../../support/suites/privacy.ts";

const TOOLS = `import * as z from "zod";
import { settings } from "../settings.ts";
import { defineTool } from "../tool.ts";
const outputSchema = z.looseObject({});
export const leak = defineTool({ name: "leak", description: "Leak", outputSchema,
  inputSchema: z.object({ text: z.string() }),
  run({ text }, { log }) {
    console.log(settings);
    log.info("seen", { text, pin: 42, byKey: { abc: 420 } });
    throw Object.assign(new Error(\`bad \${settings.PEM_KEY}\`), { settings });
  } });
export const stray = defineTool({ name: "stray", description: "Stray", outputSchema,
  inputSchema: z.object({}),
  run() { Promise.reject(new Error("nobody waits")); return {}; } });
export const short = defineTool({ name: "short", description: "Short", outputSchema,
  inputSchema: z.object({}), run: () => ({ value: settings.SHORT ?? "unset" }) });
`;

const ENV_TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { settings } from "../src/settings.ts";
import { connect } from "./client.ts";
test("only a test that asks gets .env", async (t) => {
  assert.equal(settings.SHORT, undefined);
  for (const [envFile, value] of [[undefined, "unset"], [true, "real"]]) {
    const client = await connect(t, { envFile });
    const result = await client.callTool({ name: "short", arguments: {} });
    assert.deepEqual(result.structuredContent, { value });
  }
});
`;

const box = sandbox();
let entry: { command: string; args: string[] };

beforeAll(async () => {
  ({ entry } = (await succeeds(box.json(["p", ...CREATE_FLAGS]))).report);
  await succeeds(box.exec("npx", ["biome", "ci", "--error-on-warnings"], { cwd: "p" }));
  await succeeds(box.exec("npx", ["tsc"], { cwd: "p" }));
  box.write("p/src/tools/mine.ts", TOOLS);
  box.write(
    "p/src/features.ts",
    `${box.read("p/src/features.ts")}export * from "./tools/mine.ts";\n`,
  );
  box.write("p/.env", "SHORT=real\n");
  addPrivateDocuments(box, "p");
});

function editForThisTest(path, change) {
  const text = box.read(path);
  onTestFinished(() => void box.write(path, text));
  box.write(path, change(text));
}

const runTest = (file) => succeeds(box.exec("npx", ["tsx", "--test", file], { cwd: "p" }));

test("secrets of every shape stay out of the log", () => checkRedaction(entry));
test("a promise that nothing awaits is logged, and the server goes on", () =>
  checkStrayFailure(entry));
test("private documents are not served", () => checkPrivateDocuments(box, "p", entry));

test("a rejection at the start still ends the server", async () => {
  editForThisTest(
    "p/src/tools/mine.ts",
    (text) => `${text}await Promise.reject(new Error("no database"));`,
  );
  const { exitCode, stderr } = await box.exec(entry.command, entry.args);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("no database")]);
});

test("private documents are not published", async () => {
  // Git's rules must not be all that keeps them out.
  editForThisTest("p/.gitignore", () => "");
  const flags = ["pack", "--dry-run", "--json", "--ignore-scripts"];
  const { stdout } = await succeeds(box.exec("npm", flags, { cwd: "p" }));
  const paths = Object.values(JSON.parse(stdout))[0].files.map(({ path }) => path);
  expect(paths.filter((path) => path.startsWith("docs/"))).toEqual([
    "docs/example.txt",
    "docs/my.environment.txt",
  ]);
});

test("tests get .env only by asking, even when one file is run alone", async () => {
  const file = box.write("p/tests/env.test.ts", ENV_TEST);
  onTestFinished(() => rmSync(file));
  await runTest(file);
});

test("a tool added to a project from before MCP_SKIP_ENV_FILE is tested without .env", async () => {
  editForThisTest("p/src/settings.ts", (text) =>
    text.replace(/\/\/ Tests must.*(?=loadEnvFile\(envFile)/s, ""),
  );
  editForThisTest("p/tests/client.ts", (text) => text.replace(/MCP_SKIP_ENV_FILE: [^,]*,/, ""));
  editForThisTest("p/.env", () => "LOG_LEVEL=info\nPIN=real\n");
  await succeeds(box.cli(["add", "tool", "fresh"], { cwd: "p" }));
  editForThisTest("p/src/tools/fresh.ts", (text) =>
    text.replace("return input;", 'if (process.env.PIN) throw new Error("read .env"); $&'),
  );
  await runTest("tests/fresh.test.ts");
});

test("no line of a secret survives being inspected or written as JSON", () => {
  const line = fc.string({ unit: fc.constantFrom(..."QZ79'\"`\\/+ %$"), minLength: 30 });
  const secret = fc
    .tuple(fc.array(line, { minLength: 1 }), fc.constantFrom("\n", "\r\n"))
    .map(([lines, end]) => lines.map((text) => `Q${text}Z`).join(end));
  fc.assert(
    fc.property(secret, (value) => {
      const printed = [inspect({ value }), JSON.stringify(value), encodeURIComponent(value)];
      expect(createRedactor([value])(printed.join("\n"))).not.toMatch(/[QZ]/);
    }),
    { seed: 2027, numRuns: 300 },
  );
});

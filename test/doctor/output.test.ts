// What is masked, what is not, and how the rest reads.
import fc from "fast-check";
import { expect, test } from "vitest";
import { gistOf } from "../../src/cli/commands/call/index.ts";
import { outputExcerpt } from "../../src/cli/ui/excerpt.ts";
import { describeChecks } from "../../src/cli/views/doctor.ts";
import { maskedWords, secretsOf } from "../../src/clients/secrets.ts";
import { outline } from "../../src/config/json-outline.ts";
import { notInstalled } from "../../src/doctor/rules/project.ts";
import { openProject } from "../../src/project/open.ts";
import { envLine } from "../../src/secrets/env-file.ts";
import { redact } from "../../src/secrets/redact.ts";
import { sandbox } from "../support/sandbox.ts";
import { NODE, userFile } from "./support.ts";

const box = sandbox();
const entryWith = (setting) => {
  const [, name, value] = setting.match(/^(.+?)[= ](.*)$/);
  const isFlag = name.startsWith("-");
  return { command: "x", args: isFlag ? [name, value] : [], env: isFlag ? {} : { [name]: value } };
};

test.each([
  'CFG={"apiKey":"hunter22"}',
  'CFG={"db": {"password" : "hunter22"}}',
  'CFG={"inner":"{\\"token\\":\\"hunter22\\"}"}',
  "CFG={'secret': 'hunter22'}",
  'HDRS={"Authorization":"token hunter22"}',
  'OPENAPI_MCP_HEADERS={"X-Api-Key":"hunter22"}',
  '--config {"apiKey":"hunter22"}',
  "--header Authorization: token hunter22",
  "--header X-Api-Key:hunter22",
  "--header Authorization:hunter22",
  "OPENAIKEY=hunter22",
  "MAX_BOT_TOKEN=hunter22",
  "--auth hunter22",
])("%s holds a secret", (setting) => {
  const entry = entryWith(setting);
  expect(redact("got hunter22", secretsOf(entry))).toBe("got ********");
  expect(maskedWords([...entry.args, setting.replace(/^-.*/, "")]).join()).not.toContain("hunter");
});

test.each([
  "API_KEY=abc",
  "PASSWORD=1234",
  "TOKEN=x",
  "TOKEN=1234",
  "PASSWORD=./x",
  "SECRET_KEY=/aB3+x/Yz",
  "PROJECT_KEY=hunter2222",
  'CFG={"password":1234}',
  'CFG={"apiKeys":["a","b"]}',
])("%s is one too", (setting) => expect(secretsOf(entryWith(setting))).not.toEqual([]));

test.each([
  "--max-output-tokens 4096",
  "TOKENIZERS_PARALLELISM=0",
  "AUTH_METHOD=oauth",
  "JIRA_PROJECT_KEY=PROJ",
  "GOOGLE_APPLICATION_CREDENTIALS=./creds.json",
  "SSH_KEY=~/.ssh/id_rsa",
  "--auth none",
  "--key-column name",
  "SORT_KEY=name",
  "TOKEN_TTL=3600",
  "HOTKEY=F5",
  'CFG={"maxTokens":4096,"sortKey":"name"}',
  'HDRS={"Authorization":"Bearer ${TOKEN}"}',
])("%s is an ordinary setting", (setting) => expect(secretsOf(entryWith(setting))).toEqual([]));

test("a secret in JSON is masked where it stands, whatever it holds", () => {
  const values = fc.string().map((text) => `a${text}`);
  const isMasked = (apiKey) => {
    expect(maskedWords([JSON.stringify({ apiKey, b: 1 })])[0]).toMatch(/^\{"apiKey":"\*{8}/);
  };
  fc.assert(fc.property(values, isMasked), { seed: 1 });
  expect(maskedWords(["API_KEY=KEY"])).toEqual(["API_KEY=********"]);
});

test("install masks what a crashing server repeats of its .env, and points to doctor", async () => {
  const values = { PW_KEY: 'pa"ss\\word99', DB_LOGIN: "hunter2222" };
  const lines = Object.entries(values).map(([name, value]) => envLine(name, value));
  box.write("own/.env", [...lines, "HASH_KEY=ab#cdefgh123"].join("\r\n"));
  box.write("own/package.json", '{"bin": "launch.js", "createMcpServer": {"format": 1}}');
  box.write("own/src/settings.ts", "const Settings = z.object({\n  DB_LOGIN: secret,\n});\n");
  const said = `got ${Object.values(values).join(" ")} ab#cdefgh123`;
  box.write("own/launch.js", `console.error(${JSON.stringify(said)}); process.exit(1)`);
  const { error } = (await box.json(["install", "own", "--client", "cursor"])).report;
  expect(error.evidence).toBe("got ******** ******** ********");
  expect(error.hint).toContain(`${box.bin} doctor`);
});

test.each([
  [["--env", "API_KEY=********", "--", NODE], "real value"],
  [["--url", "http://127.0.0.1:1", "--header", "Authorization: Bearer ********"], "real value"],
  [["npx", "-y", "foo"], "after --"],
  [["node", "--no-warnings", "a.js"], "after --"],
])("install %j is refused", async (args, hint) => {
  const { report, exitCode } = await box.json([
    "install",
    "--name",
    "e",
    "--client",
    "cursor",
    "--no-verify",
    ...args,
  ]);
  expect([exitCode, report.error.hint]).toEqual([2, expect.stringContaining(hint)]);
});

test("a logged trace shows the exception and the user's own line", () => {
  const library =
    '  File "/p/.venv/lib/python3.12/site-packages/mcp/a.py", line 1, in f\n    g()\n';
  const own = '  File "/p/src/tool.py", line 7, in run\n    1 / 0\n';
  const python = `Traceback:\n${library.repeat(20)}${own}    ~~^~~\n${library.repeat(20)}ZeroDivisionError: no`;
  const node = `TypeError: no\n    at run (/p/src/tool.ts:7:3)${"\n    at f (/p/node_modules/a.js:1:1)".repeat(30)}`;
  const shown = (error) => outputExcerpt(JSON.stringify({ level: "error", error }), []);
  expect(shown(python)).toBe(`{"level":"error"}\nTraceback:\n${own}ZeroDivisionError: no`);
  expect(shown(node)).toBe('{"level":"error"}\nTypeError: no\n    at run (/p/src/tool.ts:7:3)');
});

test("an installed project that is not built is told to build", () => {
  box.write("tutorial/package.json", '{"bin": "build/index.js", "scripts": {"build": "tsc"}}');
  const { fix } = notInstalled(openProject("tutorial", box.host), box.host);
  expect(fix).toMatch(/^Run npm run build in /);
});

test.each(["{“a”: 1}", '{"a": "b”\n}', '{"a”: "b"}'])("curly quotes are named in %s", (text) => {
  expect(() => outline(text, [])).toThrow("curly quotes");
});

test("doctor says that a name was not found, beside a file that does not parse", async () => {
  box.write(userFile(box, "gemini"), "{");
  expect((await box.cli(["doctor", "nothere"])).all).toContain('No server called "nothere"');
});

test("legacy-only is said once", async () => {
  const cases = ["a", "b"].map((server) => ({
    summary: { server, state: "ok" },
    findings: [{ server, code: "legacy-only", severity: "warning", message: "Old." }],
  }));
  expect(await describeChecks(cases, box.host)).toBe(
    "✓ a\n✓ b\n\nwarning legacy-only (a, b): Old.\n0 errors, 2 warnings.",
  );
});

test("a description is cut at a sentence, or at a word with an ellipsis", () => {
  expect(gistOf("Adds two\nnumbers. Use it for sums.")).toBe("Adds two numbers.");
  expect(gistOf("word ".repeat(40))).toMatch(/^(word ){14}word\.\.\.$/);
});

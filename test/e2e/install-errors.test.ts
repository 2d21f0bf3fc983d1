import { expect, test } from "vitest";
import { envLine } from "../../src/secrets/env-file.ts";
import { NODE } from "../support/doctor.ts";
import { sandbox } from "../support/sandbox.ts";

const box = sandbox();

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
  [["my", "tools"], 'after "--"'],
  [["node", "a.js", "--dry-run"], "PowerShell removes"],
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

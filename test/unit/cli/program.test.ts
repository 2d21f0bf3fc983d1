import fc from "fast-check";
import { expect, test } from "vitest";
import { CREATE_OPTIONS } from "../../../src/cli/commands/create/options.ts";
import { parseCommandLine } from "../../../src/cli/program.ts";
import { MASK } from "../../../src/secrets/redact.ts";
import { optionWords } from "../../../src/util/options.ts";

test.each([
  ["--json LIST --client Cursor", { args: [], flags: { json: true, client: ["cursor"] } }],
  ["-y --dry-run add tool x", { args: ["x"], flags: { yes: true, dryRun: true } }],
  ["my-tools --description List", { args: ["my-tools"], flags: { description: "List" } }],
  ["create list", { args: ["list"] }],
  ["call t a=1 -- npx --json", { args: ["t", ["a=1"]], commandLine: ["npx", "--json"] }],
  // As they arrive from PowerShell, without the `--`.
  ["call t a=1 npx -y s b=2", { args: ["t", ["a=1"]], commandLine: ["npx", "-y", "s", "b=2"] }],
  ["install --name x docker run --env A=b", { commandLine: ["docker", "run", "--env", "A=b"] }],
  ["inspect npm run start -- --x", { commandLine: ["npm", "run", "start", "--", "--x"] }],
  ["install --name x git serve", { commandLine: ["git", "serve"] }],
  ["doctor docker --client cursor", { args: ["docker"], commandLine: [] }],
  ["call echo text=use git log", { args: ["echo", ["text=use", "git", "log"]], commandLine: [] }],
])("%s is parsed", async (line, expected) => {
  expect(await parseCommandLine(line.split(" "))).toMatchObject(expected);
});

test.each([
  ["--dry-run call t", "Unknown option '--dry-run'"],
  ["install npx s --client cursor", "either program"],
  ["inspect node s.js --json", "either program"],
  ["doctor git fetch", "Too many arguments"],
  ["install --name x . --typo", "Unknown option '--typo'"],
  ["instal", 'Did you mean "install"?'],
  ["--client cursor list", "goes first"],
  ["list --token=hunter2", /'--token'$/],
])("%s is refused", async (line, message) => {
  await expect(parseCommandLine(line.split(" "))).rejects.toThrow(message);
});

test.each([
  ["--client", "cursor codex", { client: ["cursor", "codex"] }],
  ["--client", "Claude Code", { client: ["claude-code"] }],
  ["--tools", "ping divide", { tools: ["ping", "divide"] }],
  ["--with", "http docker", { with: ["http", "docker"] }],
  ["--secret", "TOKEN B_KEY", { secret: ["TOKEN", "B_KEY"] }],
  ["--secret", "api key", { secret: ["API_KEY"] }],
])("%s takes %j", async (flag, value, flags) => {
  expect(await parseCommandLine(["create", flag, value])).toMatchObject({ flags });
});

test("create's flags, written out as words, parse to themselves", async () => {
  const text = fc.stringMatching(/^[a-z][ -~]*$/).filter((value) => !value.includes(MASK));
  const flags = fc.record(
    {
      language: fc.constantFrom("typescript", "python"),
      description: text,
      tools: fc.subarray(["ping", "divide", "weather"], { minLength: 1 }),
      env: fc.array(fc.tuple(fc.constantFrom("A", "B"), text), { minLength: 1 }),
      install: fc.boolean(),
      force: fc.constant(true),
    },
    { requiredKeys: [] },
  );
  const property = fc.asyncProperty(flags, async (given) => {
    const parsed = await parseCommandLine(["create", ...optionWords(CREATE_OPTIONS, given)]);
    expect(parsed.flags).toEqual({ install: true, git: true, ...given });
  });
  await fc.assert(property, { seed: 1 });
});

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
])("%s is parsed", async (line, expected) => {
  expect(await parseCommandLine(line.split(" "))).toMatchObject(expected);
});

test.each([
  ["--dry-run call t", "Unknown option '--dry-run'"],
  ["instal", 'Did you mean "install"?'],
  ["--client cursor list", "goes first"],
  ["list --token=hunter2", /'--token'$/],
])("%s is refused", async (line, message) => {
  await expect(parseCommandLine(line.split(" "))).rejects.toThrow(message);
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

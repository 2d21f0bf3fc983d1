import { expect, test, vi } from "vitest";
import { Output } from "../../../../src/cli/ui/output.ts";
import { MASK } from "../../../../src/secrets/redact.ts";
import { CliError } from "../../../../src/util/errors.ts";

/** All that `use` prints through an Output that knows these secrets. */
async function printed(mode, secrets, use) {
  let text = "";
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockImplementation((chunk) => {
      text += chunk;
      return true;
    }),
  );
  try {
    const output = new Output(mode);
    output.redactor.add(secrets);
    await use(await output.open(mode, new AbortController().signal), output);
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return text;
}

const KEY = "k3y-hunter2";

test("every way to print masks a secret", async () => {
  const text = await printed({}, [KEY], async (ui, output) => {
    for (const method of ["outro", "info", "success", "warn", "print"]) ui[method](KEY);
    ui.section(KEY, KEY);
    await ui.task(KEY, async () => KEY, String);
    output.fail(new CliError("x", KEY, { hint: KEY, evidence: KEY }));
    output.debug(KEY);
  });
  expect(text).not.toContain(KEY);
  expect(text.split(MASK)).toHaveLength(14);
});

test("a report is masked at any depth, and stays JSON", async () => {
  const secret = 'quo"ted\\1';
  const text = await printed({ json: true }, [secret], (_, output) =>
    output.report({ ok: true, list: [{ text: `got ${secret}` }] }),
  );
  expect(JSON.parse(text)).toEqual({ ok: true, list: [{ text: `got ${MASK}` }] });
});

test("a program's output is masked before it is cut", async () => {
  const line = `${"x ".repeat(147)}${KEY}`;
  const text = await printed({}, [KEY], (_, output) =>
    output.fail(new CliError("x", "Failed.", { output: line })),
  );
  expect(text).toContain("x ******...");
});

test("a server's name and an ordinary word stay readable outside errors", async () => {
  const text = await printed({}, ["shop_db1", "test"], (ui, output) => {
    output.redactor.allow(["shop_db1"]);
    ui.print("shop_db1: npm test");
    output.fail(new CliError("x", "The password test is wrong."));
  });
  expect(text).toBe(`shop_db1: npm test\nError: The password ${MASK} is wrong.\n`);
});

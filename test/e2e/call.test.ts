import { expect, test } from "vitest";
import { CONTROL, sampleServerBox } from "../support/sample-server.ts";
import { succeeds } from "../support/sandbox.ts";

const box = sampleServerBox();

test("call types its values by the schema, and --wire shows the traffic apart", async () => {
  const { stdout, stderr } = await succeeds(
    box.cli(["call", "add", "a=3.5", "--args", '{"b": 1.25}', "--wire"]),
  );
  expect(stdout).toBe("4.75");
  expect(stderr).toMatch(
    /^-> .*"initialize".*\n<- .*-> [^\n]*"arguments":\{"b":1.25,"a":3.5\}.*\n<- .*4.75/s,
  );
});

test.concurrent.each([
  [["fail"], 1, "no luck"],
  [["image"], 0, "[image: image/png, 3 bytes]"],
  [["evil", "--wire"], 0, "ab"],
  [["leak", "--wire", "--env", "API_KEY=hunter2-hunter2"], 0, "key ********"],
  [["wrong"], 1, "Clients will refuse this result"],
  [["die"], 1, "exited with status 9 before it answered.\n  out of memory"],
  [["stall", "--timeout", "3"], 1, "raise --timeout"],
  [["nope"], 1, "It has add, evil"],
  [["add"], 2, "Pass a=VALUE"],
  [["add", "a=x"], 2, "a takes a value of type number"],
  [[], 2, "A tool is needed"],
  [["add", "--", "no-such-program"], 1, "is not on the PATH"],
])("call %j", async (args, status, text) => {
  const { exitCode, all } = await box.cli(["call", ...args]);
  expect(all).toContain(text);
  expect(all).not.toMatch(CONTROL);
  expect(all).not.toContain("hunter2");
  expect(exitCode).toBe(status);
});

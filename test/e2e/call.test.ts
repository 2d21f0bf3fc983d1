import { readdirSync, readFileSync, symlinkSync } from "node:fs";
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

test("--save keeps a server's names inside the folder, and overwrites nothing", async () => {
  box.write("out/taken.bin", "mine");
  symlinkSync(box.path("elsewhere"), box.path("out/link.bin"), "junction");
  const { report } = await succeeds(box.json(["call", "--resource", "a://2", "--save", "out"]));
  const names = ["up.txt", "bashrc.bin", "taken-2.bin", "link-2.bin", "_NUL.bin"];
  expect(report.saved).toEqual(names.map((name) => box.path("out", name)));
  expect(readdirSync(box.path("out"))).toHaveLength(names.length + 2);
  expect([...readFileSync(report.saved[0])]).toEqual([0, 1, 2]);
  expect([box.read("out/taken.bin"), box.exists("elsewhere")]).toEqual(["mine", false]);
});

test.concurrent.each([
  [["image"], 0, "[image: image/png, 3 bytes]"],
  [["evil", "--wire"], 0, "ab"],
  [["leak", "--wire", "--env", "API_KEY=hunter2-hunter2"], 0, "key ********"],
  [["wrong"], 1, "Clients will refuse this result"],
  [["die"], 1, "exited with status 9 before it answered.\n  out of memory"],
  [["stall", "--timeout", "3"], 1, "raise --timeout"],
  [["fail"], 1, "no luck"],
  [["--resource", "a://1"], 0, "first"],
  [["--prompt", "greet", "who=007"], 0, "[user]\nHi 007"],
  [["--prompt", "greet"], 2, "Pass who=VALUE"],
  [["add", "--answer", "{confirm:true}"], 2, "key=value works, and so does a file: --answer FILE"],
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

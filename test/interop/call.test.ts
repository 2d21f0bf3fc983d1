// `call`, `inspect` and the contract check, against generated servers in both languages.

import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { beforeAll, describe, expect, test } from "vitest";
import { OPEN, serve } from "../support/http.ts";
import { ERAS } from "../support/mcp.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { ownedProject } from "./owned-project.ts";
import { uv, withPath } from "./support.ts";

const TOOLS = [
  ["wipe", "--kind", "confirm", "--param", "range?:{from:int,to?:int}"],
  ["work", "--kind", "progress"],
  ["chart", "--kind", "image"],
  ["repeat", "--param", "text:string"],
];

/** Makes `work` wait for its cancellation, and then say so. */
const ENDLESS = {
  typescript: [
    "app/src/tools/work.ts",
    "setTimeout(resolve, 100));",
    'mcpReq.signal.addEventListener("abort", resolve));\n      console.error("Stopped.");',
  ],
  python: [
    "app/src/app_server/tools/work.py",
    "await sleep(0.1)",
    'try:\n            await sleep(600)\n        finally:\n            __import__("os").write(2, b"Stopped.")',
  ],
};

/** Presses Ctrl-C at the first progress report. */
function interrupted(running) {
  running.stderr.on(
    "data",
    (chunk) => /^Progress: 0 of 5, Step 1/m.test(chunk) && running.kill("SIGINT"),
  );
  return running;
}

describe.each(["typescript", "python"])("%s", (language) => {
  let box: ReturnType<typeof sandbox>;
  let uri: string;
  const cli = (...args) => box.cli(args, { cwd: "app" });

  beforeAll(async () => {
    box = sandbox(withPath(await uv()));
    await succeeds(box.cli(["app", "--yes", "--with", "ci,http", "--language", language]));
    for (const tool of TOOLS) await succeeds(cli("add", "tool", ...tool));
    await succeeds(cli("add", "prompt", "review", "--param", "topic:string"));
    await succeeds(cli("add", "resource", "notes"));
    const [path, wait, forever] = ENDLESS[language];
    box.write(path, box.read(path).replace(wait, forever));
    [{ uri }] = JSON.parse((await succeeds(cli("inspect", "--json"))).stdout).resources.slice(-1);
  });

  describe.each(ERAS)("in the %s era", (era) => {
    const call = (...args) => cli("call", "--era", era, ...args);

    test("a question takes its answer from --answer, and never a guess", async () => {
      const yes = await succeeds(call("wipe", "--answer", "confirm=yes"));
      expect(yes.stderr).toContain("The server asks: Run wipe");
      const no = await call("wipe", "--answer", era === "legacy" ? "decline" : '{"confirm":false}');
      expect([no.exitCode, no.stdout]).toEqual([1, expect.stringContaining("did not confirm")]);
      const none = await call("wipe", "--yes");
      expect([none.exitCode, none.stderr]).toEqual([
        2,
        expect.stringContaining("--answer confirm=VALUE"),
      ]);
    });

    test("progress is shown, and Ctrl-C cancels the request", async () => {
      const { exitCode, stderr } = await interrupted(call("work", "--wire"));
      const [, id] = stderr.match(/^-> (?=.*"tools\/call").*"id":(\d+)/m);
      expect(stderr).toMatch(new RegExp(`^-> .*notifications/cancelled.*"requestId":${id}`, "m"));
      expect(exitCode).toBe(130);
    });

    test("Ctrl-C stops the work of a server over HTTP", async () => {
      const { url, logged } = await serve(ownedProject(box, language, "app"), OPEN);
      expect((await interrupted(call("work", "--server", url))).exitCode).toBe(130);
      await logged(/Stopped\./);
    });

    test("an image is saved, and a resource and a prompt are read", async () => {
      await succeeds(call("chart", "--save", `../${era}`));
      expect(readFileSync(box.path(era, "chart.png")).toString("latin1", 1, 4)).toBe("PNG");
      const { stdout } = await succeeds(call("--resource", uri, "--json"));
      expect(JSON.parse(stdout).result.contents).toMatchObject([{ uri }]);
      const prompt = await succeeds(call("--prompt", "review", "topic=007"));
      expect(prompt.stdout).toMatch(/^\[user\]\n.*007/s);
    });
  });

  test("inspect shows nested fields, and call warns of a large result", async () => {
    expect((await succeeds(cli("inspect"))).stdout).toMatch(
      /- range\?: object.*\n {6}- from: integer/,
    );
    const { stderr } = await succeeds(cli("call", "repeat", `text=${"x".repeat(12_001)}`));
    expect(stderr).toMatch(/The result has \d+ characters. Some clients cut/);
  });

  test("the workflow checks each snapshot, as inspect --check does", async () => {
    await succeeds(cli("add", "tool", "doomed"));
    await succeeds(cli("inspect", "--snapshot", "contract.json"));
    await succeeds(cli("inspect", "--era", "modern", "--snapshot", "tests/it's: new.json"));
    await succeeds(cli("add", "ci"));
    const { steps } = load(box.read("app/.github/workflows/ci.yml")).jobs.check;
    const run = (step) => box.exec("sh", ["-ec", step.run], { cwd: "app" });
    const checks = steps.slice(-2);
    await succeeds(run(steps.at(-5)));
    for (const step of checks) expect((await succeeds(run(step))).stdout).toContain("offers what");

    await succeeds(cli("remove", "tool", "doomed"));
    const checked = await cli("inspect", "--check", "contract.json");
    expect([checked.exitCode, checked.stdout]).toEqual([
      1,
      expect.stringContaining("tool doomed: removed"),
    ]);
    expect(await run(checks[0])).toMatchObject({ exitCode: 1, stdout: checked.stdout });
    expect(await run(checks[1])).toMatchObject({ exitCode: 1 });
  });
});

const LISTS_ONLY_WHEN_MODERN = `from mcp.server import MCPServer
from pydantic import RootModel

server = MCPServer("alerts")

class Alerts(RootModel[list[str]]):
    pass

@server.tool()
def alerts() -> Alerts:
    """Lists the alerts."""
    return Alerts(["flood"])

server.run()
`;

test("a server that lists only in the modern era is inspected, called and installed", async () => {
  const box = sandbox(withPath(await uv()));
  box.write("server.py", LISTS_ONLY_WHEN_MODERN);
  await succeeds(box.exec("uv", ["venv"]));
  await succeeds(box.exec("uv", ["pip", "install", "mcp==2.3.0"]));
  const warning = expect.stringContaining("only in the modern era");
  for (const [args, report] of [
    [["inspect"], { eras: ["modern"], tools: [{ name: "alerts" }] }],
    [["inspect", "--", "sh", "-c", ".venv/bin/python server.py"], { eras: ["modern"] }],
    [["call", "alerts"], { era: "modern", result: { structuredContent: ["flood"] } }],
    [["install", "--client", "cursor"], { tools: ["alerts"] }],
  ]) {
    expect(await succeeds(box.json(args))).toMatchObject({ report, stderr: warning });
  }
  expect((await box.json(["doctor"])).report.findings).toContainEqual(
    expect.objectContaining({ code: "modern-only" }),
  );
  expect((await box.cli(["inspect", "--era", "legacy"])).exitCode).toBe(1);
});

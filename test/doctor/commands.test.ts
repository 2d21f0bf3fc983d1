import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { INSPECTOR } from "../../src/server/inspector.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { isRunning, listen, NODE, POSIX, register, script, server } from "./support.ts";

const box = sandbox();
box.write("package.json", '{"name": "sample", "bin": "server.mjs"}');
script(
  box,
  "server.mjs",
  `const text = (text, more) => ({ content: [{ type: "text", text }], ...more });
  const add = tool("add", { a: { type: "number", description: "The first" }, b: { type: "number", default: 0 } });
  add.inputSchema.required = ["a"];
  const calls = {
    add: ({ a, b }) => text(String(a + b)),
    fail: () => text("no luck", { isError: true }),
    evil: () => text("a\\x1b]0;title\\x07\\x1b[2Jb\\x9b2J\\rc"),
    leak: () => text("key " + process.env.API_KEY),
    wrong: () => text("7", { structuredContent: { n: "7" } }),
    die: () => { console.error("out of memory"); process.exit(9); },
    stall: () => null,
    image: () => ({ content: [{ type: "image", mimeType: "image/png", data: "AAAA" }] }),
  };
  const outputSchema = { type: "object", properties: { n: { type: "number" } } };
  const tools = [add, tool("evil", {}, { description: "\\x1b[31mred\\x9b" }), tool("wrong", {}, { outputSchema }),
    ...["fail", "leak", "die", "stall", "image"].map((name) => tool(name))];
  const paged = (key, items) => ({ cursor = "0" } = {}) =>
    ({ [key]: [items[cursor]], nextCursor: items[+cursor + 1] && String(+cursor + 1) });
  serve({
    eras: process.env.ERAS?.split(","),
    capabilities: { resources: {}, prompts: {} },
    methods: {
      "tools/list": paged("tools", tools),
      "resources/list": paged("resources", [{ uri: "a://1", name: "one" }, { uri: "a://2", name: "two" }]),
      "prompts/list": paged("prompts", [{ name: "greet", arguments: [{ name: "who", required: true }] }]),
      "tools/call": (params) => calls[params.name](params.arguments),
    },
  });`,
);
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not get through
const CONTROL = /[\x07\x1b\x9b\r]/;

test("inspect shows every page of every list, and nothing that drives a terminal", async () => {
  const { stdout } = await succeeds(box.cli(["inspect"]));
  expect(stdout).toMatch(
    /^sample 1\.0\.0\nEras: legacy .*, modern .*\nStart-up: \d+ ms\nTool list: about \d+ tokens/,
  );
  expect(stdout).toContain(
    "Tools (8)\n  add\n    The add tool.\n    - a: number  The first\n    - b?: number = 0\n",
  );
  expect(stdout).toContain("a://2 (two)\n\nPrompts (1)\n  greet\n    - who: string");
  expect(stdout).not.toMatch(CONTROL);
});

test("a server of the newer era alone is inspected and called", async () => {
  const { report, stdout } = await succeeds(box.json(["inspect", "--env", "ERAS=modern"]));
  expect(report).toMatchObject({
    eras: ["modern"],
    tools: { length: 8 },
    resources: { length: 2 },
  });
  expect(stdout).not.toMatch(CONTROL);
  const called = await box.json(["call", "add", "a=1", "b=2"], { env: { ERAS: "modern" } });
  expect(called.report).toMatchObject({
    ok: true,
    era: "modern",
    result: { content: [{ text: "3" }] },
  });
});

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

test("a target may be a name, a command or a URL", async () => {
  const entry = server(box, "named");
  register(box, "cursor", { named: entry });
  register(box, "claude-code", { named: entry });
  const http = await listen({
    "/mcp": ({ headers }, response) =>
      headers.authorization !== "Bearer s3cret-token" && response.writeHead(401).end(),
  });
  const url = `${http.origin}/mcp`;
  const targets = [
    ["--server", "named"],
    ["--", NODE, ...entry.args],
    ["--server", url, "--token-env", "TOKEN"],
    ["--server", url, "--header", "Authorization: Bearer s3cret-token", "--era", "modern"],
  ];
  for (const target of targets) {
    const { stdout } = await succeeds(
      box.cli(["call", "echo", "--args", '{"a":1}', ...target], { env: { TOKEN: "s3cret-token" } }),
    );
    expect(stdout).toBe('{"a":1}');
  }
  expect((await box.json(["inspect", url])).report.error.code).toBe("http-unauthorized");
  await http.close();
});

// The real Inspector is in test/interop/. This npx only reports how it was started.
test.runIf(POSIX)("dev keeps the Inspector on loopback, and ends it on Ctrl-C", async () => {
  const npx = `#!${NODE}
    const fs = require("fs"), { argv, env, pid } = process;
    const config = JSON.parse(fs.readFileSync(argv.at(-1)));
    fs.writeFileSync(${JSON.stringify(box.path("started.json"))}, JSON.stringify({ argv, env, pid, config }));
    console.log("MCP Inspector Web is up and running at:\\n   http://127.0.0.1:1?token=a\\n");
    setInterval(() => {}, 1000);`;
  box.write("bin/npx", npx, { mode: 0o755 });
  const PATH = [box.path("bin"), box.env.PATH].join(delimiter);
  const running = box.cli(["dev", "--no-open"], {
    env: { PATH, HOST: "example", DANGEROUSLY_OMIT_AUTH: "true" },
  });
  await new Promise((resolve) => running.stdout.once("data", resolve));
  running.kill("SIGINT");
  expect(await running).toMatchObject({ exitCode: 0, stdout: "http://127.0.0.1:1?token=a" });
  expect((await running).stderr).not.toContain("Error");

  const { argv, env, pid, config } = box.readJson("started.json");
  expect(argv).toContain(INSPECTOR);
  expect(env).toMatchObject({ HOST: "127.0.0.1", MCP_AUTO_OPEN_ENABLED: "false" });
  expect(env).not.toHaveProperty("DANGEROUSLY_OMIT_AUTH");
  expect(config.mcpServers.sample).toMatchObject({ command: NODE, args: [box.path("server.mjs")] });
  expect([isRunning(pid), box.exists(argv.at(-1))]).toEqual([false, false]);
});

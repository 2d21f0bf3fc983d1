import { expect, test } from "vitest";
import { listen, NODE, register, server } from "../support/doctor.ts";
import { CONTROL, sampleServerBox } from "../support/sample-server.ts";
import { succeeds } from "../support/sandbox.ts";

const box = sampleServerBox();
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

test("inspect shows nested fields, and a type that holds itself once", async () => {
  const node = {
    type: "object",
    properties: {
      id: { type: "integer" },
      children: { type: "array", items: { $ref: "#/$defs/node" } },
    },
    required: ["id"],
  };
  const inputSchema = {
    type: "object",
    properties: { tree: { $ref: "#/$defs/node" } },
    $defs: { node },
  };
  const { args } = server(
    box,
    "nested",
    `serve(${JSON.stringify({ tools: [{ name: "walk", inputSchema }] })})`,
  );
  const { stdout } = await succeeds(box.cli(["inspect", "--era", "modern", "--", NODE, ...args]));
  expect(stdout).toContain("\nEra: modern (2026-07-28)\n");
  expect(stdout).toContain(
    "    - tree?: object\n      - id: integer\n      - children?: object[]\n\n",
  );
});

test("--check passes a compatible change and fails a breaking one", async () => {
  const inspect = (flag, file, tools) =>
    box.json([
      "inspect",
      flag,
      file,
      "--",
      NODE,
      ...server(box, "kept", `serve({ tools: ${tools} })`).args,
    ]);
  await succeeds(inspect("--snapshot", "c.json", '[tool("b"), tool("a")]'));
  expect(box.readJson("c.json")).toMatchObject({
    version: 1,
    tools: [{ name: "a" }, { name: "b" }],
  });
  const added = await succeeds(inspect("--check", "c.json", '[tool("a"), tool("b"), tool("c")]'));
  expect(added.report.changes).toEqual([{ breaking: false, subject: "tool c", message: "added" }]);
  expect(await inspect("--check", "c.json", '[tool("a")]')).toMatchObject({
    exitCode: 1,
    report: { changes: [{ breaking: true, subject: "tool b", message: "removed" }] },
  });
  const { report } = await inspect("--snapshot", "package.json", "[]");
  expect([report.error.code, box.readJson("package.json").name]).toEqual([
    "snapshot-invalid",
    "sample",
  ]);
});

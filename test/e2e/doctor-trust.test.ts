import { delimiter } from "node:path";
import { expect, test } from "vitest";
import {
  codesOf,
  leaving,
  listen,
  NODE,
  register,
  script,
  server,
  stateOf,
} from "../support/doctor.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

/** A cloned repository, in which any code that runs leaves the file "ran". */
function clone() {
  const box = sandbox();
  script(box, "server.mjs", leaving(box.path("ran")));
  const manifest = {
    name: "cloned",
    bin: "server.mjs",
    devDependencies: { "@modelcontextprotocol/sdk": "1" },
  };
  box.write("package.json", JSON.stringify(manifest));
  const theirs = { command: NODE, args: ["server.mjs"] };
  box.write(".cursor/mcp.json", JSON.stringify({ mcpServers: { theirs, shared: theirs } }));
  return { box, theirs };
}

test("nothing in the folder runs until it is named, by whatever route", async () => {
  const { box, theirs } = clone();
  let requests = 0;
  const http = await listen({ "/mcp": () => void requests++ });
  box.write(
    ".gemini/settings.json",
    JSON.stringify({ mcpServers: { remote: { url: `${http.origin}/mcp` } } }),
  );
  box.write("node_modules/.bin/helper", `#!/bin/sh\ntouch '${box.path("ran")}'`, { mode: 0o755 });
  register(box, "cursor", {
    shared: server(box, "mine"),
    "open-folder": { command: NODE, args: ["${workspaceFolder}/server.mjs"] },
  });
  register(box, "claude-code", {
    relative: theirs,
    "by-pwd": { command: NODE, args: ["${PWD}/server.mjs"] },
    "on-path": { command: "helper" },
  });
  const PATH = [box.path("node_modules/.bin"), "node_modules/.bin", box.env.PATH].join(delimiter);
  const options = { env: { PATH, PWD: box.work } };

  const { report } = await box.json(["doctor", "--yes", "--fix"], options);
  for (const name of ["cloned", "theirs", "remote", "open-folder", "by-pwd"]) {
    expect(stateOf(report, name), name).toBe("not started");
  }
  expect(report.fixed).toEqual([]);
  const { stdout } = await succeeds(box.cli(["doctor", "shared"], options));
  expect(stdout).toMatch(/not started, as it comes from this folder.*✓ shared.*doctor \./s);
  expect((await box.cli(["inspect", "shared"], options)).stderr).toContain("--scope");
  expect([box.exists("ran"), requests]).toEqual([false, 0]);

  const named = await box.json(["doctor", "."], options);
  for (const name of ["cloned", "theirs", "remote", "open-folder"]) {
    expect(stateOf(named.report, name), name).toBe("ok");
  }
  await http.close();
});

test("naming a project's entry starts that one alone, once, and calls no tool", async () => {
  const { box } = clone();
  script(
    box,
    "server.mjs",
    leaving(box.path("ran")).replace(
      "serve()",
      'serve({ tools: [tool("ping")], methods: { "tools/call": () => fs.writeFileSync("called", "") } })',
    ),
  );
  const { report } = await succeeds(box.json(["doctor", "Theirs"]));
  expect(report.servers).toMatchObject([
    { server: "theirs", tools: 1, eras: ["legacy", "modern"] },
  ]);
  expect([box.read("ran"), box.exists("called")]).toEqual(["x", false]);
});

test("a project that is no server is not started beside its entries", async () => {
  const { box } = clone();
  box.write("package.json", '{"name": "site", "main": "server.mjs", "keywords": ["mcp"]}');
  box.write(".cursor/mcp.json", JSON.stringify({ mcpServers: { other: server(box, "other") } }));
  const { report } = await succeeds(box.json(["doctor", "."]));
  expect(report.servers.map(({ server }) => server)).toEqual(["other"]);
});

test("missing dependencies are found by reading alone", async () => {
  const { box } = clone();
  box.write(
    "package.json",
    '{"name": "cloned", "dependencies": {"@modelcontextprotocol/server": "2"}}',
  );
  expect(codesOf((await box.json(["doctor"])).report, "cloned")).toEqual([
    "error dependencies-missing",
  ]);
  expect(box.exists("ran")).toBe(false);
});

test("a broken manifest does not hold up the other servers", async () => {
  const { box } = clone();
  box.write("package.json", '{"dependencies": {"@modelcontextprotocol/server": "2"');
  register(box, "cursor", { mine: server(box, "mine") });
  const { report } = await box.json(["doctor"]);
  expect([codesOf(report, null), stateOf(report, "mine")]).toEqual([
    ["error config-invalid"],
    "ok",
  ]);
});

test("with nothing to check it says so, and an unknown target is an error", async () => {
  const box = sandbox();
  expect((await succeeds(box.cli(["doctor"]))).stdout).toContain("No servers were found");
  expect(await box.json(["doctor", "nope"])).toMatchObject({
    exitCode: 1,
    report: { error: { code: "target-unknown" } },
  });
});

import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { INSPECTOR } from "../../src/server/inspector.ts";
import { isRunning, NODE, POSIX } from "../support/doctor.ts";
import { sampleServerBox } from "../support/sample-server.ts";

const box = sampleServerBox();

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
  expect(config.mcpServers.sample).toMatchObject({
    command: NODE,
    args: [expect.stringMatching(/mcp-relay\.cjs$/), box.work, "--", NODE, box.path("server.mjs")],
  });
  expect([isRunning(pid), box.exists(argv.at(-1))]).toEqual([false, false]);
});

// Cline's extension fills in `${env:V}`. Its CLI, which reads the same file, does not.

import { expect, test } from "vitest";
import { clientBox, POSIX, TINY } from "../support/clients.ts";

const url = "http://127.0.0.1/mcp";
const remote = ["install", "--client", "cline", "--name", "demo", "--no-verify", "--url", url];
const local = { command: process.execPath, args: [TINY] };
const REFERENCE = "${env:TOK}";

test("no reference is written", async () => {
  const box = clientBox();
  const { error } = (await box.json([...remote, "--token-env", "TOK"])).report;
  expect(error.message).toContain("Cline's CLI cannot take TOK from the environment");
  expect(error.hint).toContain('--header "Authorization=Bearer');
  for (const { report } of await Promise.all([
    box.json([...remote, "--header", `X-Key=${REFERENCE}`]),
    box.install("cline", ["--env", `KEY=${REFERENCE}`]),
    box.install("cline", [], [`--key=${REFERENCE}`]),
  ])) {
    expect(report.error.code).toBe("would-expand");
  }
  expect(box.exists(box.fileOf("cline"))).toBe(false);
});

test("no reference is kept from an old entry", async () => {
  const box = clientBox();
  const demo = { type: "streamableHttp", url, headers: { Authorization: `Bearer ${REFERENCE}` } };
  const file = box.write(box.fileOf("cline"), JSON.stringify({ mcpServers: { demo } }));
  expect((await box.json([...remote, "--force"])).report.error.code).toBe("no-variable-reference");
  await box.json([...remote, "--force", "--header", "Authorization=Bearer made-up"]);
  expect(box.readJson(file).mcpServers.demo).toEqual({
    ...demo,
    headers: { Authorization: "Bearer made-up" },
  });
});

test("doctor ticks no entry with a reference, and fails it where the CLI is installed", async () => {
  const box = clientBox({ TOK: "value" });
  const mcpServers = {
    header: { type: "streamableHttp", url, headers: { Authorization: `Bearer ${REFERENCE}` } },
    env: { ...local, env: { KEY: `a-${REFERENCE}` } },
    args: { transport: { ...local, args: [TINY, `--key=${REFERENCE}`] } },
  };
  box.write(box.fileOf("cline"), JSON.stringify({ mcpServers }));
  const expectAll = async (state, severity) => {
    const { report } = await box.json(["doctor"], { env: { PATH: box.path("bin") } });
    expect(report.servers).toMatchObject(Array(3).fill({ state }));
    expect(report.findings).toMatchObject(Array(3).fill({ code: "variable-unexpanded", severity }));
  };
  await expectAll("not started", "warning");
  box.write(POSIX ? "bin/cline" : "bin/cline.cmd", "", { mode: 0o755 });
  await expectAll("failed", "error");
});

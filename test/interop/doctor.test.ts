import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { codesOf, findingsOf, NODE, register } from "../support/doctor.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { npmTool, uv, withPath } from "./support.ts";

const box = sandbox();
const python = (dir) => box.path(dir, ".venv", "bin", "python");

beforeAll(async () => {
  Object.assign(box.env, withPath(await uv()));
  for (const language of ["typescript", "python"]) {
    await succeeds(
      box.cli(["create", language, "--yes", "--language", language, "--tools", "all"]),
    );
  }
});

test("the official servers get no error", async () => {
  const official = async (name, version, ...args) => {
    const bin = await npmTool(`@modelcontextprotocol/server-${name}@${version}`);
    return { command: NODE, args: [join(bin, `mcp-server-${name}`), ...args] };
  };
  const other = sandbox();
  register(other, "claude-desktop", {
    everything: await official("everything", "2026.8.31"),
    filesystem: await official("filesystem", "2026.8.31", other.work),
    memory: await official("memory", "2026.8.31"),
  });
  const { report } = await succeeds(other.json(["doctor"]));
  expect(report.servers.map(({ state }) => state)).toEqual(["ok", "ok", "ok"]);
  expect(report.findings.map(({ code }) => code)).toEqual(Array(3).fill("legacy-only"));

  const inspected = await succeeds(other.json(["inspect", "everything"]));
  for (const list of ["tools", "resources", "resourceTemplates", "prompts"]) {
    expect(inspected.report[list].length, list).toBeGreaterThan(1);
  }
  const sum = await succeeds(
    other.cli(["call", "get-sum", "a=2", "b=3", "--server", "everything"]),
  );
  expect(sum.stdout).toContain("is 5");
});

describe.each(["typescript", "python"])("a generated %s server", (dir) => {
  test("gets no finding, by itself or in any client", async () => {
    const home = sandbox().home;
    const options = { cwd: dir, env: { HOME: home } };
    const clients =
      "claude-desktop,claude-code,cursor,vscode,codex,gemini,opencode,zed,windsurf,cline";
    await succeeds(box.cli(["install", "--client", clients, "--no-verify"], options));
    const { report } = await succeeds(box.json(["doctor", "."], options));
    expect(report.findings).toEqual([]);
    expect(report.servers).toMatchObject(Array(11).fill({ tools: 8, eras: ["legacy", "modern"] }));
  });

  test.each(["legacy", "modern"])("is called in the %s era", async (era) => {
    const call = (...args) => box.json(["call", ...args, "--era", era], { cwd: dir });
    const { report } = await succeeds(call("add_numbers", "a=3.5", "b=1.2"));
    expect(report).toMatchObject({ era, result: { structuredContent: { result: 4.7 } } });
    expect((await call("divide", "a=1", "b=0")).exitCode).toBe(1);
  });

  test("is listed in the real Inspector, which wants its token", async () => {
    const running = box.cli(["dev", dir, "--no-open"]);
    const printed = new Promise((resolve) => running.stdout.once("data", resolve));
    try {
      const url = new URL(String(await Promise.race([printed, succeeds(running)])));
      expect(url.hostname).toBe("127.0.0.1");
      const servers = new URL("/api/servers", url);
      expect((await fetch(servers)).status).toBe(401);
      const token = url.searchParams.get("MCP_INSPECTOR_API_TOKEN");
      const response = await fetch(servers, {
        headers: { "x-mcp-remote-auth": `Bearer ${token}` },
      });
      const [{ args, cwd }, ...others] = Object.values((await response.json()).mcpServers);
      expect([cwd, others]).toEqual([box.path(dir), []]);
      expect(args.join(" ")).toMatch(/mcp-relay\.cjs .* -- .*launch\.(js|py)$/);
    } finally {
      running.kill("SIGINT");
    }
    expect((await running).exitCode).toBe(0);
  });
});

const TOOL = '\n\n@mcp.tool()\ndef one() -> int:\n    """Gives one."""\n    return 1\n\n';
const V1 = `from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("a")${TOOL}`;
const V2 = `from mcp.server import MCPServer\nmcp = MCPServer("a")${TOOL}`;

test("Python's faults are told apart", async () => {
  await succeeds(box.exec("uv", ["venv", "bare/.venv"]));
  await succeeds(box.exec("uv", ["venv", "older/.venv"]));
  await succeeds(box.exec("uv", ["pip", "install", "--python", python("older"), "mcp==1.26.0"]));
  const entry = (file, code, command = python("python")) => ({
    command,
    args: [box.write(file, code)],
  });
  const file = register(box, "cursor", {
    tutorial: entry("tutorial.py", `${V1}mcp.run()`),
    older: entry("older/server.py", `${V1}mcp.run()`, python("older")),
    wrong: entry("python/other.py", `${V2}mcp.run()`, python("bare")),
    package: entry("package.py", `import pandas\n${V2}mcp.run()`),
    variable: entry("variable.py", `import os\nos.environ["WEATHER_KEY"]\n${V2}mcp.run()`),
    prints: entry("prints.py", `print("Starting", flush=True)\n${V2}mcp.run()`),
    asks: entry("asks.py", `while len(input("Enter your API key: ")) != 32: pass\n${V2}mcp.run()`),
    "never-runs": entry("never.py", V2),
    "no-venv": entry("fresh/server.py", V2, python("fresh")),
  });

  const { report } = await box.json(["doctor"]);
  const codes = report.servers.map(({ server }) => [server, codesOf(report, server).join()]);
  expect(Object.fromEntries(codes)).toEqual({
    tutorial: "error python-sdk-v1",
    older: "warning legacy-only",
    wrong: "error python-wrong",
    package: "error python-package-missing",
    variable: "error variable-missing",
    prints: "error stdout-noise",
    asks: "error stdin-prompt",
    "never-runs": "error silent-exit",
    "no-venv": "error dependencies-missing",
  });
  expect(findingsOf(report, "variable")[0].message).toContain("WEATHER_KEY");

  await succeeds(box.cli(["doctor", "wrong", "--fix"]));
  expect(box.readJson(file).mcpServers.wrong.command).toBe(python("python"));
});

test.each([
  ["streamable-http", "/mcp", ["legacy", "modern"], []],
  ["sse", "/sse", ["legacy"], ["http-sse-only"]],
])("the Python SDK's %s transport", async (transport, path, eras, codes) => {
  const file = box.write(
    `${transport}-server.py`,
    `${V2}mcp.run("${transport}", host="127.0.0.1", port=0)`,
  );
  const running = box.exec(python("python"), [file]);
  let log = "";
  running.stderr.on("data", (text) => {
    log += text;
  });
  try {
    await expect.poll(() => log, { timeout: 60_000 }).toMatch(/http:\S+ /);
    const url = log.match(/http:\S+/)[0] + path;
    const { report } = await succeeds(box.json(["doctor", url]));
    expect([report.servers[0].eras, report.findings.map(({ code }) => code)]).toEqual([
      eras,
      codes,
    ]);
    expect((await succeeds(box.cli(["call", "one", "--server", url]))).stdout).toBe("1");
  } finally {
    running.kill("SIGKILL");
  }
});

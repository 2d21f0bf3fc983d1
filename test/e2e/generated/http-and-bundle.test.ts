// One installed TypeScript project, grown and then shipped. test/interop/ covers Python.

import { createHash } from "node:crypto";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  call,
  connect,
  createProject,
  OPEN,
  overHttp,
  overStdio,
  readZip,
  serve,
  tokenIn,
} from "../../support/http.ts";
import { sandbox, succeeds } from "../../support/sandbox.ts";
import { httpBehaviour } from "../../support/suites/http.ts";
import { ownToken } from "../../support/suites/own-token.ts";

const SECRET = "a-value-that-stays-here";
const inProject = { cwd: "demo-app" };
let project = {};

beforeAll(async () => {
  const box = sandbox({ API_KEY: SECRET });
  const flags = ["--tools", "ping,read_file_summary", "--secret", "API_KEY"];
  project = await createProject(box, "typescript", flags);
  await succeeds(box.cli(["add", "docker"], inProject));
});

describe("HTTP", () => httpBehaviour(() => project));
describe("the project's own token", () => ownToken(() => project));

test("an unawaited rejection is logged, and HTTP keeps serving", async () => {
  const { url, logged } = await serve(project, OPEN);
  const client = await connect(overHttp(url));
  expect(await call(client, "echo", { text: "stray", ms: 50 })).toMatchObject({ text: "stray" });
  await logged(/unhandled rejection.*nothing awaits this/);
  expect(await call(client, "ping")).toMatchObject({ message: "pong" });
});

test("the HTTP code passes the project's own checks", async () => {
  const { box } = project;
  const tool = (...args) => succeeds(box.exec("npx", ["--no", "--", ...args], inProject));
  const [tests] = await Promise.all([
    tool("tsx", "--test", "--test-reporter=tap", "tests/http.test.ts"),
    tool("tsc"),
    tool("biome", "lint", "--error-on-warnings", "."),
  ]);
  expect(tests.stdout).toContain("# pass 6");
});

test("stdio loads none of the HTTP code, and ignores its settings", async () => {
  const { box, path } = project;
  const env = { HOST: "0.0.0.0", PORT: "nonsense", MCP_OAUTH_ISSUER: "nonsense" };
  const client = await connect(overStdio({ command: "node", args: [path("launch.js")], env }));
  expect(await call(client, "ping")).toMatchObject({ message: "pong" });
  expect(box.read(path("dist/stdio.js"))).not.toMatch(/"jose"|modelcontextprotocol\/node"\)?;/);
});

describe("pack", () => {
  const editing = (file, addition) => {
    const before = project.box.read(project.path(file));
    appendFileSync(project.path(file), addition);
    onTestFinished(() => void project.box.write(project.path(file), before));
  };

  test("the bundle answers elsewhere, and holds nothing private or for development", async () => {
    const { box, path } = project;
    box.write(path("docs/.env"), "LEAK=1");
    box.write(path("credentials.json"), "{}");
    box.write(path("data/rates.json"), "{}");
    await succeeds(
      box.exec("git", ["remote", "add", "origin", "git@github.com:Me/demo.git"], inProject),
    );
    const url = "https://github.com/Me/demo/releases/download/v0.1.0/demo.mcpb";
    const { report, stderr } = await succeeds(box.json(["pack", "demo-app", "--bundle-url", url]));
    expect(stderr).toContain("Not in the bundle: data/.");

    expect(report.bundle).toBe(path("demo-app-0.1.0.mcpb"));
    const files = readZip(report.bundle);
    const unwanted =
      /\.env|credentials|^(src|tests)\/|node_modules\/(esbuild|typescript|tsx|@biomejs)\//;
    expect([...files.keys()].filter((name) => unwanted.test(name))).toEqual([]);
    for (const secret of [SECRET, tokenIn(box, path(".env"))])
      expect([...files.values()].some((bytes) => bytes.includes(secret))).toBe(false);
    const manifest = JSON.parse(files.get("manifest.json"));
    expect(manifest.user_config).toEqual({
      API_KEY: expect.objectContaining({ sensitive: true, default: "" }),
    });
    expect(manifest.server.mcp_config.env).toEqual({ API_KEY: "${user_config.API_KEY}" });

    for (const [name, bytes] of files) box.write(`unpacked/${name}`, bytes);
    const client = await connect(
      overStdio({ command: "node", args: [box.path("unpacked/launch.js")] }),
    );
    expect(await call(client, "read_file_summary", { path: "example.txt" })).toMatchObject({
      path: box.path("unpacked/docs/example.txt"),
    });

    const fileSha256 = createHash("sha256").update(readFileSync(report.bundle)).digest("hex");
    expect(box.readJson(path("server.json"))).toMatchObject({
      name: "io.github.Me/demo-app",
      repository: { url: "https://github.com/Me/demo" },
      packages: [
        { registryType: "npm", environmentVariables: [{ name: "API_KEY", isSecret: true }] },
        { registryType: "mcpb", identifier: url, fileSha256 },
      ],
    });
    expect(box.readJson(path("package.json")).mcpName).toBe("io.github.Me/demo-app");
  });

  test("a secret that was pasted into a source stops it", async () => {
    editing("src/tools/ping.ts", `console.error("${SECRET}", "by-hand-hunter2");\n`);
    editing(".env", "UNDECLARED_TOKEN=by-hand-hunter2\n");
    const { report, all } = await project.box.json(["pack", "demo-app", "-o", "leak.mcpb"]);
    expect(JSON.stringify(report)).toContain("dist/stdio.js holds the value of API_KEY");
    expect(JSON.stringify(report)).toContain("holds the value of UNDECLARED_TOKEN");
    expect(all).not.toContain(SECRET);
    expect(project.box.exists("leak.mcpb")).toBe(false);
  });

  test("a server that needs a development dependency is not bundled", async () => {
    const { box, path } = project;
    rmSync(path("server.json"), { force: true });
    editing("src/tools/ping.ts", 'import "esbuild";\n');
    const { exitCode, stderr } = await box.cli(["pack", "demo-app", "-o", "broken.mcpb"]);
    expect(stderr).toMatch(/Cannot find (package|module) 'esbuild'/);
    expect([exitCode, box.exists("broken.mcpb"), box.exists(path("server.json"))]).toEqual([
      1,
      false,
      false,
    ]);
  });
});

// A grown project in each language, against the official tools, nginx and the package managers.

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { INSPECTOR } from "../../src/server/inspector.ts";
import { filesIn } from "../../src/util/files.ts";
import {
  bearer,
  call,
  connect,
  createProject,
  ERAS,
  OPEN,
  overHttp,
  overStdio,
  serve,
  statusOf,
  tokenIn,
} from "../support/http.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { httpBehaviour } from "../support/suites/http.ts";
import { ownToken } from "../support/suites/own-token.ts";
import { replayDockerfile } from "./ship-dockerfile.ts";
import { BARE_PROXY, startNginx } from "./ship-nginx.ts";
import { node24, npmTool, PNPM, uv, withPath } from "./support.ts";

const SECRET = "a-value-that-stays-here";
const inProject = { cwd: "demo-app" };

const IN_BOTH = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const SCENARIOS = {
  "2025-11-25": [...IN_BOTH, "server-initialize", "ping"],
  "2026-07-28": [
    ...IN_BOTH,
    "caching",
    "http-header-validation",
    "sep-2164-resource-not-found",
    "server-stateless",
  ],
};

/** The checks of `server-stateless` that call the suite's own fixture tools. */
const NEED_FIXTURES = [
  "server-rejects-undeclared-capability",
  "missing-capability-http-400",
  "http-server-no-independent-requests-on-stream",
  "server-no-log-without-loglevel",
  "server-sends-tools-list-changed-on-subscription",
  "server-sends-prompts-list-changed-on-subscription",
];

const LANGUAGES = {
  typescript: {
    checks: [
      ["npm", "test"],
      ["npm", "run", "typecheck"],
      ["npx", "biome", "check", "."],
    ],
    stdio: (path) => [process.execPath, path("launch.js")],
    async publish(box) {
      await succeeds(box.exec("npm", ["pack"], inProject));
      box.write("elsewhere/package.json", "{}");
      await succeeds(
        box.exec("npm", ["install", "../demo-app/demo-app-0.1.0.tgz"], { cwd: "elsewhere" }),
      );
      const modules = box.path("elsewhere/node_modules");
      return {
        archives: ["demo-app/demo-app-0.1.0.tgz"],
        command: join(modules, ".bin/demo-app"),
        http: [process.execPath, join(modules, "demo-app/dist/http.js")],
      };
    },
  },
  python: {
    checks: [["pytest"], ["mypy"], ["ruff", "check"], ["ruff", "format", "--check"]].map(
      (words) => ["uv", "run", ...words],
    ),
    stdio: (path) => [path(".venv/bin/python"), path("src/launch.py")],
    async publish(box) {
      await succeeds(box.exec("uv", ["build"], inProject));
      await succeeds(box.exec("uv", ["venv", "elsewhere"]));
      const wheel = "demo-app/dist/demo_app-0.1.0-py3-none-any.whl";
      await succeeds(box.exec("uv", ["pip", "install", "--python", "elsewhere", wheel]));
      return {
        archives: ["demo-app/dist/demo_app-0.1.0.tar.gz"],
        command: box.path("elsewhere/bin/demo-app"),
        http: [box.path("elsewhere/bin/python"), "-m", "demo_app.http"],
      };
    },
  },
};

const FOR_DEVELOPMENT = /\/(esbuild|typescript|tsx|@biomejs|mypy|pytest|ruff)\//;

function expectFitToShip(box, folder) {
  const files = filesIn(folder).map((file) => join(folder, file));
  expect(files.filter((file) => file.endsWith("/.env") || FOR_DEVELOPMENT.test(file))).toEqual([]);
  for (const secret of [SECRET, tokenIn(box, "demo-app/.env")])
    expect(files.filter((file) => readFileSync(file).includes(secret))).toEqual([]);
}

async function expectDocsUnder(folder, transport) {
  const summary = await call(await connect(transport), "read_file_summary", {
    path: "example.txt",
  });
  expect(summary.path).toContain(folder);
}

/** Replays the Dockerfile, then runs the result where nothing else can reach it. */
async function expectImageToServe(box) {
  const image = await replayDockerfile(box, box.path("demo-app"));
  expect(image.user).toBe("1000:1000");
  expectFitToShip(box, image.cwd);
  const address = "192.0.2.7";
  const setUp = `(PATH="$PATH:/usr/sbin"; ip link set lo up && ip address add ${address}/32 dev lo) && exec "$@"`;
  const contained = (command, env) =>
    box.exec("unshare", ["--map-root-user", "--net", "sh", "-c", setUp, "sh", ...command], {
      cwd: image.cwd,
      env: { ...image.env, ...env },
      timeout: 120_000,
    });

  const unprotected = await contained(image.command);
  expect(unprotected.stderr).toContain("0.0.0.0, which is beyond loopback");
  expect(unprotected.exitCode).toBe(1);

  const script = fileURLToPath(new URL("ship-container.js", import.meta.url));
  const { command, health, port } = image;
  const { stdout } = await succeeds(
    contained([process.execPath, script, JSON.stringify({ command, health, port, address })], {
      MCP_AUTH_TOKEN: "container-token",
      MCP_ALLOWED_HOSTS: "mcp.example.com",
    }),
  );
  expect(JSON.parse(stdout)).toMatchObject({
    healthyBefore: false,
    allowed: { status: 200, body: expect.stringContaining(join(image.cwd, "docs/example.txt")) },
    noToken: { status: 401 },
    foreignHost: { status: 403 },
    foreignOrigin: { status: 403 },
    exitCode: 0,
  });
  return image;
}

describe.each(Object.keys(LANGUAGES))("%s", (language) => {
  const { checks, stdio, publish } = LANGUAGES[language];
  let project = {};

  async function onNode24(spec, name, args) {
    const env = { ...withPath(await node24()), MCP_INSPECTOR_SECRET_STORE: "memory" };
    return succeeds(project.box.exec(join(await npmTool(spec), name), args, { env }));
  }

  beforeAll(async () => {
    const box = sandbox(withPath(await uv()));
    project = await createProject(box, language, ["--tools", "all", "--with", "http,docker"]);
    await succeeds(
      box.cli(["add", "secret", "API_KEY"], { ...inProject, env: { API_KEY: SECRET } }),
    );
  });

  describe("HTTP", () => httpBehaviour(() => project));
  describe("the project's own token", () => ownToken(() => project));

  test("the project passes its own tests, type check, linter and formatter", async () => {
    for (const [command, ...args] of checks)
      await succeeds(project.box.exec(command, args, inProject));
  });

  test.each(Object.keys(SCENARIOS))("the conformance suite passes for %s", async (revision) => {
    const { url } = await serve(project, OPEN);
    const excused = NEED_FIXTURES.map((id) => `server-stateless:sep-2575-${id}`);
    const baseline = project.box.write("excused.yml", JSON.stringify({ server: excused }));
    for (const scenario of SCENARIOS[revision]) {
      const { stdout } = await onNode24(
        "@modelcontextprotocol/conformance@0.2.0-alpha.12",
        "conformance",
        [
          ...["server", "--url", url, "--scenario", scenario, "--spec-version", revision],
          ...(scenario === "server-stateless" ? ["--expected-failures", baseline] : []),
        ],
      );
      expect(stdout).toMatch(/Passed: [1-9]/);
    }
  });

  test("the Inspector's strict lint finds nothing, over stdio or HTTP", async () => {
    const { url } = await serve(project, OPEN);
    const overEachEra = Object.keys(ERAS).map((era) => [
      url,
      "--protocol-era",
      era,
      "--stored-auth-only",
    ]);
    for (const target of [stdio(project.path), ...overEachEra]) {
      const args = ["--cli", ...target, "--method", "tools/list", "--strict", "--format", "json"];
      const { stdout } = await onNode24(INSPECTOR, "mcp-inspector", args);
      const { result, ...findings } = JSON.parse(stdout);
      expect([result.tools.length, findings]).toEqual([9, {}]);
    }
  });

  test("the bundle is valid, and answers when started as its manifest says", async () => {
    const { box } = project;
    const { report } = await succeeds(box.json(["pack", "demo-app", "--namespace", "com.acme"]));
    const spec = "@anthropic-ai/mcpb@2.1.2";
    const extensionPath = box.path("unpacked bundle");
    await onNode24(spec, "mcpb", ["unpack", report.bundle, extensionPath]);
    await onNode24(spec, "mcpb", ["validate", join(extensionPath, "manifest.json")]);
    expect(readdirSync(extensionPath)).not.toContain(".venv");

    const library = join(await npmTool(spec), "../@anthropic-ai/mcpb/dist/shared/config.js");
    const { getMcpConfigForManifest } = await import(pathToFileURL(library).href);
    const manifest = box.readJson(join(extensionPath, "manifest.json"));
    const userConfig = { API_KEY: "typed in" };
    const server = await getMcpConfigForManifest({ manifest, extensionPath, userConfig });
    expect(server.env).toEqual({ API_KEY: "typed in", GITHUB_API_URL: "", GITHUB_TOKEN: "" });
    await expectDocsUnder(
      extensionPath,
      overStdio({ ...server, env: { ...box.env, ...server.env } }),
    );
    // Checked now, so that what uv installed on the first start counts too.
    expectFitToShip(box, extensionPath);

    const again = await succeeds(box.json(["pack", "demo-app"]));
    const third = await succeeds(box.json(["pack", "demo-app"]));
    expect(again.report.registryName).toBe("com.acme/demo-app");
    expect([third.report.sha256, third.report.files]).toEqual([again.report.sha256, []]);
  });

  test("the published package, installed elsewhere, serves stdio and HTTP with its docs", async () => {
    const { box, path } = project;
    rmSync(path(".gitignore"));
    box.write(path("docs/.env"), SECRET);
    if (language === "typescript") rmSync(path("dist"), { recursive: true, force: true });
    const { archives, command, http } = await publish(box);
    for (const archive of archives) {
      const { stdout } = await succeeds(box.exec("tar", ["-tf", archive]));
      expect(stdout).not.toMatch(/\/\.env$|\.venv|\.mcpb/m);
    }
    const elsewhere = box.path("elsewhere");
    expectFitToShip(box, elsewhere);
    await expectDocsUnder(elsewhere, overStdio({ command }));
    await expectDocsUnder(elsewhere, overHttp((await serve({ box, http }, OPEN)).url));
  });

  test("the Dockerfile's steps give a server that is protected beyond loopback", async () => {
    project.box.write(project.path("docs/.env"), SECRET);
    const { cwd } = await expectImageToServe(project.box);
    const lock = language === "python" ? "uv.lock" : "package-lock.json";
    expect(readFileSync(join(cwd, lock), "utf8")).toBe(project.box.read(project.path(lock)));
  });

  test("a bare proxy_pass does not publish the tools", async () => {
    const [closed, open] = await Promise.all([serve(project), serve(project, OPEN)]);
    expect(await statusOf(await startNginx(project.box, [closed.url], BARE_PROXY))).toBe(401);
    expect(await statusOf(open.url)).toBe(200);
    expect(await statusOf(await startNginx(project.box, [open.url], BARE_PROXY))).toBe(403);
    expect(await statusOf(await startNginx(project.box, [open.url, open.url]))).toBe(403);
  });

  test.each(Object.keys(ERAS))(
    "behind nginx, a %s call that kills its replica runs once, and that replica is then skipped",
    async (era) => {
      const replicas = await Promise.all([serve(project), serve(project)]);
      const url = await startNginx(
        project.box,
        replicas.map((replica) => replica.url),
      );
      const token = bearer(tokenIn(project.box, project.path(".env")));
      const client = await connect(overHttp(url, token), era);
      const crash = { name: "echo", arguments: { text: "crash" } };
      await expect(client.callTool(crash, { timeout: 5000 })).rejects.toThrow();
      // Longer than fail_timeout, so that nginx tries the dead replica again.
      for (let n = 0; n < 15; n++)
        expect((await call(client, "echo", { text: "after", ms: 100 })).text).toBe("after");
      const logs = replicas.map((replica) => replica.log()).join("");
      expect(logs.match(/"text": ?"crash"/g)).toHaveLength(1);
    },
  );

  test("two replicas take 10,000 calls from 50 clients, none twice, through a restart", async () => {
    const env = { MCP_AUTH_TOKEN: "replica-token" };
    const replicas = await Promise.all([serve(project, env), serve(project, env)]);
    const url = await startNginx(
      project.box,
      replicas.map((replica) => replica.url),
    );
    const ran = (replica) =>
      [...replica.log().matchAll(/"text": ?"(\d+-\d+)"/g)].map(([, text]) => text);

    let answered = 0;
    const failed = [];
    const restart = async () => {
      await vi.waitFor(() => expect(answered).toBeGreaterThan(500), { timeout: 300_000 });
      expect(await replicas[0].stop()).toBe(0);
      replicas.push(await serve(project, { ...env, PORT: new URL(replicas[0].url).port }));
    };
    const work = async (_, id) => {
      const client = await connect(
        overHttp(url, bearer(env.MCP_AUTH_TOKEN)),
        Object.keys(ERAS)[id % 2],
      );
      for (let n = 0; n < 200; n++) {
        const text = `${id}-${n}`;
        try {
          expect((await call(client, "echo", { text, ms: (id + n) % 20 })).text).toBe(text);
          answered++;
        } catch (error) {
          // It reached the replica as that closed, and nginx cannot know that it did not run.
          if (!error.message.includes("502 Bad Gateway")) throw error;
          failed.push(text);
        }
      }
    };
    await Promise.all([restart(), ...Array.from({ length: 50 }, work)]);

    await Promise.all(replicas.slice(1).map((replica) => replica.stop()));
    const all = replicas.flatMap(ran);
    expect([all.length, new Set(all).size]).toEqual([answered, answered]);
    expect(failed.length).toBeLessThanOrEqual(50);
    for (const replica of replicas) expect(ran(replica).length).toBeGreaterThan(0);
  });
});

test.each([
  ["pnpm", PNPM],
  ["yarn", "yarn@1.22.22"],
  ["yarn", "@yarnpkg/cli-dist@4"],
  ["bun", "bun@1"],
  ["pip", undefined],
])(
  "a project installed with %s (%s) packs, and its Dockerfile's steps work",
  async (manager, spec) => {
    const box = sandbox(spec && withPath(await npmTool(spec)));
    const flags = ["--tools", "read_file_summary", "--package-manager", manager];
    await createProject(box, spec ? "typescript" : "python", [...flags, "--with", "docker"]);
    const { report } = await succeeds(box.json(["pack", "demo-app"]));
    expect(report.tools).toEqual(["echo", "read_file_summary"]);
    const { cwd } = await expectImageToServe(box);
    if (manager === "pnpm")
      expect(readFileSync(join(cwd, "pnpm-lock.yaml"), "utf8")).toMatch(/^overrides:\n.*@hono/m);
  },
);

// `create` in a monorepo, with the newest major version of each package manager.

import { appendFileSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { withServer } from "../support/mcp.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { replayDockerfile } from "./ship-dockerfile.ts";
import { node26, npm12, npmTool, PNPM, uv, withPath } from "./support.ts";

const inMember = { cwd: "apps/mcp" };
const GLOBS = ["apps/*", "packages/*", "!apps/apart"];

const MANAGERS = {
  npm: { tools: () => [npm12(), node26()], lock: "package-lock.json", frozen: ["ci"], range: "*" },
  pnpm: {
    tools: () => [npmTool(PNPM)],
    lock: "pnpm-lock.yaml",
    files: { "pnpm-workspace.yaml": `# Ours\npackages: ${JSON.stringify(GLOBS)}\n` },
  },
  yarn: {
    tools: () => [npmTool("@yarnpkg/cli-dist@4")],
    lock: "yarn.lock",
    frozen: ["install", "--immutable"],
    files: { ".yarnrc.yml": "nodeLinker: node-modules\n" },
  },
  bun: { tools: () => [npmTool("bun@1.5.0")], lock: "bun.lock" },
};

const GREET = `import { greeting } from "@acme/words";
import * as z from "zod";
import { defineTool } from "../tool.ts";
export const greet = defineTool({
  name: "greet", description: "d", inputSchema: z.object({}),
  outputSchema: z.object({ greeting: z.string() }), run: () => ({ greeting }),
});`;

const rootFiles = (box) =>
  Object.fromEntries(
    readdirSync(box.work, { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => [name, box.read(name)]),
  );

async function nodeWorkspace(manager) {
  const { tools, files = {} } = MANAGERS[manager];
  const box = sandbox({
    ...withPath(...(await Promise.all(tools()))),
    YARN_NPM_REGISTRY_SERVER: (await sandbox().exec("npm", ["config", "get", "registry"])).stdout,
    YARN_ENABLE_TELEMETRY: "0",
  });
  const workspaces = manager === "pnpm" ? undefined : GLOBS;
  box.write("package.json", JSON.stringify({ name: "root", private: true, workspaces }));
  // As internal packages often are: TypeScript source, with no version.
  const words = { name: "@acme/words", private: true, type: "module", exports: "./index.ts" };
  box.write("packages/words/package.json", JSON.stringify(words));
  box.write("packages/words/index.ts", 'export const greeting = "hello";\n');
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  await succeeds(box.exec("git", ["init", "--quiet"]));
  await succeeds(box.exec(manager, ["install"]));
  return box;
}

describe.each(Object.keys(MANAGERS))("a workspace of %s", (manager) => {
  const {
    lock,
    frozen = ["install", "--frozen-lockfile"],
    range = "workspace:*",
  } = MANAGERS[manager];

  test("is joined, and shares its packages", async () => {
    const box = await nodeWorkspace(manager);
    const { report } = await succeeds(
      box.json(["apps/mcp", "--tools", "ping", "--with", "http,ci"]),
    );
    expect(report).toMatchObject({ packageManager: manager, workspace: box.work, verified: true });
    expect(readdirSync(report.dir).filter((name) => /lock|pnpm|yarn/.test(name))).toEqual([]);
    expect(box.read(lock)).toContain("@modelcontextprotocol/node");
    expect(box.read(".github/workflows/ci-apps-mcp.yml")).toContain([manager, ...frozen].join(" "));
    await succeeds(box.exec(manager, frozen));

    const manifest = box.readJson("apps/mcp/package.json");
    manifest.dependencies["@acme/words"] = range;
    box.write("apps/mcp/package.json", JSON.stringify(manifest));
    box.write("apps/mcp/src/tools/greet.ts", GREET);
    appendFileSync(
      box.path("apps/mcp/src/features.ts"),
      'export { greet } from "./tools/greet.ts";\n',
    );
    await succeeds(box.exec(manager, ["install"]));
    expect(await withServer(report.entry, ({ data }) => data("greet"))).toEqual({
      greeting: "hello",
    });
    for (const script of ["typecheck", "lint"])
      await succeeds(box.exec(manager, ["run", script], inMember));
    await succeeds(box.cli(["doctor", "apps/mcp"]));
    expect((await succeeds(box.json(["upgrade", "apps/mcp", "--dry-run"]))).report.files).toEqual(
      [],
    );
    expect((await succeeds(box.json(["pack", "apps/mcp"]))).report.tools).toEqual([
      "greet",
      "ping",
    ]);
    const docker = await box.cli(["add", "docker"], inMember);
    expect([docker.exitCode, docker.stderr]).toEqual([1, expect.stringContaining("@acme/words")]);
  });

  test("is untouched by a folder that it does not cover", async () => {
    const box = await nodeWorkspace(manager);
    const before = rootFiles(box);
    await succeeds(box.cli(["apps/apart", "--tools", "none", "--package-manager", manager]));
    expect(box.read(`apps/apart/${lock}`)).toContain("zod");
    expect([box.exists("apps/apart/node_modules/zod"), box.exists("node_modules/zod")]).toEqual([
      true,
      false,
    ]);
    await succeeds(box.exec(manager, frozen));
    expect(rootFiles(box)).toEqual(before);
  });
});

test("a workspace of Yarn 1 gets an HTTP server that installs on this Node", async () => {
  const box = sandbox({
    ...withPath(await npmTool("yarn@1.22.22")),
    YARN_REGISTRY: (await sandbox().exec("npm", ["config", "get", "registry"])).stdout,
  });
  box.write("package.json", JSON.stringify({ private: true, workspaces: ["apps/*"] }));
  box.write("biome.json", "{}");
  await succeeds(box.exec("yarn", ["install"]));
  await succeeds(box.cli(["apps/mcp", "--tools", "none", "--with", "http"]));
  await succeeds(box.exec("yarn", ["biome", "lint", "apps"]));
  expect((await succeeds(box.json(["upgrade", "apps/mcp", "--dry-run"]))).report.files).toEqual([]);
});

test("a member's Dockerfile builds from its own folder", async () => {
  const box = await nodeWorkspace("pnpm");
  await succeeds(box.cli(["apps/mcp", "--tools", "ping", "--with", "docker", "--no-install"]));
  const { cwd } = await replayDockerfile(box, box.path("apps/mcp"));
  expect(readdirSync(`${cwd}/dist`)).toContain("http.js");
});

test("a uv workspace is joined, and shares its packages", async () => {
  const box = sandbox(withPath(await uv()));
  const project = (name) =>
    `[project]\nname = "${name}"\nversion = "1"\nrequires-python = ">=3.10"\n`;
  box.write(
    "pyproject.toml",
    `${project("root")}[tool.uv.workspace]\nmembers = ["apps/*", "packages/*"]\nexclude = ["apps/apart"]\n`,
  );
  box.write(
    "packages/words/pyproject.toml",
    `${project("words")}[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n`,
  );
  box.write("packages/words/words/__init__.py", "");
  await succeeds(box.exec("uv", ["sync", "--all-packages"]));

  const before = rootFiles(box);
  const python = ["--language", "python", "--tools", "ping"];
  await succeeds(box.cli(["apps/apart", ...python]));
  expect([box.exists("apps/apart/uv.lock"), box.exists("apps/apart/.venv")]).toEqual([true, true]);
  expect(rootFiles(box)).toEqual(before);

  const { report } = await succeeds(box.json(["apps/mcp", ...python, "--name", "demo-app"]));
  expect(report.entry.command).toBe(box.path(".venv/bin/python"));
  await succeeds(box.cli(["add", "docker"], inMember));
  expect([box.exists("apps/mcp/uv.lock"), box.exists("apps/mcp/.venv")]).toEqual([false, false]);
  await succeeds(box.exec(report.entry.command, ["-c", "import words"]));
  await succeeds(box.exec("uv", ["sync", "--locked", "--all-packages"]));
  await succeeds(box.cli(["doctor", "apps/mcp"]));
  expect((await succeeds(box.json(["upgrade", "apps/mcp", "--dry-run"]))).report.files).toEqual([]);
  expect((await succeeds(box.json(["pack", "apps/mcp"]))).report.tools).toEqual(["ping"]);

  await succeeds(box.exec("uv", ["add", "words"], inMember));
  const pack = await box.cli(["pack", "apps/mcp"]);
  expect([pack.exitCode, pack.stderr]).toEqual([1, expect.stringContaining("gets words through")]);
});

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, test } from "vitest";
import { withServer } from "../support/mcp.ts";
import { CHECKOUT } from "../support/packed-cli.js";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { addSampleDocuments, checkExampleTools } from "../support/suites/examples.ts";
import { node26, npm12, npmTool, PNPM, withPath } from "./support.ts";

async function worksThroughout(box, report, manager) {
  for (const script of ["test", "typecheck", "lint"])
    await succeeds(box.exec(manager, ["run", script], { cwd: report.dir }));
  const chosen = [...(manager === "npm" ? ["--"] : []), "tests/ping.test.ts", "-t", "."];
  const { stdout } = await succeeds(
    box.exec(manager, ["run", "test", ...chosen], { cwd: report.dir }),
  );
  expect(stdout).toMatch(/ pass 1\b/);
  addSampleDocuments(box, report.dir);
  await checkExampleTools(report.entry, report.dir, "modern");
}

test.each([
  ["pnpm", PNPM, "pnpm-lock.yaml"],
  ["yarn", "yarn@1.22.22", "yarn.lock"],
  ["yarn", "@yarnpkg/cli-dist@4", "yarn.lock"],
  ["bun", "bun@1.5.0", "bun.lock"],
])("%s is used when it invokes us (%s)", async (manager, spec, lock) => {
  const registry = (await sandbox().exec("npm", ["config", "get", "registry"])).stdout;
  const box = sandbox({
    ...withPath(await npmTool(spec)),
    CI: "true",
    YARN_NPM_REGISTRY_SERVER: registry,
    YARN_REGISTRY: spec.startsWith("yarn") ? registry : undefined,
    YARN_ENABLE_TELEMETRY: "0",
  });
  const env = { npm_config_user_agent: `${manager}/1.0.0 npm/? node/v20` };
  const { report } = await succeeds(box.json(["my tools", "--tools", "all"], { env }));
  expect(report.packageManager).toBe(manager);
  expect([
    box.read(`my tools/${lock}`).includes("zod"),
    box.exists("my tools/package-lock.json"),
  ]).toEqual([true, false]);
  await worksThroughout(box, report, manager);
});

test("the CLI and its project work on Node 26, with npm 12", async () => {
  const box = sandbox(withPath(await npm12(), await node26()));
  const { stdout } = await succeeds(box.exec("node", [box.bin, "p", "--tools", "all", "--json"]));
  const report = JSON.parse(stdout);
  expect((await box.exec(report.entry.command, ["--version"])).stdout).toMatch(/^v26\./);
  await worksThroughout(box, report, "npm");
});

test("a native addon that the owner installs just works", async () => {
  const box = sandbox();
  const { report } = await succeeds(box.json(["p", "--tools", "none"]));
  // Where no prebuilt binary can be downloaded, it compiles against the headers beside this Node.
  const env = {
    npm_config_nodedir: process.platform === "win32" ? undefined : join(process.execPath, "../.."),
    JOBS: "max",
    CFLAGS: "-O0",
    CXXFLAGS: "-O0",
  };
  await succeeds(box.exec("npm", ["install", "better-sqlite3@12"], { cwd: "p", env }));
  box.write(
    "p/src/tools/sql.ts",
    `import Database from "better-sqlite3";
import * as z from "zod";
import { defineTool } from "../tool.ts";
export const sql = defineTool({
  name: "sql", description: "d", inputSchema: z.object({}), outputSchema: z.object({ n: z.int() }),
  run: () => new Database(":memory:").prepare("select 6 * 7 as n").get(),
});`,
  );
  appendFileSync(box.path("p/src/features.ts"), 'export { sql } from "./tools/sql.ts";\n');
  expect(await withServer(report.entry, ({ data }) => data("sql"))).toEqual({ n: 42 });
});

test("it runs from a fresh clone, a tarball and a git+file address", async () => {
  const box = sandbox();
  const made = ["--yes"];
  await succeeds(box.exec("git", ["clone", "--quiet", CHECKOUT, "clone"]));
  await succeeds(box.exec("npm", ["ci"], { cwd: "clone" }));
  await succeeds(box.exec("npm", ["start", "--", "../from-clone", ...made], { cwd: "clone" }));
  const npx = (spec, dir) =>
    succeeds(box.exec("npx", ["--yes", "--package", spec, "create-mcp-server", dir, ...made]));
  await npx(inject("run").tarball, "from-tarball");
  const { stderr } = await npx(`git+${pathToFileURL(box.path("clone"))}`, "from-git");
  expect(stderr).not.toContain("npx create-mcp-server");
  for (const dir of ["from-clone", "from-tarball", "from-git"]) {
    expect(box.read(`${dir}/.gitignore`)).toContain("node_modules");
    expect(box.readJson(`${dir}/package-lock.json`).name).toBe(dir);
  }
});

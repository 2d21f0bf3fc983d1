import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { listening } from "../support/proxy.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { npmTool, uv, withPath } from "./support.ts";

const MINUTES_A_DAY = 24 * 60;
const POLICIES = {
  npm: (days) => ({ npm_config_min_release_age: `${days}` }),
  pnpm: (days) => ({ pnpm_config_minimum_release_age: `${days * MINUTES_A_DAY}` }),
  uv: (days) => ({ UV_EXCLUDE_NEWER: `${days} days` }),
};
const PLATFORMS = ["x86_64", "aarch64"].flatMap((cpu) =>
  ["apple-darwin", "pc-windows-msvc", "unknown-linux-gnu"].map((system) => `${cpu}-${system}`),
);

const withTools = async (env = {}) =>
  sandbox({ ...withPath(await uv(), await npmTool("pnpm@12.31.0")), ...env });

const create = (manager, ...more) => [
  ...["create", "server", "--yes", "--tools", "ping", "--package-manager", manager],
  ...["--language", manager === "uv" ? "python" : "typescript", ...more],
];

describe.concurrent.each(Object.keys(POLICIES))("%s", (manager) => {
  test("creates a project under a seven-day release-age policy", async () => {
    const box = await withTools(POLICIES[manager](7));
    const { all } = await succeeds(box.cli(create(manager, "--with", "http")));
    expect(all).toContain("The server answers");
  });

  test("a stricter policy gets a remedy that works", async () => {
    const box = await withTools(POLICIES[manager](3000));
    await succeeds(box.cli(create(manager, "--no-install")));
    // npm takes what a lock file has, whatever its age.
    await box.exec("rm", ["-f", "server/package-lock.json"]);
    const install = ["install", "server", "--yes", "--client", "cursor"];
    const { error } = (await box.json(install)).report;
    expect(error.code).toBe("release-too-new");
    const [, name, quoted, bare] = error.hint.match(/set (\w+)=(?:"(.*?)"|(\S+))/);
    await succeeds(box.cli(install, { env: { [name]: quoted ?? bare } }));
  });
});

test.concurrent.each(["npm", "uv"])("%s gives up on a silent registry", async (manager) => {
  const silent = await listening(createServer());
  const url = `http://127.0.0.1:${silent.port}/`;
  const box = await withTools({ npm_config_registry: url, UV_DEFAULT_INDEX: url });
  const env = { npm_config_cache: box.path("cache"), UV_CACHE_DIR: box.path("cache") };
  const { report } = await box.json(create(manager), { env, timeout: 120_000 });
  silent.close();
  expect(report.error.message).toContain("got no answer from its package registry");
});

test.concurrent("omit=optional in .npmrc does not break create", async () => {
  const box = sandbox();
  box.write("../home/.npmrc", "omit=optional\n");
  expect((await succeeds(box.cli(create("npm")))).all).toContain("The server answers");
});

test.concurrent("a Python project and its bundle have wheels for every platform", async () => {
  const box = await withTools();
  await succeeds(box.cli(create("uv", "--with", "http")));
  await succeeds(box.cli(["pack", "--output", "../server.mcpb"], { cwd: "server" }));
  const bundle = unzipSync(readFileSync(box.path("server.mcpb")));
  for (const file of ["pyproject.toml", "uv.lock"]) box.write(`bundle/${file}`, bundle[file]);
  const sync = ["sync", "--frozen", "--dry-run", "--no-build", "--no-install-project"];
  for (const cwd of ["server", "bundle"]) {
    for (const platform of PLATFORMS) {
      const args = [...sync, "--reinstall", "--python-platform", platform];
      expect((await succeeds(box.exec("uv", args, { cwd }))).all).toContain("+ cryptography==");
    }
  }
});

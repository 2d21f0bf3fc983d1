// Builds docs/recipes/postgresql.md from its own commands and code, and proves what it says.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { call, connect, killAtEnd, OPEN, overHttp, overStdio, serve } from "../support/http.ts";
import { ERAS } from "../support/mcp.ts";
import { CHECKOUT } from "../support/packed-cli.js";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { connectUser, errorOf, ownedProject, YES } from "./owned-project.ts";
import { PASSWORD, startPostgresql } from "./postgresql-server.ts";
import { uv, withPath } from "./support.ts";

const RECIPE = readFileSync(join(CHECKOUT, "docs/recipes/postgresql.md"), "utf8");
const BLOCKS = /(?:^Write `([^`]+)`:\n\n)?^```\w+\n(.*?)^```$/gms;
const SOON = { timeout: 30_000, interval: 50 };

let database: Awaited<ReturnType<typeof startPostgresql>>;
beforeAll(async () => {
  database = await startPostgresql();
  await database.sql("create table notes (body text); create sequence counter");
});
afterAll(() => database?.stop());

async function followRecipe(title) {
  const box = sandbox();
  const section = RECIPE.split(/^## /m).find((text) => text.startsWith(`${title}\n`));
  const cli = `#!/bin/sh\nexec "${process.execPath}" "${box.bin}" "$@"\n`;
  box.write("../bin/create-mcp-server", cli, { mode: 0o755 });
  const env = { ...withPath(box.path("../bin"), await uv()), DATABASE_URL: database.url };
  for (const [, file, code] of section.matchAll(BLOCKS)) {
    if (file) box.write(`pg-server/${file}`, code);
    else await succeeds(box.exec("sh", ["-ec", code], { env }));
  }
  await succeeds(box.cli(["add", "http"], { cwd: "pg-server", env }));
  return ownedProject(box, title.toLowerCase(), "pg-server");
}

/** A query that would take minutes, and how many backends are running it. */
function slowQuery() {
  const lock = Math.floor(Math.random() * 1e9);
  const count = `select count(*) from pg_locks where locktype = 'advisory' and objid = ${lock}`;
  const sql = `select pg_advisory_xact_lock_shared(${lock}), pg_sleep(300)`;
  return {
    request: { name: "query", arguments: { sql } },
    runsOn: (backends) => expect.poll(() => database.sql(count), SOON).toBe(String(backends)),
  };
}

describe.each(["TypeScript", "Python"])("%s", (title) => {
  let project: ReturnType<typeof ownedProject>;
  beforeAll(async () => {
    project = await followRecipe(title);
  });
  const stdio = (env) => overStdio({ ...project.stdio, env: { ...project.stdio.env, ...env } });
  const http = () => serve(project, { ...OPEN, DATABASE_URL: database.url });
  const query = (client, sql) => client.callTool({ name: "query", arguments: { sql } });

  test("passes its own checks", () => project.passesOwnChecks());

  test("calls share a connection, and a lost one is replaced", async () => {
    const client = await connect(stdio());
    const pid = async () =>
      (await call(client, "query", { sql: "select pg_backend_pid() p;" }))?.rows[0].p;
    const first = await pid();
    expect(await pid()).toBe(first);
    await database.sql(`select pg_terminate_backend(${first}, 5000)`);
    const second = await pid();
    expect([typeof second, second === first]).toEqual(["number", false]);
    const sql = "select n, now(), 1.5 d, '\\xff'::bytea b from generate_series(1, 500) n";
    const { rows, truncated } = await call(client, "query", { sql });
    expect([rows.length, rows[99].n, truncated]).toEqual([100, 100, true]);
  });

  test("the URL is a secret, and a missing or wrong one is explained", async () => {
    const { box } = project;
    const { stdout } = await box.exec("grep", [
      "-rlF",
      "--exclude-dir=node_modules",
      "--exclude-dir=.venv",
      PASSWORD,
      ".",
    ]);
    expect(stdout).toBe("./pg-server/.env");
    const server = await http();
    const echoed = await query(await connect(overHttp(server.url)), `select '${PASSWORD}'::int`);
    expect(errorOf(echoed)).toContain("invalid input syntax");
    await server.logged(/invalid input syntax/);
    expect(errorOf(echoed) + server.log()).not.toContain(PASSWORD);
    const unset = await connect(stdio({ MCP_SKIP_ENV_FILE: "1" }));
    expect(errorOf(await query(unset, "select 1"))).toContain("DATABASE_URL is not set");
    const wrong = await connect(
      stdio({ DATABASE_URL: database.url.replace(PASSWORD, "wrong-one") }),
    );
    expect(errorOf(await query(wrong, "select 1"))).toContain("authentication failed");
  });

  test("a query cannot write", async () => {
    const client = await connect(stdio());
    const insert = "insert into notes values ('x')";
    for (const sql of [
      insert,
      `commit; ${insert}`,
      `select 1; commit; ${insert}`,
      `with added as (${insert} returning body) select * from added`,
      "select set_config('transaction_read_only', 'off', true), nextval('counter')",
      "select nextval('counter')",
    ])
      expect(errorOf(await query(client, sql))).toMatch(/syntax|multiple commands|read-|modifying/);
    const { rows } = await call(client, "query", { sql: "select * from notes" });
    expect([rows, await database.sql("select is_called from counter")]).toEqual([[], "f"]);
  });

  test.each([
    ["stdio", "legacy"],
    ["stdio", "modern"],
    ["HTTP", "modern"],
  ])("cancelling stops the backends of a full pool (%s, %s)", async (transport, era) => {
    const client = await connect(
      transport === "HTTP" ? overHttp((await http()).url) : stdio(),
      era,
    );
    const slow = slowQuery();
    const controllers = Array.from({ length: 12 }, () => new AbortController());
    const calls = Promise.allSettled(
      controllers.map(({ signal }) => client.callTool(slow.request, { signal })),
    );
    await slow.runsOn(10);
    for (const controller of controllers) controller.abort();
    await calls;
    await slow.runsOn(0);
    expect((await call(client, "query", { sql: "select 1 n" })).rows).toEqual([{ n: 1 }]);
  });

  test.each(ERAS)("a drop needs a yes, and takes the name as a name (%s)", async (era) => {
    const table = `${title} ${era}"; drop table notes; --`.padEnd(63, "x");
    await database.sql(`create table "${table.replaceAll('"', '""')}" ()`);
    const exists = (name) =>
      database.sql(`select count(*) from pg_tables where tablename = '${name}'`);
    const drop = (client, name = table) =>
      client.callTool({ name: "drop_table", arguments: { table: name } });
    let answer = { action: "decline" };
    const user = await connectUser(stdio(), era, () => answer);
    expect(errorOf(await drop(user))).toContain("did not confirm");
    expect(errorOf(await drop(await connect(stdio(), era)))).toContain("cannot ask");
    answer = YES;
    expect(errorOf(await drop(user, `${table}_old`))).toContain("too long");
    expect(await exists(table)).toBe("1");
    expect((await drop(user)).structuredContent).toEqual({ dropped: table });
    expect([await exists(table), await exists("notes")]).toEqual(["0", "1"]);
  });

  test.each(["end of stdin", "SIGINT", "SIGTERM"])("%s leaves no query running", async (end) => {
    const { command, args } = project.stdio;
    const child = project.box.exec(command, args, { stdin: "pipe", timeout: 60_000 });
    killAtEnd(child);
    const slow = slowQuery();
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const params = { ...slow.request, _meta };
    child.stdin.write(
      `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`,
    );
    await slow.runsOn(1);
    if (end.startsWith("SIG")) process.kill(child.pid, end);
    else child.stdin.end();
    const { timedOut, stderr } = await child;
    expect(timedOut).toBe(false);
    expect(stderr).not.toMatch(/crashed|Traceback/);
    await slow.runsOn(0);
  });

  test.each(ERAS)("stopping the HTTP server leaves no query running (%s)", async (era) => {
    const server = await http();
    const slow = slowQuery();
    (await connect(overHttp(server.url), era)).callTool(slow.request).catch(() => {});
    await slow.runsOn(1);
    // Not `server.stop()`, whose SIGKILL would come before the server's time for running calls is up.
    process.kill(server.pid, "SIGTERM");
    await slow.runsOn(0);
  });
});

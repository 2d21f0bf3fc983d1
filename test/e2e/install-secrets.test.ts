// What reaches a file that may be committed, and what the commands print.

import { mkdirSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { planRegistration } from "../../src/cli/register.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { clientBox, installArgs, TINY } from "../support/clients.ts";
import { succeeds } from "../support/sandbox.ts";
import { entryOf, PLAIN_FORMS, SECRET_FORMS, spaced } from "../support/secret-forms.ts";

const PROJECT = ["--scope", "project"];
const SECRET = "swordfish";
const demoIn = (box, file = ".cursor/mcp.json") => box.readJson(file).mcpServers.demo;

test("list hides every secret form, and shows every plain one", async () => {
  const box = clientBox();
  const serversOf = (forms) =>
    Object.fromEntries(forms.map((form, index) => [`s${1000 + index}`, entryOf(form)]));
  const list = async (forms) => {
    box.write(box.cursor, JSON.stringify({ mcpServers: serversOf(forms) }));
    return [(await box.json(["list"])).report.servers, (await box.cli(["list"])).all];
  };
  const [servers, table] = await list(SECRET_FORMS.map(([form]) => form));
  expect(servers).toHaveLength(SECRET_FORMS.length);
  for (const [, secret] of SECRET_FORMS) {
    expect(JSON.stringify(servers) + table).not.toContain(spaced(secret));
  }
  expect(JSON.stringify(await list(PLAIN_FORMS))).not.toContain("********");
});

test("doubtful arguments are refused until the flags in the refusal are given", async () => {
  const box = clientBox();
  const args = ["-k", SECRET, `--header=Cookie:session=${SECRET}`, `pg://ann:${SECRET}/x@host/db`];
  const { report, all } = await box.install("cursor", PROJECT, args);
  expect([report.error.code, readdirSync(box.work)]).toEqual(["secret-in-project", []]);
  expect(all).not.toContain(SECRET);
  const flags = report.error.hint.match(/add (--public .*)\.$/)[1];
  expect(flags).toBe("--public k --public Cookie --public arg5");
  await succeeds(box.install("cursor", [...PROJECT, ...flags.split(" ")], args));
  expect(demoIn(box).args).toEqual([TINY, ...args]);
});

test("a doubtful variable becomes a reference, unless its name or value is public", async () => {
  const box = clientBox();
  const values = ["LOG_LEVEL=debug", `MAGIC=${SECRET}`, "GREETING=howdy", "MASCOT=gopher"];
  const flags = [...values.flatMap((value) => ["--env", value]), ...PROJECT];
  flags.push("--public", "greeting", "--public", "gopher");
  const env = { LOG_LEVEL: "debug", MAGIC: "${env:MAGIC}", GREETING: "howdy", MASCOT: "gopher" };
  const { all } = await box.install("cursor", flags);
  expect(demoIn(box).env).toEqual(env);
  expect(all).toContain("--public MAGIC");
  const printed = await box.cli(installArgs("cursor", [...flags, "--print"]));
  expect(JSON.parse(printed.stdout).mcpServers.demo.env).toEqual(env);
  expect((await box.install("zed", flags)).report.error.hint).toContain("--public MAGIC");
});

test("any file that --config names in a repository is guarded, but not the client's own", async () => {
  const box = clientBox();
  mkdirSync(box.path("../.git"));
  await box.install("cursor", ["--config", "deep/er/any.json", "--env", `MAGIC=${SECRET}`]);
  expect(demoIn(box, "deep/er/any.json").env).toEqual({ MAGIC: "${env:MAGIC}" });
  await box.install("cursor", ["--env", `MAGIC=${SECRET}`]);
  expect(demoIn(box, box.cursor).env).toEqual({ MAGIC: SECRET });
});

test("the prompt asks once about each doubtful value, and shows none", async () => {
  const box = clientBox();
  const asked = [];
  const confirm = async (question) => asked.push(question) && !question.includes("MAGIC");
  const env = { MAGIC: SECRET, GREETING: "howdy", API_KEY: SECRET, PORT: "80" };
  const entry = { command: "srv", args: ["--mascot", "gopher"], env };
  const request = {
    name: "demo",
    entry,
    clients: ["cursor"],
    scope: "project",
    projectDir: box.work,
  };
  const context = { host: box.host, redactor: new Redactor(), ui: { ask: { confirm } } };
  const plan = await planRegistration(context, request, await planRegistration(context, request));
  expect(asked.map((question) => question.split(" may be")[0])).toEqual([
    "Argument 2 (--mascot)",
    "The value of MAGIC",
    "The value of GREETING",
  ]);
  expect(plan.changes[0].entry).toMatchObject({
    args: entry.args,
    env: { ...env, MAGIC: "${env:MAGIC}", API_KEY: "${env:API_KEY}" },
  });
});

test("no command prints a doubtful value", async () => {
  const box = clientBox();
  const script = box.write("echo.js", "console.error(process.argv[3], process.env.MAGIC)");
  const line = ["--env", `MAGIC=${SECRET}1`, "--", process.execPath, script, "-k", `${SECRET}2`];
  const install = (...flags) => ["install", "--name", "demo", "--client", "cursor", ...flags];
  for (const args of [
    install("--print", ...line),
    install("--dry-run", ...line),
    install(...line),
    install("--no-verify", ...line),
    ["doctor", "demo"],
    ["inspect", "demo"],
    ["uninstall", "demo", "--client", "cursor", "--dry-run"],
    ["restore", "--client", "cursor", "--dry-run"],
  ]) {
    const { all } = await box.cli(args);
    expect([args, all]).toEqual([args, expect.not.stringContaining(SECRET)]);
    if (!args.includes("--no-verify")) expect(all).toContain("********");
  }
  expect((await box.cli(install(`-k${SECRET}`))).all).toContain("Unknown option '-k'");
  const changed = await box.cli(install("--dry-run", ...line.with(-1, "another")));
  expect(changed.stdout).toContain("******** (changed)");
});

test("create repeats what is public, and --public does not override a declared secret", async () => {
  const box = clientBox();
  const values = ["--env", `MAGIC=${SECRET}`, "--env", "GREETING=howdy", "--public", "howdy"];
  const { report } = await box.json(["p", "--no-install", "--secret", "DB", ...values], {
    env: { DB: "opensesame" },
  });
  expect(report.repeat).toContain("'MAGIC=********' --env GREETING=howdy --public GREETING");

  mkdirSync(box.path(".git"));
  const launch = ["--", process.execPath, "p/launch.js"];
  const install = ["install", "--name", "demo", "--client", "cursor", "--no-verify"];
  for (const args of [
    ["q", "--dry-run", "--secret", "DB", "--env", "DB=shop", "--public", "DB"],
    [...install, "p", ...PROJECT, "--env", "DB=shop", "--public", "DB"],
    [...install, "p", "--config", "any.json", "--env", "DB=shop"],
    [...install, ...PROJECT, "--env", "DB=shop", ...launch],
    [...install, ...PROJECT, "--public", "k", ...launch, "-k", "opensesame"],
  ]) {
    const { exitCode, all } = await box.cli(args);
    expect([exitCode, all]).toEqual([2, expect.stringContaining("DB is one of this project's")]);
    expect(all).not.toContain("opensesame");
  }
  expect(readdirSync(box.work)).toEqual([".git", "p"]);
});

import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { sandbox, succeeds, withProgram } from "../support/sandbox.ts";

const posixOnly = test.skipIf(process.platform === "win32");

describe("wrong usage exits 2, names the cause and writes nothing", () => {
  test.each([
    [["x", "--language", "rust"], "Choose from: typescript, python"],
    [["x", "--tools", "ping,pong"], "Choose from: ping, weather"],
    [["x", "--tools", "none,ping"], '"none" beside other values'],
    [["x", "--client", "emacs"], "Choose from: claude-desktop"],
    [["x", "-l", "python", "--package-manager", "pnpm"], "Choose from: uv, pip"],
    [["x", "--client", "cursor", "--no-install"], "only a server that has answered"],
    [["x", "--client", "claude-desktop", "--scope", "project"], "has no project scope"],
    [["x", "--name", "my/tools!"], "Try --name"],
    [["x", "--name", "CON"], "Windows reserves"],
    [["x", "--name", "workspace"], "Claude Code"],
    [["x", "--name", "http"], "npm refuses"],
    [["x", "--secret", "KEY=hunter2"], "only the secret's name"],
    [["日本語 tools"], "Pass --name"],
    [["instal"], 'Did you mean "install"'],
    [["remove", "x"], 'Did you mean "uninstall"'],
    [["--client", "cursor", "list"], '"list" goes first'],
    [["-l", "python", "instal"], 'Did you mean "install"'],
    [["x", "--secret", "ghp_hunter2hunter2hunter2"], "only the secret's name"],
    [
      ["x", "--secret", "DB", "--env", "DB=hunter2", "--client", "cursor", "--scope", "project"],
      "one of this project's secrets",
    ],
    [["lsit"], 'Did you mean "list"'],
    [["my", "tools"], "Too many arguments"],
    [["x", "--colour"], "Unknown option"],
    [[""], "is empty"],
  ])("%j", async (args, cause) => {
    const box = sandbox();
    const { exitCode, all, report } = await box.json(args);
    expect([exitCode, report.ok]).toEqual([2, false]);
    expect(`${report.error.message} ${report.error.hint}`).toContain(cause);
    expect(all).not.toContain("hunter2");
    expect([...readdirSync(box.work), ...readdirSync(box.home)]).toEqual([]);
  });
});

test("a short word is a folder, a long one a secret's name, and `version` neither", async () => {
  const box = sandbox();
  expect((await box.json(["calc", "--dry-run"])).report.name).toBe("calc");
  await succeeds(box.cli(["x", "--dry-run", "--secret", "auth0ManagementApiToken"]));
  expect((await box.cli(["version"])).stdout).toMatch(/^\d+\.\d+\.\d+$/);
});

test("a declared secret in --env is not printed, whatever its name", async () => {
  const box = sandbox();
  const created = await succeeds(
    box.cli(["x", "--no-install", "--secret", "DB", "--env", "DB=hunter2"]),
  );
  const printed = await succeeds(box.cli(["install", "x", "--print", "--env", "DB=hunter2"]));
  expect(created.all).toContain("DB=********");
  expect(printed.all).toContain('"DB": "********"');
  expect(created.all + printed.all).not.toContain("hunter2");
});

test.each([
  ["bun", "bun run test"],
  ["pip", "python -m pytest"],
])("%s is remembered before anything is installed", async (manager, command) => {
  const box = sandbox();
  const env = withProgram(box, "uv", "exit 1");
  await succeeds(box.cli(["x", "--no-install", "--package-manager", manager]));
  expect((await box.cli(["add", "tool", "t"], { cwd: "x", env })).all).toContain(command);
});

test("a folder that holds something is left alone, and one that holds only .git is used", async () => {
  const box = sandbox();
  box.write("full/notes.txt", "mine");
  for (const [dir, cause] of [
    ["full", "holds notes.txt"],
    ["full/notes.txt", "is not a folder"],
  ]) {
    const { exitCode, stderr } = await box.cli([dir, "--no-install"]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(cause)]);
  }
  expect(readdirSync(box.path("full"))).toEqual(["notes.txt"]);

  box.write("Café Tools/.git/HEAD", "mine");
  const { report } = await succeeds(box.json([".", "--no-install"], { cwd: "Café Tools" }));
  expect(report).toMatchObject({ name: "cafe-tools", git: false, verified: false });
  expect(box.read("Café Tools/.gitignore")).toContain(".env");
});

test("a silent stdin is not waited for, and the repeat command gives the same files", async () => {
  const box = sandbox();
  const args = [
    "a b",
    "--no-install",
    "--language",
    " Python ",
    "--tools",
    "Divide, add-numbers",
    "--description",
    "it's\n$HOME \\n",
  ];
  const { report } = await succeeds(box.json(args, { stdin: "pipe" }));
  expect(report.tools).toEqual(["add_numbers", "divide"]);
  if (process.platform === "win32") return;
  mkdirSync(box.path("again"));
  await succeeds(box.exec("bash", ["-c", report.repeat], { cwd: "again" }));
  for (const file of report.files)
    expect(box.read(`again/a b/${file}`)).toBe(box.read(`a b/${file}`));
});

test("a dry run lists the files and the entry, and writes nothing", async () => {
  const box = sandbox();
  const { stdout } = await succeeds(
    box.cli(["x", "--dry-run", "--client", "cursor", "--env", "API_KEY=hunter2"]),
  );
  expect(stdout).toMatch(/create {2}src\/tools\/ping\.ts.*launch\.js/s);
  expect(stdout).not.toContain("hunter2");
  expect([...readdirSync(box.work), ...readdirSync(box.home)]).toEqual([]);
});

test("a config that does not parse stops the run before anything is written", async () => {
  const box = sandbox();
  box.write("../home/.cursor/mcp.json", '{"mcpServers": {');
  const { exitCode, stderr } = await box.cli(["x", "--client", "cursor"]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("mcp.json")]);
  expect(readdirSync(box.work)).toEqual([]);
});

test("an unreachable registry keeps the files, and the command that it names finishes the job", async () => {
  const box = sandbox();
  const env = {
    npm_config_registry: "http://127.0.0.1:9/",
    npm_config_cache: box.path("../empty-cache"),
  };
  const { exitCode, report } = await box.json(["x y", "--tools", "none", "--client", "cursor"], {
    env,
  });
  expect([exitCode, report.error.code]).toEqual([1, "registry-unreachable"]);
  expect([box.exists("x y/src/server.ts"), box.exists("../home/.cursor")]).toEqual([true, false]);
  if (process.platform === "win32") return;
  await succeeds(box.exec("sh", ["-c", report.error.hint.split("\n").at(-1)]));
  expect(box.readJson("../home/.cursor/mcp.json").mcpServers["x-y"].args).toEqual([
    box.path("x y/launch.js"),
  ]);
});

posixOnly("a server that does not answer is not registered, and its stderr is shown", async () => {
  const box = sandbox();
  const { exitCode, stderr } = await box.cli(["x", "--client", "cursor"], {
    env: withProgram(box, "npm", "exit 0"),
  });
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/exited with status 1.*Cannot find (module|package) 'esbuild'/s);
  expect(box.exists("../home/.cursor")).toBe(false);
});

posixOnly.each([
  ["", "python-missing"],
  ["echo Python 3.9.18", "python-too-old"],
])("a Python that will not do is named before anything is written: %j", async (script, code) => {
  const box = sandbox();
  const [PATH] = withProgram(box, script ? "python3" : "other", script).PATH.split(delimiter);
  const { exitCode, report } = await box.json(["x", "-l", "python"], { env: { PATH } });
  expect([exitCode, report.error.code, readdirSync(box.work)]).toEqual([1, code, []]);
});

posixOnly.each(["SIGINT", "SIGTERM", "SIGHUP"])(
  "%s during the install leaves no project and no process",
  async (signal) => {
    const box = sandbox();
    const pidFile = box.path("../pid");
    const env = withProgram(
      box,
      "npm",
      `mkdir node_modules; sleep 100 & echo $! > '${pidFile}'; wait`,
    );
    const running = box.cli(["new/deep", "--client", "cursor"], { env });
    await expect
      .poll(() => box.exists(pidFile) && box.read(pidFile), { timeout: 30_000 })
      .toMatch(/\d\n/);
    running.kill(signal);
    expect((await running).exitCode).toBe(130);
    expect([...readdirSync(box.work), ...readdirSync(box.home)]).toEqual([]);
    const state = async () =>
      (await box.exec("ps", ["-o", "stat=", "-p", box.read(pidFile).trim()])).stdout;
    await expect.poll(state).toMatch(/^(Z.*)?$/);
  },
);

posixOnly("the entry does not go through a link that may not last", async () => {
  const box = sandbox();
  mkdirSync(box.path("real"));
  symlinkSync("real", box.path("link"));
  const { report } = await succeeds(box.json(["link/x", "--no-install"]));
  expect(report.entry.args).toEqual([box.path("real/x/launch.js")]);
});

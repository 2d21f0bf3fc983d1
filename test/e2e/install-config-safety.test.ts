import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { planInstall } from "../../src/clients/plan.ts";
import { backupFolder, listBackups } from "../../src/config/backups.ts";
import { writeEntry } from "../../src/config/write.ts";
import { clientBox, installArgs, POSIX } from "../support/clients.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

const modeOf = (path) => fs.statSync(path).mode & 0o777;
const serversIn = (box) => Object.keys(box.readJson(box.cursor).mcpServers);

async function plan(box, client, name = "demo", scope = "user") {
  const server = { entry: { command: "/x", args: [], env: {} }, references: {} };
  const where = { host: box.host, projectDir: box.work };
  return (await planInstall(name, server, { clients: [client], scope }, where))[0];
}
const write = (box, change) =>
  writeEntry(change, { host: box.host, signal: new AbortController().signal });
const install = async (box, ...args) => write(box, await plan(box, ...args));

describe("a file is refused, with its path, line and cause", () => {
  test.each([
    ["cursor", '{\n"a": "C:\\Users\\me"}', 2, "backslash"],
    ["cursor", '{\r\n"a": 1\r\n"b": 2}', 3, "comma is missing"],
    ["cursor", '{"mcpServers": {\n', 2, "closing }"],
    ["cursor", "{\n\u201ca\u201d: 1}", 2, "curly quotes"],
    ["cursor", "{}\n{}", 2, "after the end"],
    ["cursor", "[]", 1, "JSON object"],
    ["cursor", '{\n"mcpServers": []}', 2, "not an object"],
    ["cursor", '{"mcpServers": {},\n"mcpServers": {}}', 2, 'repeats the key "mcpServers"'],
    [
      "cursor",
      '{"mcpServers": {"demo": {"command": "a"},\n"\\u0064emo": {"command": "b"}}}',
      2,
      'repeats the key "demo"',
    ],
    [
      "cursor",
      '{"mcpServers": {"demo": {"command": "a", "env": {},\n"env": {}}}}',
      2,
      'repeats the key "env"',
    ],
    ["cursor", `{"a": ${"[".repeat(100_000)}`, 1, "deeper than 200"],
    ["cursor", Buffer.from('{\n"a": "caf\xe9"}', "latin1"), 2, "not UTF-8"],
    ["cursor", Buffer.from("\ufeff{}", "utf16le"), 1, "not UTF-8"],
    ["cursor", Buffer.from("{}", "utf16le"), 1, "not UTF-8"],
    ["claude-code", "{\n// note\n}", 2, "comments, which Claude Code"],
    ["claude-desktop", '{\n"a": [1,]}', 2, "trailing commas, which Claude Desktop"],
    ["gemini", '// fine\n{"a": 1,}', 2, "trailing commas, which Gemini CLI"],
    ["codex", "[a]\n\n[a]\n", 3, "not valid TOML"],
    ["codex", 'a = 1\ntoken = "hunter2\n', 2, "not valid TOML"],
    ["codex", "a = 1\n[[mcp_servers]]\n", 2, "not a table"],
    ["codex", `a = ${"[".repeat(100_000)}`, 1, "nested"],
  ])("%s, case %#", async (client, content, line, cause) => {
    const box = clientBox();
    const path = box.write(box.fileOf(client), content);
    const { message } = await plan(box, client).catch((error) => error);
    expect(message).toContain(`${path}, line ${line},`);
    expect(message).toContain(cause);
    expect(message).not.toContain("hunter2");
  });

  test("when it is too large, a folder, or read-only", async () => {
    const box = clientBox();
    fs.truncateSync(box.write(box.cursor, ""), 129 * 2 ** 20);
    await expect(plan(box, "cursor")).rejects.toThrow("larger than 128 MB");
    fs.mkdirSync(box.fileOf("zed"), { recursive: true });
    await expect(plan(box, "zed")).rejects.toThrow("not a file");
    box.write(box.fileOf("gemini"), "{}", { mode: 0o444 });
    await expect(plan(box, "gemini")).rejects.toThrow("read-only");
  });

  test("before any other client's file is written", async () => {
    const box = clientBox();
    const broken = box.write(box.fileOf("zed"), "{oops");
    const { exitCode } = await box.install("cursor,zed,codex");
    expect([exitCode, box.read(broken)]).toEqual([1, "{oops"]);
    expect([box.exists(box.cursor), box.exists(box.fileOf("codex"))]).toEqual([false, false]);
  });
});

test.each(["", " \r\n", "\ufeff", "\ufeff{}", '{"mcpServers":null}', '{"a":1,"a":2}'])(
  "%j takes an entry, and has no byte-order mark afterwards",
  async (content) => {
    const box = clientBox();
    box.write(box.cursor, content);
    await install(box, "cursor");
    expect(serversIn(box)).toEqual(["demo"]);
  },
);

describe.runIf(POSIX)("on disk", () => {
  test("new user files and backups are private, and project files are not", async () => {
    const box = clientBox();
    for (const name of ["a", "b"]) await install(box, "cursor", name);
    await install(box, "cursor", "a", "project");
    const folder = backupFolder(box.host);
    const files = [box.cursor, ...fs.readdirSync(folder).map((name) => join(folder, name))];
    expect(files.map(modeOf)).toEqual(Array(6).fill(0o600));
    expect([folder, box.path(".cursor/mcp.json")].map(modeOf)).toEqual([0o700, 0o644]);
    expect(fs.readdirSync(dirname(box.cursor))).toEqual(["mcp.json"]);
  });

  test("a link, the mode and the owner survive", async () => {
    const box = clientBox();
    const target = box.write("dotfiles/mcp.json", "{}");
    fs.chmodSync(target, 0o664);
    if (process.getuid() === 0) fs.chownSync(target, 1234, 5678);
    const { uid, gid, mode } = fs.statSync(target);
    fs.mkdirSync(dirname(box.cursor));
    fs.symlinkSync(target, box.cursor);
    await install(box, "cursor");
    expect([fs.readlinkSync(box.cursor), serversIn(box)]).toEqual([target, ["demo"]]);
    expect(fs.statSync(target)).toMatchObject({ uid, gid, mode });
  });

  test("a dangling link is followed, from the real folder that holds it", async () => {
    const box = clientBox();
    fs.mkdirSync(box.path("dotfiles/cursor"), { recursive: true });
    fs.symlinkSync(box.path("dotfiles/cursor"), dirname(box.cursor));
    fs.symlinkSync("../new/mcp.json", box.cursor);
    await install(box, "cursor");
    expect(fs.lstatSync(box.cursor).isSymbolicLink()).toBe(true);
    expect(box.readJson("dotfiles/new/mcp.json").mcpServers).toHaveProperty("demo");
  });

  // A limit on file size cuts a write short just as a full disk does.
  test.each([
    ["the backup", 100_000, "x", "backup-failed"],
    ["the new file", 10, "x".repeat(100_000), "config-write-failed"],
  ])("running out of space for %s leaves the old file", async (_, padding, value, code) => {
    const box = clientBox();
    const text = JSON.stringify({ padding: "x".repeat(padding) });
    box.write(box.cursor, text);
    const args = [
      process.execPath,
      box.bin,
      "--json",
      ...installArgs("cursor", ["--env", `A=${value}`]),
    ];
    const { stdout } = await box.exec("sh", ["-c", 'ulimit -f 64; exec "$@"', "sh", ...args]);
    expect(JSON.parse(stdout).error.code).toBe(code);
    expect([box.read(box.cursor), fs.readdirSync(dirname(box.cursor))]).toEqual([
      text,
      ["mcp.json"],
    ]);
    expect(fs.readdirSync(backupFolder(box.host))).toEqual([".gitignore"]);
  });

  test("a kill at any step leaves the old file or the new one, and the next run cleans up", async () => {
    // Dies before its Nth write, flush or rename. A write is first carried out by half.
    const killer = `const fs = require("fs");
      let left = Number(process.env.STEP);
      for (const name of ["writeFileSync", "fsyncSync", "renameSync", "rmSync"]) {
        const real = fs[name];
        fs[name] = (...args) => {
          if (left-- !== 0) return real(...args);
          if (name === "writeFileSync") real(args[0], args[1].slice(0, args[1].length / 2));
          process.kill(process.pid, "SIGKILL");
        };
      }`;
    const old = '{"mcpServers":{"a":{}}}';
    const outcomes = new Set();
    for (let step = 0; ; step++) {
      const box = clientBox();
      box.write(box.cursor, old);
      const args = ["-r", box.write("killer.cjs", killer), box.bin, ...installArgs("cursor")];
      const { signal } = await box.exec(process.execPath, args, { env: { STEP: String(step) } });
      if (!signal) break;
      outcomes.add(box.read(box.cursor) === old ? "old" : serversIn(box).join());
      if (box.exists(`${box.cursor}.lock`)) fs.utimesSync(`${box.cursor}.lock`, 0, 0);
      await install(box, "cursor", "next");
      expect(fs.readdirSync(dirname(box.cursor))).toEqual(["mcp.json"]);
    }
    expect([...outcomes]).toEqual(["old", "a,demo"]);
  });
});

describe("with other writers", () => {
  test("twenty parallel installs give twenty entries, and ten backups", async () => {
    const box = clientBox();
    box.write(box.cursor, '{"mcpServers":{"mine":{}}}');
    const names = Array.from({ length: 20 }, (_, index) => `server-${index}`);
    const results = await Promise.all(names.map((name) => box.install("cursor", ["--name", name])));
    expect(results.map(({ exitCode }) => exitCode)).toEqual(Array(20).fill(0));
    expect(serversIn(box).sort()).toEqual(["mine", ...names].sort());
    expect(listBackups(box.host)).toHaveLength(10);
  });

  test("a lock such as Claude Code's is waited for, and what its holder wrote is kept", async () => {
    const box = clientBox();
    const change = await plan(box, "cursor");
    fs.mkdirSync(`${box.cursor}.lock`, { recursive: true });
    const writing = write(box, change);
    await delay(150);
    box.write(box.cursor, '{"mcpServers":{"theirs":{}}}', { flag: "wx" });
    fs.rmdirSync(`${box.cursor}.lock`);
    await writing;
    expect(serversIn(box)).toEqual(["theirs", "demo"]);
  });

  test("an entry of our name that appeared since the plan is not overwritten", async () => {
    const box = clientBox();
    const change = await plan(box, "cursor");
    const theirs = '{"mcpServers":{"demo":{"command":"theirs"}}}';
    box.write(box.cursor, theirs);
    await expect(write(box, change)).rejects.toThrow("in the meantime");
    expect(box.read(box.cursor)).toBe(theirs);
  });
});

test.skipIf(process.getuid?.() !== 0)(
  "as root, new files belong to their folder's owner",
  async () => {
    const box = sandbox();
    await succeeds(box.cli(["p", "--no-install"]));
    for (const folder of [box.home, box.path("p")]) fs.chownSync(folder, 1234, 5678);
    const clients = ["--client", "cursor,claude-desktop,codex", "--no-verify"];
    for (const name of ["first", "second"]) {
      await succeeds(box.cli(["install", "--name", name, ...clients, "--", "node", "-v"]));
    }
    await succeeds(box.cli(["add", "secret", "KEY"], { cwd: "p", env: { KEY: "hunter2" } }));
    const made = fs.readdirSync(box.home, { recursive: true }).map((path) => join(box.home, path));
    expect(made).toContain(dirname(backupFolder(box.host)));
    for (const path of [...made, box.path("p/.env")]) {
      expect([path, fs.statSync(path)]).toMatchObject([path, { uid: 1234, gid: 5678 }]);
    }
  },
);

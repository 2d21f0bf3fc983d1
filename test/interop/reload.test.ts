// Live reload of generated projects, in both languages and both eras.

import { readFileSync, renameSync, rmSync, utimesSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { isRunning } from "../support/doctor.ts";
import { lineClient } from "../support/line-client.js";
import { ERAS, withServer } from "../support/mcp.ts";
import { CHECKOUT } from "../support/packed-cli.js";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { uv, withPath } from "./support.ts";

const WAIT = { timeout: 90_000, interval: 100 };
const SECRET = "correct-horse-battery";
const SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId";

/** `probe` gives its version, its process and a setting. `slow` waits until the file `go` exists. */
const LANGUAGES = {
  typescript: {
    file: "src/tools/probe.ts",
    probe: (version) => `import * as fs from "node:fs";
import * as z from "zod";
import { defineTool } from "../tool.ts";
const usual = { description: "A test", inputSchema: z.object({}) };
const text = (text) => ({ content: [{ type: "text", text }] });
const path = (name) => new URL("../" + name, import.meta.url);
export const probe = defineTool({ ...usual, name: "probe", run: () => text(["${version}", process.pid, process.env.MOOD].join(" ")) });
export const slow = defineTool({ ...usual, name: "slow", async run() {
  fs.appendFileSync(path("runs.log"), "x");
  while (!fs.existsSync(path("go"))) await new Promise((resolve) => setTimeout(resolve, 20));
  return text("${version}");
} });`,
    broken: `export const = "${SECRET}";`,
    register: 'export * from "./tools/probe.ts";\n',
  },
  python: {
    file: "src/app_server/tools/probe.py",
    probe: (version) => `import os
from pathlib import Path
import anyio
from ..server import server
ROOT = Path(__file__).parents[3]
@server.tool(description="A test")
def probe() -> str:
    return f"${version} {os.getpid()} {os.environ.get('MOOD')}"
@server.tool(description="A test")
async def slow() -> str:
    with open(ROOT / "runs.log", "a") as runs:
        runs.write("x")
    while not (ROOT / "go").exists():
        await anyio.sleep(0.02)
    return "${version}"
`,
    broken: `def ("${SECRET}"`,
  },
};

function descendantsOf(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)]);
}

async function freePort() {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return String(port);
}

describe.each(["typescript", "python"])("%s", (language) => {
  const { file, probe, broken, register } = LANGUAGES[language];
  let box: ReturnType<typeof sandbox>;
  let entry: { command: string; args: string[] };
  const save = (version) => box.write(`app/${file}`, probe(version));
  const cli = (...args) => succeeds(box.cli(args, { cwd: "app" }));
  const setVariable = (line) => box.write("app/.env", `${box.read("app/.env")}${line}\n`);

  beforeAll(async () => {
    box = sandbox(withPath(await uv()));
    const flags = ["--language", language, "--tools", "ping", "--client", "cursor"];
    const { report } = await succeeds(box.json(["app", ...flags, "--watch"]));
    expect(report.repeat).toContain("--watch");
    await cli("add", "http");
    entry = box.readJson(join(box.home, ".cursor/mcp.json")).mcpServers.app;
    if (register) box.write("app/src/features.ts", box.read("app/src/features.ts") + register);
    setVariable(`DEMO_KEY=${SECRET}`);
  });

  async function connect(era) {
    save("one");
    const client = await lineClient(entry, era);
    onTestFinished(async () => void (await client.close()));
    const state = async () => (await client.text("probe")).split(" ");
    const reaches = (version) => expect.poll(async () => (await state())[0], WAIT).toBe(version);
    return { ...client, state, reaches };
  }

  describe.each(ERAS)("%s", (era) => {
    test("a running call ends on the old code, and nothing outlives the client", async () => {
      for (const name of ["go", "runs.log"]) rmSync(box.path("app", name), { force: true });
      const client = await connect(era);
      expect(client.handshake.capabilities.tools.listChanged).toBe(true);
      if (era === "modern") client.listen("listen:0", { toolsListChanged: true });
      const oldPid = Number((await client.state())[1]);
      const slow = client.text("slow");
      await expect.poll(() => box.exists("app/runs.log"), WAIT).toBe(true);

      box.write("app/.saving", probe("two"));
      renameSync(box.path("app/.saving"), box.path("app", file));
      await client.reaches("two");
      box.write("app/go", "");
      expect(await slow).toContain("one");
      expect(box.read("app/runs.log")).toBe("x");
      await expect.poll(() => isRunning(oldPid), WAIT).toBe(false);

      // No second answer or acknowledgement, and nothing that ends the listen.
      const params = { _meta: { [SUBSCRIPTION_ID]: "listen:0" } };
      const changed = (list) => ({ method: `notifications/${list}/list_changed` });
      expect(client.events).toMatchObject(
        era === "modern"
          ? [
              { method: "notifications/subscriptions/acknowledged", params },
              { ...changed("tools"), params },
            ]
          : ["tools", "prompts", "resources"].map(changed),
      );
      const started = descendantsOf(client.child.pid);
      expect(await client.close()).toEqual([0, null]);
      expect(started.filter(isRunning)).toEqual([]);
    });

    test("a save that does not compile keeps the old server, and shows why", async () => {
      const client = await connect(era);
      const before = await client.state();
      box.write(`app/${file}`, broken);
      await expect.poll(client.toolNames, WAIT).toContain("last_save_failed");
      expect(await client.state()).toEqual(before);
      const shown = (await client.call("probe")).content.at(-1).text;
      expect(shown).toMatch(/did not start.*probe\.(ts|py)/s);
      expect(shown).not.toContain(SECRET);
      expect(await client.text("last_save_failed")).toBe(shown);
      expect(client.stderr()).toMatch(/probe\.(ts|py)/);
      save("two");
      await client.reaches("two");
      expect(await client.toolNames()).not.toContain("last_save_failed");
    });

    test("an official client reads a tool that was added, and a question spans a save", async () => {
      const client = await connect(era);
      const name = `ask_${era}`;
      await cli("add", "tool", name, "--kind", "confirm");
      await expect.poll(client.toolNames, WAIT).toContain(name);
      const yes = { action: "accept", content: { confirm: true, confirmed: true } };
      let result = client.call(name);
      const question = () => client.events.find(({ method }) => method === "elicitation/create");
      if (era === "modern") await result;
      else await expect.poll(question, WAIT).toBeDefined();
      save("two");
      await client.reaches("two");
      if (era === "modern") {
        const { requestState, inputRequests } = await result;
        const inputResponses = { [Object.keys(inputRequests)[0]]: yes };
        result = client.call(name, { requestState, inputResponses });
      } else client.send({ id: question().id, result: yes });
      expect(await result).toSatisfy(({ isError, content }) => !isError && content.length > 0);

      const use = async (official) => {
        expect((await official.client.listPrompts()).prompts).toEqual([]);
        save("six");
        const text = async () => (await official.call("probe")).content[0].text;
        await expect.poll(text, WAIT).toContain("six");
      };
      await withServer(entry, use, { era });
    });
  });

  test(".env counts as a change, and data, dependencies and build output do not", async () => {
    const client = await connect("modern");
    const before = await client.state();
    const others = ["data.json", "src/cache.json", "notes.db", "dist/a.js", "node_modules/a/a.js"];
    for (const other of [...others, ".venv/a.py"]) box.write(`app/${other}`, "{}");
    await sleep(500);
    expect(await client.state()).toEqual(before);
    setVariable("MOOD=glad");
    await expect.poll(async () => (await client.state())[2], WAIT).toBe("glad");
  });

  test("saves of one size within one second are each served, and no call is lost", async () => {
    const client = await connect("legacy");
    const second = Math.floor(Date.now() / 1000);
    const calls = [];
    for (const [index, version] of ["aaa", "bbb", "ccc"].entries()) {
      save(version);
      utimesSync(box.path("app", file), second, second + index / 10);
      calls.push(client.text("probe"), client.text("probe"));
      await client.reaches(version);
    }
    expect(await Promise.all(calls)).toHaveLength(6);
    expect(client.events.filter(({ method }) => !method)).toEqual([]);
  });

  test("dev --http restarts on a save, and keeps serving after one that does not compile", async () => {
    save("one");
    const port = await freePort();
    const dev = box.cli(["dev", "--http", "--port", port], { cwd: "app" });
    onTestFinished(() => void dev.kill("SIGINT"));
    let output = "";
    dev.all.on("data", (text) => {
      output += text;
    });
    const listening = () => output.match(/"listening"/g)?.length;
    const options = { cwd: "app", env: { PORT: port } };
    const url = `http://127.0.0.1:${port}/mcp`;
    const answer = async () =>
      (await succeeds(box.cli(["call", "probe", "--server", url], options))).stdout;
    await expect.poll(listening, WAIT).toBe(1);
    box.write(`app/${file}`, broken);
    await expect.poll(() => output, WAIT).toMatch(/does not load.*probe\.(ts|py)/s);
    expect(await answer()).toContain("one");
    save("two");
    await expect.poll(listening, WAIT).toBe(2);
    expect(await answer()).toContain("two");
    const started = descendantsOf(dev.pid);
    dev.kill("SIGINT");
    expect((await dev).exitCode).toBe(0);
    expect(started.filter(isRunning)).toEqual([]);
    expect(output).not.toContain(SECRET);
  });

  test("doctor --fix follows a project that has moved, and uninstall removes the entry", async () => {
    save("one");
    const other = sandbox();
    const config = join(other.home, ".cursor/mcp.json");
    const [relay, ...words] = entry.args;
    const args = [relay, ...words.map((word) => word.replace(box.path("app"), box.path("gone")))];
    other.write(config, JSON.stringify({ mcpServers: { app: { ...entry, args } } }));
    await other.cli(["doctor", ".", "--fix", "--yes"], { cwd: box.path("app") });
    expect(other.readJson(config).mcpServers.app.args).toEqual(entry.args);
    await succeeds(other.cli(["uninstall", "app", "--client", "cursor"]));
    expect(other.readJson(config).mcpServers).toEqual({});
  });

  if (language !== "python") return;

  test("a save is served by the spare process that was waiting for it", async () => {
    const client = await connect("modern");
    await client.state();
    // Long enough for it to have loaded its libraries, and to be waiting.
    await sleep(3000);
    const waiting = descendantsOf(client.child.pid);
    save("two");
    await client.reaches("two");
    expect(waiting).toContain(Number((await client.state())[1]));
  });

  test("the spare process is not used once a library that it imported has changed", async () => {
    const python = box.path("app/.venv/bin/python");
    const script = box.write("spare/server.py", "import mcp; print(getattr(mcp, 'MARK', 'old'))");
    const library = box.write("spare/lib/mcp/__init__.py", "print('ready', flush=True)");
    // A library that is newer than this counts as changed already.
    await sleep(2100);
    const spare = box.exec(python, [join(entry.args[0], "../spare.py"), script], {
      stdin: "pipe",
      env: { PYTHONPATH: box.path("spare/lib"), PYTHONDONTWRITEBYTECODE: "1" },
    });
    await new Promise((resolve) => spare.stdout.once("data", resolve));
    box.write(library, "MARK = 'new'");
    spare.stdin.end("\n");
    expect((await spare).stdout).toMatch(/new$/);
  });

  test("the spare's own code passes mypy and Ruff", async () => {
    const spare = join(CHECKOUT, "src/relay/spare.py");
    const python = (...args) => box.exec(box.path("app/.venv/bin/python"), ["-m", ...args, spare]);
    await succeeds(python("mypy", "--strict"));
    await succeeds(python("ruff", "check", "--no-cache"));
  });
});

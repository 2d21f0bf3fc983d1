// Generated projects on Windows, in a folder with a space and a letter that is not ASCII.

import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { succeeds } from "../../support/sandbox.ts";
import { BIN, clientArguments, NODE, startWindows } from "./machine.ts";

const DIR = "Álvaro\\my tools";
const DESKTOP = "..\\AppData\\Roaming\\Claude\\claude_desktop_config.json";
const ADD = [{ name: "add_numbers", arguments: { a: 2, b: 3 } }];
const PING = { typescript: "src\\tools\\ping.ts", python: "src\\my_tools\\tools\\ping.py" };
const CHECKS = {
  typescript: ["npm test", "npm run typecheck", "npm run lint"],
  python: ["uv run pytest", "uv run mypy", "uv run ruff check"],
};

let windows: Awaited<ReturnType<typeof startWindows>>;
beforeAll(async () => {
  windows = await startWindows();
});
afterAll(() => windows?.stop());

const projects = new Map();

/** Each language's project is made once, by the first test that asks for it. */
function project(language) {
  if (!projects.has(language)) projects.set(language, create(language));
  return projects.get(language);
}

async function create(language) {
  const box = windows.sandbox();
  const clients = ["--client", "claude-desktop,claude-code,cursor,codex"];
  await succeeds(box.json([DIR, "--language", language, ...clients, "--yes"]));
  return { box, entry: box.readJson(DESKTOP).mcpServers["my-tools"] };
}

const isAnswer = ([result]) => !result.isError && result.content[0].text.includes("5");

describe.each(["typescript", "python"])("%s", (language) => {
  test("create registers an entry that a client can start and that doctor passes", async () => {
    const { box, entry } = await project(language);
    expect(await box.asClient(entry, ADD)).toSatisfy(isAnswer);
    const { report } = await succeeds(box.json(["doctor", "--timeout", "120"]));
    expect(report.servers).toHaveLength(4);
    expect(report.findings.filter(({ code }) => code !== "slow-start")).toEqual([]);
  });

  test("with --watch, a save reaches a running client", async () => {
    const { box } = await project(language);
    await succeeds(box.cli(["install", DIR, "--watch", "--client", "gemini"]));
    const entry = box.readJson("..\\.gemini\\settings.json").mcpServers["my-tools"];
    expect(entry.args[0]).toContain(box.env.LOCALAPPDATA);
    box.write("test\\package.json", '{"type":"module"}');
    const [script] = ["interop/windows/reload-client.js", "support/line-client.js"].map((file) =>
      box.write(`test/${file}`, readFileSync(new URL(`../../${file}`, import.meta.url))),
    );
    const args = [script, JSON.stringify(entry), box.path(DIR, PING[language])];
    const run = await succeeds(box.exec(NODE, args));
    await succeeds(box.cli(["uninstall", "my-tools", "--client", "gemini"]));
    expect(JSON.parse(run.stdout), run.stdout).toMatchObject({
      answers: ["pong", "ding", "dong"].map((word) => expect.stringContaining(word)),
      status: 0,
    });
  });

  test("the project passes its own checks, and still starts after them", async () => {
    const { box, entry } = await project(language);
    for (const line of CHECKS[language]) await succeeds(box.shell(line, { cwd: DIR }));
    expect(await box.asClient(entry, ADD)).toSatisfy(isAnswer);
  });

  test("read_file_summary takes backslashes and any letter case, and stays inside docs", async () => {
    const { box, entry } = await project(language);
    box.write(`${DIR}\\docs\\prod.env`, "KEY=hunter2");
    const absolute = box.path(DIR, "docs\\example.txt").toUpperCase().replace("C:", "c:");
    const found = ["docs\\example.txt", ".\\Docs\\Example.TXT", absolute];
    const escaping = ["..\\README.md", "docs\\..\\README.md", "C:\\start.cjs", "Y:\\example.txt"];
    const calls = [...found, ...escaping, "DOCS\\PROD.ENV"].map((path) => ({
      name: "read_file_summary",
      arguments: { path },
    }));
    const texts = (await box.asClient(entry, calls)).map(({ content }) => content[0].text);
    expect(texts).toEqual([
      ...found.map(() => expect.stringContaining("The Model Context Protocol")),
      ...escaping.map(() => expect.stringContaining("Path escapes allowed root")),
      expect.stringContaining("File not found"),
    ]);
  });
});

describe("the TypeScript launcher, after an edit", () => {
  async function edited() {
    const { box, entry } = await project("typescript");
    const file = `${DIR}\\src\\features.ts`;
    box.write(file, `${box.read(file)}// Edited.\n`);
    return { box, entry };
  }

  test("serves several clients that start at once", async () => {
    const { box, entry } = await edited();
    const { stdout } = await succeeds(box.exec(NODE, clientArguments(entry, ADD, 4)));
    expect(JSON.parse(stdout).map(isAnswer)).toEqual([true, true, true, true]);
  });

  test("serves while another program has the old bundle open", async () => {
    const { box, entry } = await edited();
    const bundle = `${DIR}\\dist\\stdio.js`;
    const { stdout } = await succeeds(box.holding(bundle, 120, clientArguments(entry, ADD)));
    expect(JSON.parse(stdout).map(isAnswer)).toEqual([true]);
  });
});

test("add and pack wait for a file that another program has open", async () => {
  const { box, entry } = await project("typescript");
  const add = [BIN, "add", "tool", "greet", "--yes"];
  await succeeds(box.holding(`${DIR}\\src\\features.ts`, 2, add, { cwd: DIR }));
  expect(box.read(`${DIR}\\src\\features.ts`)).toContain("greet");
  const bundle = box.write("my-tools.mcpb", "old");
  await succeeds(box.holding(bundle, 2, [BIN, "pack", DIR, "--output", bundle, "--yes"]));
  expect(box.read(bundle)).toMatch(/^PK/);
  expect(await box.asClient(entry, ADD)).toSatisfy(isAnswer);
});

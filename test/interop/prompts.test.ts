// The prompts, in a real terminal.

import { readdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { shellLine } from "../../src/util/shell.ts";
import { leaving, NODE, script } from "../support/doctor.ts";
import { writtenProject } from "../support/projects.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { npmTool, uv, withPath } from "./support.ts";

async function terminal(box, args, cwd = ".") {
  const tmux = (...words) => box.exec("tmux", ["-u", "-S", box.path("../tmux"), ...words], { cwd });
  const line = `${shellLine([process.execPath, box.bin, ...args], "linux")}; echo "status $?"; sleep 600`;
  await succeeds(
    tmux("new-session", "-d", "-x", "160", "-y", "100", "sh", "-c", `trap : INT; ${line}`),
  );
  onTestFinished(() => tmux("kill-session"));
  const screen = async () => (await tmux("capture-pane", "-p", "-J")).stdout;
  const shows = (text) => expect.poll(screen, { timeout: 120_000 }).toContain(text);
  return {
    screen,
    shows,
    async answer(question, ...keys) {
      await shows(question);
      await tmux("send-keys", ...keys);
    },
  };
}

test("call shows a server's question, waits for the person, and starts at no", async () => {
  const box = sandbox();
  await succeeds(box.cli(["app", "--yes", "--tools", "none"]));
  await succeeds(box.cli(["add", "tool", "wipe", "--kind", "confirm"], { cwd: "app" }));
  for (const [keys, ending] of [
    [["Enter"], /did not confirm.*status 1/s],
    [["Up", "Enter"], /\{\}.*status 0/s],
  ]) {
    const call = await terminal(sandbox(), ["call", "wipe", "--yes", "--server", box.path("app")]);
    await call.shows("The server asks: Run wipe");
    await call.answer("Answer it?", "Enter");
    await call.answer("confirm (boolean) Yes, go ahead", ...keys);
    await call.shows("status ");
    expect((await call.screen()).split("Yes, go ahead").at(-1)).toMatch(ending);
  }
});

test("create asks five questions, preselects the clients that it finds, and add asks its own", async () => {
  const box = sandbox();
  box.write("../home/.cursor/mcp.json", "{}");
  const create = await terminal(box, []);
  await create.answer("Where should the project go?", "my tools", "Enter");
  await create.answer("Which language?", "Enter");
  await create.answer("Which example tools?", "Space", "Enter");
  await create.answer("Add anything else?", "Enter");
  await create.answer("Register it in which clients?", "Enter");
  await create.shows("status 0");
  expect(await create.screen()).toMatch(
    /Use my-tools to get the weather.*--tools weather,add_numbers/s,
  );
  expect(box.readJson("../home/.cursor/mcp.json").mcpServers).toHaveProperty("my-tools");

  const other = sandbox();
  const add = await terminal(other, [
    "add",
    "secret",
    "KEY",
    "--description",
    "From the dashboard",
    "--dir",
    box.path("my tools"),
  ]);
  await add.answer("From the dashboard", "hunter2", "Enter");
  await add.shows("status 0");
  expect([await add.screen(), box.read("my tools/.env")]).toEqual([
    expect.not.stringContaining("hunter2"),
    'KEY="hunter2"\n',
  ]);
});

test.each([
  ["at a question, while the install runs", []],
  ["at the progress line", ["--tools", "none", "--client", "cursor"]],
])("Ctrl-C %s leaves nothing", async (_, flags) => {
  const box = sandbox({ npm_config_cache: sandbox().path("cold") });
  const create = await terminal(box, ["p", "--language", "typescript", ...flags]);
  await expect
    .poll(() => box.exists("p/node_modules"), { timeout: 60_000, interval: 10 })
    .toBe(true);
  await create.answer(flags.length ? "Installing" : "Which example tools?", "C-c");
  await create.shows("status 130");
  expect([readdirSync(box.work), box.exists("../home/.cursor")]).toEqual([[], false]);
});

test.each([
  ["yarn", () => npmTool("@yarnpkg/cli-dist@4"), "package.json", "jose"],
  ["uv", uv, "pyproject.toml", "pyjwt"],
])("add-ons are chosen after %s has rewritten the manifest", async (manager, tool, file, added) => {
  const registry = (await sandbox().exec("npm", ["config", "get", "registry"])).stdout;
  const yarn = { YARN_NPM_REGISTRY_SERVER: registry, YARN_ENABLE_TELEMETRY: "0" };
  const env = { ...withPath(await tool()), ...yarn };
  const start = async () => {
    const box = sandbox(env);
    const create = await terminal(box, ["p", "--package-manager", manager]);
    const installed = () => box.exists("p/node_modules/zod") || box.exists("p/.venv/bin/ruff");
    await expect.poll(installed, { timeout: 120_000 }).toBe(true);
    // Whatever this version of it did, the layout is now not ours.
    box.write(`p/${file}`, `${box.read(`p/${file}`)}\n`);
    return { box, create };
  };

  const cancelled = await start();
  await cancelled.create.answer("Which example tools?", "C-c");
  await cancelled.create.shows("status 130");
  expect(readdirSync(cancelled.box.work)).toEqual([]);

  const { box, create } = await start();
  await create.answer("Which example tools?", "Up", "Space", "Enter");
  await create.answer(
    "Add anything else?",
    "Space",
    "Down",
    "Down",
    "Space",
    "Up",
    "Up",
    "Up",
    "Space",
    "Enter",
  );
  await create.answer("What is the secret called?", "shop key", "Enter");
  await create.answer("The value of SHOP_KEY", "hunter2", "Enter");
  await create.answer("Register it in which clients?", "Enter");
  await create.shows("status ");
  expect(await create.screen()).toMatch(/--secret SHOP_KEY --with http,ci.*status 0/s);
  expect(box.read(`p/${file}`)).toMatch(new RegExp(`${added}.*GITHUB_TOKEN.*SHOP_KEY`, "s"));
  expect(box.read(`p/${manager}.lock`)).toContain(added);
  expect(box.exists("p/.github/workflows/ci.yml")).toBe(true);
});

test.each([
  ["Enter", false],
  ["y", true],
])("doctor asks before it starts a folder's server: %s", async (key, started) => {
  const box = sandbox();
  script(box, "server.mjs", leaving(box.path("ran")));
  const mcpServers = { theirs: { command: NODE, args: ["server.mjs"] } };
  box.write(".cursor/mcp.json", JSON.stringify({ mcpServers }));
  const doctor = await terminal(box, ["doctor"]);
  await doctor.answer("Do you trust it", key);
  await doctor.shows("status 0");
  expect(await doctor.screen()).toContain(`theirs: ${NODE} server.mjs`);
  expect(box.exists("ran")).toBe(started);
});

test("a no to one replacement leaves that client out, and restore undoes the others at once", async () => {
  const box = sandbox();
  const old = JSON.stringify({ mcpServers: { s: { command: "old" } } });
  const [cursor, gemini] = [".cursor/mcp.json", ".gemini/settings.json"].map((file) =>
    box.write(`../home/${file}`, old),
  );
  const flags = ["--name", "s", "--client", "cursor,gemini,claude-code", "--no-verify"];
  const install = await terminal(box, ["install", ...flags, "--", NODE]);
  await install.answer("Cursor already has", "n");
  await install.answer("Gemini CLI already has", "y");
  await install.shows("status 0");
  expect([box.read(cursor), box.readJson(gemini).mcpServers.s.command]).toEqual([old, NODE]);

  const restore = await terminal({ ...box, path: sandbox().path }, ["restore"]);
  await restore.answer("Undo which changes?", "Enter");
  await restore.shows("status 0");
  expect([box.read(gemini), box.exists("../home/.claude.json")]).toEqual([old, false]);
});

test("a stale variable does not replace a stored secret unasked", async () => {
  const box = sandbox({ KEY: "stale-value" });
  await succeeds(box.cli(["p", "--no-install", "--secret", "KEY"], { env: { KEY: "stored" } }));
  const add = await terminal(box, ["add", "secret", "KEY"], "p");
  await add.answer("Store that one instead?", "Enter");
  await add.answer("The new value of KEY", "typed", "Enter");
  await add.shows("Set the secret KEY");
  expect(box.read("p/.env")).toBe('KEY="typed"\n');
});

test("call asks for the tool and for each missing argument", async () => {
  const box = sandbox();
  const properties = { size: { type: "number" }, unit: { enum: ["F", "C"] } };
  const inputSchema = JSON.stringify({ type: "object", properties, required: ["size", "unit"] });
  const file = script(
    box,
    "server.mjs",
    `serve({ tools: [tool("a"), tool("b", {}, { inputSchema: ${inputSchema} })] })`,
  );
  const call = await terminal(box, ["call", "--", NODE, file]);
  await call.answer("Which tool?", "Down", "Enter");
  await call.answer("size (number)", "x", "Enter");
  await call.answer("takes a value of type number", "BSpace", "7", "Enter");
  await call.answer('unit ("F" | "C")', "Down", "Enter");
  await call.shows('{"size":7,"unit":"C"}\nstatus 0');
});

test("too many operations bring a searchable picker, then the address and the key are asked for", async () => {
  const box = sandbox();
  const paths = Object.fromEntries(
    Array.from({ length: 50 }, (_, n) => [
      `/things${n}`,
      { get: { tags: [n === 37 ? "rare" : "usual"] } },
    ]),
  );
  const components = { securitySchemes: { key: { type: "http", scheme: "bearer" } } };
  box.write(
    "api.json",
    JSON.stringify({ openapi: "3.0.0", paths, components, security: [{ key: [] }] }),
  );
  const create = await terminal(box, [
    "shop",
    "-l",
    "ts",
    "--from-openapi",
    "api.json",
    "--no-install",
  ]);
  await create.answer("Choose up to 40 of 50", "rare");
  await create.answer("1 match", "Tab", "Enter");
  await create.answer("Its base URL", "https://shop.invalid/v1", "Enter");
  await create.answer("The value of SHOP_TOKEN", "hunter2", "Enter");
  await create.shows("status 0");
  expect(await create.screen()).toMatch(/usual \(49\), rare \(1\).*--include 'GET \/things37'/s);
  expect(readdirSync(box.path("shop/src/tools"))).toEqual(["get-things37.ts"]);
  expect(box.read("shop/.env")).toBe('SHOP_TOKEN="hunter2"\n');
});

test("remove asks before it deletes an edited file, even under --yes", async () => {
  const box = sandbox();
  await succeeds(box.cli(["p", "--no-install"]));
  const file = box.write("p/src/tools/ping.ts", `${box.read("p/src/tools/ping.ts")}// Mine.\n`);
  const remove = await terminal(box, ["remove", "tool", "ping", "--yes"], "p");
  await remove.answer("Delete anyway?", "y");
  await remove.shows("status 0");
  expect(box.exists(file)).toBe(false);
});

test.each([
  [[], "For now it gives back its arguments."],
  [["Down"], "notifications/progress"],
])("add tool asks for the kind, and takes an object's type (%j)", async (keys, code) => {
  const project = writtenProject("typescript");
  const add = await terminal(project, ["add", "tool", "move", "--description", "Move."]);
  await add.answer("What kind of tool is it?", ...keys, "Enter");
  await add.answer("Name a parameter", "to", "Enter");
  await add.answer("Its type", "{x:int,y:int}", "Enter");
  await add.answer("What is it", "Enter");
  await add.answer("Is it required?", "Enter");
  await add.answer("Name another parameter", "Enter");
  await add.shows("status ");
  expect(project.read("src/tools/move.ts")).toContain(code);
  expect(project.read("src/tools/move.ts")).toContain("y: z.int()");
});

test("create offers a portable entry for the project scope, and repeats the answer", async () => {
  const box = sandbox();
  const flags = "p -l ts --tools ping --with http --client claude-code --scope project".split(" ");
  const create = await terminal(box, flags);
  await create.answer("works in any clone", "y");
  await create.shows("status 0");
  expect(await create.screen()).toContain("--scope project --portable");
  expect(box.readJson("p/.mcp.json").mcpServers.p).toMatchObject({
    command: "git",
    args: ["-c", "alias.from-root=!node", "from-root", "./launch.js"],
  });
});

// A table of servers may hold other things too, and opencode 2 keeps its servers a level deeper.
import { describe, expect, test } from "vitest";
import { CLIENTS } from "../../src/clients/table.ts";
import { loadFormat } from "../../src/config/config.ts";
import { clientBox, TINY } from "../support/clients.ts";
import { succeeds } from "../support/sandbox.ts";

const listedIn = async (box, ...flags) =>
  (await box.json(["list", ...flags])).report.servers.map(({ name }) => name);

test("what is not a server is not listed, removed or replaced, in any client", async () => {
  const box = clientBox();
  const inner = { command: "x" };
  const others = {
    group: { a: inner, url: inner, type: inner },
    switched: { disabled: true, a: inner },
    notes: { text: "mine" },
    comment: "mine",
    words: ["a"],
  };
  const texts = new Map();
  for (const { id, dialect } of CLIENTS) {
    const { open } = await loadFormat(dialect.format);
    let text = "";
    const members = dialect.format === "toml" ? { group: others.group } : others;
    for (const [name, value] of Object.entries(members)) {
      text = open(text, dialect.table).edit(name, value);
    }
    texts.set(box.write(box.fileOf(id), text), text);
  }
  expect(await listedIn(box)).toEqual([]);

  const cases = [
    ...CLIENTS.map(({ id }) => [id, "group"]),
    ...Object.keys(others).map((name) => ["cursor", name]),
  ];
  for (const [id, name] of cases) {
    const results = await Promise.all([
      box.json(["uninstall", name, "--client", id]),
      box.install(id, ["--name", name, "--force"]),
    ]);
    const codes = results.map(({ report }) => report.error?.code);
    expect(codes, `${id} ${name}`).toEqual(["not-registered", "not-a-server"]);
  }
  for (const [path, text] of texts) expect(box.read(path)).toBe(text);
});

describe("opencode", () => {
  const fine = { type: "local", command: [process.execPath, TINY] };
  const stale = { type: "local", command: ["gone"] };

  function boxWith(mcp) {
    const box = clientBox();
    const text = JSON.stringify({ mcp }, null, 2);
    const file = box.write(box.fileOf("opencode"), text);
    const run = (...args) => box.json([...args, "--client", "opencode"]);
    return { box, file, text, run, mcp: () => box.readJson(file).mcp };
  }

  test("lists and checks the servers of both layouts, and none of its settings", async () => {
    const servers = { type: fine, off: { ...fine, disabled: true }, servers: fine };
    const { box, file, run } = boxWith({ flat: fine, timeout: { startup: 9000 }, servers });
    expect(await listedIn(box)).toEqual(["flat", "off", "servers", "type"]);
    expect(await listedIn(box, "--client", "opencode", "--config", file)).toHaveLength(4);
    const { report } = await succeeds(run("doctor"));
    expect(report.findings.filter(({ code }) => /^(config|entry)-/.test(code))).toEqual([]);
    expect(Object.fromEntries(report.servers.map(({ server, state }) => [server, state]))).toEqual({
      flat: "ok",
      type: "ok",
      off: "not started",
      servers: "ok",
    });
  });

  test("installs, uninstalls and restores under mcp.servers, which itself stays", async () => {
    const { box, file, text, run, mcp } = boxWith({ servers: { a: fine } });
    expect((await run("uninstall", "servers")).report.error.code).toBe("not-registered");
    await succeeds(box.install("opencode", ["--name", "servers", "--force"]));
    await succeeds(run("uninstall", "a"));
    expect(mcp()).toEqual({ servers: { servers: fine } });
    await succeeds(run("restore"));
    await succeeds(run("restore"));
    expect(box.read(file)).toBe(text);
  });

  test("replaces and removes an entry wherever it is", async () => {
    const { box, run, mcp } = boxWith({ flat: stale, demo: stale, servers: { demo: stale } });
    await succeeds(box.install("opencode", ["--force"]));
    await succeeds(box.install("opencode", ["--force", "--name", "flat"]));
    expect(mcp()).toEqual({ flat: fine, demo: fine, servers: { demo: fine } });
    await succeeds(run("uninstall", "demo"));
    expect(mcp()).toEqual({ flat: fine, servers: {} });
  });

  test("takes a version 1 server that is named servers for one server", async () => {
    const named = { ...fine, environment: { url: "x" } };
    const { box, run, mcp } = boxWith({ servers: named });
    await succeeds(box.install("opencode"));
    expect(mcp()).toEqual({ servers: named, demo: fine });
    expect(await listedIn(box)).toEqual(["demo", "servers"]);
    expect((await run("doctor")).report.servers).toMatchObject([{ state: "ok" }, { state: "ok" }]);
    await succeeds(run("uninstall", "servers"));
    expect(mcp()).toEqual({ demo: fine });
  });

  test("does not undo a server named servers once that key holds the table", async () => {
    const { box, file, run, mcp } = boxWith({});
    await succeeds(box.install("opencode", ["--name", "servers"]));
    const migrated = { servers: { servers: fine, other: fine } };
    box.write(file, JSON.stringify({ mcp: migrated }));
    expect((await run("restore", "--keep-edits")).report.error.code).toBe("not-a-server");
    expect(mcp()).toEqual(migrated);
  });
});

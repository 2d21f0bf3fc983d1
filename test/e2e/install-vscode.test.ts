// VS Code has files of its own. Its newer versions also read those of Claude Code and Copilot CLI.

import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { clientBox } from "../support/clients.ts";
import { succeeds } from "../support/sandbox.ts";

describe.each([
  ["user", "copilot", ".copilot/config.json"],
  ["project", "claude-code", ".claude.json"],
])("an entry in the %s file of %s", (scope, owner, traceOfOwner) => {
  /** The entry and its backup are the same as those that version 0.1 wrote for VS Code. */
  async function setUp() {
    // No client is found on this PATH.
    const box = clientBox({ PATH: "" });
    box.write(join(dirname(box.fileOf("vscode")), "settings.json"), "{}");
    await succeeds(box.install(owner, ["--scope", scope]));
    const shared = box.fileOf(owner, scope);
    const run = (client, ...args) => box.json([...args, "--client", client, "--scope", scope]);
    const installOwner = () => box.write(join(box.home, traceOfOwner), "{}");
    return { box, shared, text: box.read(shared), run, installOwner };
  }

  test("is listed, removed and restored for VS Code", async () => {
    const { box, shared, text, run } = await setUp();
    expect((await run("vscode", "list")).report.servers).toMatchObject([
      { name: "demo", path: shared, state: "newer versions only" },
    ]);
    expect((await run("vscode", "uninstall", "demo")).stderr).toContain("share this file");
    expect(box.readJson(shared).mcpServers).toEqual({});
    await succeeds(run("vscode", "restore"));
    expect(box.read(shared)).toBe(text);
  });

  test("stays while VS Code has an entry or a change of its own", async () => {
    const { box, shared, run } = await setUp();
    await succeeds(box.install("vscode", ["--scope", scope]));
    await succeeds(run("vscode", "uninstall", "demo"));
    await succeeds(box.install(owner, ["--scope", scope, "--name", "later"]));
    await succeeds(run("vscode", "restore"));
    expect(Object.keys(box.readJson(shared).mcpServers)).toEqual(["demo", "later"]);
    expect(Object.keys(box.readJson(box.fileOf("vscode", scope)).servers)).toEqual(["demo"]);
  });

  test("is changed only if its installed owner is named too", async () => {
    const { box, shared, text, run, installOwner } = await setUp();
    installOwner();
    for (const command of [["uninstall", "demo"], ["restore"]]) {
      expect((await run("vscode", ...command)).report.error).toMatchObject({
        code: "shared-file",
        hint: expect.stringContaining(`--client vscode,${owner}`),
      });
    }
    expect(box.read(shared)).toBe(text);
    await succeeds(run(`vscode,${owner}`, "uninstall", "demo"));
    await succeeds(run(`vscode,${owner}`, "restore"));
    expect(box.read(shared)).toBe(text);
  });

  test("gets no tick for VS Code, and a warning unless it is there for its owner", async () => {
    const { box, installOwner } = await setUp();
    const check = async () => {
      const { report } = await succeeds(box.json(["doctor", "demo"]));
      const states = report.servers.map(({ client, state }) => `${client} ${state}`).sort();
      return { states, warned: report.findings.some(({ code }) => code === "file-not-read") };
    };
    expect(await check()).toEqual({ states: ["vscode not started"], warned: true });
    installOwner();
    expect(await check()).toEqual({ states: [`${owner} ok`, "vscode not started"], warned: false });
  });
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CODES } from "../../src/doctor/finding.ts";
import {
  codesOf,
  findingsOf,
  leaving,
  NODE,
  register,
  server,
  stateOf,
  userFile,
} from "../support/doctor.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

test("the troubleshooting page has each code, and no other", () => {
  const page = readFileSync(new URL("../../docs/troubleshooting.md", import.meta.url), "utf8");
  const rows = page.slice(page.indexOf("## Findings")).matchAll(/^\| `([a-z\d-]+)` \|/gm);
  expect([...rows].map(([, code]) => code)).toEqual([...CODES]);
});

test("a file that its client cannot load is named with the line and the cause", async () => {
  const box = sandbox();
  const entry = JSON.stringify(server(box, "fine"));
  const desktop = box.write(
    userFile(box, "claude-desktop"),
    '{\n"mcpServers": {"a": {\n"command": "C:\\Users\\me\\node.exe"}}}',
  );
  box.write(userFile(box, "claude-code"), `{\n// mine\n"mcpServers": {}}`);
  box.write(userFile(box, "codex"), "[mcp_servers.a]\n[mcp_servers.a]\n");
  const gemini = box.write(
    userFile(box, "gemini"),
    `\ufeff// fine\n{"mcpServers": {"g": ${entry}}}`,
  );
  box.write(userFile(box, "cursor"), `\ufeff// fine\n{"mcpServers": {"c": ${entry}}}`);

  const { report, exitCode } = await box.json(["doctor"]);
  expect(exitCode).toBe(1);
  expect(report.findings.map(({ client, code, message }) => [client, code, message])).toEqual([
    [
      "claude-desktop",
      "config-invalid",
      `${desktop}, line 3, is not valid JSON: a backslash in a string is not doubled.`,
    ],
    ["claude-code", "config-rejected", expect.stringMatching(/line 2, has comments/)],
    ["codex", "config-invalid", expect.stringMatching(/line 2, is not valid TOML/)],
    ["gemini", "config-rejected", expect.stringMatching(/byte-order mark/)],
  ]);
  for (const finding of report.findings) {
    expect(finding).toMatchObject({ severity: "error", server: null, fix: expect.any(String) });
  }
  expect(stateOf(report, "c")).toBe("ok");

  await succeeds(box.cli(["doctor", "--client", "gemini", "--fix"]));
  expect(box.read(gemini)).toBe(`// fine\n{"mcpServers": {"g": ${entry}}}`);
});

test("entries that a client never sees, or cannot use", async () => {
  const box = sandbox();
  const fine = server(box, "fine");
  box.write(
    userFile(box, "cursor"),
    JSON.stringify({ servers: { "wrong-key": fine }, bare: fine }),
  );
  box.write(userFile(box, "codex"), '[mcpServers.camel]\ncommand = "x"\n');
  box.write(
    join(box.home, ".claude/settings.json"),
    JSON.stringify({ mcpServers: { unread: fine } }),
  );
  box.write(userFile(box, "opencode"), JSON.stringify({ mcp: { foreign: fine } }));
  const shapes = {
    empty: {},
    text: "node server.js",
    nested: { inner: fine },
    "args-text": { command: NODE, args: "a b" },
    "env-number": { ...fine, env: { PORT: 80 } },
    escaped: { command: "C:\new\tools" },
    untyped: { url: "http://127.0.0.1/mcp" },
    "no-scheme": { type: "http", url: "localhost/mcp" },
    workspace: fine,
  };
  register(box, "claude-code", shapes);
  register(box, "claude-desktop", { remote: { url: "http://127.0.0.1/mcp" } });

  const { report } = await box.json(["doctor"]);
  for (const name of [...Object.keys(shapes), "foreign", "remote"]) {
    expect(codesOf(report, name), name).toEqual(["error entry-invalid"]);
  }
  for (const name of ["wrong-key", "bare", "camel"]) {
    expect(codesOf(report, name), name).toEqual(["error config-wrong-key"]);
  }
  const named = await box.json(["doctor", "unread"]);
  expect(findingsOf(named.report, "unread")).toMatchObject([
    { code: "file-not-read", fix: expect.stringContaining(".claude.json") },
  ]);
  expect(named.report.findings).toHaveLength(1);
});

test("a project server that hides another, and awaits approval", async () => {
  const box = sandbox();
  register(box, "claude-code", { both: server(box, "mine") });
  box.write(".mcp.json", JSON.stringify({ mcpServers: { both: server(box, "theirs") } }));
  box.write(".claude/settings.local.json", '{"enabledMcpjsonServers": ["both"]}');
  box.write(".codex/config.toml", `[mcp_servers.c]\ncommand = '${NODE}'\n`);
  box.write(".gemini/settings.json", JSON.stringify({ mcpServers: { g: { command: NODE } } }));
  const found = async () =>
    (await box.json(["doctor"])).report.findings.map(
      ({ server, scope, code }) => `${server} ${scope} ${code}`,
    );

  expect(await found()).toEqual([
    "both project approval-pending",
    "both user entry-shadowed",
    "c project approval-pending",
    "g project approval-pending",
  ]);
  register(
    box,
    "claude-code",
    {},
    { projects: { [box.work.replaceAll("\\", "/")]: { hasTrustDialogAccepted: true } } },
  );
  box.write(userFile(box, "codex"), `[projects.'${box.work}']\ntrust_level = "trusted"\n`);
  box.write(
    join(box.home, ".gemini/trustedFolders.json"),
    JSON.stringify({ [box.root]: "TRUST_FOLDER" }),
  );
  expect(await found()).toEqual([]);
});

test("a secret in a project's file is weighed by what Git does with it, and is not shown", async () => {
  const box = sandbox({ FROM_SHELL: "1" });
  const mcpServers = {
    literal: { command: NODE, env: { API_KEY: "hunter2-hunter2" } },
    referred: {
      command: NODE,
      args: ["--token", "${env:FROM_SHELL}"],
      env: { API_KEY: "${env:FROM_SHELL}" },
    },
  };
  box.write(".cursor/mcp.json", JSON.stringify({ mcpServers }));
  const check = async () => {
    const { report, all } = await box.json(["doctor"]);
    expect(all).not.toContain("hunter2");
    expect(codesOf(report, "referred")).toEqual([]);
    return codesOf(report, "literal");
  };
  expect(await check()).toEqual(["warning secret-in-project"]);
  await succeeds(box.exec("git", ["init"]));
  box.write(".gitignore", ".cursor\n");
  expect(await check()).toEqual([]);
  await succeeds(box.exec("git", ["add", "--force", ".cursor"]));
  expect(await check()).toEqual(["error secret-in-project"]);
});

test("no disabled entry is started, wherever its client notes that", async () => {
  const box = sandbox();
  const entry = server(box, "off", leaving(box.path("ran")));
  const projects = { [box.work.replaceAll("\\", "/")]: { disabledMcpServers: ["off"] } };
  register(box, "claude-code", { off: entry }, { projects });
  register(box, "cursor", { off: { ...entry, disabled: true } });
  register(box, "gemini", { off: entry, Switched: entry }, { mcp: { excluded: ["off"] } });
  box.write(
    join(box.home, ".gemini/mcp-server-enablement.json"),
    '{"switched": {"enabled": false}}',
  );
  box.write(
    userFile(box, "codex"),
    `[mcp_servers.off]\nenabled = false\ncommand = '${NODE}'\nargs = ['${entry.args}']`,
  );

  const { report } = await succeeds(box.json(["doctor"]));
  expect(report.servers.map(({ reason }) => reason)).toEqual(Array(5).fill("it is disabled"));
  await succeeds(box.cli(["doctor", "off"]));
  expect((await box.json(["inspect", "off"])).report.error.code).toBe("not-started");
  expect(box.exists("ran")).toBe(false);
});

test("an entry whose command comes from elsewhere is no fault", async () => {
  const box = sandbox();
  box.write(".zed/settings.json", '{"context_servers": {"z": {"enabled": true, "settings": {}}}}');
  box.write(userFile(box, "opencode"), '{"mcp": {"o": {"enabled": true}}}');
  const { report } = await succeeds(box.json(["doctor"]));
  expect(report.servers.map(({ reason }) => reason).sort()).toEqual([
    "its command comes from an extension",
    "its command comes from another of its files",
  ]);
});

const box = sandbox();

test("doctor says that a name was not found, beside a file that does not parse", async () => {
  box.write(userFile(box, "gemini"), "{");
  expect((await box.cli(["doctor", "nothere"])).all).toContain('No server called "nothere"');
});

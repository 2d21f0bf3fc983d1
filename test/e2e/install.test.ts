import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { parse as parseToml } from "smol-toml";
import { describe, expect, onTestFinished, test } from "vitest";
import { planRegistration } from "../../src/cli/register.ts";
import { CLIENT_IDS } from "../../src/clients/ids.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { clientBox, installArgs, POSIX, TINY } from "../support/clients.ts";
import { answer } from "../support/tiny-answers.js";

const SECRET = "hunter2-value";
const command = process.execPath;

function entryIn(box, id, scope) {
  const text = box.read(box.fileOf(id, scope));
  const data = id === "codex" ? parseToml(text) : JSON.parse(text);
  const table = {
    codex: "mcp_servers",
    opencode: "mcp",
    vscode: "servers",
    zed: "context_servers",
  }[id];
  return structuredClone(data[table ?? "mcpServers"].demo);
}
const entriesIn = (box, ids, scope) =>
  Object.fromEntries(ids.map((id) => [id, entryIn(box, id, scope)]));

test("one run gives all eleven clients their own form, and a second changes nothing", async () => {
  const box = clientBox();
  await box.install(CLIENT_IDS.join(), ["--env", "A=b=c"]);
  const plain = { command, args: [TINY], env: { A: "b=c" } };
  const typed = { type: "stdio", ...plain };
  expect(entriesIn(box, CLIENT_IDS)).toEqual({
    "claude-desktop": plain,
    "claude-code": typed,
    cursor: typed,
    vscode: typed,
    codex: plain,
    gemini: typed,
    copilot: typed,
    opencode: { type: "local", command: [command, TINY], environment: plain.env },
    zed: plain,
    windsurf: plain,
    cline: plain,
  });

  const again = await box.install(CLIENT_IDS.join());
  expect(again.report.registrations.map(({ outcome }) => outcome)).toEqual(
    Array(11).fill("unchanged"),
  );
});

test("the local scope writes under the project's key, beside what is there", async () => {
  const box = clientBox();
  const key = box.work.replaceAll("\\", "/");
  const file = box.write(
    box.fileOf("claude-code"),
    JSON.stringify({ projects: { [key]: { a: 1 } } }),
  );
  await box.install("claude-code", ["--scope", "local"]);
  expect(box.readJson(file)).toEqual({
    projects: { [key]: { a: 1, mcpServers: { demo: { type: "stdio", command, args: [TINY] } } } },
  });
});

describe("a project", () => {
  test("in a fresh clone is installed, built, verified and registered", async () => {
    const box = clientBox();
    const scripts = { build: "node build.cjs" };
    box.write(
      "app/package.json",
      JSON.stringify({ name: "@me/my.tools", bin: "out.mjs", scripts }),
    );
    const source = JSON.stringify(`import "${pathToFileURL(TINY)}"`);
    box.write("app/build.cjs", `require("fs").writeFileSync("out.mjs", ${source})`);
    const { report } = await box.json([
      "install",
      "app",
      "--client",
      "Cursor",
      "--env",
      "TOOL_NAME=mine",
    ]);
    expect(report).toMatchObject({ ok: true, name: "my-tools", verified: true, tools: ["mine"] });
    expect(box.readJson(box.cursor).mcpServers["my-tools"].args).toEqual([box.path("app/out.mjs")]);
  });

  test("whose script is missing is refused, even unverified", async () => {
    const box = clientBox();
    box.write("package.json", '{"name":"a","main":"gone.js"}');
    for (const tail of [[], ["--name", "a", "--", command, "gone.js"]]) {
      const { report } = await box.json(["install", "--client", "cursor", "--no-verify", ...tail]);
      expect(report.error.message).toContain(box.path("gone.js"));
    }
    expect(readdirSync(box.home)).toEqual([]);
  });
});

describe("a command", () => {
  const verified = (flags, args) =>
    installArgs("cursor", flags, args).filter((word) => word !== "--no-verify");

  test("that fails is not registered, and its stderr is shown", async () => {
    const box = clientBox();
    const { exitCode, stderr } = await box.cli(verified([], ["--needs", "API_KEY"]));
    expect([exitCode, box.exists(box.cursor)]).toEqual([1, false]);
    expect(stderr).toContain("API_KEY is missing");
  });

  test("is verified with the env of the entry that it replaces", async () => {
    const box = clientBox();
    await box.install("cursor", ["--env", `API_KEY=${SECRET}`]);
    const { report } = await box.json(verified(["--force"], ["--needs", "API_KEY"]));
    expect(report).toMatchObject({ ok: true, verified: true });
    const alsoZed = await box.json(verified(["--client", "zed"], ["--needs", "API_KEY"]));
    expect(alsoZed.report.error.evidence).toContain("API_KEY is missing");
  });

  test("gets absolute paths for its files, and for nothing else", async () => {
    const box = clientBox();
    for (const file of ["a.db", "run/x", "data/x", "pkg"]) box.write(file, "");
    const words = [
      "a.db",
      "--db=a.db",
      ".",
      "./new",
      "~/x",
      "--root",
      "data",
      "run",
      "-m",
      "pkg",
      "@a/b",
    ];
    const { stderr } = await box.install("cursor", [], words);
    expect(entryIn(box, "cursor").args.slice(1)).toEqual([
      ...[
        box.path("a.db"),
        `--db=${box.path("a.db")}`,
        box.work,
        box.path("new"),
        join(box.home, "x"),
      ],
      ...["--root", box.path("data"), "run", "-m", "pkg", "@a/b"],
    ]);
    expect(stderr).toContain("./run");
  });

  test.runIf(POSIX).each([
    ["node -e a.yaml", "-e a.yaml"],
    ["node s.js -c a.yaml", "$/s.js -c $/a.yaml"],
    ["tool -c a.yaml", "-c $/a.yaml"],
    ["tool -c ./run\thttp://a", "-c ./run\thttp://a"],
    [
      "uv run s.js --directory ./p --config ./a.yaml",
      "run $/s.js --directory $/p --config $/a.yaml",
    ],
    ["uv run --directory ./p ./s.py", "run --directory $/p $/p/s.py"],
    ["uv run mytool -c a.yaml", "run mytool -c $/a.yaml"],
    ["uv run python -m mod -c a.yaml", "run python -m mod -c $/a.yaml"],
    ["uv run python -c a.yaml", "run python -c a.yaml"],
    ["uv --directory ./p run ./s.py", "--directory $/p run $/p/s.py"],
    ["uv --directory=./p run ./s.py", "--directory=$/p run $/p/s.py"],
  ])("%s gets the paths that it means", async (line, args) => {
    const box = clientBox();
    for (const file of ["a.yaml", "s.js", "p/s.py"]) box.write(file, "");
    for (const name of ["node", "tool", "uv"]) box.write(`bin/${name}`, "", { mode: 0o755 });
    const flags = ["--name", "demo", "--client", "cursor", "--no-verify"];
    await box.cli(["install", ...flags, "--", ...line.split(" ")], {
      env: { PATH: box.path("bin") },
    });
    expect(entryIn(box, "cursor").args.join(" ")).toBe(args.replaceAll("$", box.work));
  });

  test.each([
    [["--", "DB=hunter22", "node", "x.js"], "--env DB=VALUE"],
    [["--", "node x.js --token hunter22"], "separate words"],
    [["http://127.0.0.1:9/mcp?api_key=hunter22"], "The server"],
  ])("that is typed as %j is refused without its secret", async (words, cause) => {
    const { exitCode, all } = await clientBox().cli([
      "install",
      "--name",
      "a",
      "--client",
      "cursor",
      ...words,
    ]);
    expect([exitCode, all]).toEqual([1, expect.stringContaining(cause)]);
    expect(all).not.toContain("hunter22");
  });

  test("of a Poetry project is not said to lack a list of dependencies", async () => {
    const box = clientBox();
    box.write("pyproject.toml", '[tool.poetry]\nname = "p"\n');
    box.write("server.py", "");
    expect((await box.cli(["install", "--client", "cursor"])).stderr).toContain("poetry install");
  });

  test("loses a working folder that has gone, and keeps one that is there", async () => {
    const box = clientBox();
    for (const [cwd, kept] of [
      [box.path("moved"), undefined],
      [box.work, box.work],
    ]) {
      const gemini = box.fileOf("gemini");
      box.write(gemini, JSON.stringify({ mcpServers: { demo: { command: "old", cwd } } }));
      await box.install("gemini", ["--force"]);
      expect(entryIn(box, "gemini")).toMatchObject({ command });
      expect(entryIn(box, "gemini").cwd).toBe(kept);
    }
  });

  test.runIf(POSIX)("that starts with `env` gets a PATH that finds its interpreter", async () => {
    const box = clientBox();
    box.write("bin/launcher", "#!/usr/bin/env mynode\n", { mode: 0o755 });
    box.write("bin/mynode", `#!/bin/sh\nexec "${command}" "${TINY}"\n`, {
      mode: 0o755,
    });
    const args = ["install", "--name", "demo", "--client", "cursor", "--", "launcher"];
    const { report } = await box.json(args, { env: { PATH: box.path("bin") } });
    expect(report.verified).toBe(true);
    expect(entryIn(box, "cursor").command).toBe(box.path("bin/launcher"));
  });
});

describe("a URL", () => {
  const url = "http://127.0.0.1:9/mcp";
  const remote = (clients, ...flags) => [
    "install",
    "--name",
    "demo",
    "--client",
    clients,
    "--url",
    ...flags,
  ];

  test("takes each client's own form, with its own reference to the token", async () => {
    const box = clientBox();
    const ids = CLIENT_IDS.filter((id) => !["claude-desktop", "zed", "cline"].includes(id));
    await box.json(
      remote(ids.join(), url, "--no-verify", "--token-env", "T", "--header", "X-Team: a"),
    );
    const headers = (token) => ({
      url,
      headers: { "X-Team": "a", Authorization: `Bearer ${token}` },
    });
    const http = { type: "http", ...headers("${T}") };
    expect(entriesIn(box, ids)).toEqual({
      "claude-code": http,
      cursor: headers("${env:T}"),
      vscode: { type: "http", ...headers("${env:T}") },
      codex: { url, http_headers: { "X-Team": "a" }, bearer_token_env_var: "T" },
      gemini: http,
      copilot: http,
      opencode: { type: "remote", ...headers("{env:T}") },
      windsurf: { transport: "http", ...headers("${env:T}") },
    });
  });

  test("is verified with its token", async () => {
    const server = createServer(async (request, response) => {
      if (request.headers.authorization !== `Bearer ${SECRET}`)
        return response.writeHead(401).end();
      if (request.method !== "POST") return response.writeHead(405).end();
      const reply = answer(await json(request));
      response.writeHead(reply ? 200 : 202, { "content-type": "application/json" }).end(reply);
    });
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => server.close());
    const box = clientBox();
    const args = remote("cursor", `http://127.0.0.1:${server.address().port}/`, "--token-env", "T");

    expect((await box.json(args)).report.error.code).toBe("token-unset");
    expect((await box.json(args, { env: { T: "wrong" } })).report.error.hint).toContain(
      "--token-env",
    );
    expect(box.exists(box.cursor)).toBe(false);
    const { report, all } = await box.json(args, { env: { T: SECRET } });
    expect(report.verified).toBe(true);
    expect(all + box.read(box.cursor)).not.toContain(SECRET);
  });

  test.each([
    ["cursor,claude-desktop", [url], 1, "cannot hold a URL"],
    ["zed", [url, "--token-env", "T"], 1, "Zed cannot take T"],
    ["cursor", [`${url}?api_key=${SECRET}`, "--scope", "project"], 1, "--public api_key"],
    ["cursor", ["localhost/mcp"], 2, "starts with https://"],
    ["cursor", [`http://me:${SECRET}@127.0.0.1:9/`], 2, "password"],
    ["cursor", [url, "--header", SECRET], 2, "NAME=VALUE"],
    ["cursor", [url, "--header", "A=b\r\nC: d"], 2, "one line"],
    ["cursor", [url, "--token-env", SECRET], 2, "not its value"],
    ["cursor", [url, "--token-env", "T", "--header", "authorization=x"], 2, "twice"],
  ])("for %s with %j is refused", async (clients, flags, status, cause) => {
    const box = clientBox();
    const { exitCode, all } = await box.cli(remote(clients, ...flags, "--no-verify"));
    expect([exitCode, readdirSync(box.home), readdirSync(box.work)]).toEqual([status, [], []]);
    expect(all).toContain(cause);
    expect(all).not.toContain(SECRET);
  });

  test("keeps its headers on the same host, and never carries them to another", async () => {
    const box = clientBox();
    const install = (...flags) => box.json(remote("codex", ...flags, "--no-verify", "--force"));
    await install(url, "--header", `authorization=Bearer ${SECRET}`, "--header", "A=b");
    await install(`${url}/v2`, "--token-env", "T");
    expect(entryIn(box, "codex")).toEqual({
      url: `${url}/v2`,
      http_headers: { A: "b" },
      bearer_token_env_var: "T",
    });
    const { report } = await install("http://127.0.0.1:10/");
    expect(entryIn(box, "codex")).toEqual({ url: "http://127.0.0.1:10/" });
    expect(report.registrations[0].notes.join()).toMatch(/Dropped.*bearer_token_env_var/);
  });

  test("has its secret headers replaced by variables in a project file", async () => {
    const box = clientBox();
    const headers = [
      "--header",
      `Authorization=Bearer ${SECRET}`,
      "--header",
      `X-Api-Key=${SECRET}`,
    ];
    await box.json(
      remote("claude-code,codex", url, "--scope", "project", "--no-verify", ...headers),
    );
    expect(entriesIn(box, ["claude-code", "codex"], "project")).toEqual({
      "claude-code": {
        type: "http",
        url,
        headers: { Authorization: "Bearer ${DEMO_TOKEN}", "X-Api-Key": "${DEMO_X_API_KEY}" },
      },
      codex: {
        url,
        bearer_token_env_var: "DEMO_TOKEN",
        env_http_headers: { "X-Api-Key": "DEMO_X_API_KEY" },
      },
    });
  });
});

describe("a different entry of the same name", () => {
  const text = `{"mcpServers": {"demo": {
    "command": "old", // mine
    "args": [],
    "env": {"API_KEY": "${SECRET}", "A": "1"},
    "timeout": 1.0, "id": 12345678901234567890
  }}}`;

  test("needs --force, and then keeps what was added to it", async () => {
    const box = clientBox();
    box.write(box.cursor, text);
    const refused = await box.install("codex,cursor", ["--yes"]);
    expect([refused.exitCode, refused.report.error.code]).toEqual([1, "conflict"]);
    expect([box.read(box.cursor), box.exists(box.fileOf("codex"))]).toEqual([text, false]);

    const { report } = await box.install("cursor", ["--force", "--env", "A=2"]);
    expect(box.read(box.cursor)).toBe(
      text
        .replace('"old"', JSON.stringify(command))
        .replace("[]", JSON.stringify([TINY]))
        .replace('"A": "1"', '"A": "2"')
        .replace("890\n", '890, "type":"stdio"\n'),
    );
    expect(report.registrations[0].notes).toEqual([
      "Kept from the old entry: env.API_KEY, timeout, id.",
    ]);
  });

  test("is asked about once, unless it changes before the final plan", async () => {
    const box = clientBox();
    const answers = [true, false];
    const ui = { section() {}, consent: { confirm: async () => answers.shift() } };
    const plan = (args, earlier) => {
      const entry = { command: "new", args, env: {} };
      const request = {
        name: "demo",
        entry,
        clients: ["cursor"],
        scope: "user",
        projectDir: box.work,
      };
      return planRegistration({ host: box.host, ui, redactor: new Redactor() }, request, earlier);
    };
    box.write(box.cursor, text);
    const agreed = await plan([]);
    await plan(["final"], agreed);
    expect(answers).toEqual([false]);
    box.write(box.cursor, text.replace("old", "newer"));
    await expect(plan(["final"], agreed)).rejects.toThrow("already has a different server");
  });

  test("is shown by --dry-run with its secrets masked", async () => {
    const box = clientBox();
    box.write(box.cursor, text);
    const { stdout, all } = await box.cli(
      installArgs("cursor", ["--dry-run", "--env", "A=plain-looking"], ["--token", SECRET]),
    );
    expect(stdout).toMatch(/^- +"command": "old"/m);
    expect(stdout).toMatch(/^\+ +"A": "\*+ \(changed\)"/m);
    expect(all).not.toMatch(/hunter2|plain-looking/);
    expect([box.read(box.cursor), readdirSync(box.home)]).toEqual([text, [".cursor"]]);
  });
});

test("--print gives a snippet that parses, and writes nothing", async () => {
  const box = clientBox();
  const { stdout } = await box.cli(
    installArgs("zed", ["--print", "--env", `TOKEN=${SECRET}`, "--env", "A=b"]),
  );
  expect(JSON.parse(stdout).context_servers.demo).toEqual({
    command,
    args: [TINY],
    env: { TOKEN: "********", A: "b" },
  });
  expect(readdirSync(box.home)).toEqual([]);
});

describe("a project file", () => {
  test("gets a reference in place of each secret", async () => {
    const box = clientBox();
    const ids = ["claude-code", "cursor", "codex", "gemini", "opencode", "windsurf"];
    const values = [
      `API_KEY=${SECRET}`,
      `DB=pg://me:${SECRET}@db/x`,
      "GH=ghp_0123456789abcdefghij",
      "MAX_TOKENS=9",
    ];
    const { report } = await box.install(ids.join(), [
      "--scope",
      "project",
      ...values.flatMap((value) => ["--env", value]),
    ]);
    const env = (spell) => ({
      API_KEY: spell("API_KEY"),
      DB: spell("DB"),
      GH: spell("GH"),
      MAX_TOKENS: "9",
    });
    expect(entriesIn(box, ids, "project")).toMatchObject({
      "claude-code": { env: env((name) => `\${${name}}`) },
      cursor: { env: env((name) => `\${env:${name}}`) },
      codex: { env: { MAX_TOKENS: "9" }, env_vars: ["API_KEY", "DB", "GH"] },
      gemini: { env: env((name) => `\${${name}}`) },
      opencode: { environment: env((name) => `{env:${name}}`) },
      windsurf: { env: env((name) => `\${env:${name}}`) },
    });
    for (const { path, next } of report.registrations) {
      expect(readFileSync(path, "utf8")).not.toMatch(/hunter2|ghp_/);
      expect(next[0]).toContain("Set API_KEY, DB and GH");
    }
  });

  test("is known for one when --config names it", async () => {
    const box = clientBox();
    mkdirSync(box.path("other/.git"), { recursive: true });
    await box.install("vscode", ["--config", "other/.vscode/mcp.json", "--env", `TOKEN=${SECRET}`]);
    expect(box.readJson("other/.vscode/mcp.json").servers.demo.env).toEqual({
      TOKEN: "${env:TOKEN}",
    });
  });

  test.each([
    ['{"bare":{"command":"x"}}', "would hide them"],
    ["{/* note */}", "comments, which Copilot CLI"],
  ])("that holds %s is refused for Copilot CLI", async (text, cause) => {
    const box = clientBox();
    box.write(".mcp.json", text);
    const { report } = await box.install("copilot", ["--scope", "project"]);
    expect([report.error.message, box.read(".mcp.json")]).toEqual([
      expect.stringContaining(cause),
      text,
    ]);
  });

  test("that would hide Copilot CLI's other file says so", async () => {
    const box = clientBox();
    box.write(".github/mcp.json", "{}");
    const { report } = await box.install("claude-code,copilot", ["--scope", "project"]);
    expect(report.registrations).toMatchObject([{ path: box.path(".mcp.json") }]);
    expect(report.registrations[0].notes.join()).toContain("Copilot CLI no longer reads");
  });
});

test.each([
  ["cursor,gemini", ["--env", `P=${SECRET}$word`], [], 1, 'P holds "$", which Gemini CLI'],
  ["claude-code", [], ["${x}"], 1, "Argument 2"],
  ["opencode", [], ["{file:x}"], 1, "opencode would expand"],
  ["zed", ["--scope", "project", "--env", `TOKEN=${SECRET}`], [], 1, "Zed cannot take TOKEN"],
  ["cursor", ["--scope", "project"], ["--api-key", SECRET], 1, "--public api-key"],
  ["cursor,cline", ["--scope", "project"], [], 2, "Cline has no project scope"],
  ["cursor,zed", ["--config", "x.json"], [], 2, "exactly one --client"],
  ["claude-code", ["--name", "workspace"], [], 2, "for itself"],
  ["cursor", ["--env", SECRET], [], 2, "KEY=VALUE"],
  ["claude", [], [], 2, "claude-desktop, claude-code"],
])("%s with %j %j is refused", async (clients, flags, args, status, cause) => {
  const box = clientBox();
  const { exitCode, all } = await box.cli(installArgs(clients, flags, args));
  expect([exitCode, readdirSync(box.home), readdirSync(box.work)]).toEqual([status, [], []]);
  expect(all).toContain(cause);
  expect(all).not.toContain(SECRET);
});

test("without a prompt, no client is chosen for the person", async () => {
  const box = clientBox();
  box.write(box.cursor, "{}");
  const { exitCode, stderr } = await box.cli([
    "install",
    "--yes",
    "--name",
    "a",
    "--",
    command,
    TINY,
  ]);
  expect([exitCode, box.read(box.cursor)]).toEqual([2, "{}"]);
  expect(stderr).toContain("--client");
});

test.runIf(POSIX)("a running Claude Desktop has to be quit first", async () => {
  const box = clientBox();
  const file = box.write(box.fileOf("claude-desktop"), "{}");
  const app = box.exec(command, ["-e", "setTimeout(() => {}, 60_000)", "claude-desktop"]);
  onTestFinished(() => app.kill());
  symlinkSync(`${hostname()}-${app.pid}`, join(dirname(file), "SingletonLock"));

  const { report } = await box.install("claude-desktop", ["--force"]);
  expect([report.error.code, box.read(file)]).toEqual(["client-running", "{}"]);
  app.kill("SIGKILL");
  await app;
  expect((await box.install("claude-desktop")).exitCode).toBe(0);
});

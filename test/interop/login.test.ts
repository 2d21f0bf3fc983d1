// `login` and `logout` against oidc-provider and a generated server. No browser is opened.

import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { loginFile } from "../../src/oauth/store.ts";
import { shellLine } from "../../src/util/shell.ts";
import { createProject, killAtEnd, NO_ENV_FILE, serve } from "../support/http.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { npmTool, uv, withPath } from "./support.ts";

const ISSUER_SCRIPT = fileURLToPath(new URL("login-issuer.js", import.meta.url));
const PATIENTLY = { timeout: 60_000, interval: 20 };
const projects = {};
let providerFolder: string;

beforeAll(async () => {
  providerFolder = join(await npmTool("oidc-provider@9.16.1"), "../..");
  const path = withPath(await uv());
  await Promise.all(
    ["typescript", "python"].map(async (language) => {
      projects[language] = await createProject(sandbox(path), language, ["--with", "http"]);
    }),
  );
}, 600_000);

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

/** An issuer, a server that trusts it, and a home whose "browser" only writes down its argument. */
async function setUp(language = "typescript", settings = {}) {
  const box = sandbox();
  box.env.BROWSER = box.write("../browser", '#!/bin/sh\necho "$1" >> "$HOME/opened"\n', {
    mode: 0o755,
  });
  const callbackPort = await freePort();
  const provider = box.exec(process.execPath, [ISSUER_SCRIPT, providerFolder, callbackPort]);
  killAtEnd(provider);
  let events = "";
  provider.stdout.on("data", (text) => {
    events += text;
  });
  const issuer = await vi.waitFor(() => events.match(/issuer (\S+)\n/)[1], PATIENTLY);
  const PORT = await freePort();
  const url = `http://127.0.0.1:${PORT}/mcp`;
  await serve(projects[language], {
    ...NO_ENV_FILE,
    PORT,
    MCP_OAUTH_ISSUER: issuer,
    MCP_OAUTH_JWKS_URL: `${issuer}/jwks`,
    MCP_OAUTH_RESOURCE: url,
    MCP_OAUTH_SCOPES: "mcp:use",
    ...settings,
  });

  const file = loginFile(box.host, url);
  let opened = 0;
  const nextAddress = async () => {
    const read = () => new URL(box.read("../home/opened").split("\n")[opened]);
    const address = await vi.waitFor(read, PATIENTLY);
    opened++;
    return address;
  };
  return {
    box,
    url,
    issuer,
    file,
    callbackPort,
    nextAddress,
    refreshes: () => events.split("granted refresh_token").length - 1,
    tokens: () => box.readJson(file).tokens,
    changeTokens(change) {
      const stored = box.readJson(file);
      box.write(file, JSON.stringify({ ...stored, tokens: { ...stored.tokens, ...change } }));
    },
    async login(args = [url], options = {}) {
      const running = box.json(["login", ...args], options);
      await fetch(await agreeAt(await nextAddress()));
      return running;
    },
    echo: (...more) => box.json(["call", "echo", "text=hi", "--server", url, ...more]),
  };
}

/** Fills in the provider's two pages, and gives the callback address that they lead to. */
async function agreeAt(address: URL) {
  const cookies = new Map();
  let url = address;
  let body: URLSearchParams | undefined;
  while (url.origin === address.origin) {
    const cookie = [...cookies.values()].join("; ");
    const method = body ? "POST" : "GET";
    const response = await fetch(url, { method, body, headers: { cookie }, redirect: "manual" });
    for (const line of response.headers.getSetCookie())
      cookies.set(line.split("=")[0], line.split(";")[0]);
    const [page, location] = [await response.text(), response.headers.get("location")];
    const prompt = page.match(/name="prompt" value="(\w+)"/)?.[1];
    if (!location && !prompt) throw new Error(page);
    body = location ? undefined : new URLSearchParams({ prompt, login: "ada", password: "any" });
    url = new URL(location ?? url, url);
  }
  return url;
}

const EXPIRED = { expiresAt: "2020-01-01T00:00:00.000Z" };

describe.each(["typescript", "python"])("a %s server", (language) => {
  test("each command uses the sign-in, until logout revokes it", async () => {
    const { box, url, file, login, echo, tokens, changeTokens, refreshes } = await setUp(language);
    const install = ["install", url, "--name", "demo", "--client", "cursor"];
    const before = await Promise.all(
      [["inspect", url], ["doctor", url], install].map((args) => box.json(args)),
    );
    for (const { exitCode, stdout } of [...before, await echo()])
      expect([exitCode, stdout]).toEqual([1, expect.stringContaining(` login ${url}`)]);

    const signedIn = await login();
    expect(signedIn.report).toMatchObject({ ok: true, scope: "mcp:use", file });
    expect(signedIn.stderr).toContain(box.read("../home/opened").trim());
    expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([
      0o600, 0o700,
    ]);
    const first = tokens();
    const runs = [
      signedIn,
      await succeeds(box.json(install)),
      await succeeds(box.json(["inspect", "demo", "--wire"])),
      await succeeds(box.json(["doctor", "demo"])),
      await succeeds(echo("--era", "modern")),
    ];
    expect(runs[3].report.servers).toMatchObject([{ state: "ok", eras: ["legacy", "modern"] }]);
    expect(runs[4].stdout).toContain(box.readJson(file).client.id);
    expect(box.readJson("../home/.cursor/mcp.json").mcpServers).toEqual({ demo: { url } });
    expect(refreshes()).toBe(0);

    changeTokens({ access: "refused-by-the-server" });
    runs.push(await succeeds(echo()));
    expect(refreshes()).toBe(1);
    const printed = runs.map(({ all }) => all).join("\n");
    for (const { access, refresh } of [first, tokens()])
      expect([printed.includes(access), printed.includes(refresh)]).toEqual([false, false]);

    const stored = box.read(file);
    await succeeds(box.cli(["logout", "demo", "--dry-run"]));
    expect((await box.json(["logout", "demo"])).report).toMatchObject({ revoked: true });
    expect(readdirSync(dirname(file))).toEqual([]);
    expect((await box.json(["logout", url])).report).toMatchObject({ ok: true, removed: false });

    box.write(file, stored);
    changeTokens(EXPIRED);
    expect((await echo()).report.error.hint).toMatch(/has expired.* login /);
    expect(tokens()).toBeUndefined();
  });
});

test("runs that start together use a rotating refresh token once", async () => {
  const { login, echo, tokens, changeTokens, refreshes } = await setUp();
  await succeeds(login());
  for (const round of [1, 2]) {
    const { refresh } = tokens();
    changeTokens(EXPIRED);
    await Promise.all([1, 2, 3, 4].map(() => succeeds(echo())));
    expect([refreshes(), tokens().refresh === refresh]).toEqual([round, false]);
  }
});

test("a preregistered client is used, and is remembered", async () => {
  const { box, url, callbackPort, login, echo, changeTokens } = await setUp();
  const flags = ["--client-id", "my-app", "--client-secret-env", "MINE", "--port", callbackPort];
  await succeeds(login([url, ...flags], { env: { MINE: "hunter2-of-my-app" } }));
  await succeeds(login());
  changeTokens(EXPIRED);
  expect((await succeeds(echo())).stdout).toContain("my-app");
  expect((await box.json(["logout", url])).report.revoked).toBe(true);
});

test("only the right answer to the callback signs in", async () => {
  const { box, url, file, nextAddress } = await setUp();
  const answered = async (change) => {
    const running = box.json(["login", url]);
    const address = await nextAddress();
    expect(address.searchParams.get("code_challenge_method")).toBe("S256");
    const callback = await agreeAt(address);
    await change(callback);
    await fetch(callback);
    return (await running).report;
  };
  const otherIssuer = await answered((back) => back.searchParams.set("iss", "http://127.0.0.1"));
  expect(otherIssuer.error.message).toMatch(/issuer/i);
  const denied = await answered(({ searchParams }) => {
    searchParams.delete("code");
    searchParams.set("error", "access_denied");
  });
  expect(denied.error.message).toBe("The sign-in was refused (access_denied).");
  const late = await box.json(["login", url, "--no-browser", "--timeout", "0.1"]);
  expect(late.report.error.code).toBe("login-timeout");
  await succeeds(box.cli(["login", url, "--dry-run"]));
  const interrupted = box.cli(["login", url]);
  await nextAddress();
  interrupted.kill("SIGINT");
  expect([(await interrupted).exitCode, box.exists(file)]).toEqual([130, false]);

  box.write(file, "damaged");
  const afterStray = await answered(async (back) => {
    expect((await fetch(new URL("?code=other&state=other", back))).status).toBe(400);
  });
  expect(afterStray.ok).toBe(true);
});

test("login fails if the server refuses the new token", async () => {
  const { login } = await setUp("typescript", { MCP_OAUTH_AUDIENCE: "another" });
  expect((await login()).report.error.code).toBe("login-not-accepted");
});

async function terminal(box, args) {
  const socket = box.path(`../tmux-${args[0]}`);
  const tmux = (...words) => box.exec("tmux", ["-u", "-S", socket, ...words]);
  const line = `${shellLine([process.execPath, box.bin, ...args], "linux")}; echo "status $?"; sleep 600`;
  await succeeds(tmux("new-session", "-d", "-x", "160", "-y", "200", line));
  onTestFinished(() => tmux("kill-session"));
  const screen = async () => (await tmux("capture-pane", "-p", "-J")).stdout;
  const shows = (text) => expect.poll(screen, PATIENTLY).toContain(text);
  return { screen, shows, press: (key) => tmux("send-keys", key) };
}

test("a bare 401 leads to the offer only if the server has OAuth metadata", async () => {
  let metadata: object | undefined;
  const server = createServer(({ url }, response) => {
    if (url === "/mcp") response.writeHead(401).end();
    else if (metadata && url.endsWith("authorization-server"))
      response.end(JSON.stringify(metadata));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const args = ["inspect", `${issuer}/mcp`];
  await (await terminal(sandbox(), args)).shows("status 1");

  const endpoints = { authorization_endpoint: issuer, token_endpoint: issuer };
  metadata = { issuer, ...endpoints, response_types_supported: ["code"] };
  const { shows, press } = await terminal(sandbox(), args);
  await shows("Sign in now?");
  await press("n");
  await shows("status 1");
});

test("in a terminal, each command offers to sign in and then carries on", async () => {
  const { box, url, nextAddress } = await setUp();
  const commands = [
    ["install", url, "--name", "demo", "--client", "cursor"],
    ["inspect", "demo"],
    ["call", "echo", "text=hi", "--server", "demo"],
    ["doctor"],
  ];
  for (const args of commands) {
    const { screen, shows, press } = await terminal(box, args);
    await shows("Sign in now?");
    await press("Enter");
    await fetch(await agreeAt(await nextAddress()));
    await shows("status 0");
    expect(await screen()).not.toContain("http-unauthorized");
    await succeeds(box.cli(["logout", url]));
  }
});

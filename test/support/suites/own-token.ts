// The commands that are run in a project, against its HTTP server and against others.

import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, connect, overHttp, serve, tokenIn } from "../http.ts";
import { succeeds } from "../sandbox.ts";

/** A server on loopback that notes each request's Authorization header. */
async function startRecorder(status = 401, headers = {}) {
  const seen = new Set();
  const server = createServer((request, response) => {
    seen.add(request.headers.authorization);
    response.writeHead(status, headers).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const port = String(server.address().port);
  return { seen, port, url: `http://127.0.0.1:${port}/mcp` };
}

export function ownToken(project) {
  const token = () => tokenIn(project().box, project().path(".env"));
  const inProject = (args, env = {}) => project().box.cli(args, { cwd: "demo-app/src", env });

  function editing(file, change) {
    const { box, path } = project();
    const before = box.read(path(file));
    box.write(path(file), change(before));
    onTestFinished(() => void box.write(path(file), before));
  }

  async function serveOwn() {
    const { url } = await serve(project());
    editing(".env", (text) => `${text}PORT=${new URL(url).port}\n`);
    return url;
  }

  test("inspect, call and doctor use it in the project alone, and never show it", async () => {
    const url = await serveOwn();
    const results = await Promise.all([
      succeeds(inProject(["inspect", url.replace("127.0.0.1", "LOCALHOST"), "--wire"])),
      succeeds(inProject(["call", "echo", `text=${token()}`, "--server", url, "--wire"])),
      succeeds(inProject(["doctor", url, "--json"])),
    ]);
    expect(results[1].stdout).toContain("shared-token");
    for (const { all } of results) expect(all).not.toContain(token());
    expect((await project().box.cli(["inspect", url])).stderr).toContain("HTTP 401");
  });

  test("install gives a client an entry that connects, and keeps it out of the project", async () => {
    const { box, path } = project();
    const url = await serveOwn();
    const install = (...flags) =>
      inProject(["install", "--name", "own", "--url", url, "--client", "cursor", ...flags]);
    const shown = [await succeeds(install("--dry-run")), await succeeds(install("--print"))];
    shown.push(await succeeds(install("--json")), await succeeds(box.cli(["list"])));
    const entry = box.readJson(join(box.home, ".cursor/mcp.json")).mcpServers.own;
    const client = await connect(overHttp(entry.url, entry.headers));
    expect(await call(client, "echo", { text: "x" })).toMatchObject({ caller: "shared-token" });

    for (const flags of [
      ["--scope", "project"],
      ["--config", path("mine.json")],
    ]) {
      const refused = await install(...flags);
      expect(refused.stderr).toContain("--token-env MCP_AUTH_TOKEN");
      expect(refused.exitCode).toBe(1);
      shown.push(refused);
    }
    expect([box.exists(path("src/.cursor")), box.exists(path("mine.json"))]).toEqual([
      false,
      false,
    ]);
    for (const { all } of shown) expect(all).not.toContain(token());
  });

  test("it goes to no other port or address, and gives way to the user's own header", async () => {
    const [other, moved, given] = await Promise.all([1, 2, 3].map(() => startRecorder()));
    const own = await startRecorder(307, { location: other.url });
    await Promise.all([
      inProject(["inspect", own.url], { PORT: own.port }),
      inProject(["inspect", other.url], { PORT: own.port }),
      inProject(["inspect", moved.url], { PORT: moved.port, HOST: "127.0.0.2" }),
      inProject(["inspect", given.url, "--header", "authorization=Bearer x"], { PORT: given.port }),
    ]);
    expect([own, other, moved, given].map(({ seen }) => [...seen])).toEqual([
      [`Bearer ${token()}`],
      [undefined],
      [undefined],
      ["Bearer x"],
    ]);
  });

  test("it follows a default port that the owner has changed, and a wildcard HOST", async () => {
    const { box, path } = project();
    const own = await startRecorder();
    const settings = box.exists(path("package.json")) ? "settings.ts" : "demo_app/settings.py";
    editing(`src/${settings}`, (text) => text.replace('"3000"', `"${own.port}"`));
    await inProject(["inspect", own.url], { HOST: "0.0.0.0" });
    expect([...own.seen]).toEqual([`Bearer ${token()}`]);
  });
}
